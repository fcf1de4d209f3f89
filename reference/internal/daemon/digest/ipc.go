package digest

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire"
)

// incoming is an item on its way in. The pointers hide the item's required fields, to tell absent from zero.
type incoming struct {
	wire.Item
	ID                *uuid.UUID          `json:"id"`
	CreatedAt         *time.Time          `json:"created_at"`
	ToolCallType      *string             `json:"tool_call_type"`
	ArgumentsSummary  *string             `json:"arguments_summary"`
	CompositeScore    *float64            `json:"composite_score"`
	FilterBreakdown   *[]wire.FilterScore `json:"filter_breakdown"`
	PluginID          *string             `json:"plugin_id"`
	Status            *wire.Status        `json:"status"`
	InformationalOnly *bool               `json:"informational_only"`
}

func (in incoming) item(fields *api.Required) wire.Item {
	item := in.Item
	item.ID = api.Require(fields, "id", in.ID)
	item.CreatedAt = api.Require(fields, "created_at", in.CreatedAt)
	item.ToolCallType = api.Require(fields, "tool_call_type", in.ToolCallType)
	item.ArgumentsSummary = api.Require(fields, "arguments_summary", in.ArgumentsSummary)
	item.CompositeScore = api.Require(fields, "composite_score", in.CompositeScore)
	item.FilterBreakdown = api.Require(fields, "filter_breakdown", in.FilterBreakdown)
	item.PluginID = api.Require(fields, "plugin_id", in.PluginID)
	item.Status = api.Require(fields, "status", in.Status)
	item.InformationalOnly = api.Require(fields, "informational_only", in.InformationalOnly)
	return item
}

func (s *Server) add(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Item *incoming `json:"item"`
	}
	if !api.Decode(w, r, &body) {
		return
	}
	var fields api.Required
	item := api.Require(&fields, "item", body.Item).item(&fields)
	if !fields.Present(w) {
		return
	}
	if item.Call == nil {
		item.Call = statedCall(&item)
	}
	item.Redact(s.Redact)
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
