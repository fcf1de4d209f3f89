package audit

import (
	"net/http"
	"slices"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire"
)

// searchStretch is how many records one search request looks through. The answer says where to go on.
const searchStretch = 50_000

// search is the dashboard's own route. It pages backwards through the chain: `next` is the `before` of the following
// page, or null at the start of the log.
func (h handlers) search(w http.ResponseWriter, r *http.Request) error {
	boundary, head, err := h.Log.Extent(r.Context())
	if err != nil {
		return err
	}
	paging, ok := api.QueryPaging(w, r)
	if !ok {
		return nil
	}
	before, ok := api.QueryCount(w, r, "before", 0)
	if !ok {
		return nil
	}
	sel := selectorOf(r)
	sel.Include, sel.Before = includeOf(r), head+1
	if before > 0 {
		sel.Before = min(int64(before), sel.Before)
	}
	if uuid.Validate(sel.Session) != nil { // a session has an index, so it is found however long ago
		sel.After = max(sel.Before-1-searchStretch, boundary)
	}
	records, err := h.Log.Last(r.Context(), sel, paging.Limit+1)
	if err != nil {
		return err
	}
	slices.Reverse(records)
	var next *int64
	if len(records) > paging.Limit {
		records, next = records[:paging.Limit], new(records[paging.Limit].ChainSequence+1)
	} else if sel.After > boundary {
		next = new(sel.After + 1)
	}
	type labelled struct {
		wire.Record
		Outcome string `json:"outcome,omitempty"`
		Allowed bool   `json:"allowed"`
	}
	found := make([]labelled, len(records))
	for i, record := range records {
		found[i] = labelled{record, record.OutcomeLabel(), record.HasOutcome(wire.LabelAllowed)}
	}
	api.JSON(w, http.StatusOK, struct {
		Records []labelled `json:"records"`
		Next    *int64     `json:"next"`
	}{found, next})
	return nil
}
