package daemon

import (
	"fmt"
	"net/http"
	"time"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/daemon/sessions"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/instance"
	"grith-conformance/reference/internal/wire/version"
)

// The states of a subsystem.
const (
	stateOK       = "ok"
	stateDegraded = "degraded"
	stateError    = "error"
)

func (d *Daemon) statusRoutes() []api.Route {
	return []api.Route{
		{Pattern: wire.Health, Access: api.Open, Handler: d.health},
		{Pattern: wire.Tier, Access: api.Open, Handler: d.tier},
		{Pattern: "GET /api/license/status", Access: api.Open, Handler: licence},
		{Pattern: "GET /api/onboarding/status", Access: api.Open, Handler: d.onboarding},
	}
}

func (d *Daemon) health(w http.ResponseWriter, _ *http.Request) {
	log := d.audit.Health()
	auditState := instance.Subsystem{Status: stateOK}
	supervisor := instance.Subsystem{Status: stateOK, Message: fmt.Sprintf("%d active sessions", d.sessions.List().Total)}
	if log.Quarantined != "" || log.ReadOnly != "" {
		cause := "audit database read-only"
		if log.Quarantined != "" {
			cause = "audit chain quarantined"
		}
		auditState = instance.Subsystem{Status: stateDegraded, Message: cause}
		supervisor = instance.Subsystem{Status: stateDegraded, Message: supervisor.Message + "; refusing new sessions (" + cause + ")"}
	}
	counts, err := d.digest.Counts()
	queue := instance.Subsystem{Status: stateOK, Message: fmt.Sprintf("%d pending", counts.Pending)}
	if err != nil {
		queue = instance.Subsystem{Status: stateError, Message: err.Error()}
	}
	parts := map[string]instance.Subsystem{
		"audit": auditState, "digest": queue, "supervisor": supervisor,
		"proxy": {Status: stateOK, Message: fmt.Sprintf("%d filters", len(d.engine.Stages()))},
	}
	api.JSON(w, http.StatusOK, instance.Health{
		Status: overall(parts), Subsystems: parts, UptimeSeconds: int64(time.Since(d.started).Seconds()),
		Version: version.Grith(), ProtocolVersion: version.Protocol, InstanceID: d.claim.Identity.InstanceID,
		AuditQuarantined: log.Quarantined, AuditReadOnly: log.ReadOnly,
		Implementation: version.Implementation, Build: version.Build(), Command: version.Command(),
	})
}

func overall(parts map[string]instance.Subsystem) string {
	status := "healthy"
	for _, part := range parts {
		switch part.Status {
		case stateError:
			return "unhealthy"
		case stateDegraded:
			status = "degraded"
		}
	}
	return status
}

// plan is what both licence routes say. There is no licence, so nothing renews or is refreshed.
type plan struct {
	Tier             string  `json:"tier"`
	Seats            int     `json:"seats"`
	RenewalDate      *string `json:"renewal_date"`
	BillingPortalURL *string `json:"billing_portal_url"`
	Refresh          *string `json:"refresh"`
}

var freePlan = plan{Tier: api.Tier, Seats: 1}

func (d *Daemon) tier(w http.ResponseWriter, _ *http.Request) {
	api.JSON(w, http.StatusOK, struct {
		plan
		MaxSessions   int             `json:"max_sessions"`
		Rejections    int             `json:"session_limit_rejections"`
		RejectionDays int             `json:"session_limit_rejection_window_days"`
		Features      map[string]bool `json:"features"`
	}{freePlan, d.sessions.Limit(), d.sessions.Rejections(), int(sessions.RejectionWindow / (24 * time.Hour)), map[string]bool{
		"proxy": true, "audit": true, "digest": true, "supervisor": true, "filters": true, "cli": true, "dashboard": true,
		"notification_channels": false, "usage_analytics": false, "cloud_sync": false, "policy_editor": false,
		"pagerduty": false, "opsgenie": false,
	}})
}

func licence(w http.ResponseWriter, _ *http.Request) {
	api.JSON(w, http.StatusOK, struct {
		plan
		AirGapped         bool `json:"air_gapped"`
		HoursSinceRefresh *int `json:"hours_since_refresh"`
	}{plan: freePlan})
}

func (d *Daemon) onboarding(w http.ResponseWriter, _ *http.Request) {
	api.JSON(w, http.StatusOK, map[string]bool{"onboarded": d.cfg.General.Onboarded})
}
