Feature: Layers of configuration
  Settings come from files and variables, and the later layer wins. `proxy test` prints the thresholds that it ended up with.

  Rule: A later layer wins

    Background:
      Given the file "layer.toml" contains:
        """
        [proxy]
        auto_allow_threshold = 1.0
        [supervisor]
        default_profile = "generic"
        """

    @CONFIG-1
    Scenario: Each layer overrides those before it
      When I test the call {"type":"FileRead","path":"/home/u/projects/api/README.md"}
      Then the output contains "allow < 3, deny > 8"
      Given I have run `mkdir -p ~/.config/grith && cp layer.toml ~/.config/grith/config.toml`
      When I test the call {"type":"FileRead","path":"/home/u/projects/api/README.md"}
      Then the output contains "allow < 1, deny > 8"
      Given I have run `mkdir .grith && sed s/1.0/2.0/ layer.toml > .grith/config.toml`
      When I test the call {"type":"FileRead","path":"/home/u/projects/api/README.md"}
      Then the output contains "allow < 2, deny > 8"
      Given I have run `sed s/1.0/4.0/ layer.toml > extra.toml`
      When I run `grith --config extra.toml proxy test '{"type":"FileRead","path":"/home/u/projects/api/README.md"}'`
      Then the output contains "allow < 4, deny > 8"
      Given the environment variable "GRITH_PROXY_ALLOW_THRESHOLD" is "5"
      When I run `grith --config extra.toml proxy test '{"type":"FileRead","path":"/home/u/projects/api/README.md"}'`
      Then the output contains "allow < 5, deny > 8"

    @CONFIG-2
    Scenario Outline: The user's file stays under the home directory
      Given I have run `mkdir -p ~/.config/grith ~/moved/grith && cp layer.toml ~/.config/grith/config.toml`
      And I have run `sed s/1.0/2.0/ layer.toml | tee ~/moved/config.toml > ~/moved/grith/config.toml`
      When I run `<variable>=$HOME/moved grith proxy test '{"type":"FileRead","path":"/home/u/projects/api/README.md"}'`
      Then the output contains "allow < 1, deny > 8"

      Examples:
        | variable         |
        | XDG_CONFIG_HOME  |
        | GRITH_CONFIG_DIR |

  Rule: An invalid configuration stops the command

    Scenario Outline: A setting on each side of its limit
      Given the config:
        """
        <valid>
        """
      When I test the call {"type":"FileRead","path":"/home/u/projects/api/README.md"}
      Then the decision is "ALLOW"
      Given the config:
        """
        <invalid>
        """
      When I run `env -u GRITH_SERVER_PORT grith proxy test '{"type":"FileRead","path":"/home/u/projects/api/README.md"}'`
      Then the exit code is 1
      And the output does not contain "Decision:"

      @CONFIG-12
      Examples:
        | valid                                                | invalid                              |
        | proxy.auto_allow_threshold = 7.9                     | proxy.auto_allow_threshold = 8.0     |
        | proxy.auto_allow_threshold = 0.0                     | proxy.auto_allow_threshold = -0.1    |
        | proxy.auto_deny_threshold = 10.0                     | proxy.auto_deny_threshold = 10.1     |
        | general.log_level = "error"                          | general.log_level = "off"            |
        | llm.default_provider = "openrouter"                  | llm.default_provider = "nobody"      |
        | server.port = 1                                      | server.port = 0                      |
        | server.rate_limit.general_rps = 1                    | server.rate_limit.general_rps = 0    |
        | server.rate_limit.write_rps = 1                      | server.rate_limit.write_rps = 0      |
        | server.rate_limit.proxy_test_rps = 1                 | server.rate_limit.proxy_test_rps = 0 |
        | server.rate_limit.ipc_rps = 1                        | server.rate_limit.ipc_rps = 0        |
        | server.rate_limit = {enabled = false, write_rps = 0} | server.rate_limit.enabled = true     |
        | supervisor.default_profile = "codex"                 | supervisor.default_profile = ""      |
        | server.port = 3141                                   | server.tls.key_path = "key.pem"      |

      @CONFIG-12
      Examples: The DNS proxy has two prerequisites
        | valid | invalid |
        | supervisor.dns_inspection = {connected_udp_proxy = true, accept_proxy_network_authority = true} | supervisor.dns_inspection.enabled = false |
        | supervisor.dns_inspection = {connected_udp_proxy = true, accept_proxy_network_authority = true} | supervisor.dns_inspection.accept_proxy_network_authority = false |

      @CONFIG-33
      Examples: The docs name only 0 as a fatal port; upstream's source holds one in 16 bits
        | valid               | invalid             |
        | server.port = 65535 | server.port = 65536 |

    @CONFIG-13
    Scenario Outline: The messages that the docs show
      Given the config:
        """
        <setting>
        """
      When I run `grith proxy test '{"type":"FileRead","path":"/a"}'`
      Then the output contains "<message>"

      Examples:
        | setting                           | message                                                                                                         |
        | proxy.auto_allow_threshold = 9.0  | Error: configuration invalid:\\nproxy.auto_allow_threshold (9) must be less than auto_deny_threshold (8)        |
        | supervisor.default_profile = ""   | Error: configuration invalid:\\nsupervisor.default_profile must be set in TOML or via GRITH_SUPERVISOR_PROFILE |
        | server.tls.cert_path = "cert.pem" | missing field `key_path`                                                                                        |

    Scenario Outline: Each problem has its message, and its nearest valid setting passes
      Given the file "valid.toml" contains:
        """
        <near_miss>
        """
      And the file "invalid.toml" contains:
        """
        <example>
        """
      And the environment variable "CALL" is "{\"type\":\"FileRead\",\"path\":\"/a\"}"
      When I run `env -u GRITH_SERVER_PORT GRITH_SUPERVISOR_PROFILE=generic grith --config valid.toml proxy test "$CALL"`
      Then the output contains "Decision:"
      When I run `env -u GRITH_SERVER_PORT grith --config invalid.toml proxy test "$CALL"`
      Then the exit code is 1
      And the output contains:
        """
        <message>
        """

      @CONFIG-13 @table:config-problems
      Examples: The docs' words
        | example | near_miss | message |

      @CONFIG-14 @table:config-problems
      Examples: Upstream's words
        | example | near_miss | message |

      @CONFIG-34 @table:config-problems
      Examples: Our own checks
        | example | near_miss | message |

    @CONFIG-14
    Scenario: Every problem is listed at once
      Given the config:
        """
        general.log_level = "loud"
        llm.default_provider = "nobody"
        proxy = { auto_allow_threshold = 12.0, auto_deny_threshold = 11.0 }
        server = { port = 0, rate_limit = { write_rps = 0 } }
        [supervisor.dns_inspection]
        enabled = false
        connected_udp_proxy = true
        proxy_max_response_bytes = 511
        proxy_upstream_timeout_ms = 0
        proxy_query_capacity = 0
        """
      When I run `env -u GRITH_SERVER_PORT grith proxy test '{"type":"FileRead","path":"/a"}'`
      Then stderr contains:
        """
        Error: configuration invalid:
        invalid log_level 'loud', expected one of: ["trace", "debug", "info", "warn", "error"]
        invalid llm.default_provider 'nobody', expected one of: ["ollama", "openai", "anthropic", "openrouter"]
        proxy.auto_allow_threshold (12) must be less than auto_deny_threshold (11)
        proxy thresholds must be in range [0.0, 10.0]
        server.port must be > 0
        server.rate_limit.write_rps must be > 0 when enabled
        supervisor.dns_inspection.connected_udp_proxy requires dns_inspection.enabled = true
        supervisor.dns_inspection.connected_udp_proxy requires accept_proxy_network_authority = true after reviewing
        """
      And stderr contains:
        """
        after reviewing cgroup/firewall/socket authority differences
        supervisor.dns_inspection.proxy_max_response_bytes must be in 512..=65535
        supervisor DNS proxy timeouts must be > 0
        supervisor DNS proxy capacities must be > 0
        """

    @CONFIG-15
    Scenario: A file that is missing or is not TOML
      When I run `grith --config absent.toml proxy test '{"type":"FileRead","path":"/a"}'`
      Then stderr contains "Error: configuration error: failed to read absent.toml: "
      And the exit code is 1
      When I run `echo '[proxy' > broken.toml; grith --config broken.toml proxy test '{"type":"FileRead","path":"/a"}'`
      Then stderr contains "Error: configuration error: failed to parse broken.toml: "
      And the exit code is 1

    @CONFIG-16
    Scenario Outline: A fault is reported with its file and line
      Given the file ".grith/config.toml" contains:
        """
        # Ours
        [proxy]
        <line>
        """
      When I run `grith proxy test '{"type":"FileRead","path":"/a"}'`
      Then stderr matches "\.grith/config\.toml(:|.* line )3\b.*<cause>"
      And the exit code is <exit>

      Examples:
        | line                          | cause                    | exit |
        | auto_allow_threshold = = 4    | .                        | 1    |
        | auto_allow_threshold = "four" | auto_allow_threshold     | 1    |
        | auto_alow_threshold = 4.0     | proxy.auto_alow_threshold | 0   |

    @CONFIG-35
    Scenario: A value that cannot be used is traced to where it was set
      Given the file "mine.toml" contains:
        """
        [proxy]
        auto_allow_threshold = 4.0
        auto_deny_threshold = 9.0
        [general]
        log_level = "warn"
        """
      When I run `env GRITH_PROXY_DENY_THRESHOLD=3.5 grith --config mine.toml proxy test '{"type":"FileRead","path":"/a"}'`
      Then stderr contains "mine.toml:2"
      And stderr contains "GRITH_PROXY_DENY_THRESHOLD"
      And stderr does not contain "mine.toml:3"
      And stderr does not contain "mine.toml:5"
      And the exit code is 1

    @CONFIG-18
    Scenario Outline: A value that could only do harm
      Given the file ".grith/config.toml" contains:
        """
        <key> = <value>
        """
      When I run `grith proxy test '{"type":"FileRead","path":"/a"}'`
      Then stderr contains "<key>"
      And the exit code is 1

      Examples:
        | key                                          | value         |
        | supervisor.freeze_timeout_seconds            | -1            |
        | supervisor.freeze_timeout_seconds            | 9999999999999 |
        | reputation.auto_allow_trust                  | nan           |
        | audit.completeness                           | "everything"  |
        | supervisor.attach_mode                       | "glue"        |
        | supervisor.dns_inspection.proxy_queue_action | "allow"       |
        | general.audit_dir                            | ""            |
        | server.host                                  | ""            |

    @CONFIG-18
    Scenario: A file that never ends
      Given a symlink ".grith/config.toml" to "/dev/zero"
      When I run `grith proxy test '{"type":"FileRead","path":"/a"}'`
      Then stderr contains ".grith/config.toml"
      And the exit code is 1

    @CONFIG-18
    Scenario: A pipe in the place of the project's file hangs nothing
      Given I have run `mkdir .grith && mkfifo .grith/config.toml`
      When I run `grith proxy test '{"type":"FileRead","path":"/a"}'`
      Then stderr contains ".grith/config.toml"
      And the exit code is 1

  Rule: Files as people write them

    @CONFIG-5
    Scenario: A short file changes only what it names
      Given the file "~/.config/grith/config.toml" contains:
        """
        [proxy]
        auto_allow_threshold = 4
        """
      And the file ".grith/config.toml" contains:
        """
        [proxy]
        auto_deny_threshold = 9.0
        """
      When I test the call {"type":"FileRead","path":"/home/u/projects/api/README.md"}
      Then the output contains "allow < 4, deny > 9"

    @CONFIG-17
    Scenario: A file from a Windows editor
      Given the file "~/.config/grith/config.toml" contains:
        """
        [proxy]
        auto_allow_threshold = 4.0   # déjà vu

        [supervisor]
        default_profile = "generic"
        """
      And the file "~/.config/grith/config.toml" is saved with CRLF line ends
      And the file "~/.config/grith/config.toml" is saved with a byte order mark
      When I test the call {"type":"FileRead","path":"/home/u/projects/api/README.md"}
      Then the output contains "allow < 4, deny > 8"

    @CONFIG-19 @since:0.3.2
    Scenario: The keys of a file that a later grith wrote
      Given the config:
        """
        llm.ollama = { base_url = "http://localhost:11434", model = "llama3.1:8b" }
        notifications.desktop.enabled = false
        proxy.filters.semantic = { enabled = false, model = "all-MiniLM-L6-v2" }
        """
      When I test `read /srv/notes.txt`
      Then the decision is "ALLOW"
      And stderr is ""

    @CONFIG-19 @until:0.3.1
    Scenario: The keys of a file that grith wrote
      Given the config:
        """
        llm.ollama = { base_url = "http://localhost:11434", model = "llama3.1:8b" }
        notifications.desktop.enabled = false
        [proxy.filters]
        semantic = { enabled = false, model = "all-MiniLM-L6-v2" }
        taint = { sensitive_paths = [".env"], high_risk_sinks = ["network"], medium_risk_sinks = ["file_write"] }
        egress.config_file = "config/filters/egress.toml"
        session_containment.config_file = "config/filters/containment.toml"

        [proxy.filters.reputation]
        domains_file = "config/filters/domains.toml"
        unknown_domain_score = 1.0
        malicious_domain_score = 4.0
        safe_domain_score = -1.0
        ip_address_score = 2.0

        [proxy.filters.rate_limit]
        file_writes_per_minute = 30
        shell_execs_per_minute = 20
        network_requests_per_minute = 60
        burst_multiplier = 3.0
        cooldown_seconds = 30
        """
      When I test the call {"type":"FileRead","path":"/home/u/projects/api/README.md"}
      Then the decision is "ALLOW"
      And stderr is ""
