package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/world/process"
)

// The files in ~/.config/grith that hold the two tokens.
const (
	DaemonToken    = "daemon.token"
	DashboardToken = "dashboard.token"
)

// bearerRoutes take the daemon's token; every other route takes the dashboard's.
var bearerRoutes = []string{"/api/ipc/", "/api/reputation/", verdict.EvaluatePath, "/api/proxy/status/full", "/api/server/shutdown"}

// client has no proxy and follows no redirect, so that nothing but the daemon is ever asked.
var client = &http.Client{
	Transport:     &http.Transport{MaxIdleConnsPerHost: 16, DisableCompression: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Response is the daemon's whole answer.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Unexpected is the error for an answer whose status the caller cannot go on with.
func (r Response) Unexpected(method, path string) error {
	return fmt.Errorf("%s %s answered %d: %s", method, path, r.Status, Excerpt(r.Body))
}

// Address is the host and port on which the daemon listens.
func (d *Driver) Address() string { return fmt.Sprintf("127.0.0.1:%d", d.World.Port) }

// Token returns the content of a token file, or nothing when there is none.
func (d *Driver) Token(file string) string {
	token, _ := os.ReadFile(d.World.Abs("~/.config/grith/" + file))
	return strings.TrimSpace(string(token))
}

// TokenFor names the token that a route takes.
func TokenFor(path string) string {
	if slices.ContainsFunc(bearerRoutes, func(prefix string) bool { return strings.HasPrefix(path, prefix) }) {
		return DaemonToken
	}
	return DashboardToken
}

// Present returns the header that offers value as the token of the given file.
func Present(file, value string) http.Header {
	if file == DaemonToken {
		return http.Header{"Authorization": {"Bearer " + value}}
	}
	return http.Header{"X-Grith-Csrf": {value}}
}

// Send makes a request with the token that its route takes, and notes it in the transcript.
func (d *Driver) Send(ctx context.Context, method, path, body string) (Response, error) {
	return d.SendWith(ctx, method, path, body, Present(TokenFor(path), d.Token(TokenFor(path))))
}

// SendWith is Send with the caller's headers and no token. A body is declared as JSON unless they say otherwise, and
// a header with an empty value is left out.
func (d *Driver) SendWith(ctx context.Context, method, path, body string, header http.Header) (Response, error) {
	response, err := d.Exchange(ctx, method, path, body, header)
	d.Note(func() string {
		request := strings.TrimSpace(fmt.Sprintf("> %s %s %s", method, path, Excerpt(body)))
		if err != nil {
			return fmt.Sprintf("%s\n< %v", request, err)
		}
		return fmt.Sprintf("%s\n< %d %s", request, response.Status, Excerpt(strings.TrimSpace(response.Body)))
	})
	return response, err
}

// Exchange is SendWith without the transcript, and safe for concurrent use.
func (d *Driver) Exchange(ctx context.Context, method, path, body string, header http.Header) (Response, error) {
	if !strings.HasPrefix(path, "/") {
		return Response{}, fmt.Errorf("the path %q does not start with /", path)
	}
	request, err := http.NewRequestWithContext(ctx, method, "http://"+d.Address()+path, strings.NewReader(body))
	if err != nil {
		return Response{}, err
	}
	if body != "" {
		request.Header.Set("Content-Type", "application/json")
	}
	for name := range header {
		request.Header.Del(name)
		if value := header.Get(name); value != "" {
			request.Header.Set(name, value)
		}
	}
	request.Host = request.Header.Get("Host")
	response, err := client.Do(request)
	if err != nil {
		return Response{}, err
	}
	defer response.Body.Close()
	content, err := io.ReadAll(io.LimitReader(response.Body, process.OutputLimit))
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(content)}, err
}

// PostPatiently is Exchange for a POST that waits out the rate limit, for as long as patience lasts.
func (d *Driver) PostPatiently(ctx context.Context, patience time.Duration, path string, body []byte, header http.Header) (response Response, err error) {
	err = Eventually(ctx, patience, func() (err error) {
		if response, err = d.Exchange(ctx, http.MethodPost, path, string(body), header); response.Status == http.StatusTooManyRequests {
			return response.Unexpected(http.MethodPost, path)
		}
		return GiveUp(err)
	})
	return response, err
}

// Evaluate scores a call as the sequence-th of a session. Overrides replace fields of its context.
func (d *Driver) Evaluate(ctx context.Context, call, session string, sequence int, overrides map[string]json.RawMessage) (verdict.Verdict, Response, error) {
	body, err := verdict.EvaluationRequest(json.RawMessage(call), session, sequence, overrides)
	if err != nil {
		return verdict.Verdict{}, Response{}, fmt.Errorf("the call is not JSON: %w", err)
	}
	response, err := d.Send(ctx, http.MethodPost, verdict.EvaluatePath, string(body))
	if err == nil && response.Status != http.StatusOK {
		err = response.Unexpected(http.MethodPost, verdict.EvaluatePath)
	}
	if err == nil {
		err = d.ReportOutcome(ctx, body, cmp.Or(d.Outcome, Executed))
	}
	if err != nil {
		return verdict.Verdict{}, response, err
	}
	v, err := verdict.ParseEvaluation([]byte(response.Body))
	return v, response, err
}
