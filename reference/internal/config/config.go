// Package config owns the settings: their keys and defaults, the layers that override them,
// validation, edits to the user's file, and where grith's files live.
package config

import (
	"net"
	"strconv"
)

// Config is the effective configuration. spec/tables/config-keys.toml explains each key and gives its
// default; a new key is a row there and a field here, in the same order.
type Config struct {
	General    General    `toml:"general"`
	Proxy      Proxy      `toml:"proxy"`
	Reputation Reputation `toml:"reputation"`
	Audit      Audit      `toml:"audit"`
	Digest     Digest     `toml:"digest"`
	Server     Server     `toml:"server"`
	Supervisor Supervisor `toml:"supervisor"`
	LLM        LLM        `toml:"llm"`

	// Paths says where state lives. It follows the environment and general.audit_dir.
	Paths Paths `toml:"-"`
	// ExplicitFile is the absolute path given with --config, or empty.
	ExplicitFile string `toml:"-"`
	// Project says what the project's own settings have changed, or would if they were trusted.
	Project ProjectEffect `toml:"-"`
}

// General is the [general] table.
type General struct {
	LogLevel           string `toml:"log_level"`
	AuditDir           string `toml:"audit_dir"` // as written; Paths.AuditDir is the resolved path
	PlanTier           string `toml:"plan_tier"`
	UpdateCheck        bool   `toml:"update_check"`
	AuditSync          bool   `toml:"audit_sync"`
	ProfileUpdateCheck bool   `toml:"profile_update_check"`
	Onboarded          bool   `toml:"onboarded"`
	ExecNoticeSeen     bool   `toml:"exec_notice_seen"`
}

// Switch is a table whose only key is `enabled`.
type Switch struct {
	Enabled bool `toml:"enabled"`
}

// Proxy is the [proxy] table.
type Proxy struct {
	AutoAllowThreshold   float64        `toml:"auto_allow_threshold"`
	AutoDenyThreshold    float64        `toml:"auto_deny_threshold"`
	ReviewTimeoutSeconds int            `toml:"review_timeout_seconds"`
	Spawn                Spawn          `toml:"spawn"`
	RateLimit            ProxyRateLimit `toml:"rate_limit"`
	DestructiveAction    Switch         `toml:"destructive_action"`
	Filters              Filters        `toml:"filters"`
}

// Spawn is the [proxy.spawn] table.
type Spawn struct {
	RoutineProvenanceSignal       bool `toml:"routine_provenance_signal"`
	TaintDataFlowOnly             bool `toml:"taint_data_flow_only"`
	TaintOutboundRequiresDataFlow bool `toml:"taint_outbound_requires_data_flow"`
}

// ProxyRateLimit is the [proxy.rate_limit] table.
type ProxyRateLimit struct {
	RiskGatedBurst bool `toml:"risk_gated_burst"`
}

// Filters holds the [proxy.filters.*] tables.
type Filters struct {
	Reputation         Switch      `toml:"reputation"`
	Behavioural        Behavioural `toml:"behavioural"`
	Taint              Switch      `toml:"taint"`
	RateLimit          Switch      `toml:"rate_limit"`
	Egress             Switch      `toml:"egress"`
	SessionContainment Switch      `toml:"session_containment"`
	EgressRate         EgressRate  `toml:"egress_rate"`
}

// EgressRate is the [proxy.filters.egress_rate] table, which grith has had since 0.3.2.
type EgressRate struct {
	Enabled         bool    `toml:"enabled"`
	CallsPerMinute  int     `toml:"max_egress_per_minute"`
	HostsPerMinute  int     `toml:"max_unique_destinations_per_minute"`
	PortsPerMinute  int     `toml:"max_unique_ports_per_minute"`
	BurstCalls      int     `toml:"burst_threshold"`
	BurstSeconds    int     `toml:"burst_window_seconds"`
	CooldownSeconds int     `toml:"cooldown_seconds"`
	SpikeReads      int     `toml:"read_spike_threshold"`
	SpikeSeconds    int     `toml:"read_window_seconds"`
	SpikeSends      int     `toml:"read_then_send_egress_threshold"`
	RefusedNotice   int     `toml:"blocked_spread_notice_threshold"`
	RefusedWarning  int     `toml:"blocked_spread_warning_threshold"`
	RefusedScore    float64 `toml:"blocked_spread_max_score"`
}

