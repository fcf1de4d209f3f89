Feature: Changing the user's configuration
  `grith config set` changes one key in ~/.config/grith/config.toml, and `grith init` starts that file afresh.

  Rule: config set

    @CONFIG-23
    Scenario Outline: A key that the docs list
      When I run `grith config set <key> <text>`
      Then the exit code is 0
      And the output matches "Set <key>: <change>"
      And the output matches "Saved to /.*/\.config/grith/config\.toml"
      And the file "~/.config/grith/config.toml" has the TOML `<key> = <value>`
      And I have run `grith config`

      Examples:
        | key                                | text      | value       | change                |
        | general.log_level                  | warn      | "warn"      | .*info.* -> .*warn    |
        | general.audit_dir                  | /srv/a    | "/srv/a"    | .*audit.* -> .*/srv/a |
        | general.plan_tier                  | pro       | "pro"       | .*community.* -> .*pro |
        | general.audit_sync                 | false     | false       | true -> false         |
        | general.update_check               | false     | false       | true -> false         |
        | general.profile_update_check       | false     | false       | true -> false         |
        | general.onboarded                  | true      | true        | false -> true         |
        | general.exec_notice_seen           | true      | true        | false -> true         |
        | proxy.auto_allow_threshold         | 3.5       | 3.5         | 3(.0)? -> 3.5         |
        | proxy.auto_deny_threshold          | 9         | 9.0         | 8(.0)? -> 9           |
        | proxy.review_timeout_seconds       | 60        | 60          | 300 -> 60             |
        | server.enabled                     | false     | false       | true -> false         |
        | server.auto_open_dashboard         | false     | false       | .* -> false           |
        | server.host                        | localhost | "localhost" | .*127.* -> .*local    |
        | server.port                        | 3142      | 3142        | [0-9]+ -> 3142        |
        | supervisor.enabled                 | false     | false       | true -> false         |
        | supervisor.default_profile         | codex     | "codex"     | .*generic.* -> .*codex |
        | supervisor.max_concurrent_sessions | 1         | 1           | 4 -> 1                |
        | supervisor.freeze_timeout_seconds  | 30        | 30          | 300 -> 30             |
        | llm.default_provider               | openai    | "openai"    | .*ollama.* -> .*openai |

    @CONFIG-24 @LEARN-7
    Scenario Outline: A key or value that is refused
      When I run `grith config set <key> <text>`
      Then the exit code is 1
      And the output contains "Error: configuration error: <message>"
      And the file "~/.config/grith/config.toml" does not exist

      Examples:
        | key                                       | text  | message                                                                                 |
        | foo.bar                                   | 1     | unknown config key: foo.bar                                                             |
        | supervisor.trust.restrict_to_workspace    | true  | unknown config key: supervisor.trust.restrict_to_workspace                              |
        | supervisor.trust.additional_project_roots | /srv  | unknown config key: supervisor.trust.additional_project_roots                           |
        | supervisor.coverage.category2_proxy       | true  | unknown config key                                                                      |
        | audit.retain_full_days                    | 1     | unknown config key                                                                      |
        | reputation.enabled                        | false | unknown config key                                                                      |
        | proxy.filters.taint.enabled               | false | unknown config key                                                                      |
        | server.tls.cert_path                      | a.pem | unknown config key                                                                      |
        | general.plan_tier                         | gold  | invalid plan_tier 'gold', expected one of: [\"community\", \"pro\", \"enterprise\"]     |

    @CONFIG-24
    Scenario: A value of the wrong type
      Given I have run `grith config set server.port 3142`
      When I run `grith config set server.port many`
      Then the exit code is 1
      And the file "~/.config/grith/config.toml" has the TOML `server.port = 3142`

    @CONFIG-25
    Scenario: Keys that only upstream's source lists
      Given I have run `grith config set supervisor.deny_replay_seconds 1 && grith config set supervisor.approve_replay_seconds 2`
      And I have run `grith config set supervisor.pty_forwarding false && grith config set server.dashboard_dir site`
      And I have run `grith config set supervisor.dns_inspection.block_tcp_dns false`
      And I have run `grith config set supervisor.dns_inspection.upstream_resolver 127.0.0.1:5353`
      When I run `grith config`
      Then the printed TOML has:
        """
        server.dashboard_dir = "site"
        [supervisor]
        deny_replay_seconds = 1
        approve_replay_seconds = 2
        pty_forwarding = false
        dns_inspection = { block_tcp_dns = false, upstream_resolver = "127.0.0.1:5353" }
        """

    @CONFIG-25
    Scenario Outline: Each key that the docs do not list is saved with its type
      Given I have run `grith config set <key> <text>`
      Then the file "~/.config/grith/config.toml" has the TOML `<key> = <saved>`

      @table:config-settable
      Examples:
        | key | text | saved |

    @CONFIG-25
    Scenario Outline: The type that a value should have had
      When I run `grith config set <key> <text>`
      Then stderr contains "Error: configuration error: invalid <type>: <text>"

      Examples:
        | key                               | text  | type  |
        | server.enabled                    | yes   | bool  |
        | proxy.auto_allow_threshold        | high  | float |
        | supervisor.freeze_timeout_seconds | 1.5   | u64   |
        | server.port                       | 65536 | port  |

    @CONFIG-26
    Scenario: The rest of the file stays as it was written
      Given the file "~/.config/grith/config.toml" contains:
        """
        # Agreed with the team.
        [proxy]
        auto_allow_threshold = 2.0  # strict

        [llm.ollama]
        model = "mine"
        """
      And the file ".grith/config.toml" contains:
        """
        proxy.auto_deny_threshold = 10.0
        """
      And I have run `GRITH_SUPERVISOR_TIMEOUT=1 grith config set proxy.auto_allow_threshold 2.5`
      When I run `cat ~/.config/grith/config.toml`
      Then the output is:
        """
        # Agreed with the team.
        [proxy]
        auto_allow_threshold = 2.5  # strict

        [llm.ollama]
        model = "mine"
        """

    @CONFIG-26
    Scenario: A value that would lock the user out is not saved
      Given the file "~/.config/grith/config.toml" contains:
        """
        supervisor.default_profile = "generic"
        """
      When I run `grith config set proxy.auto_allow_threshold 9`
      Then stderr contains "must be less than"
      And the exit code is 1
      And the file "~/.config/grith/config.toml" is unchanged

  Rule: init

    @CONFIG-27
    Scenario: The defaults replace whatever was there
      Given the config:
        """
        proxy.auto_allow_threshold = 1.0
        """
      When I run `XDG_CONFIG_HOME=$HOME/moved GRITH_CONFIG_DIR=$HOME/moved grith init`
      Then the output matches "Created default config at /.*/\.config/grith/config\.toml"
      And the file "~/.config/grith/config.toml" matches "(?m)^#"
      And the file "~/.config/grith/config.toml" has the TOML `general.onboarded = true`
      When I run `grith config`
      Then the printed TOML has `proxy.auto_allow_threshold = 3.0`

    @CONFIG-28
    Scenario: It mends a broken file
      Given the file "~/.config/grith/config.toml" contains:
        """
        [broken
        """
      And I have run `grith init`
      When I run `grith config`
      Then the printed TOML has `supervisor.default_profile = "generic"`
