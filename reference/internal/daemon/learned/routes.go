package learned

import (
	"encoding/json"
	"net/http"

	"grith-conformance/reference/internal/daemon/api"
)

// Dump is the answer of GET /api/reputation/table.
type Dump struct {
	Count int `json:"entries"`
	// TableJSON is the JSON of a dumpedTable, as a string.
	TableJSON string `json:"table_json"`
}

type dumpedTable struct {
	Entries map[string]Entry `json:"entries"`
}

// Entries unpacks the table.
func (d Dump) Entries() (map[string]Entry, error) {
	var table dumpedTable
	err := json.Unmarshal([]byte(d.TableJSON), &table)
	return table.Entries, err
}

// ResetRequest is the body of POST /api/reputation/reset. With no profile it resets everything.
type ResetRequest struct {
	Profile *string `json:"profile"`
}

// Routes lists the table's endpoints.
func (t *Table) Routes() []api.Route {
	return []api.Route{
		{Pattern: "GET /api/reputation/table", Access: api.IPC, Handler: t.serveTable},
		{Pattern: "POST /api/reputation/observe", Access: api.IPC, Handler: t.serveObserve},
		{Pattern: "POST /api/reputation/reset", Access: api.IPC, Handler: t.serveReset},
		{Pattern: "POST /api/reputation/save", Access: api.IPC, Handler: t.serveSave},
	}
}

func (t *Table) serveTable(w http.ResponseWriter, _ *http.Request) {
	entries := t.Entries()
	text, err := json.Marshal(dumpedTable{entries})
	respond(w, Dump{Count: len(entries), TableJSON: string(text)}, err)
}

func (t *Table) serveObserve(w http.ResponseWriter, r *http.Request) {
	var observation Observation
	if !api.Decode(w, r, &observation) {
		return
	}
	if observation.Keys == nil {
		api.MissingField(w, "keys")
	} else if err := t.Observe(observation); err != nil {
		api.Text(w, http.StatusBadRequest, err.Error())
	} else {
		api.Text(w, http.StatusOK, "observed")
	}
}

func (t *Table) serveReset(w http.ResponseWriter, r *http.Request) {
	var request ResetRequest
	if !api.Decode(w, r, &request) {
		return
	}
	count, err := t.Reset(request.Profile)
	if request.Profile == nil {
		respond(w, map[string]string{"reset": "all"}, err)
	} else {
		respond(w, map[string]int{"reset": count}, err)
	}
}

func (t *Table) serveSave(w http.ResponseWriter, _ *http.Request) {
	err := t.Save()
	respond(w, struct {
		Saved   bool   `json:"saved"`
		Entries int    `json:"entries"`
		Path    string `json:"path"`
	}{true, len(t.Entries()), t.path}, err)
}

func respond(w http.ResponseWriter, answer any, err error) {
	if err != nil {
		api.Error(w, http.StatusInternalServerError, "REPUTATION_ERROR", err.Error())
		return
	}
	api.JSON(w, http.StatusOK, answer)
}
