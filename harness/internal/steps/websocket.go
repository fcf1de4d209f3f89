package steps

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/coder/websocket"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/jsonmatch"
	"grith-conformance/harness/internal/process"
	"grith-conformance/harness/internal/spec"
)

var webSocketSteps = []Definition{
	{"I open the WebSocket {word}", spec.Daemon, "With the request headers but no token. The status is 101, or that of the refusal.", openWebSocket},
	{"a frame arrives with {json}", spec.Daemon, "Reads frames until one matches, which becomes the JSON.", awaitFrame},
}

type webSocket struct{ connection *websocket.Conn }

func openWebSocket(s *Scenario, a Args) error {
	if !strings.HasPrefix(a.Text(0), "/") {
		return fmt.Errorf("the path %q does not start with /", a.Text(0))
	}
	header := stateOf[exchanges](s).header
	options := &websocket.DialOptions{HTTPHeader: header, Host: header.Get("Host")}
	connection, response, err := websocket.Dial(s.ctx, "ws://"+s.Address()+a.Text(0), options) //nolint:bodyclose // the library closes it
	if response == nil {
		return err
	}
	var body []byte
	if connection != nil {
		connection.SetReadLimit(process.OutputLimit)
	} else if body, err = io.ReadAll(response.Body); err != nil {
		return err
	}
	stateOf[webSocket](s).connection = connection
	s.receive(drive.Response{Status: response.StatusCode, Header: response.Header, Body: string(body)})
	s.Note(func() string { return fmt.Sprintf("> WebSocket %s\n< %d %s", a.Text(0), response.StatusCode, body) })
	return nil
}

func awaitFrame(s *Scenario, a Args) error {
	connection := stateOf[webSocket](s).connection
	if connection == nil {
		return errors.New("no WebSocket is open")
	}
	pattern, err := parsePattern(a.Text(0))
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(s.ctx, s.patience)
	defer cancel()
	for {
		_, frame, err := connection.Read(ctx)
		if err != nil {
			return fmt.Errorf("no such frame arrived: %w", err)
		}
		s.Note(func() string { return "< frame " + drive.Excerpt(string(frame)) })
		var value jsonmatch.Value
		if json.Unmarshal(frame, &value) == nil && jsonmatch.Match(pattern, value) == nil {
			s.latestJSON = func() string { return string(frame) }
			return nil
		}
	}
}
