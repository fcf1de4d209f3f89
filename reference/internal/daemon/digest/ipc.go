package digest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire"
)

func (s *Server) add(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Item *api.Whole[wire.Item] `json:"item"`
	}
	if !api.Decode(w, r, &body) {
		return
	}
	if body.Item == nil {
		api.MissingField(w, "item")
		return
	}
	item := body.Item.Value
	if item.Call == nil && item.Hold == nil && !item.InformationalOnly {
		item.Call = statedCall(&item)
	}
	item.Redact(s.Redactor(item.SessionID, item.PluginID))
	item, err := s.Queue.Add(item)
	if err != nil {
		failIPC(w, "digest enqueue failed", err)
		return
	}
	s.announce(item)
	w.WriteHeader(http.StatusCreated)
}

// longestWait ends a request for an answer before its client gives up.
const longestWait = 3 * time.Second

func (s *Server) get(w http.ResponseWriter, r *http.Request) {
	id, ok := api.PathID(w, r)
	if !ok {
		return
	}
	wait := time.Duration(0)
	if r.URL.Query().Get("wait") == "true" {
		wait = longestWait
	}
	ctx, cancel := context.WithTimeout(r.Context(), wait)
	defer cancel()
	switch item, err := s.Queue.Await(ctx, id); {
	case errors.Is(err, ErrNotFound):
		api.Text(w, http.StatusNotFound, fmt.Sprintf("%v: %s", err, id))
	case err != nil:
		failIPC(w, "digest read failed", err)
	default:
		api.JSON(w, http.StatusOK, item)
	}
}

func (s *Server) resolve(w http.ResponseWriter, r *http.Request) {
	var answer wire.Answer
	id, ok := api.PathID(w, r)
	if !ok || !api.Decode(w, r, &answer) {
		return
	}
	item, err := s.Queue.Decide(id, answer)
	if err != nil {
		failIPC(w, "digest update failed", err)
		return
	}
	s.announce(item)
}

func (s *Server) expire(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Before string `json:"before_rfc3339"`
	}
	if !api.Decode(w, r, &body) {
		return
	}
	cutoff, err := time.Parse(time.RFC3339, body.Before)
	if err != nil {
		api.Text(w, http.StatusBadRequest, "invalid RFC3339 timestamp: "+err.Error())
		return
	}
	expired, err := s.Queue.Expire(cutoff)
	if err != nil {
		failIPC(w, "digest expiry failed", err)
		return
	}
	api.JSON(w, http.StatusOK, map[string]int64{"expired": expired})
}

func failIPC(w http.ResponseWriter, what string, err error) {
	status := http.StatusInternalServerError
	if errors.Is(err, ErrInvalid) {
		status = http.StatusUnprocessableEntity
	} else if errors.Is(err, wire.ErrWrongState) {
		status = http.StatusConflict
	}
	api.Text(w, status, what+": "+err.Error())
}
