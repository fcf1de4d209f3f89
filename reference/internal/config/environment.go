package config

import (
	"fmt"
	"os"
	"strings"

	"grith-conformance/reference/internal/plumbing/printable"
)

const dnsTable = "supervisor.dns_inspection."

// overrides are the variables that set a key. Their booleans are `true` and `false` only.
var overrides = [...]struct{ variable, key string }{
	{"GRITH_LOG_LEVEL", "general.log_level"},
	{"GRITH_AUDIT_DIR", "general.audit_dir"},
	{"GRITH_AUDIT_SYNC", "general.audit_sync"},
	{"GRITH_PLAN_TIER", "general.plan_tier"},
	{"GRITH_LLM_PROVIDER", "llm.default_provider"},
	{"GRITH_PROXY_ALLOW_THRESHOLD", "proxy.auto_allow_threshold"},
	{"GRITH_PROXY_DENY_THRESHOLD", "proxy.auto_deny_threshold"},
	{"GRITH_PROXY_REVIEW_TIMEOUT", "proxy.review_timeout_seconds"},
	{"GRITH_SERVER_ENABLED", "server.enabled"},
	{"GRITH_SERVER_HOST", "server.host"},
	{"GRITH_SERVER_PORT", "server.port"},
	{"GRITH_AUTO_OPEN_DASHBOARD", "server.auto_open_dashboard"},
	{"GRITH_SUPERVISOR_ENABLED", "supervisor.enabled"},
	{"GRITH_SUPERVISOR_PROFILE", "supervisor.default_profile"},
	{"GRITH_SUPERVISOR_TIMEOUT", "supervisor.freeze_timeout_seconds"},
	{"GRITH_SUPERVISOR_DNS_INSPECTION_ENABLED", dnsTable + "enabled"},
	{"GRITH_SUPERVISOR_DNS_UPSTREAM", dnsTable + "upstream_resolver"},
	{"GRITH_SUPERVISOR_DNS_CONNECTED_UDP_PROXY", dnsTable + "connected_udp_proxy"},
	{"GRITH_SUPERVISOR_DNS_ACCEPT_PROXY_NETWORK_AUTHORITY", dnsTable + "accept_proxy_network_authority"},
	{"GRITH_SUPERVISOR_DNS_PROXY_QUEUE_ACTION", dnsTable + "proxy_queue_action"},
	{"GRITH_SUPERVISOR_DNS_PROXY_MAX_RESPONSE_BYTES", dnsTable + "proxy_max_response_bytes"},
	{"GRITH_SUPERVISOR_DNS_PROXY_POLICY_TIMEOUT_MS", dnsTable + "proxy_policy_timeout_ms"},
	{"GRITH_SUPERVISOR_DNS_PROXY_UPSTREAM_TIMEOUT_MS", dnsTable + "proxy_upstream_timeout_ms"},
	{"GRITH_SUPERVISOR_DNS_PROXY_SHUTDOWN_TIMEOUT_MS", dnsTable + "proxy_shutdown_timeout_ms"},
	{"GRITH_SUPERVISOR_DNS_PROXY_ROUTE_CAPACITY", dnsTable + "proxy_route_capacity"},
	{"GRITH_SUPERVISOR_DNS_PROXY_QUERY_CAPACITY", dnsTable + "proxy_query_capacity"},
	{"GRITH_SUPERVISOR_DNS_PROXY_CONTROL_CAPACITY", dnsTable + "proxy_control_capacity"},
	{"GRITH_SUPERVISOR_DNS_PROXY_POLICY_CAPACITY", dnsTable + "proxy_policy_capacity"},
}

func (c *Config) applyEnvironment(warn func(string)) {
	for _, override := range overrides {
		text := os.Getenv(override.variable)
		if text == "" {
			continue
		}
		field, _ := c.field(override.key)
		if err := assign(override.key, field, text); err != nil {
			warn(fmt.Sprintf("%s is being ignored: %s", override.variable, printable.Line(err.Error())))
		}
	}
	readSwitch("GRITH_ENFORCE_AUTHORITY_DELEGATING_SPAWN", &c.Supervisor.EnforceAuthorityDelegatingSpawn)
	readSwitch("GRITH_ENFORCE_CONTROL_SOCKET_CONNECT", &c.Supervisor.EnforceControlSocketConnect)
	readSwitch("GRITH_FORCE_PTRACE", &c.Supervisor.Platform.ForcePtrace)
	readSwitch("GRITH_DBUS_MESSAGE_INSPECTION", &c.Supervisor.DBusMessageInspection)
	readSwitch("GRITH_PROXY_ROUTINE_SIGNAL_ENABLED", &c.Proxy.Spawn.RoutineProvenanceSignal)
	readSwitch("GRITH_SUPERVISOR_MASS_DESTRUCTION_SIGNAL", &c.Supervisor.MassDestructionSignal, "off")
}

// readSwitch applies a variable for which 0, false and no mean off, and any other text means on.
func readSwitch(variable string, setting *bool, alsoOff ...string) {
	text := strings.TrimSpace(os.Getenv(variable))
	if text == "" {
		return
	}
	*setting = true
	for _, off := range append(alsoOff, "0", "false", "no") {
		if strings.EqualFold(text, off) {
			*setting = false
		}
	}
}
