package audit

import (
	"errors"
	"fmt"
	"net/http"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/version"
)

// ErrVanished says that the database which was written to is no longer where readers look for it.
var ErrVanished = errors.New("the audit log was deleted or moved")

// Intake is the way into the log.
type Intake struct {
	Log      *Store
	Redactor wire.Redactor
	// Stored is told of the records after their commit. If it fails, they are not acknowledged.
	Stored func([]wire.Record) error
}

// Take redacts and appends records. With skipKnown it leaves out those that the log already has.
func (in Intake) Take(records []wire.Record, skipKnown bool) error {
	for i := range records {
		records[i].Timestamp = records[i].Timestamp.UTC()
		records[i].Redact(in.Redactor(records[i].SessionID, records[i].PluginID))
		records[i].CutSummary()
		records[i].Complete()
	}
	if err := in.Log.append(records, skipKnown); err != nil {
		return err
	}
	return in.Stored(records)
}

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
	h.append(w, "audit insert failed: ", false, []incoming{*body.Record})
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
	default:
		h.append(w, "audit batch insert failed: ", body.SkipKnown, body.Records)
	}
}

func (h handlers) append(w http.ResponseWriter, failure string, skipKnown bool, batch []incoming) {
	records := make([]wire.Record, len(batch))
	for i := range batch {
		records[i] = batch[i].Value
	}
	switch err := h.Take(records, skipKnown); {
	case err == nil:
		w.WriteHeader(http.StatusCreated)
	case errors.Is(err, ErrVanished):
		panic(http.ErrAbortHandler) // as if the daemon had died, so the sender keeps them for the next
	case errors.Is(err, wire.ErrRejected):
		api.Text(w, http.StatusUnprocessableEntity, err.Error())
	case errors.Is(err, ErrReadOnly):
		api.JSON(w, http.StatusServiceUnavailable, map[string]string{
			"error":       "audit_read_only",
			"message":     "this daemon cannot write audit records: " + err.Error(),
			"remediation": version.Hint("grith daemon restart"),
		})
	default:
		api.Text(w, http.StatusInternalServerError, failure+err.Error())
	}
}
