package audit

import (
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

// incoming is a record on its way in. The pointers hide the record's required fields, to tell absent from zero.
type incoming struct {
	wire.Record
	ID               *uuid.UUID           `json:"id"`
	Timestamp        *time.Time           `json:"timestamp"`
	SessionID        *uuid.UUID           `json:"session_id"`
	PluginID         *string              `json:"plugin_id"`
	ToolCallType     *string              `json:"tool_call_type"`
	ArgumentsSummary *string              `json:"arguments_summary"`
	ArgumentsHash    *string              `json:"arguments_hash"`
	CompositeScore   *float64             `json:"composite_score"`
	ProxyAction      *scoring.Action      `json:"proxy_action"`
	FilterResults    *[]wire.FilterResult `json:"filter_results"`
	EvaluationTimeMS *float64             `json:"evaluation_time_ms"`
}

func (in *incoming) record(fields *api.Required) wire.Record {
	r := in.Record
	r.ID = api.Require(fields, "id", in.ID)
	r.Timestamp = api.Require(fields, "timestamp", in.Timestamp).UTC()
	r.SessionID = api.Require(fields, "session_id", in.SessionID)
	r.PluginID = api.Require(fields, "plugin_id", in.PluginID)
	r.ToolCallType = api.Require(fields, "tool_call_type", in.ToolCallType)
	r.ArgumentsSummary = api.Require(fields, "arguments_summary", in.ArgumentsSummary)
	r.ArgumentsHash = api.Require(fields, "arguments_hash", in.ArgumentsHash)
	r.CompositeScore = api.Require(fields, "composite_score", in.CompositeScore)
	r.ProxyAction = api.Require(fields, "proxy_action", in.ProxyAction)
	r.FilterResults = api.Require(fields, "filter_results", in.FilterResults)
	r.EvaluationTimeMS = api.Require(fields, "evaluation_time_ms", in.EvaluationTimeMS)
	return r
}

func (h handlers) ingest(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Record *incoming `json:"record"`
	}
	if !api.Decode(w, r, &body) {
		return
	}
	if body.Record == nil {
		api.MissingField(w, "record")
		return
	}
	h.append(w, "audit insert failed: ", h.log.Append, []incoming{*body.Record})
}

func (h handlers) ingestBatch(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Records   []incoming `json:"records"`
		SkipKnown bool       `json:"skip_known"`
	}
	switch {
	case !api.Decode(w, r, &body):
	case body.Records == nil:
		api.MissingField(w, "records")
	case len(body.Records) == 0:
		api.Text(w, http.StatusBadRequest, "audit batch must contain at least one record")
	case len(body.Records) > wire.MaxBatch:
		api.Text(w, http.StatusRequestEntityTooLarge, fmt.Sprintf("audit batch exceeds maximum of %d records", wire.MaxBatch))
	case body.SkipKnown:
		h.append(w, "audit batch insert failed: ", h.log.AppendNew, body.Records)
	default:
		h.append(w, "audit batch insert failed: ", h.log.Append, body.Records)
	}
}

func (h handlers) append(w http.ResponseWriter, failure string, store func([]wire.Record) error, batch []incoming) {
	var fields api.Required
	records := make([]wire.Record, len(batch))
	for i := range batch {
		records[i] = batch[i].record(&fields)
		records[i].Redact(h.redact)
	}
	if !fields.Present(w) {
		return
	}
	switch err := store(records); {
	case err == nil:
		w.WriteHeader(http.StatusCreated)
	case errors.Is(err, ErrInvalid):
		api.Text(w, http.StatusUnprocessableEntity, err.Error())
	case errors.Is(err, ErrReadOnly):
		api.JSON(w, http.StatusServiceUnavailable, map[string]string{
			"error":       "audit_read_only",
			"message":     "this daemon cannot write audit records: " + err.Error(),
			"remediation": "grith daemon restart",
		})
	default:
		api.Text(w, http.StatusInternalServerError, failure+err.Error())
	}
}
