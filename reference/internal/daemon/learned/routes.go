package learned

import (
	"net/http"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/reputation"
)

// Routes lists the table's endpoints.
func (t *Table) Routes() []api.Route {
	return []api.Route{
		{Pattern: wire.ReputationTable, Access: api.IPC, Handler: t.serveTable},
		{Pattern: wire.Observe, Access: api.IPC, Handler: t.serveObserve},
		{Pattern: wire.ResetReputation, Access: api.IPC, Handler: t.serveReset},
		{Pattern: "POST /api/reputation/save", Access: api.IPC, Handler: t.serveSave},
	}
}

func (t *Table) serveTable(w http.ResponseWriter, _ *http.Request) {
	dump, err := reputation.NewDump(t.Entries())
	respond(w, dump, err)
}

func (t *Table) serveObserve(w http.ResponseWriter, r *http.Request) {
	var observation reputation.Observation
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
	var request reputation.ResetRequest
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
