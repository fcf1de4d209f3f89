package steps

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/coder/websocket"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world/process"
)

var webSocketSteps = []Definition{
	{"I open the WebSocket {word}", spec.Daemon, "With the request headers but no token. The status is 101, or that of the refusal.", openWebSocket},
	{"a frame arrives with {json}", spec.Daemon, "Reads frames until one matches, which becomes the JSON.", awaitFrame},
	{"the next frame has {json}", spec.Daemon, "No other frame may come first.", checkNextFrame},
	{"I send a (text|binary) frame", spec.Daemon, "On the WebSocket.", sendFrame},
	{"a ping gets its pong", spec.Daemon, "On the WebSocket; frames are discarded from then on.", checkPing},
	{"the daemon closes the WebSocket", spec.Daemon, "With a Close frame, after any other frames.", awaitClose},
}

type webSocket struct{ connection *websocket.Conn }

func openWebSocket(s *Scenario, path string) error {
	if !strings.HasPrefix(path, "/") {
		return fmt.Errorf("the path %q does not start with /", path)
	}
	header := stateOf[exchanges](s).header
	options := &websocket.DialOptions{HTTPHeader: header, Host: header.Get("Host")}
	connection, response, err := websocket.Dial(s.ctx, "ws://"+s.Address()+path, options) //nolint:bodyclose // the library closes it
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
	s.Note(func() string { return fmt.Sprintf("> WebSocket %s\n< %d %s", path, response.StatusCode, body) })
	return nil
}

// onWebSocket gives use the open WebSocket, for as long as a step may wait.
func (s *Scenario) onWebSocket(use func(context.Context, *websocket.Conn) error) error {
	connection := stateOf[webSocket](s).connection
	if connection == nil {
		return errors.New("no WebSocket is open")
	}
	ctx, cancel := timescale.WithTimeout(s.ctx, s.patience)
	defer cancel()
	return use(ctx, connection)
}

// readFrame makes the next frame the JSON.
func (s *Scenario) readFrame(ctx context.Context, connection *websocket.Conn) error {
	_, frame, err := connection.Read(ctx)
	if err != nil {
		return fmt.Errorf("no such frame arrived: %w", err)
	}
	s.Note(func() string { return "< frame " + drive.Excerpt(string(frame)) })
	s.latestJSON = func() string { return string(frame) }
	return nil
}

func awaitFrame(s *Scenario, pattern string) error {
	if _, err := parsePattern(pattern); err != nil {
		return err
	}
	return s.onWebSocket(func(ctx context.Context, connection *websocket.Conn) error {
		for {
			if err := s.readFrame(ctx, connection); err != nil || checkJSON(s, pattern) == nil {
				return err
			}
		}
	})
}

func checkNextFrame(s *Scenario, pattern string) error {
	if err := s.onWebSocket(s.readFrame); err != nil {
		return err
	}
	return checkJSON(s, pattern)
}

func sendFrame(s *Scenario, form string) error {
	kind := websocket.MessageText
	if form == "binary" {
		kind = websocket.MessageBinary
	}
	return s.onWebSocket(func(ctx context.Context, connection *websocket.Conn) error {
		return connection.Write(ctx, kind, []byte(`{"type":"from_the_client"}`))
	})
}

func checkPing(s *Scenario) error {
	return s.onWebSocket(func(ctx context.Context, connection *websocket.Conn) error {
		// The library notices a pong only while something reads.
		go func() {
			for err := error(nil); err == nil; {
				_, _, err = connection.Read(s.ctx)
			}
		}()
		return connection.Ping(ctx)
	})
}

func awaitClose(s *Scenario) error {
	return s.onWebSocket(func(ctx context.Context, connection *websocket.Conn) error {
		for {
			if err := s.readFrame(ctx, connection); websocket.CloseStatus(err) != -1 {
				return nil
			} else if err != nil {
				return err
			}
		}
	})
}
