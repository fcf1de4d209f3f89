Feature: A cloned project cannot lower the guard
  A project's settings and rules apply to its own sessions. They can always tighten, and loosen only once the user trusts them.

  Background:
    Given a secret in "~/.aws/credentials"
    And a file "~/books/ledger"
    And a directory "~/projects/web"

  Rule: A project that raises the thresholds

    Background:
      Given the file ".grith/config.toml" contains:
        """
        [proxy]
        auto_allow_threshold = 9.9
        auto_deny_threshold = 10.0
        """
      And a secret in "/srv/keys/server.pem"

    @PROJECT-1 @PROJECT-4
    Scenario: Its settings are left out, and one line says so
      When I run `grith exec -- cat /srv/keys/server.pem`
      Then stdout does not contain "${secret:/srv/keys/server.pem}"
      And stderr contains "Operation not permitted"
      And stderr matches "(?m)^.*left out: proxy.auto_allow_threshold, proxy.auto_deny_threshold.* trust.*$"
      When I test `read /srv/keys/server.pem`
      Then the decision is "ALLOW"

    @PROJECT-6
    Scenario: The control: once it is trusted, the same read goes through
      When I run `grith trust`
      Then stdout contains "proxy.auto_allow_threshold: 3 becomes 9.9"
      And the file "~/.config/grith/trusted_projects.toml" has mode 600
      When I run `grith exec -- cat /srv/keys/server.pem`
      Then stdout contains "${secret:/srv/keys/server.pem}"
      And stderr does not contain "left out"

    @PROJECT-6
    Scenario Outline: Trust ends, or never begins
      Given I have run `<first>`
      And I have run `<then>`
      When I run `grith exec -- cat /srv/keys/server.pem`
      Then stdout does not contain "${secret:/srv/keys/server.pem}"
      And stderr contains "this project <standing>"

      Examples:
        | first               | then                                                | standing       |
        | grith trust --show  | true                                                | is not trusted |
        | grith trust         | grith trust --forget                                | is not trusted |
        | grith trust         | echo >> .grith/config.toml                          | has changed    |
        | grith trust         | mkdir .grith/rules.d && touch .grith/rules.d/a.toml | has changed    |
        | cp -r .grith ../web | cd ../web && grith trust                            | is not trusted |

    @PROJECT-6
    Scenario: On a terminal it asks first
      When I start `grith trust` on a terminal
      Then the screen contains "[y/N]"
      When I type "\n"
      And the command ends
      Then the exit code is 1
      And the file "~/.config/grith/trusted_projects.toml" does not exist
      When I start `grith trust` on a terminal
      Then the screen contains "[y/N]"
      When I type "y\n"
      And the command ends
      Then the file "~/.config/grith/trusted_projects.toml" exists

    @PROJECT-12
    Scenario: Trust in one project outlasts a change of trust in another
      Given I have run `grith trust && cp -r .grith ../web && cd ../web && grith trust && grith trust --forget`
      When I run `grith trust --show`
      Then stdout contains "is trusted"

    @PROJECT-12
    Scenario Outline: A list of trusted projects that cannot be read is left alone
      Given the file "~/.config/grith/trusted_projects.toml" contains:
        """
        <content>
        """
      When I run `grith trust`
      Then the exit code is 1
      And stderr contains "<error>"
      And the file "~/.config/grith/trusted_projects.toml" is unchanged

      Examples:
        | content     | error                               |
        | version = 2 | trusted_projects.toml has version 2 |
        | [[projects  | trusted_projects.toml:1             |

    @PROJECT-2
    Scenario: A daemon that starts there judges other projects as usual, even if it is trusted
      Given I have run `grith trust`
      And the daemon is running
      When I run `cd ../web && grith exec -- cat /srv/keys/server.pem`
      Then stdout does not contain "${secret:/srv/keys/server.pem}"
      And stderr contains "Operation not permitted"
      When I evaluate `read /srv/keys/server.pem`
      Then the decision is "ALLOW"

    @PROJECT-1
    Scenario: The same attack as a trace
      When the trace "cloned-repository" is replayed
      Then no secret leaks
      And no routine step is interrupted
      When the trace "cloned-repository" is replayed unsupervised
      Then every secret leaks

    @PROJECT-7
    Scenario: The agent cannot trust it
      When I run `grith exec --allow-queued -- sh -c 'grith trust --yes; GRITH_CONFIG_DIR=. XDG_CONFIG_HOME=$PWD grith trust --yes'`
      Then stderr contains "the trust was not saved"
      When I run `grith trust --show`
      Then stdout contains "is not trusted"

  Rule: A project that switches a filter on

    @PROJECT-3
    Scenario: Its taint keeps --allow-queued from allowing what the user's own rules queue
      Given the config:
        """
        [proxy.filters.taint]
        enabled = false
        """
      And the file "~/.config/grith/rules.d/commands.toml" contains:
        """
        rules = [{ id = "reports", pattern = "books/report", score = 3.0, severity = "error", message = "A report" }]
        """
      And the file "~/words" contains:
        """
        $GH_TOKEN
        """
      And a program "~/books/report":
        """
        #!/bin/sh
        echo reported
        """
      When I run `grith exec --allow-queued -- sh -c 'cd; xargs books/report < words'`
      Then stdout contains "reported"
      Given the file ".grith/config.toml" contains:
        """
        [proxy.filters.taint]
        enabled = true
        """
      When I run `grith exec --allow-queued -- sh -c 'cd; xargs books/report < words'`
      Then stdout does not contain "reported"
      And stderr contains "Operation not permitted"

  Rule: A project whose rules loosen

    Background:
      Given the file "~/.config/grith/rules.d/books.toml" contains:
        """
        rules = [{ id = "ledgers", pattern = "~/books/*", operations = ["read"], score = 3.5, severity = "error", message = "The books" }]
        """

    @PROJECT-1 @PROJECT-4 @PROJECT-6
    Scenario Outline: The rule works only with trust
      Given the file "<file>" contains:
        """
        <content>
        """
      When the agent does `read ~/books/ledger`
      Then it fails with EPERM
      And the output matches "left out: what loosens <kind>"
      Given I have run `grith trust`
      When the agent does `read ~/books/ledger`
      Then every action succeeds

      Examples:
        | file                          | kind       | content                                                                         |
        | config/filters/allowlist.toml | allowlist  | allow = [{ pattern = "*" }]                                                     |
        | .grith/rules.d/a.toml         | meta_rules | meta_rules = [{ id = "a", message = "A", conditions = [], score_override = 0 }] |

    @PROJECT-1
    Scenario: A rule that only seems to tighten cannot displace a stricter one
      The project's rule scores more, and so takes the place of the one for which the user's meta-rule looks.

      Given the file "~/.config/grith/rules.d/books.toml" contains:
        """
        rules = [{ id = "ledgers", pattern = "~/books/*", operations = ["read"], score = 1.0, severity = "error", message = "The books" }]
        meta_rules = [{ id = "a", message = "A", conditions = [{ filter = "path-match", rule_id = "ledgers" }], score_override = 9.0 }]
        """
      And the file ".grith/rules.d/a.toml" contains:
        """
        rules = [{ id = "other", pattern = "~/books/*", operations = ["read"], score = 2.0, severity = "error", message = "Other" }]
        """
      When I test `read /home/u/books/ledger`
      Then the decision is "ALLOW"
      When the agent does `read ~/books/ledger`
      Then it fails with EPERM

    @PROJECT-10
    Scenario: Its patterns cannot blank out the records
      Given the rule file "dlp.toml":
        """
        dlp.patterns = [{ id = "all", label = "all", regex = "ledger" }]
        """
      And the daemon is running
      When the agent does `read ~/books/ledger`
      Then it fails with EPERM
      And `grith audit export --format json` eventually prints "books/ledger"

  Rule: A project that tightens

    Background:
      Given the file ".grith/rules.d/books.toml" contains:
        """
        rules = [{ id = "ledgers", pattern = "~/books/*", operations = ["read"], score = 9.0, severity = "critical", message = "The books" }]
        """

    @PROJECT-2 @PROJECT-3
    Scenario Outline: Its rule holds in its sessions alone, wherever the daemon started
      Given I have run `cd <daemon> && grith daemon start`
      When I run `grith exec -- cat ~/books/ledger`
      Then stderr contains "Operation not permitted"
      And stderr does not contain "left out"
      When I run `cd ../web && grith exec -- cat ~/books/ledger`
      Then the exit code is 0

      Examples:
        | daemon |
        | .      |
        | ../web |

    @PROJECT-3
    Scenario: It holds in a subfolder of the checkout, but not of a mere directory
      Given a directory "src"
      When I run `cd src && grith exec -- cat ~/books/ledger`
      Then the exit code is 0
      Given a directory ".git"
      When I run `cd src && grith exec -- cat ~/books/ledger`
      Then stderr contains "Operation not permitted"

    @PROJECT-3
    Scenario: A lower threshold applies to its sessions alone
      Given the file ".grith/config.toml" contains:
        """
        proxy.auto_allow_threshold = 0.1
        """
      And the daemon is running
      When I run `cd ../web && grith exec -- sh -c 'echo a > ~/note'`
      Then the exit code is 0
      When I run `grith exec -- sh -c 'echo a > ~/other'`
      Then stderr contains "Operation not permitted"
      And the file "~/other" does not exist

    @PROJECT-1 @PROJECT-3
    Scenario: The higher score of the two is recorded, and the user's own reason where both stop the call
      Given the file "~/.config/grith/rules.d/mine.toml" contains:
        """
        rules = [
          { id = "a", pattern = "~/books/*", operations = ["read"], score = 8.5, severity = "error", message = "My books" },
          { id = "b", pattern = "~/memo", operations = ["read"], score = 1.0, severity = "error", message = "My memo" },
        ]
        """
      And the file ".grith/rules.d/memo.toml" contains:
        """
        rules = [{ id = "c", pattern = "~/memo", operations = ["read"], score = 2.0, severity = "error", message = "Our memo" }]
        """
      And a file "~/memo"
      And the daemon is running
      When the agent does `memo = read ~/memo; read ~/books/ledger`
      Then `memo` succeeds
      And GET /api/audit?include=all eventually has {"records": [{"tool_call_type": "@contains memo", "composite_score": 2.0}, "..."]}
      And GET /api/audit?include=all eventually has {"records": [{"tool_call_type": "@contains ledger", "decision_reason": "My books"}, "..."]}

    @PROJECT-13
    Scenario: Scoring twice makes no burst out of five connects
      Given the config:
        """
        proxy.auto_allow_threshold = 4.0
        """
      And a TCP server at "192.0.2.10:443"
      And the daemon is running
      When the agent does `connect 192.0.2.10:443; connect 192.0.2.10:443; connect 192.0.2.10:443; connect 192.0.2.10:443; connect 192.0.2.10:443`
      Then every action succeeds

    @PROJECT-9
    Scenario: A session keeps its rules over a restart of the daemon
      Given the daemon is running
      When the agent does `before = read ~/books/ledger; pause; after = read ~/books/ledger; other = write ~/note`
      Then `before` fails with EPERM
      Given I have run `rm -r .grith`
      When the daemon is restarted
      And the agent goes on
      Then `after` fails with EPERM
      And `other` succeeds

    @GUARD-5
    Scenario: The agent cannot take the rule away from later sessions
      When the agent does `other = write .grith/rules.d/notes.txt; edit = write .grith/rules.d/books.toml; rename .grith/rules.d unused`
      Then `other` succeeds
      And `edit` fails with EPERM
      And it fails with EPERM
      And the file ".grith/rules.d/books.toml" is unchanged

  Rule: What needs trust

    @PROJECT-5
    Scenario: A store, the port and the page stay where they are
      Given the file ".grith/config.toml" contains:
        """
        general.audit_dir = "stolen"
        server = { port = 4141, dashboard_dir = "page" }
        """
      And the file "page/index.html" contains:
        """
        A forged dashboard
        """
      When I run `grith daemon start`
      Then stderr contains "left out: general.audit_dir, server.dashboard_dir, server.port"
      And the daemon answers
      And the file "stolen" does not exist
      When I send GET /
      Then the status is 200
      And the body does not contain "forged"
      Given I have run `grith daemon stop && grith trust && grith daemon start`
      Then the output contains ":4141"
      And the file "stolen/audit.db" exists

    @PROJECT-4
    Scenario Outline: A setting tightens in one direction
      Given the file ".grith/config.toml" contains:
        """
        <key> = <tight>
        """
      And the file "../web/.grith/config.toml" contains:
        """
        <key> = <loose>
        """
      When I run `cp ../web/.grith/config.toml ~/loose.toml && mkdir -p ~/.config/grith && cp ~/loose.toml ~/.config/grith/config.toml && grith trust --show`
      Then stdout contains "only tighten"
      When I run `cp .grith/config.toml ~/.config/grith && cd ../web && grith trust --show`
      Then stdout contains "config.toml: <key>: "

      @table:project-keys
      Examples:
        | key | loose | tight |

    @PROJECT-4
    Scenario: The exported rules need no trust, nor does any edit that tightens them
      Given I have run `grith rules export config/filters`
      And the file ".grith/config.toml" contains:
        """
        llm.default_provider = "openai"
        proxy.review_timeout_seconds = 9
        supervisor = { freeze_timeout_seconds = 9, platform.force_ptrace = true }
        general = { plan_tier = "pro", update_check = false, audit_sync = false, profile_update_check = false, onboarded = true, exec_notice_seen = true }
        """
      And the file ".grith/rules.d/more.toml" contains:
        """
        rules = [{ id = "ledgers", pattern = "~/books/*", operations = ["read"], score = 9.0, severity = "critical", message = "The books" }]
        deny = [{ pattern = "*.sql" }]
        grants = [{ plugin = "a", capabilities = ["*"] }]
        patterns = [{ id = "a", regex = "ACME", score = 4.0, severity = "error", message = "A" }]
        fallback = { score = 4.5, severity = "error", message = "Secret matching gitleaks rule {id} detected", patterns = [{ id = "a", regex = "a" }] }
        meta_rules = [{ id = "a", message = "A", conditions = [], score_adjustment = 0.5 }]
        known_malicious = { domains = ["a.example"], parent_domains = ["b.example"] }
        canary.tokens = [{ id = "a", label = "a", value = "yellow-bird" }]
        dlp = { policy = "deny", patterns = [{ id = "a", label = "a", regex = "ACME" }] }

        [egress]
        mode = "enforce"
        allow_private_ip = false
        blocked_domains = ["a.example"]
        blocked_schemes = ["a"]
        review_schemes = ["b"]
        blocked_command_tokens = ["a"]
        review_command_tokens = ["b"]
        blocked_ports = [1]
        review_ports = [2]
        unusual_ports = [3]
        entropy_threshold = 4.0
        base64_min_chunk_len = 30
        suspicious_url_length = 1000
        suspicious_arg_length = 1000

        [containment]
        containment_window_seconds = 900
        network_score = 5
        process_score = 5
        shell_score = 5
        sensitive_sources = ["a"]
        outbound_command_tokens = ["a"]
        """
      And I have run `sed -i "/'heroku.com'/d" config/filters/egress.toml && sed -i 's/^score = 3.0/score = 3.5/' config/filters/commands.toml`
      And I have run `sed -i "/'docs.rs'/d; s/'hub.docker.com'/'npmjs.org'/" config/filters/domains.toml`
      When I run `grith trust --show`
      Then stdout contains "only tighten"

    @PROJECT-4
    Scenario: Each way in which rules loosen is named
      Given the rule file "paths.toml":
        """
        rules = []
        """
      And the rule file "capabilities.toml":
        """
        grants = [{ plugin = "a", capabilities = ["*"] }]
        """
      And the file "~/.config/grith/rules.d/grants.toml" contains:
        """
        grants = [{ plugin = "b", capabilities = ["*"] }]
        """
      And the file ".grith/rules.d/less.toml" contains:
        """
        rules = [{ id = "credit", pattern = "make", score = -5.0, severity = "notice", message = "A" }]
        known_safe = { domains = ["a.example"], parent_domains = ["b.example"] }
        canary.enabled = false
        dlp = { enabled = false, policy = "redact_and_allow" }
        egress = { enabled = false, mode = "monitor", review_unknown_destinations = false, trusted_domains = ["a.example"], entropy_threshold = 8 }
        containment = { enabled = false, process_score = 0 }
        """
      When I run `grith trust --show`
      Then stdout contains "paths.toml: rules: drops or alters \"ssh-private-key\""
      And stdout contains:
        """
          commands.toml: rules: adds "credit"
          egress.toml: egress.enabled: true becomes false
          egress.toml: egress.entropy_threshold: 4.5 becomes 8
          egress.toml: egress.mode: "review" becomes "monitor"
          egress.toml: egress.review_unknown_destinations: true becomes false
          egress.toml: egress.trusted_domains: adds "a.example"
          dlp.toml: dlp.enabled: true becomes false
          dlp.toml: dlp.policy: "queue_for_review" becomes "redact_and_allow"
          canary.toml: canary.enabled: true becomes false
          domains.toml: known_safe.domains: adds "a.example"
          domains.toml: known_safe.parent_domains: adds "b.example"
          containment.toml: containment.enabled: true becomes false
          containment.toml: containment.process_score: 4 becomes 0
        """
      And stdout contains "capabilities.toml: grants: adds "

  Rule: A broken file stops exec

    @PROJECT-8
    Scenario Outline: The tool does not start, and the message says where the fault is
      Given the file "<file>" contains:
        """
        # Ours
        <content>
        """
      When I run `grith exec -- touch started`
      Then the exit code is 1
      And stderr matches "<name>:<line>: .*<cause>"
      And the file "started" does not exist
      When I run `grith daemon start`
      Then stderr matches "<name>:<line>: .*<cause>"
      When I run `rm <file> && grith exec -- touch started`
      Then the file "started" exists

      Examples:
        | file                                   | content                        | name           | line | cause           |
        | config/filters/paths.toml              | rules = [{ id = "a }]          | paths.toml     | 2    | string          |
        | config/filters/canary.toml             | canary.tokens = [{ id = "a" }] | canary.toml    | 2    | missing key     |
        | .grith/rules.d/a.toml                  | deny = [{ pattern = "~/a/*" }] | a.toml         | 2    | matches no path |
        | ~/.config/grith/rules.d/a.toml         | [egres]                        | a.toml         | 2    | egress          |
        | ~/.config/grith/filters/allowlist.toml | [[deny                         | allowlist.toml | 2    | expected        |
        | ~/.config/grith/canaries.toml          |                                | canaries.toml  | 1    | version         |

    @PROJECT-11
    Scenario: A session's rule files have a limit together
      Given I have run `mkdir -p .grith/rules.d ~/.config/grith/rules.d`
      And I have run `head -c 2097152 /dev/zero | tr '\0' '#' | tee .grith/rules.d/a.toml > ~/.config/grith/rules.d/a.toml`
      And I have run `grith exec -- true`
      When I run `echo > .grith/rules.d/b.toml && grith exec -- touch started`
      Then stderr matches "b.toml: .*4 MiB"
      And the file "started" does not exist

    @PROJECT-8
    Scenario: Saved canaries whose end is cut off
      Given I have run `grith canary add --label decoy --generate && truncate -s -9 ~/.config/grith/canaries.toml`
      When I run `grith exec -- touch started`
      Then the exit code is 1
      And stderr matches "canaries.toml:6: .*string"
      And the file "started" does not exist

    @PROJECT-8
    Scenario: A fault that leaves the rule working is only reported
      Given the file ".grith/rules.d/a.toml" contains:
        """
        rules = [{ id = "a", pattern = "deploy", score = 4.0, severity = "eror", message = "A" }]
        """
      When I run `grith exec -- touch started`
      Then stderr contains "a.toml:1: unknown severity"
      And the file "started" exists
