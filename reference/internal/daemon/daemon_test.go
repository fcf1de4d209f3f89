package daemon

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/instance"
)

// serve runs a daemon in this process, in a home and on a port of its own.
func serve(t testing.TB, adjust func(*config.Config)) (*config.Config, *client.Client) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	require.NoError(t, free.Close())
	t.Setenv("HOME", t.TempDir())
	for _, moved := range []string{"GRITH_CONFIG_DIR", "GRITH_AUDIT_DIR", "XDG_CONFIG_HOME"} {
		t.Setenv(moved, "")
	}
	t.Setenv("GRITH_SERVER_PORT", fmt.Sprint(free.Addr().(*net.TCPAddr).Port))
	cfg, err := config.Load(config.Options{})
	require.NoError(t, err)
	adjust(cfg)

	serveUntilCleanup(t, cfg)
	c, err := client.Running(t.Context(), cfg)
	require.NoError(t, err)
	return cfg, c
}

func serveUntilCleanup(t testing.TB, cfg *config.Config) *Daemon {
	d, err := Start(cfg)
	require.NoError(t, err)
	ctx, stop := context.WithCancel(context.Background())
	done := make(chan error)
	go func() { done <- d.Serve(ctx, true) }()
	t.Cleanup(func() {
		stop()
		assert.NoError(t, <-done)
	})
	return d
}

func reading(path string) *call.Context {
	arguments := call.NewArguments(map[string]any{"path": path, "pid": 4242, "process": "node"})
	return call.NewContext("supervisor:test", uuid.New(), call.Call{Type: call.FileRead, Path: path}, arguments)
}

func TestADaemonThatLosesThePortChangesNothing(t *testing.T) {
	cfg, _ := serve(t, func(*config.Config) {})
	token := instance.ReadToken(cfg.Paths.DaemonToken())
	_, err := Start(cfg)
	require.ErrorContains(t, err, "server.port")
	assert.Equal(t, token, instance.ReadToken(cfg.Paths.DaemonToken()))
	record, err := instance.Read(cfg.Paths)
	require.NoError(t, err)
	assert.Equal(t, os.Getpid(), record.Process.PID)
}

func TestAClientWaitsOutTheRateLimit(t *testing.T) {
	_, c := serve(t, func(cfg *config.Config) { cfg.Server.RateLimit.IPCRPS = 1 })
	evaluation, err := c.Evaluate(t.Context(), reading("/home/u/.ssh/id_rsa"))
	require.NoError(t, err)
	assert.Equal(t, scoring.Deny, evaluation.Action)
}

func TestABriefAnswerLosesNothing(t *testing.T) {
	_, c := serve(t, func(*config.Config) {})
	var whole wire.Evaluation
	request := wire.EvaluateRequest{Context: reading("/home/u/.ssh/id_rsa")}
	require.NoError(t, c.Do(t.Context(), wire.Evaluate, request, &whole))
	brief, err := c.Evaluate(t.Context(), request.Context)
	require.NoError(t, err)
	require.Len(t, whole.Results, 6)
	assert.Equal(t, whole.Results, brief.Results)
}

// BenchmarkRoundTrip compares a scored call with an empty request over the same kind of connection.
func BenchmarkRoundTrip(b *testing.B) {
	b.Run("empty", func(b *testing.B) {
		server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
		defer server.Close()
		for b.Loop() {
			response, err := server.Client().Get(server.URL)
			require.NoError(b, err)
			_, _ = io.Copy(io.Discard, response.Body)
			response.Body.Close()
		}
	})
	b.Run("evaluate", func(b *testing.B) {
		_, c := serve(b, func(cfg *config.Config) { cfg.Server.RateLimit.Enabled = false })
		toScore := reading("/home/u/notes/plan.md")
		for b.Loop() {
			_, err := c.Evaluate(b.Context(), toScore)
			require.NoError(b, err)
		}
	})
}
