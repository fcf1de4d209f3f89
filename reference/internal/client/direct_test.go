package client

import (
	"context"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// directlyTo serves handler, and returns a function that posts to it.
func directlyTo(t *testing.T, handler http.HandlerFunc) (*httptest.Server, *directTransport, func(context.Context, string) (string, error)) {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	transport := &directTransport{dial: new(net.Dialer).DialContext}
	return server, transport, func(ctx context.Context, body string) (string, error) {
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, server.URL, strings.NewReader(body))
		require.NoError(t, err)
		response, err := transport.RoundTrip(request)
		if err != nil {
			return "", err
		}
		defer response.Body.Close()
		answer, err := io.ReadAll(response.Body)
		return string(answer), err
	}
}

func TestALineIsReusedUntilTheDaemonClosesIt(t *testing.T) {
	server, transport, post := directlyTo(t, func(w http.ResponseWriter, r *http.Request) { _, _ = io.WriteString(w, r.RemoteAddr) })
	peer := func() string {
		address, err := post(t.Context(), "")
		require.NoError(t, err)
		return address
	}
	first := peer()
	assert.Equal(t, first, peer())
	server.CloseClientConnections()
	require.Eventually(t, func() bool { return !transport.idle[0].isQuiet() }, time.Minute, time.Millisecond)
	assert.NotEqual(t, first, peer())
}

func TestALateAnswerIsNeverTakenForTheNext(t *testing.T) {
	ctx, giveUp := context.WithCancel(t.Context())
	gaveUp := make(chan struct{})
	_, _, post := directlyTo(t, func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		giveUp()
		<-gaveUp
		_, _ = w.Write(body)
	})
	_, err := post(ctx, "allow")
	close(gaveUp)
	require.ErrorIs(t, err, context.Canceled)
	answer, err := post(t.Context(), "deny")
	require.NoError(t, err)
	assert.Equal(t, "deny", answer)
}

func TestTheRefusalOfAnUnreadBodyArrives(t *testing.T) {
	_, _, post := directlyTo(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Connection", "close")
		http.Error(w, "too large", http.StatusRequestEntityTooLarge)
	})
	answer, err := post(t.Context(), strings.Repeat("x", 16<<20))
	require.NoError(t, err)
	assert.Equal(t, "too large\n", answer)
}
