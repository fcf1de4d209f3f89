package digest

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

// Server serves the queue, and carries out what an answer means outside it.
type Server struct {
	Queue *Queue
	Hub   *api.Hub
	// Redactor is for text that is about to be stored.
	Redactor wire.Redactor
	// ReleaseContainment lifts a session's timed containment, and reports whether it had one.
	ReleaseContainment func(session uuid.UUID) bool
	Paths              config.Paths
}

// Routes lists the queue's endpoints.
func (s *Server) Routes() []api.Route {
	routes := []api.Route{
		{Pattern: wire.QueueItem, Access: api.IPC, Handler: s.add},
		{Pattern: wire.GetItem, Access: api.IPC, Handler: s.get},
		{Pattern: wire.ResolveItem, Access: api.IPC, Handler: s.resolve},
		{Pattern: "POST /api/ipc/digest/expire", Access: api.IPC, Handler: s.expire},
		{Pattern: "GET /api/digest", Access: api.Read, Handler: s.list},
		{Pattern: "POST /api/digest/clear-all", Access: api.Write, Handler: s.clear},
		{Pattern: "POST /api/digest/{id}/webhook-review", Access: api.OwnProof, Handler: refuseWebhook},
	}
	for _, verb := range []wire.Verb{wire.Approve, wire.Deny, wire.Learn, wire.Escalate, wire.UnlockEgress, wire.DenyTerminate, wire.AllowAlways} {
		routes = append(routes,
			api.Route{Pattern: "POST /api/digest/{id}/" + verb.Name, Access: api.Write, Handler: s.review(verb, wire.ByDashboard)},
			// The reference's own: `digest review` holds the daemon token, not the dashboard's.
			api.Route{Pattern: wire.ReviewItem(verb), Access: api.IPC, Handler: s.review(verb, wire.ByCommandLine)})
	}
	return routes
}

func (s *Server) list(w http.ResponseWriter, r *http.Request) {
	paging, ok := api.QueryPaging(w, r)
	if !ok {
		return
	}
	// The dashboard asks for the items that hold a call apart, lest informational ones crowd them out.
	selection := AllOpen
	if r.URL.Query().Get("actionable") == "true" {
		selection = Actionable
	}
	items, listErr := s.Queue.List(selection, paging.Limit, paging.Offset)
	counts, countErr := s.Queue.Counts()
	if err := errors.Join(listErr, countErr); err != nil {
		api.Error(w, http.StatusInternalServerError, "DIGEST_ERROR", err.Error())
		return
	}
	api.JSON(w, http.StatusOK, struct {
		Items     []wire.Item `json:"items"`
		Total     int         `json:"total"`
		Pending   int         `json:"pending_count"`
		Escalated int         `json:"escalated_count"`
		api.Paging
	}{items, counts.Pending + counts.Escalated, counts.Pending, counts.Escalated, paging})
}

func (s *Server) review(verb wire.Verb, by string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		var body struct {
			Notes *string `json:"notes"`
		}
		id, ok := api.PathID(w, r)
		if !ok || !api.DecodeOptional(w, r, &body) {
			return
		}
		answer := wire.Reviewed{Status: cmp.Or(verb.Reply, string(verb.Status)), ID: id}
		if verb.NamesAction {
			answer.Action = verb.Action
		}
		item, err := s.Queue.Review(id, verb, Reviewer{Name: by, Notes: body.Notes, Paths: s.Paths})
		if item.Status != "" {
			s.announce(item)
		}
		switch {
		case errors.As(err, &answer.Warning):
			answer.Status = string(item.Status)
			api.JSON(w, http.StatusOK, answer)
		case errors.Is(err, ErrNotFound):
			api.Error(w, http.StatusNotFound, "NOT_FOUND", fmt.Sprintf("%v: %s", err, id))
		case errors.Is(err, wire.ErrWrongState):
			api.Error(w, http.StatusConflict, verb.ErrorCode, err.Error())
		case err != nil:
			api.Error(w, http.StatusInternalServerError, verb.ErrorCode, err.Error())
		default:
			if verb == wire.UnlockEgress {
				answer.ContainmentReleased = new(s.ReleaseContainment(item.SessionID))
			}
			api.JSON(w, http.StatusOK, answer)
		}
	}
}

func (s *Server) clear(w http.ResponseWriter, _ *http.Request) {
	cleared, err := s.Queue.Clear()
	if err != nil {
		api.Error(w, http.StatusInternalServerError, "DIGEST_ERROR", err.Error())
		return
	}
	api.JSON(w, http.StatusOK, struct {
		Status  string `json:"status"`
		Cleared int64  `json:"cleared"`
	}{"cleared", cleared})
}

// refuseWebhook answers a review that comes from a notification. Only a notification channel issues nonces, and the
// reference has none, so no nonce is valid.
func refuseWebhook(w http.ResponseWriter, r *http.Request) {
	var body struct {
		Action string `json:"action"`
	}
	if _, ok := api.PathID(w, r); !ok || !api.Decode(w, r, &body) {
		return
	}
	if !slices.Contains([]string{wire.Approve.Name, wire.Deny.Name, wire.Escalate.Name}, body.Action) {
		api.Error(w, http.StatusBadRequest, "INVALID_ACTION", "action must be approve, deny or escalate")
		return
	}
	api.Error(w, http.StatusForbidden, "REVIEW_ERROR", "invalid or spent nonce")
}

// CloseSettled closes the items whose calls these records say are over. A held call's record has the id of its item,
// which is still open if the daemon was away when the call was answered, or if its supervisor died.
func (s *Server) CloseSettled(records []wire.Record) {
	for i := range records {
		r := &records[i]
		if outcome, known := r.Outcome(); known && r.ProxyAction == scoring.Queue && outcome != wire.Unattended {
			answer := answerFor(outcome)
			answer.By = r.Note(wire.NoteBy)
			if item, err := s.Queue.Decide(r.ID, answer); err == nil {
				s.announce(item)
			}
		}
	}
}

// announce tells the WebSockets of an item's new state.
func (s *Server) announce(item wire.Item) {
	frameType := "digest_reviewed"
	switch item.Status {
	case wire.Pending:
		frameType = "digest_queued"
	case wire.Escalated:
		frameType = "digest_escalated"
	}
	s.Hub.Publish(item.SessionID, struct {
		Type string    `json:"type"`
		Item wire.Item `json:"item"`
	}{frameType, item})
}
