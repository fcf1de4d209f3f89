package daemon

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/daemon/proxyapi"
	"grith-conformance/reference/internal/scoring/filter"
)

func (d *Daemon) settingsRoutes() []api.Route {
	return []api.Route{
		{Pattern: "GET /api/config", Access: api.Read, Handler: d.showSettings},
		{Pattern: "PUT /api/config", Access: api.Write, Handler: d.saveSettings},
	}
}

type filterSetting struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Phase   string `json:"phase"`
	Enabled bool   `json:"enabled"`
}

// filterSwitch is a filter that the configuration can turn off.
type filterSwitch struct {
	name    string
	phase   filter.Phase
	enabled *bool
}

func switches(c *config.Config) []filterSwitch {
	filters := &c.Proxy.Filters
	return []filterSwitch{
		{"destructive-action", filter.Pattern, &c.Proxy.DestructiveAction.Enabled},
		{"reputation", filter.Context, &filters.Reputation.Enabled},
		{"behavioural", filter.Context, &filters.Behavioural.Enabled},
		{"taint", filter.Context, &filters.Taint.Enabled},
		{"session-containment", filter.Context, &filters.SessionContainment.Enabled},
		{"rate-limit", filter.Context, &filters.RateLimit.Enabled},
		{"egress-rate", filter.Context, &filters.Egress.Enabled},
	}
}

// filterSettings lists the filters that run and those that could, with the switches of c.
func (d *Daemon) filterSettings(c *config.Config) []filterSetting {
	var list []filterSetting
	add := func(name string, phase filter.Phase, enabled bool) {
		setting := filterSetting{ID: name, Name: name, Phase: strings.ToLower(phase.String()), Enabled: enabled}
		if i := slices.IndexFunc(list, func(s filterSetting) bool { return s.ID == name }); i >= 0 {
			list[i] = setting
		} else {
			list = append(list, setting)
		}
	}
	for _, stage := range d.engine.Stages() {
		add(stage.Name, stage.Phase, true)
	}
	for _, s := range switches(c) {
		add(s.name, s.phase, *s.enabled)
	}
	return list
}

// showSettings shows the running settings beneath what has been saved since.
func (d *Daemon) showSettings(w http.ResponseWriter, _ *http.Request) {
	shown := *d.engine.Config()
	shown.Supervisor.Trust.AdditionalProjectRoots = nil // decoding must not write into the running slice
	paths := d.cfg.Paths
	for _, path := range []string{paths.TeamConfig(), paths.UserConfig()} {
		if err := shown.Overlay(path, func(string) {}); err != nil {
			api.Error(w, http.StatusInternalServerError, "CONFIG_ERROR", err.Error())
			return
		}
	}
	api.JSON(w, http.StatusOK, struct {
		Scopes  map[string]string   `json:"config_scope"`
		Proxy   proxyapi.Thresholds `json:"proxy"`
		Filters []filterSetting     `json:"filters"`
	}{
		map[string]string{"local": paths.UserConfig(), "team": paths.TeamConfig()},
		proxyapi.Thresholds{Allow: shown.Proxy.AutoAllowThreshold, Deny: shown.Proxy.AutoDenyThreshold},
		d.filterSettings(&shown),
	})
}

type filterChange struct {
	ID      string `json:"id"`
	Enabled *bool  `json:"enabled"`
}

type settingsRequest struct {
	Scope   string         `json:"scope"`
	Filters []filterChange `json:"filters"`
	Proxy   struct {
		Allow *float64 `json:"auto_allow_threshold"`
		Deny  *float64 `json:"auto_deny_threshold"`
	} `json:"proxy"`
	Server struct {
		AutoOpenDashboard *bool `json:"auto_open_dashboard"`
	} `json:"server"`
}

// thresholdKeys names the thresholds that were sent. They are saved even when they are the
// defaults, since a lower layer may say otherwise.
func (r settingsRequest) thresholdKeys() (keys []string) {
	if r.Proxy.Allow != nil {
		keys = append(keys, "proxy.auto_allow_threshold")
	}
	if r.Proxy.Deny != nil {
		keys = append(keys, "proxy.auto_deny_threshold")
	}
	return keys
}

// badSetting is a request that must be refused with 400.
type badSetting struct{ code, message string }

func (e *badSetting) Error() string { return e.message }

// saveSettings changes a file only. The running engine stays as it is until a restart.
func (d *Daemon) saveSettings(w http.ResponseWriter, r *http.Request) {
	request := settingsRequest{Scope: "local"}
	if !api.Decode(w, r, &request) {
		return
	}
	if slices.ContainsFunc(request.Filters, func(change filterChange) bool { return change.Enabled == nil }) {
		api.MissingField(w, "enabled")
		return
	}
	path, known := map[string]string{"local": d.cfg.Paths.UserConfig(), "team": d.cfg.Paths.TeamConfig()}[request.Scope]
	if !known {
		api.Error(w, http.StatusBadRequest, "INVALID_SCOPE", "scope must be `local` or `team`")
		return
	}
	err := config.Edit(path, func(c *config.Config) error {
		assignIfSent(&c.Proxy.AutoAllowThreshold, request.Proxy.Allow)
		assignIfSent(&c.Proxy.AutoDenyThreshold, request.Proxy.Deny)
		assignIfSent(&c.Server.AutoOpenDashboard, request.Server.AutoOpenDashboard)
		if problems := config.ThresholdProblems(c.Proxy.AutoAllowThreshold, c.Proxy.AutoDenyThreshold); problems != nil {
			return &badSetting{"INVALID_PROXY_THRESHOLD", strings.Join(problems, "; ")}
		}
		return d.switchFilters(c, request.Filters)
	}, request.thresholdKeys()...)
	if bad, ok := errors.AsType[*badSetting](err); ok {
		api.Error(w, http.StatusBadRequest, bad.code, bad.message)
		return
	} else if err != nil {
		api.Error(w, http.StatusInternalServerError, "CONFIG_ERROR", err.Error())
		return
	}
	api.JSON(w, http.StatusOK, struct {
		Status         string `json:"status"`
		Scope          string `json:"scope"`
		FiltersUpdated int    `json:"filters_updated"`
		ProxyUpdated   bool   `json:"proxy_updated"`
		ServerUpdated  bool   `json:"server_updated"`
		Message        string `json:"message"`
	}{
		"saved", request.Scope, len(request.Filters), request.thresholdKeys() != nil,
		request.Server.AutoOpenDashboard != nil, "Saved to " + path + ". The running daemon keeps its settings.",
	})
}

func assignIfSent[T any](setting, sent *T) {
	if sent != nil {
		*setting = *sent
	}
}

func (d *Daemon) switchFilters(c *config.Config, wanted []filterChange) error {
	known, switchable := d.filterSettings(c), switches(c)
	for _, want := range wanted {
		switch i := slices.IndexFunc(switchable, func(s filterSwitch) bool { return s.name == want.ID }); {
		case i >= 0:
			*switchable[i].enabled = *want.Enabled
		case !slices.ContainsFunc(known, func(s filterSetting) bool { return s.ID == want.ID }):
			return &badSetting{"UNKNOWN_FILTERS", fmt.Sprintf("unknown filter %q", want.ID)}
		case !*want.Enabled:
			return &badSetting{"FILTER_NOT_SWITCHABLE", fmt.Sprintf("the filter %q has no switch in config.toml", want.ID)}
		}
	}
	return nil
}
