package audit

import (
	"net/http"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/daemon/api"
)

type listenerRewrite struct {
	ID        uuid.UUID `json:"id"`
	Timestamp time.Time `json:"timestamp"`
	PID       *uint32   `json:"pid"`
	Tool      *string   `json:"tool"`
	Original  *string   `json:"original_addr"`
	Rewritten *string   `json:"rewritten_addr"`
	Entry     *string   `json:"clamp_profile_entry"`
}

func (h handlers) rewrites(w http.ResponseWriter, r *http.Request) error {
	session, ok := api.PathID(w, r)
	if !ok {
		return nil
	}
	rewrites := []listenerRewrite{}
	for record, err := range h.Log.OfSession(r.Context(), Everything, session) {
		if err != nil {
			return err
		}
		if record.OriginalAddr != nil && record.RewrittenAddr != nil {
			rewrites = append(rewrites, listenerRewrite{record.ID, record.Timestamp, record.SupervisedPID,
				record.SupervisedTool, record.OriginalAddr, record.RewrittenAddr, record.ClampProfileEntry})
		}
	}
	api.JSON(w, http.StatusOK, struct {
		SessionID uuid.UUID         `json:"session_id"`
		Rewrites  []listenerRewrite `json:"rewrites"`
	}{session, rewrites})
	return nil
}
