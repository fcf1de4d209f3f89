package audit

import (
	"errors"
	"fmt"
	"net/http"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire"
)

type incoming = api.Whole[wire.Record]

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
	records := make([]wire.Record, len(batch))
	for i := range batch {
		records[i] = batch[i].Value
		records[i].Timestamp = records[i].Timestamp.UTC()
		records[i].Redact(h.redact)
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
