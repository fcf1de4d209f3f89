package steps

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/suite/spec"
)

var httpSteps = []Definition{
	{"I send {word} {word}", spec.Daemon, "A method and a path, with the token that the route takes.", send},
	{"I send {word} {word} with {json}", spec.Daemon, "The same, with a JSON body.", (*Scenario).request},
	{"I send {word} {word} with:", spec.Daemon, "The same, with any body.", (*Scenario).request},
	{"I send {word} {word} {int} times", spec.Daemon, "As fast as the daemon answers.",
		func(s *Scenario, method, path string, times int) error {
			return sendRepeatedly(s, method, path, times, "")
		}},
	{"I send {word} {word} {int} times with {json}", spec.Daemon, "The same, with a JSON body.", sendRepeatedly},
	{"I send {word} {word} {int} times with:", spec.Daemon, "The same, with any body.", sendRepeatedly},
	{"I use (no token|a wrong token|the daemon token|the dashboard token|the right token)", spec.Daemon,
		"For later requests. A wrong token goes in the route's header; a named one in its own.", chooseToken},
	{"the request header {string} is {string}", spec.Daemon, "For later requests. An empty value removes the header.", setHeader},
	{"the status (is|is not) {int}", spec.Daemon, "Of the latest response.", checkStatus},
	{"some response has the status {int}", spec.Daemon, "Among those of the latest step that sent any.", checkSomeStatus},
	{"the response header {string} (is|contains|does not contain) {string}", spec.Daemon, "An absent header is empty.", checkHeader},
	{"the body (contains|does not contain|is) {string}", spec.Daemon, "Of the latest response.", checkBody},
}

// exchanges holds how requests are made, and the responses to the latest step that made any.
type exchanges struct {
	token     string
	header    http.Header
	responses []drive.Response
}

// receive makes response the one that later steps refer to.
func (s *Scenario) receive(response drive.Response) {
	stateOf[exchanges](s).responses = []drive.Response{response}
	s.latestJSON = func() string { return response.Body }
}

// headerFor returns the chosen token and headers for a route.
func (s *Scenario) headerFor(path string) http.Header {
	state := stateOf[exchanges](s)
	header := http.Header{}
	switch file := drive.TokenFor(path); state.token {
	case "no token":
	case "a wrong token":
		header = drive.Present(file, strings.Repeat("0", 64))
	case "the daemon token":
		header = drive.Present(drive.DaemonToken, s.Token(drive.DaemonToken))
	case "the dashboard token":
		header = drive.Present(drive.DashboardToken, s.Token(drive.DashboardToken))
	default:
		header = drive.Present(file, s.Token(file))
	}
	maps.Copy(header, state.header)
	return header
}

func (s *Scenario) request(method, path, body string) error {
	response, err := s.SendWith(s.ctx, method, path, body, s.headerFor(path))
	s.receive(response)
	return err
}

func send(s *Scenario, method, path string) error { return s.request(method, path, "") }

func sendRepeatedly(s *Scenario, method, path string, times int, body string) error {
	state := stateOf[exchanges](s)
	var responses []drive.Response
	for count := 1; count <= times; count++ {
		if err := s.request(method, withCount(path, count), withCount(body, count)); err != nil {
			return err
		}
		responses = append(responses, state.responses...)
	}
	state.responses = responses
	return nil
}

func chooseToken(s *Scenario, token string) error {
	stateOf[exchanges](s).token = token
	return nil
}

func setHeader(s *Scenario, name, value string) error {
	state := stateOf[exchanges](s)
	if state.header == nil {
		state.header = http.Header{}
	}
	state.header.Set(name, value)
	return nil
}

func (s *Scenario) onResponse(check func(drive.Response) error) error {
	responses := stateOf[exchanges](s).responses
	if len(responses) == 0 {
		return errors.New("no request has been sent")
	}
	return check(responses[len(responses)-1])
}

func checkStatus(s *Scenario, relation string, want int) error {
	return s.onResponse(func(r drive.Response) error { return compareInt("the status", r.Status, relation, want) })
}

// checkSomeStatus makes the response that it finds the latest, for steps that look into it.
func checkSomeStatus(s *Scenario, status int) error {
	responses := stateOf[exchanges](s).responses
	index := slices.IndexFunc(responses, func(response drive.Response) bool { return response.Status == status })
	if index < 0 {
		return fmt.Errorf("none of the %d responses has the status %d", len(responses), status)
	}
	stateOf[exchanges](s).responses = append(responses, responses[index])
	s.latestJSON = func() string { return responses[index].Body }
	return nil
}

func checkHeader(s *Scenario, name, relation, want string) error {
	return s.onResponse(func(r drive.Response) error {
		return compareText("the header "+name, strings.Join(r.Header.Values(name), ", "), relation, want)
	})
}

func checkBody(s *Scenario, relation, want string) error {
	return s.onResponse(func(r drive.Response) error { return compareText("the body", r.Body, relation, want) })
}
