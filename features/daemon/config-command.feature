Feature: Showing the configuration
  `grith config` prints what all the layers add up to.

  @CONFIG-20
  Scenario: The first table, as the docs show it
    When I run `grith config`
    Then the exit code is 0
    And stdout contains:
      """
      [general]
      log_level = "info"
      audit_dir = "~/.local/share/grith/audit"
      plan_tier = "community"
      update_check = true
      audit_sync = true
      profile_update_check = true
      onboarded = false
      exec_notice_seen = false
      """

  @CONFIG-21
  Scenario: The documented defaults
    When I run `env -u GRITH_AUTO_OPEN_DASHBOARD -u GRITH_SERVER_PORT grith config`
    Then the printed TOML has:
      """
      llm.default_provider = "ollama"

      [proxy]
      auto_allow_threshold = 3.0
      auto_deny_threshold = 8.0
      review_timeout_seconds = 300
      spawn = { routine_provenance_signal = false, taint_data_flow_only = true, taint_outbound_requires_data_flow = true }
      rate_limit.risk_gated_burst = true
      destructive_action.enabled = true

      [proxy.filters]
      reputation.enabled = true
      taint.enabled = true
      rate_limit.enabled = true
      egress.enabled = true
      session_containment.enabled = true
      behavioural = { enabled = true, min_calls_for_baseline = 200, mild_deviation_score = 1.0, significant_deviation_score = 3.0 }

      [reputation]
      enabled = true
      decay_lambda = 0.98
      deny_weight = 3.0
      auto_allow_trust = 0.92
      auto_allow_min_observations = 8
      max_score_reduction = 4.0
      ceiling_filter_threshold = 5.0
      max_auto_allow_raw_score = 7.0
      save_interval_seconds = 300

      [audit]
      completeness = "spawns"
      retain_full_days = 30
      retain_compact_days = 7
      cold_storage_enabled = true
      prune_interval_hours = 24

      [server]
      enabled = true
      host = "127.0.0.1"
      port = 3141
      dashboard_dir = "dashboard/dist"
      idle_shutdown_seconds = 30
      auto_open_dashboard = true
      rate_limit = { enabled = true, general_rps = 100, write_rps = 10, proxy_test_rps = 20, ipc_rps = 10000 }

      [supervisor]
      enabled = true
      default_profile = "generic"
      freeze_timeout_seconds = 300
      deny_replay_seconds = 60
      approve_replay_seconds = 60
      max_concurrent_sessions = 4
      pty_forwarding = true
      attach_mode = "traceme"
      require_sandbox = false
      pty_ownership_enforce = false
      enforce_authority_delegating_spawn = true
      enforce_control_socket_connect = true
      dbus_message_inspection = true
      authority_lost_terminate_after_seconds = 0
      trust = { include_linked_worktrees = true, additional_project_roots = [], restrict_to_workspace = false }
      noise_reduction = { ignore_read_only = true, batch_rapid_reads = true, batch_window_ms = 50 }

      [supervisor.coverage]
      category1_hard_deny = true
      category2_proxy = false
      category2_crossprocess = true
      category3_namespace = false
      category4_arch_priv = true
      deny_self_seccomp_notify = true
      observe_self_seccomp_filter = false

      [supervisor.dns_inspection]
      enabled = true
      observe_responses = true
      block_tcp_dns = true
      connected_udp_proxy = false
      accept_proxy_network_authority = false
      proxy_queue_action = "refuse"
      """

  @CONFIG-22
  Scenario: Defaults that only upstream's source gives
    When I run `grith config`
    Then the printed TOML has:
      """
      digest = { interval_active = "30m", interval_idle = "24h", delivery = "cli", max_queue_size = 100 }

      [supervisor.dns_inspection]
      proxy_max_response_bytes = 4096
      proxy_policy_timeout_ms = 1000
      proxy_upstream_timeout_ms = 5000
      proxy_shutdown_timeout_ms = 2000
      proxy_route_capacity = 256
      proxy_query_capacity = 1024
      proxy_control_capacity = 256
      proxy_policy_capacity = 128
      """

  Scenario Outline: A default that the docs do not give
    When I run `grith config`
    Then the printed TOML has `<key> = <default>`

    @CONFIG-22 @table:config-keys
    Examples: From upstream's source
      | key | default |

    @CONFIG-32 @table:config-keys
    Examples: Our own keys
      | key | default |

  @CONFIG-3
  Scenario: The flag for the log level is applied last
    When I run `GRITH_LOG_LEVEL=error grith --log-level warn config`
    Then the printed TOML has `general.log_level = "warn"`

  @CONFIG-30
  Scenario: A running daemon keeps its settings
    Given the daemon is running
    And I have run `grith config set proxy.auto_allow_threshold 4.5`
    When I send GET /api/proxy/status
    Then the JSON has {"auto_allow_threshold": 3.0}
    When the daemon is restarted
    And I send GET /api/proxy/status
    Then the JSON has {"auto_allow_threshold": 4.5}

  Rule: Variables override keys

    @CONFIG-6
    Scenario: Every variable whose key the docs name
      When I run:
        """
        GRITH_LOG_LEVEL=error GRITH_AUDIT_DIR=/srv/audit GRITH_AUDIT_SYNC=false GRITH_PLAN_TIER=pro GRITH_LLM_PROVIDER=openai \
        GRITH_PROXY_ALLOW_THRESHOLD=2.5 GRITH_PROXY_DENY_THRESHOLD=9 GRITH_PROXY_REVIEW_TIMEOUT=11 \
        GRITH_SERVER_ENABLED=false GRITH_SERVER_HOST=localhost GRITH_SERVER_PORT=4000 GRITH_AUTO_OPEN_DASHBOARD=false \
        GRITH_SUPERVISOR_ENABLED=false GRITH_SUPERVISOR_PROFILE=claude-code GRITH_SUPERVISOR_TIMEOUT=12 \
        GRITH_SUPERVISOR_DNS_UPSTREAM=127.0.0.1:5353 GRITH_SUPERVISOR_DNS_CONNECTED_UDP_PROXY=true \
        GRITH_SUPERVISOR_DNS_ACCEPT_PROXY_NETWORK_AUTHORITY=true GRITH_SUPERVISOR_DNS_PROXY_QUEUE_ACTION=forward \
        grith config
        """
      Then the printed TOML has:
        """
        general = { log_level = "error", audit_dir = "/srv/audit", audit_sync = false, plan_tier = "pro" }
        llm.default_provider = "openai"
        proxy = { auto_allow_threshold = 2.5, auto_deny_threshold = 9.0, review_timeout_seconds = 11 }
        server = { enabled = false, host = "localhost", port = 4000, auto_open_dashboard = false }

        [supervisor]
        enabled = false
        default_profile = "claude-code"
        freeze_timeout_seconds = 12

        [supervisor.dns_inspection]
        upstream_resolver = "127.0.0.1:5353"
        connected_udp_proxy = true
        accept_proxy_network_authority = true
        proxy_queue_action = "forward"
        """
      When I run `GRITH_SUPERVISOR_DNS_INSPECTION_ENABLED=false grith config`
      Then the printed TOML has `supervisor.dns_inspection.enabled = false`

    @CONFIG-31
    Scenario: The variables for the bounds of the DNS proxy
      When I run:
        """
        GRITH_SUPERVISOR_DNS_PROXY_MAX_RESPONSE_BYTES=512 GRITH_SUPERVISOR_DNS_PROXY_POLICY_TIMEOUT_MS=1 \
        GRITH_SUPERVISOR_DNS_PROXY_UPSTREAM_TIMEOUT_MS=14 GRITH_SUPERVISOR_DNS_PROXY_SHUTDOWN_TIMEOUT_MS=15 \
        GRITH_SUPERVISOR_DNS_PROXY_ROUTE_CAPACITY=1 GRITH_SUPERVISOR_DNS_PROXY_QUERY_CAPACITY=17 \
        GRITH_SUPERVISOR_DNS_PROXY_CONTROL_CAPACITY=18 GRITH_SUPERVISOR_DNS_PROXY_POLICY_CAPACITY=19 \
        grith config
        """
      Then the printed TOML has:
        """
        [supervisor.dns_inspection]
        proxy_max_response_bytes = 512
        proxy_policy_timeout_ms = 1
        proxy_upstream_timeout_ms = 14
        proxy_shutdown_timeout_ms = 15
        proxy_route_capacity = 1
        proxy_query_capacity = 17
        proxy_control_capacity = 18
        proxy_policy_capacity = 19
        """

    @CONFIG-7
    Scenario: Zero is not false
      When I run `GRITH_AUDIT_SYNC=0 GRITH_SUPERVISOR_DNS_ACCEPT_PROXY_NETWORK_AUTHORITY=1 grith config`
      Then the printed TOML has `general.audit_sync = true`
      And the printed TOML has `supervisor.dns_inspection.accept_proxy_network_authority = false`

    @CONFIG-8
    Scenario: A number that is none is passed over
      When I run `GRITH_PROXY_ALLOW_THRESHOLD=high GRITH_SUPERVISOR_TIMEOUT=-5 GRITH_SERVER_PORT=70000 grith config`
      Then the printed TOML has:
        """
        proxy.auto_allow_threshold = 3.0
        supervisor.freeze_timeout_seconds = 300
        server.port = 3141
        """

    @CONFIG-9
    Scenario: Other keys have no variable
      When I run `GRITH_SUPERVISOR_DNS_BLOCK_TCP_DNS=false GRITH_AUDIT_COMPLETENESS=all GRITH_REPUTATION_ENABLED=false grith config`
      Then the printed TOML has:
        """
        supervisor.dns_inspection.block_tcp_dns = true
        audit.completeness = "spawns"
        reputation.enabled = true
        """

    @CONFIG-10
    Scenario: The switches
      When I run:
        """
        GRITH_ENFORCE_AUTHORITY_DELEGATING_SPAWN=0 GRITH_ENFORCE_CONTROL_SOCKET_CONNECT=false GRITH_DBUS_MESSAGE_INSPECTION=no \
        GRITH_PROXY_ROUTINE_SIGNAL_ENABLED=please GRITH_FORCE_PTRACE=' On ' grith config
        """
      Then the printed TOML has:
        """
        proxy.spawn.routine_provenance_signal = true

        [supervisor]
        enforce_authority_delegating_spawn = false
        enforce_control_socket_connect = false
        dbus_message_inspection = false
        platform.force_ptrace = true
        """
