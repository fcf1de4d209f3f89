package audit

import (
	"errors"
	"io"
	"net/http"
	"time"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

// DefaultExportLimit is how many records an export holds unless told otherwise.
const DefaultExportLimit = 1000

type handlers struct {
	Intake
	corrections *corrections
}

// Routes serves the log.
func (in Intake) Routes() []api.Route {
	h := handlers{in, new(corrections)}
	return []api.Route{
		{Pattern: "POST /api/ipc/audit/ingest", Access: api.IPC, Handler: h.ingest},
		{Pattern: wire.IngestBatch, Access: api.IPC, Handler: h.ingestBatch},
		in.Log.Verified("GET /api/audit", h.list),
		in.Log.Verified("GET /api/audit/{id}", h.one),
		in.Log.Verified("GET /api/audit/summary", h.summary),
		in.Log.Verified("GET /api/audit/export", h.export),
		in.Log.Verified("GET /api/audit/exfil-stats", h.exfil),
		in.Log.Verified("GET /api/audit/outcomes", h.outcomes),
		in.Log.Verified("GET /api/audit/search", h.search),
		in.Log.Verified("GET /api/sessions/{id}/listener-rewrites", h.rewrites),
	}
}

// Verified makes a route that reads only from a chain that verifies, and turns the handler's error into an answer.
func (s *Store) Verified(pattern string, handle func(http.ResponseWriter, *http.Request) error) api.Route {
	return api.Route{Pattern: pattern, Access: api.Read, Handler: func(w http.ResponseWriter, r *http.Request) {
		err := s.Check(r.Context())
		if err == nil {
			err = s.judge(handle(w, r))
		}
		if err != nil {
			status, code := classify(err)
			api.Error(w, status, code, err.Error())
		}
	}}
}

func classify(err error) (status int, code string) {
	fault, isFault := errors.AsType[*Fault](err)
	switch {
	case errors.Is(err, ErrNotFound):
		return http.StatusNotFound, "NOT_FOUND"
	case !isFault:
		return http.StatusInternalServerError, "AUDIT_CHAIN_ERROR"
	case fault.Kind == AnchorMismatch:
		return http.StatusInternalServerError, "AUDIT_CHAIN_ANCHOR_MISMATCH"
	case fault.Kind == Unanchored:
		return http.StatusServiceUnavailable, "AUDIT_CHAIN_UNANCHORED"
	}
	return http.StatusInternalServerError, "AUDIT_CHAIN_BROKEN"
}

func includeOf(r *http.Request) Include {
	if include := Include(r.URL.Query().Get("include")); include == Everything || include == WithActivity {
		return include
	}
	return FullOnly
}

func selectorOf(r *http.Request) Selector {
	query := r.URL.Query()
	return Selector{Action: scoring.Action(query.Get("action")), Outcome: query.Get("outcome"), Session: query.Get("session"), Text: query.Get("q")}
}

func (h handlers) list(w http.ResponseWriter, r *http.Request) error {
	if text := r.URL.Query().Get("session_id"); text != "" {
		r.SetPathValue("id", text)
		session, ok := api.PathID(w, r)
		if !ok {
			return nil
		}
		return streamRecords(w, h.Log.OfSession(r.Context(), Everything, session), "total")
	}
	paging, ok := api.QueryPaging(w, r)
	if !ok {
		return nil
	}
	include := includeOf(r)
	records, listErr := database.Collect(h.Log.Newest(r.Context(), Selector{Include: include}, paging.Limit, paging.Offset))
	counts, countErr := h.Log.Count(r.Context(), include, time.Time{})
	if err := errors.Join(listErr, countErr); err != nil {
		return err
	}
	api.JSON(w, http.StatusOK, struct {
		Records []wire.Record `json:"records"`
		Total   int64         `json:"total"`
		api.Paging
		Include Include `json:"include"`
	}{records, counts.Total, paging, include})
	return nil
}

func (h handlers) one(w http.ResponseWriter, r *http.Request) error {
	id, ok := api.PathID(w, r)
	if !ok {
		return nil
	}
	record, err := h.Log.Get(r.Context(), id)
	if err == nil {
		api.JSON(w, http.StatusOK, record)
	}
	return err
}

func (h handlers) summary(w http.ResponseWriter, r *http.Request) (err error) {
	answer := struct {
		Window string  `json:"window"`
		Since  *string `json:"since"`
		Counts
		Include Include `json:"include"`
	}{Window: r.URL.Query().Get("window"), Include: includeOf(r)}
	now := time.Now().UTC().Truncate(time.Second)
	var since time.Time
	switch answer.Window {
	case "all":
	case "today":
		since = now.Truncate(24 * time.Hour)
	case "30d":
		since = now.AddDate(0, 0, -30)
	default:
		answer.Window, since = "7d", now.AddDate(0, 0, -7)
	}
	if !since.IsZero() {
		answer.Since = new(hashedTime(since))
	}
	if answer.Counts, err = h.Log.Count(r.Context(), answer.Include, since); err == nil {
		api.JSON(w, http.StatusOK, answer)
	}
	return err
}

func (h handlers) export(w http.ResponseWriter, r *http.Request) error {
	limit, ok := api.QueryCount(w, r, "limit", DefaultExportLimit)
	if !ok {
		return nil
	}
	query := r.URL.Query()
	fromDay := query.Get("from_date")
	if _, err := time.Parse(time.DateOnly, fromDay); fromDay != "" && err != nil {
		api.Error(w, http.StatusBadRequest, "INVALID_REQUEST", "from_date must look like YYYY-MM-DD")
		return nil //nolint:nilerr // answered
	}
	records := h.Log.Newest(r.Context(), selectorOf(r), limit, 0)
	if query.Get("include_cold") == "true" {
		records = mergeNewest(records, h.Log.archived(r.Context(), fromDay))
	}
	if query.Get("format") != "csv" {
		return streamRecords(w, records, "count")
	}
	table := wideTable
	if query.Has("outcome") {
		table = table.WithOutcomes()
	}
	return stream(w, "text/csv; charset=utf-8", "", func(out io.Writer) error { return table.Write(out, records) })
}

func (h handlers) exfil(w http.ResponseWriter, r *http.Request) error {
	stats, err := h.Log.exfilStats(r.Context())
	if err == nil {
		api.JSON(w, http.StatusOK, stats)
	}
	return err
}
