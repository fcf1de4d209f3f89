package story

import (
	"bytes"
	"encoding/json"
	"net/http"
	"time"

	"grith-conformance/reference/internal/daemon/api"
)

// Routes serves the list of sessions and their stories.
func (t Teller) Routes() []api.Route {
	return []api.Route{
		t.Log.Verified("GET /api/audit/sessions", t.serveList),
		t.Log.Verified("GET /api/audit/sessions/{id}", t.serveStory),
	}
}

// The number of sessions in a list, and of lines in a section, unless a request says otherwise; and the most.
const defaultLimit, maxLimit = 100, 2000

func (t Teller) serveList(w http.ResponseWriter, r *http.Request) error {
	limit, ok := api.QueryCount(w, r, "limit", defaultLimit)
	if !ok {
		return nil
	}
	sessions, err := t.List(r.Context(), time.Time{}, min(limit, maxLimit))
	if err == nil {
		api.JSON(w, http.StatusOK, map[string][]Session{"sessions": sessions})
	}
	return err
}

func (t Teller) serveStory(w http.ResponseWriter, r *http.Request) error {
	limit, ok := api.QueryCount(w, r, "limit", defaultLimit)
	if !ok {
		return nil
	}
	session, err := t.Find(r.Context(), r.PathValue("id"))
	if err != nil {
		return err
	}
	story, err := t.Tell(r.Context(), session)
	if err != nil {
		return err
	}
	defer story.Close()
	var body bytes.Buffer
	if err = story.WriteJSON(r.Context(), &body, min(limit, maxLimit)); err == nil {
		api.JSON(w, http.StatusOK, json.RawMessage(body.Bytes()))
	}
	return err
}
