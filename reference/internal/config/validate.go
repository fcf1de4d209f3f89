package config

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"grith-conformance/reference/internal/plumbing/printable"
)

// maxWholeNumber keeps any count of hours, seconds or milliseconds within a time.Duration.
const maxWholeNumber = 2_000_000

const dnsTable = "supervisor.dns_inspection."

// problems collects what is wrong, so that one run reports all of it.
type problems []string

func (p *problems) unless(ok bool, format string, args ...any) {
	if !ok {
		*p = append(*p, fmt.Sprintf(format, args...))
	}
}

func (p *problems) oneOf(name, value string, choices ...string) {
	if !slices.Contains(choices, value) {
		*p = append(*p, notOneOf(name, value, choices))
	}
}

func notOneOf(name, value string, choices []string) string {
	return fmt.Sprintf(`invalid %s '%s', expected one of: ["%s"]`, name, printable.Line(value), strings.Join(choices, `", "`))
}

// Validate reports every setting that cannot be used, one a line.
func (c *Config) Validate() error {
	if p := c.problems(); len(p) > 0 {
		return errors.New("configuration invalid:\n" + strings.Join(p, "\n"))
	}
	return nil
}

func (c *Config) problems() (p problems) {
	p.oneOf("log_level", c.General.LogLevel, "trace", "debug", "info", "warn", "error")
	p.oneOf("llm.default_provider", c.LLM.DefaultProvider, "ollama", "openai", "anthropic", "openrouter")
	p = append(p, ThresholdProblems(c.Proxy.AutoAllowThreshold, c.Proxy.AutoDenyThreshold)...)
	c.Server.check(&p)
	c.Supervisor.DNSInspection.check(&p)
	p.unless(strings.TrimSpace(c.Supervisor.DefaultProfile) != "",
		"supervisor.default_profile must be set in TOML or via GRITH_SUPERVISOR_PROFILE")
	p.oneOf("supervisor.attach_mode", c.Supervisor.AttachMode, "traceme", "seize")
	p.oneOf("audit.completeness", c.Audit.Completeness, Completenesses...)
	p.unless(c.General.AuditDir != "", "general.audit_dir must not be empty")
	walk("", reflect.ValueOf(c).Elem(), p.checkNumber)
	return p
}

// ThresholdProblems lists what is wrong with a pair of thresholds.
func ThresholdProblems(allow, deny float64) []string {
	var p problems
	p.unless(allow < deny, "proxy.auto_allow_threshold (%v) must be less than auto_deny_threshold (%v)", allow, deny)
	p.unless(allow >= 0 && deny <= 10, "proxy thresholds must be in range [0.0, 10.0]")
	return p
}

func (p *problems) checkNumber(key string, value reflect.Value) {
	switch {
	case value.CanInt() && (value.Int() < 0 || value.Int() > maxWholeNumber):
		*p = append(*p, fmt.Sprintf("%s (%d) must be between 0 and %d", key, value.Int(), maxWholeNumber))
	case value.CanFloat() && (math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0)):
		*p = append(*p, key+" must be a finite number")
	}
}

func (s Server) check(p *problems) {
	p.unless(s.Port > 0, "server.port must be > 0")
	p.unless(s.Port <= math.MaxUint16, "server.port must be at most 65535")
	if limit := s.RateLimit; limit.Enabled {
		const message = "server.rate_limit.%s must be > 0 when enabled"
		p.unless(limit.GeneralRPS > 0, message, "general_rps")
		p.unless(limit.WriteRPS > 0, message, "write_rps")
		p.unless(limit.ProxyTestRPS > 0, message, "proxy_test_rps")
		p.unless(limit.IPCRPS > 0, message, "ipc_rps")
	}
	p.unless(s.Host != "", "server.host must not be empty")
	p.unless(s.LocalhostOnly || s.RequireAPIKey, "server.localhost_only = false requires server.require_api_key = true")
	p.unless(!s.RequireAPIKey || s.APIKey != "", "server.require_api_key = true requires server.api_key")
}

func (t TLS) checkPair() error {
	switch {
	case t.CertPath != "" && t.KeyPath == "":
		return errors.New("[server.tls]: missing field `key_path`")
	case t.CertPath == "" && t.KeyPath != "":
		return errors.New("[server.tls]: missing field `cert_path`")
	}
	return nil
}

func (d DNSInspection) check(p *problems) {
	if d.ConnectedUDPProxy {
		p.unless(d.Enabled, dnsTable+"connected_udp_proxy requires dns_inspection.enabled = true")
		p.unless(d.AcceptProxyNetworkAuthority, dnsTable+"connected_udp_proxy requires accept_proxy_network_authority = true"+
			" after reviewing cgroup/firewall/socket authority differences")
	}
	p.oneOf(dnsTable+"proxy_queue_action", d.ProxyQueueAction, "refuse", "forward")
	p.unless(d.ProxyMaxResponseBytes >= 512 && d.ProxyMaxResponseBytes <= math.MaxUint16,
		dnsTable+"proxy_max_response_bytes must be in 512..=65535")
	p.unless(min(d.ProxyPolicyTimeoutMS, d.ProxyUpstreamTimeoutMS, d.ProxyShutdownTimeoutMS) > 0,
		"supervisor DNS proxy timeouts must be > 0")
	p.unless(min(d.ProxyRouteCapacity, d.ProxyQueryCapacity, d.ProxyControlCapacity, d.ProxyPolicyCapacity) > 0,
		"supervisor DNS proxy capacities must be > 0")
}
