package api

import (
	"log/slog"
	"net/http"
	"strings"
	"time"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/wire/instance"
)

const (
	maxHeaderBytes = 64 << 10
	// idleTimeout is longer than any client of ours keeps an unused connection.
	idleTimeout = 5 * time.Minute
)

// NewServer returns a server for the routes, each behind its guard and its rate limit.
func NewServer(settings config.Server, secrets instance.Tokens, routes []Route) *http.Server {
	tokens := tokens(secrets)
	bucket := func(limit int) *limiter {
		if !settings.RateLimit.Enabled {
			return nil
		}
		return &limiter{limit: limit}
	}
	general, writes := bucket(settings.RateLimit.GeneralRPS), bucket(settings.RateLimit.WriteRPS)
	policies := map[Access]policy{
		IPC:      {tokens.guardBearer, bucket(settings.RateLimit.IPCRPS)},
		Open:     {unguarded, general},
		Read:     {tokens.guardRead, general},
		Write:    {tokens.guardWrite, writes},
		DryRun:   {tokens.guardWrite, bucket(settings.RateLimit.ProxyTestRPS)},
		Control:  {tokens.guardBearer, writes},
		OwnProof: {unguarded, writes},
		Stream:   {tokens.guardStream, nil},
		Page:     {unguarded, nil},
	}
	h := &handler{settings: settings, origin: settings.Origin()}
	for _, route := range routes {
		mux := &h.endpoints
		if route.Access == Page {
			mux = &h.pages
		}
		mux.HandleFunc(route.Pattern, policies[route.Access].protect(route.Handler))
	}
	return &http.Server{
		Handler:        h,
		ReadTimeout:    readTimeout,
		IdleTimeout:    idleTimeout,
		MaxHeaderBytes: maxHeaderBytes,
		ErrorLog:       slog.NewLogLogger(slog.Default().Handler(), slog.LevelDebug),
	}
}

type policy struct {
	guard   guard
	limiter *limiter
}

// protect checks the proof first, so that a stranger cannot use up a client's quota.
func (p policy) protect(next http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if p.guard(w, r) && p.limiter.admit(w) {
			next(w, r)
		}
	}
}

type handler struct {
	settings config.Server
	origin   string
	// The dashboard's catch-all has a mux of its own, or it would answer for unknown endpoints.
	endpoints, pages http.ServeMux
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if !h.guardPeer(w, r) {
		return
	}
	w.Header().Set("X-Content-Type-Options", "nosniff")
	if !strings.HasPrefix(r.URL.Path, "/api/") && !strings.HasPrefix(r.URL.Path, "/ws/") {
		h.pages.ServeHTTP(w, r)
		return
	}
	w.Header().Set("Cache-Control", "no-store")
	if r.Header.Get("Origin") == h.origin {
		w.Header().Set("Access-Control-Allow-Origin", h.origin)
		w.Header().Set("Vary", "Origin")
	}
	if r.Method == http.MethodOptions {
		// A browser heeds these only together with the origin above.
		w.Header().Set("Access-Control-Allow-Methods", "GET, POST, PUT, DELETE")
		w.Header().Set("Access-Control-Allow-Headers", "content-type, authorization, x-grith-api-key, x-grith-csrf")
		return
	}
	h.endpoints.ServeHTTP(w, r)
}
