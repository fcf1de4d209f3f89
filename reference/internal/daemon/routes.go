package daemon

import (
	"os/exec"
	"slices"

	"grith-conformance/reference/internal/daemon/analytics"
	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/daemon/canaryapi"
	"grith-conformance/reference/internal/daemon/dashboard"
	"grith-conformance/reference/internal/daemon/proxyapi"
	"grith-conformance/reference/internal/daemon/sessions"
	"grith-conformance/reference/internal/daemon/story"
	"grith-conformance/reference/internal/wire/instance"
)

// routes lists every subsystem's endpoints, one subsystem a line.
func (d *Daemon) routes() []api.Route {
	self := func(args ...string) (*exec.Cmd, error) { return instance.Self(d.cfg, args...) }
	supervised := &sessions.Service{Registry: d.sessions, AuditHealth: d.audit.Health, Self: self}
	return slices.Concat(
		d.lifecycleRoutes(),
		d.statusRoutes(),
		d.settingsRoutes(),
		paidRoutes(),
		api.PairingRoutes(d.claim.Tokens.Dashboard),
		d.hub.Routes(d.sessions.Has),
		(&proxyapi.Service{Policies: d.policies, History: d.history, Learned: d.learned, Hub: &d.hub, Pinned: supervised.Pinned}).Routes(),
		d.learned.Routes(),
		canaryapi.Routes(d.engine.Canaries()),
		supervised.Routes(),
		d.intake().Routes(),
		story.Teller{Log: d.audit, Paths: d.cfg.Paths}.Routes(),
		analytics.Of(d.audit).Routes(),
		dashboard.Routes(d.cfg),
		d.reviews.Routes(),
	)
}

// paidRoutes are out of scope, and answer as they do on the free plan.
func paidRoutes() []api.Route {
	sync, notifications, policies := api.FeatureGated("cloud_sync"), api.FeatureGated("notification_channels"), api.FeatureGated("policy_editor")
	return []api.Route{
		{Pattern: "GET /api/sync/status", Access: api.Open, Handler: sync},
		{Pattern: "GET /api/sync/configs", Access: api.Read, Handler: sync},
		{Pattern: "POST /api/sync/apply", Access: api.Write, Handler: sync},
		{Pattern: "GET /api/notifications/channels", Access: api.Open, Handler: notifications},
		{Pattern: "GET /api/notifications/status", Access: api.Open, Handler: notifications},
		{Pattern: "POST /api/notifications/test/{channel}", Access: api.Write, Handler: notifications},
		{Pattern: "GET /api/policies", Access: api.Read, Handler: policies},
		{Pattern: "POST /api/policies", Access: api.Write, Handler: policies},
		{Pattern: "GET /api/policies/{name}", Access: api.Read, Handler: policies},
		{Pattern: "PUT /api/policies/{name}", Access: api.Write, Handler: policies},
		{Pattern: "DELETE /api/policies/{name}", Access: api.Write, Handler: policies},
	}
}
