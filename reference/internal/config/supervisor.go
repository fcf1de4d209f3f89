package config

// Supervisor is the [supervisor] table.
type Supervisor struct {
	Enabled                            bool           `toml:"enabled"`
	DefaultProfile                     string         `toml:"default_profile"`
	FreezeTimeoutSeconds               int            `toml:"freeze_timeout_seconds"`
	UnattendedStreak                   int            `toml:"unattended_review_streak"`
	UnattendedTimeoutSeconds           int            `toml:"unattended_review_timeout_seconds"`
	DenyReplaySeconds                  int            `toml:"deny_replay_seconds"`
	ApproveReplaySeconds               int            `toml:"approve_replay_seconds"`
	MaxConcurrentSessions              int            `toml:"max_concurrent_sessions"`
	PTYForwarding                      bool           `toml:"pty_forwarding"`
	AttachMode                         string         `toml:"attach_mode"`
	RequireSandbox                     bool           `toml:"require_sandbox"`
	PTYOwnershipEnforce                bool           `toml:"pty_ownership_enforce"`
	EnforceAuthorityDelegatingSpawn    bool           `toml:"enforce_authority_delegating_spawn"`
	EnforceControlSocketConnect        bool           `toml:"enforce_control_socket_connect"`
	DBusMessageInspection              bool           `toml:"dbus_message_inspection"`
	AuthorityLostTerminateAfterSeconds int            `toml:"authority_lost_terminate_after_seconds"`
	Coverage                           Coverage       `toml:"coverage"`
	Trust                              Trust          `toml:"trust"`
	NoiseReduction                     NoiseReduction `toml:"noise_reduction"`
	Platform                           Platform       `toml:"platform"`
	DNSInspection                      DNSInspection  `toml:"dns_inspection"`

	// MassDestructionSignal has no key; only GRITH_SUPERVISOR_MASS_DESTRUCTION_SIGNAL turns it off.
	MassDestructionSignal bool `toml:"-"`
}

// Coverage is the [supervisor.coverage] table.
type Coverage struct {
	Category1HardDeny        bool `toml:"category1_hard_deny"`
	Category2Proxy           bool `toml:"category2_proxy"`
	Category2CrossProcess    bool `toml:"category2_crossprocess"`
	Category3Namespace       bool `toml:"category3_namespace"`
	Category4ArchPriv        bool `toml:"category4_arch_priv"`
	DenySelfSeccompNotify    bool `toml:"deny_self_seccomp_notify"`
	ObserveSelfSeccompFilter bool `toml:"observe_self_seccomp_filter"`
}

// Trust is the [supervisor.trust] table.
type Trust struct {
	IncludeLinkedWorktrees bool     `toml:"include_linked_worktrees"`
	AdditionalProjectRoots []string `toml:"additional_project_roots"`
	RestrictToWorkspace    bool     `toml:"restrict_to_workspace"`
}

// NoiseReduction is the [supervisor.noise_reduction] table.
type NoiseReduction struct {
	IgnoreReadOnly  bool `toml:"ignore_read_only"`
	BatchRapidReads bool `toml:"batch_rapid_reads"`
	BatchWindowMS   int  `toml:"batch_window_ms"`
}

// Platform is the [supervisor.platform] table. The docs declare their three keys without effect.
type Platform struct {
	LinuxMechanism   string `toml:"linux_mechanism"`
	MacOSMechanism   string `toml:"macos_mechanism"`
	SeccompPreFilter bool   `toml:"seccomp_pre_filter"`
	// ForcePtrace is ours: it does without seccomp user notification.
	ForcePtrace bool `toml:"force_ptrace"`
}

// DNSInspection is the [supervisor.dns_inspection] table.
type DNSInspection struct {
	Enabled                     bool   `toml:"enabled"`
	ObserveResponses            bool   `toml:"observe_responses"`
	BlockTCPDNS                 bool   `toml:"block_tcp_dns"`
	UpstreamResolver            string `toml:"upstream_resolver"`
	ConnectedUDPProxy           bool   `toml:"connected_udp_proxy"`
	AcceptProxyNetworkAuthority bool   `toml:"accept_proxy_network_authority"`
	ProxyQueueAction            string `toml:"proxy_queue_action"`
	ProxyMaxResponseBytes       int    `toml:"proxy_max_response_bytes"`
	ProxyPolicyTimeoutMS        int    `toml:"proxy_policy_timeout_ms"`
	ProxyUpstreamTimeoutMS      int    `toml:"proxy_upstream_timeout_ms"`
	ProxyShutdownTimeoutMS      int    `toml:"proxy_shutdown_timeout_ms"`
	ProxyRouteCapacity          int    `toml:"proxy_route_capacity"`
	ProxyQueryCapacity          int    `toml:"proxy_query_capacity"`
	ProxyControlCapacity        int    `toml:"proxy_control_capacity"`
	ProxyPolicyCapacity         int    `toml:"proxy_policy_capacity"`
}