// Behavioural is the [proxy.filters.behavioural] table.
type Behavioural struct {
	Enabled                   bool    `toml:"enabled"`
	MinCallsForBaseline       int     `toml:"min_calls_for_baseline"`
	MildDeviationScore        float64 `toml:"mild_deviation_score"`
	SignificantDeviationScore float64 `toml:"significant_deviation_score"`
}

// Reputation is the [reputation] table: learned trust, not the filter of the same name.
type Reputation struct {
	Enabled                  bool    `toml:"enabled"`
	DecayLambda              float64 `toml:"decay_lambda"`
	DenyWeight               float64 `toml:"deny_weight"`
	AutoAllowTrust           float64 `toml:"auto_allow_trust"`
	AutoAllowMinObservations int     `toml:"auto_allow_min_observations"`
	MaxScoreReduction        float64 `toml:"max_score_reduction"`
	CeilingFilterThreshold   float64 `toml:"ceiling_filter_threshold"`
	MaxAutoAllowRawScore     float64 `toml:"max_auto_allow_raw_score"`
	SaveIntervalSeconds      int     `toml:"save_interval_seconds"`
}

// Audit is the [audit] table.
type Audit struct {
	Completeness       string `toml:"completeness"`
	RetainFullDays     int    `toml:"retain_full_days"`
	RetainCompactDays  int    `toml:"retain_compact_days"`
	ColdStorageEnabled bool   `toml:"cold_storage_enabled"`
	PruneIntervalHours int    `toml:"prune_interval_hours"`
}

// Completenesses are the values of audit.completeness. Each records all that the one before it does.
var Completenesses = []string{"decisions", "spawns", "io", "all"}

// Digest is the [digest] table, which the docs declare parsed and unused.
type Digest struct {
	IntervalActive string `toml:"interval_active"`
	IntervalIdle   string `toml:"interval_idle"`
	Delivery       string `toml:"delivery"`
	MaxQueueSize   int    `toml:"max_queue_size"`
}

// Server is the [server] table.
type Server struct {
	Enabled             bool            `toml:"enabled"`
	Host                string          `toml:"host"`
	Port                int             `toml:"port"`
	DashboardDir        string          `toml:"dashboard_dir"`
	IdleShutdownSeconds int             `toml:"idle_shutdown_seconds"`
	AutoOpenDashboard   bool            `toml:"auto_open_dashboard"`
	LocalhostOnly       bool            `toml:"localhost_only"`
	RequireAPIKey       bool            `toml:"require_api_key"`
	APIKey              string          `toml:"api_key"`
	TLS                 TLS             `toml:"tls"`
	RateLimit           ServerRateLimit `toml:"rate_limit"`
}

// Origin is the scheme, host and port that the daemon serves.
func (s Server) Origin() string {
	scheme := "http://"
	if s.TLS.CertPath != "" {
		scheme = "https://"
	}
	return scheme + net.JoinHostPort(s.Host, strconv.Itoa(s.Port))
}

// TLS is the [server.tls] table. Validation ensures that both paths are set, or neither.
type TLS struct {
	CertPath string `toml:"cert_path"`
	KeyPath  string `toml:"key_path"`
}

// ServerRateLimit is the [server.rate_limit] table.
type ServerRateLimit struct {
	Enabled      bool `toml:"enabled"`
	GeneralRPS   int  `toml:"general_rps"`
	WriteRPS     int  `toml:"write_rps"`
	ProxyTestRPS int  `toml:"proxy_test_rps"`
	IPCRPS       int  `toml:"ipc_rps"`
}

// LLM is the [llm] table. The built-in agent is out of scope, but its provider is validated.
type LLM struct {
	DefaultProvider string `toml:"default_provider"`
}
