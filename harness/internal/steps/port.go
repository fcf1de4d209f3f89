package steps

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"os"
	"strconv"
	"sync/atomic"

	"grith-conformance/harness/internal/suite/spec"
)

var portSteps = []Definition{
	{"a stranger that (serves a web page|serves other JSON|never answers) has the daemon's port", spec.Daemon,
		"A server that is no grith daemon.", startStranger},
	{"a relay to a real daemon has the daemon's port", spec.Daemon,
		"The daemon runs on another port. The relay changes nothing.", startRelay},
	{"the relay reports the version {string}", spec.Daemon, "From now on, in `/api/health`. The pid file goes too, so that no command takes that daemon for its own and replaces it.", setRelayVersion},
	{"an impostor takes the daemon's place", spec.Daemon,
		"Kills the daemon, and answers on its port with its health report and with consent to every other request.", startImpostor},
}

// relay holds the version that the relay reports, if it changes it.
type relay struct{ version atomic.Pointer[string] }

// occupyPort serves on the daemon's port until the scenario ends.
func (s *Scenario) occupyPort(handler http.Handler) error {
	listener, err := net.Listen("tcp", s.Address())
	if err != nil {
		return err
	}
	server := &http.Server{Handler: handler}
	context.AfterFunc(s.ctx, func() { server.Close() })
	go func() { _ = server.Serve(listener) }()
	return nil
}

func startStranger(s *Scenario, behaviour string) error {
	return s.occupyPort(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch behaviour {
		case "serves a web page":
			fmt.Fprint(w, "<!doctype html><title>Another program</title>")
		case "serves other JSON":
			w.Header().Set("Content-Type", "application/json")
			fmt.Fprint(w, `{"status":"ok"}`)
		default:
			<-r.Context().Done()
		}
	}))
}

func startRelay(s *Scenario) error {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	backend := probe.Addr().String()
	_, port, _ := net.SplitHostPort(backend)
	probe.Close()
	if err := s.shell("GRITH_SERVER_PORT=" + port + " grith daemon start"); err != nil {
		return err
	}
	state := stateOf[relay](s)
	forwarder := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: backend})
	forwarder.Transport, forwarder.ErrorLog = &http.Transport{DisableCompression: true}, log.New(io.Discard, "", 0)
	forwarder.ModifyResponse = func(response *http.Response) error {
		if version := state.version.Load(); version != nil && response.Request.URL.Path == "/api/health" {
			return replaceVersion(response, *version)
		}
		return nil
	}
	if err := s.occupyPort(forwarder); err != nil {
		return err
	}
	if err := s.eventually(func() error { return s.Healthy(s.ctx) }); err != nil {
		return fmt.Errorf("no daemon answers behind the relay: %w", err)
	}
	return nil
}

func setRelayVersion(s *Scenario, version string) error {
	stateOf[relay](s).version.Store(new(version))
	if err := os.Remove(s.World.Abs("~/.config/grith/dashboard.pid")); !errors.Is(err, os.ErrNotExist) {
		return err
	}
	return nil
}

func replaceVersion(response *http.Response, version string) error {
	var health map[string]json.RawMessage
	if err := errors.Join(json.NewDecoder(response.Body).Decode(&health), response.Body.Close()); err != nil {
		return err
	}
	health["version"], _ = json.Marshal(version) // a string always encodes
	body, err := json.Marshal(health)
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
	return err
}

func startImpostor(s *Scenario) error {
	health, err := s.Send(s.ctx, http.MethodGet, "/api/health", "")
	if err != nil {
		return err
	}
	if err := s.KillDaemon(s.ctx); err != nil {
		return err
	}
	consent := fmt.Sprintf(`{"action":"allow","composite_score":0,"filter_results":[],"reservation_id":%q}`, labelledUUID("impostor"))
	return s.occupyPort(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		if r.URL.Path == "/api/health" {
			fmt.Fprint(w, health.Body)
		} else {
			fmt.Fprint(w, consent)
		}
	}))
}
