Feature: profile audit
  It compares a trace from `exec --trace-syscalls-jsonl` with a profile, and needs no daemon.

  @PROFILE-15
  Scenario: A missing trace is an error
    When I run `grith profile audit --profile generic --trace absent.jsonl`
    Then the exit code is 1
    And the output contains "Error: No such file or directory (os error 2)"

  @PROFILE-15
  Scenario Outline: Both flags are required
    When I run `grith profile audit <given>`
    Then the exit code is not 0
    And the output contains "<missing>"
    And the output does not contain "Events analyzed"

    Examples:
      | given             | missing |
      | --profile generic | trace   |
      | --trace /dev/null | profile |

  Rule: The report

    Background:
      Given the file "trace.jsonl" contains:
        """
        {"event_id": "c", "timestamp": "2026-08-24T09:00:03Z", "event_kind": "ProcessSpawn", "spawn_path": "/usr/bin/rsync"}
        {"event_id": "d", "timestamp": "2026-08-24T09:00:04Z", "event_kind": "NetListen", "listen_address": "0.0.0.0", "listen_port": 8080}
        {"event_id": "a", "timestamp": "2026-08-24T09:00:01Z", "event_kind": "FileRead", "path": "/srv/.ssh/id_rsa", "decision": "auto-allow"}

        {"event_id": "b", "timestamp": "2026-08-24T09:00:02Z", "event_kind": "DnsQuery", "dns_name": "example-telemetry.io"}
        {"event_id": "a", "path": "/ignored", "decision": "manual-deny"}
        {"event_id": "no kind and no decision"}
        {"event_id": "cut sho
        """

    @PROFILE-20
    Scenario: The docs' example
      When I run `grith profile audit --profile claude-code --trace trace.jsonl`
      Then the exit code is 0
      And stdout contains:
        """
        Profile Audit: claude-code
        Trace: trace.jsonl

        Events analyzed: 4
          Approved: 0  Denied: 1  Other: 3

        Remote Overlay Candidates (2):
          readonly_paths:
            + /srv/.ssh/id_rsa
          routine_destinations:
            + example-telemetry.io

        Bundled-Profile Changes Required (2):
          new exec root required for: /usr/bin/rsync
          listener policy: 0.0.0.0:8080

        Unused Existing Entries (observed 0 times):
        """

    @PROFILE-20
    Scenario: An unknown profile is named
      When I run `grith profile audit --profile nonesuch --trace trace.jsonl`
      Then the exit code is 1
      And stderr contains "unknown profile: nonesuch"

    @PROFILE-23
    Scenario: A trace as an editor saves it
      Given the file "trace.jsonl" is saved with CRLF line ends
      And the file "trace.jsonl" is saved with a byte order mark
      When I run `grith profile audit --profile claude-code --trace trace.jsonl`
      Then stdout contains "Events analyzed: 4"
      And stderr contains "trace.jsonl:8: skipped"

  Rule: One event

    @PROFILE-20 @PROFILE-21
    Scenario Outline: Where an event is listed
      Given the file "trace.jsonl" contains:
        """
        {"event_id": "a", "event_kind": "<kind>", "<field>": "<value>", "port": 443}
        {"event_id": "b", "event_kind": "<kind>", "<field>": "<value>", "port": 443, "decision": "auto-allow"}
        """
      When I run `grith profile audit --profile aider --trace trace.jsonl`
      Then stdout contains "Approved: 1  Denied: 0  Other: 1"
      And stdout contains "(1):\n  <line>"

      Examples:
        | kind         | field      | value                   | line                                                     |
        | FileWrite    | path       | /tmp/tool-1/x           | routine_paths:                                           |
        | FileRead     | path       | /tmp/aider-1            | routine_paths:                                           |
        | FileWrite    | path       | /tmp/a-b                | tmp routine path must use a tool-scoped prefix: /tmp/a-b |
        | FileDelete   | path       | /tmp/tool/x             | tmp routine path must use a tool-scoped prefix           |
        | DirCreate    | path       | /srv/x                  | routine path must stay under                             |
        | FileRead     | path       | relative                | not absolute or macro-rooted: relative                   |
        | FileRead     | path       | /                       | overbroad path                                           |
        | FileRead     | path       | /srv/*                  | readonly exact paths cannot contain wildcards            |
        | FileRead     | path       | /srv/                   | readonly exact path must not end with '/'                |
        | NetConnect   | domain     | abcd.io                 | routine_destinations:                                    |
        | NetConnect   | domain     | abc.io                  | base domain too broad for suffix matching                |
        | DnsQuery     | dns_name   | intranet                | hostname must contain at least one dot                   |
        | DnsQuery     | dns_name   | 192.0.2.1               | IP literals are not remote-overlay eligible              |
        | NetConnect   | address    | 192.0.2.1               | IP-only connect: 192.0.2.1:443                           |
        | ProcessSpawn | spawn_path | /usr/lib/git-core/git-x | routine_commands:                                        |
        | ProcessSpawn | spawn_path | two words               | contains whitespace (arguments?)                         |
        | NamespaceOp  | path       | -                       | unknown event kind: NamespaceOp                          |

    @PROFILE-21
    Scenario Outline: A write in the home
      Given I have run `echo "{\"event_id\": \"a\", \"event_kind\": \"FileWrite\", \"path\": \"$HOME/<path>\"}" > trace.jsonl`
      When I run `grith profile audit --profile aider --trace trace.jsonl`
      Then stdout matches "<line>"

      Examples:
        | path      | line                                        |
        | .tool/x   | routine_paths:\n    . ..HOME./.tool/x       |
        | notes.txt | must stay in a hidden tool directory        |
        | .aws/x    | sensitive home path requires readonly/manual |

    @PROFILE-20
    Scenario: A destination that the trace used is not unused
      Given I have run `echo '{"event_id": "a", "event_kind": "DnsQuery", "dns_name": "openrouter.ai"}' > trace.jsonl`
      When I run `grith profile audit --profile aider --trace trace.jsonl`
      Then stdout contains "routine_destinations: huggingface.co"
      And stdout does not contain "routine_destinations: openrouter.ai"

    @PROFILE-23
    Scenario: A newer trace is refused
      Given I have run `echo '{"trace_version": 2, "event_id": "a"}' > trace.jsonl`
      When I run `grith profile audit --profile generic --trace trace.jsonl`
      Then the exit code is 1
      And stderr contains "trace.jsonl: line 1: trace version 2 is newer"

    @PROFILE-23
    Scenario: A path cannot steer the terminal
      Given the file "trace.jsonl" contains:
        """
        {"event_id": "a", "event_kind": "FileRead", "path": "/srv/\u001b[2Jx"}
        """
      When I run `grith profile audit --profile generic --trace trace.jsonl`
      Then stdout contains "[2Jx"
      And stdout does not contain "\x1b"
