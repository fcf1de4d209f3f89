Feature: Health, plan and settings over HTTP
  How a daemon describes itself, and how the dashboard changes the configuration.

  Rule: Health

    @API-8 @API-9
    Scenario: A healthy daemon
      Given the daemon is running
      When I send GET /api/health
      Then the JSON has:
        """
        {"status": "healthy", "version": "@matches ^[0-9]+\\.[0-9]+\\.[0-9]+", "uptime_seconds": "@< 30", "instance_id": "@string",
         "protocol_version": "@any", "audit_quarantined": "@null or absent", "audit_read_only": "@null or absent",
         "subsystems": {"audit": {"status": "ok"}, "digest": {"status": "ok"}, "proxy": {"status": "ok"}, "supervisor": {"status": "ok"}}}
        """

    @API-10
    Scenario: The subsystems count their work
      Given the daemon is running
      And I send POST /api/ipc/sessions with {"id": "${uuid:a}", "tool_name": "codex", "root_pid": 5000000}
      When I send GET /api/health
      Then the JSON has {"protocol_version": 1, "subsystems": {"digest": {"message": "0 pending"}, "supervisor": {"message": "1 active sessions"}}}

  @needs:flock @deadline:60s
  Rule: A daemon that cannot write its audit log takes no sessions

    Background:
      Given the daemon is running
      And the daemon is stopped
      And I start `flock ~/.local/share/grith/audit/writer.lock sh -c 'touch locked; sleep 60'` in the background
      And the file "locked" eventually exists
      And the daemon is running

    @API-9 @SESSION-8 @AUDIT-4
    Scenario: Another process has the writer lock
      When I send GET /api/health
      Then the JSON does not have {"audit_read_only": "@null or absent"}
      When I send POST /api/ipc/session-reservations with {"tool_name": "codex"}
      Then the JSON has {"error": "audit_read_only"}
      When I send POST /api/supervisor/sessions with {"tool_name": "codex", "command": ["touch", "spawned"]}
      Then the status is 503
      And the JSON has {"code": "AUDIT_READ_ONLY"}
      And the file "spawned" does not exist

    @API-10 @SESSION-9 @SESSION-10
    Scenario: Upstream's words for it
      When I send GET /api/health
      Then the JSON has:
        """
        {"status": "degraded", "audit_read_only": "@string",
         "subsystems": {"supervisor": {"status": "degraded", "message": "0 active sessions; refusing new sessions (audit database read-only)"}}}
        """
      When I send POST /api/ipc/sessions with {"id": "${uuid:a}", "tool_name": "codex", "root_pid": 5000000}
      Then the status is 503
      And the JSON has {"error": "audit_read_only", "message": "@string", "remediation": "grith daemon restart"}
      When I send PUT /api/ipc/sessions/${uuid:a} with {"id": "${uuid:a}", "tool_name": "codex", "root_pid": 5000000}
      Then the status is 409
      And the JSON has {"error": "session_not_tracked", "reason": "audit_read_only", "remediation": "@array"}

  Rule: The Community plan

    Background:
      Given the daemon is running

    @API-11
    Scenario: The tier and the licence
      When I send GET /api/tier
      Then the JSON has:
        """
        {"tier": "@matches (?i)^community$", "seats": "@any", "max_sessions": "@> 1", "renewal_date": "@any", "billing_portal_url": "@any",
         "refresh": "@any", "session_limit_rejections": 0, "session_limit_rejection_window_days": "@> 0",
         "features": {"proxy": true, "audit": true, "digest": true, "supervisor": true, "filters": true, "cli": true, "dashboard": true,
                      "notification_channels": false, "usage_analytics": false, "cloud_sync": false, "policy_editor": false,
                      "pagerduty": false, "opsgenie": false}}
        """
      When I send GET /api/license/status
      Then the JSON has:
        """
        {"tier": "@matches (?i)^community$", "seats": "@any", "renewal_date": "@any", "billing_portal_url": "@any", "air_gapped": "@bool",
         "hours_since_refresh": "@any", "refresh": "@any"}
        """

    @API-12
    Scenario Outline: A paid feature
      Given I use no token
      When I send GET <path>
      Then the status is 403
      And the JSON has:
        """
        {"code": "FEATURE_GATED", "error": "@contains requires a Pro subscription", "feature": "@string", "current_tier": "community",
         "required_tier": "Pro", "upgrade_url": "@string"}
        """

      Examples:
        | path                        |
        | /api/sync/status            |
        | /api/notifications/channels |
        | /api/notifications/status   |

  Rule: Settings

    Background:
      Given the daemon is running

    @API-13
    Scenario: The saved files are shown over the running values
      When I send GET /api/config
      Then the JSON has:
        """
        {"config_scope": "@any", "proxy": {"auto_allow_threshold": 3.0, "auto_deny_threshold": 8.0},
         "filters": [{"id": "behavioural", "name": "@string", "phase": "@string", "enabled": true}, "..."]}
        """
      Given the file "~/.config/grith/team-config.toml" contains:
        """
        proxy = { auto_allow_threshold = 1.0, auto_deny_threshold = 7.0 }
        """
      And the config:
        """
        proxy.auto_allow_threshold = 2.0
        """
      When I send GET /api/config
      Then the JSON has {"proxy": {"auto_allow_threshold": 2.0, "auto_deny_threshold": 7.0}}

    @API-14
    Scenario: A change is saved, and the running proxy goes on as it was
      When I send PUT /api/config with:
        """
        {"scope": "local", "proxy": {"auto_allow_threshold": 3.5}, "filters": [{"id": "behavioural", "enabled": false}],
         "server": {"auto_open_dashboard": false}}
        """
      Then the JSON has:
        """
        {"status": "@string", "scope": "local", "filters_updated": "@any", "proxy_updated": "@any", "server_updated": "@any", "message": "@string"}
        """
      And the file "~/.config/grith/config.toml" has the TOML `proxy.auto_allow_threshold = 3.5`
      And the file "~/.config/grith/config.toml" has the TOML `server.auto_open_dashboard = false`
      When I send GET /api/config
      Then the JSON has {"proxy": {"auto_allow_threshold": 3.5}, "filters": [{"id": "behavioural", "enabled": false}, "..."]}
      When I send GET /api/proxy/status
      Then the JSON has {"auto_allow_threshold": 3.0, "filters": [{"name": "behavioural", "enabled": true}, "..."]}

    @API-14
    Scenario: The team's scope has its own file
      When I send PUT /api/config with {"scope": "team", "proxy": {"auto_deny_threshold": 10.0}}
      Then the JSON has {"scope": "team"}
      And the file "~/.config/grith/team-config.toml" has the TOML `proxy.auto_deny_threshold = 10.0`
      And the file "~/.config/grith/config.toml" does not exist

    @API-15
    Scenario Outline: A change that is refused
      When I send PUT /api/config with {"scope": "local", <change>}
      Then the status is 400
      And the JSON has {"code": "<code>"}
      And the file "~/.config/grith/config.toml" does not exist

      Examples:
        | change                                                             | code                    |
        | "filters": [{"id": "astrology", "enabled": false}]                 | UNKNOWN_FILTERS         |
        | "proxy": {"auto_deny_threshold": 10.1}                             | INVALID_PROXY_THRESHOLD |
        | "proxy": {"auto_allow_threshold": -0.1}                            | INVALID_PROXY_THRESHOLD |
        | "proxy": {"auto_allow_threshold": 5.0, "auto_deny_threshold": 5.0} | INVALID_PROXY_THRESHOLD |

    @API-16
    Scenario: A saved change takes effect at the next start
      When I send PUT /api/config with {"scope": "local", "filters": [{"id": "path-match", "enabled": false}]}
      Then the status is 400
      When I send PUT /api/config with {"scope": "local", "filters": [{"id": "taint"}]}
      Then the status is 422
      When I send PUT /api/config with {"scope": "local", "proxy": {"auto_allow_threshold": 3.5}, "filters": [{"id": "taint", "enabled": false}]}
      And the daemon is restarted
      And I send GET /api/proxy/status
      Then the JSON has {"auto_allow_threshold": 3.5, "filters": "@length 17"}
      And the body does not contain "\"taint\""
      When I send GET /api/config
      Then the JSON has {"filters": [{"id": "taint", "enabled": false}, "..."]}

    @API-16
    Scenario: A threshold is saved even at its default, and so is the first filter's switch
      Given the config:
        """
        proxy.auto_allow_threshold = 2.0
        """
      When I send PUT /api/config with {"proxy": {"auto_deny_threshold": 8.0}, "filters": [{"id": "destructive-action", "enabled": false}]}
      Then the file "~/.config/grith/config.toml" has the TOML `proxy.auto_deny_threshold = 8.0`
      And the file "~/.config/grith/config.toml" has the TOML `proxy.destructive_action.enabled = false`

    @API-16
    Scenario Outline: A filter's switch is saved under its key
      When I send PUT /api/config with {"filters": [{"id": "<id>", "enabled": false}]}
      Then the file "~/.config/grith/config.toml" has the TOML `<key> = false`
      And GET /api/config eventually has {"filters": [{"id": "<id>", "enabled": false}, "..."]}

      @table:api-filter-switches
      Examples:
        | id | key |

    @API-16
    Scenario: An unknown scope is refused
      When I send PUT /api/config with {"scope": "galaxy", "proxy": {"auto_allow_threshold": 2.0}}
      Then the status is 400
