package api

import (
	"crypto/subtle"
	"net/http"
	"net/netip"
	"strings"

	"grith-conformance/reference/internal/wire/instance"
)

const (
	dashboardTokenHeader = "X-Grith-Csrf"
	apiKeyHeader         = "X-Grith-Api-Key"
	badDashboardToken    = "missing or invalid x-grith-csrf header; "
)

// tokens guard routes by the daemon's secrets.
type tokens instance.Tokens

// A guard answers, and returns false, if a request lacks its proof.
type guard func(http.ResponseWriter, *http.Request) bool

// matches compares in constant time. An empty secret matches nothing.
func matches(given, secret string) bool {
	return secret != "" && subtle.ConstantTimeCompare([]byte(given), []byte(secret)) == 1
}

func unguarded(http.ResponseWriter, *http.Request) bool { return true }

func (t tokens) guardBearer(w http.ResponseWriter, r *http.Request) bool {
	header := r.Header.Get("Authorization")
	given, isBearer := strings.CutPrefix(header, "Bearer ")
	switch {
	case header == "":
		Text(w, http.StatusUnauthorized, "Missing Authorization header")
	case !isBearer:
		Text(w, http.StatusUnauthorized, "Invalid Authorization format")
	case !matches(given, t.Daemon):
		Text(w, http.StatusForbidden, "Invalid IPC token")
	default:
		return true
	}
	return false
}

func (t tokens) guardRead(w http.ResponseWriter, r *http.Request) bool {
	ok := matches(r.Header.Get(dashboardTokenHeader), t.Dashboard)
	if !ok {
		Error(w, http.StatusUnauthorized, "DASHBOARD_AUTH_REQUIRED",
			badDashboardToken+"this dashboard resource requires the per-server dashboard token")
	}
	return ok
}

func (t tokens) guardWrite(w http.ResponseWriter, r *http.Request) bool {
	ok := matches(r.Header.Get(dashboardTokenHeader), t.Dashboard)
	if !ok {
		Error(w, http.StatusForbidden, "CSRF_REQUIRED", badDashboardToken+"browser-facing dashboard mutations must carry it")
	}
	return ok
}

// guardPeer judges by the connection's address alone: any header could be forged. The Host header
// is not checked either, because the documented reverse proxy passes its public name through.
func (h *handler) guardPeer(w http.ResponseWriter, r *http.Request) bool {
	peer, err := netip.ParseAddrPort(r.RemoteAddr)
	switch {
	case err == nil && peer.Addr().IsLoopback():
		return true
	case h.settings.LocalhostOnly:
		Error(w, http.StatusForbidden, "LOCALHOST_ONLY", "this daemon answers only its own machine")
	case !matches(r.Header.Get(apiKeyHeader), h.settings.APIKey):
		Error(w, http.StatusUnauthorized, "API_KEY_REQUIRED", "missing or invalid x-grith-api-key header")
	default:
		return true
	}
	return false
}
