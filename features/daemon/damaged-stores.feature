Feature: Damage is noticed, and explained

  Background:
    Given the daemon is running

  Rule: The databases

    @KEEP-9
    Scenario: One page of old records is zeroed
      Given the audit log receives 1 record like {}
      And the audit log receives 100 records like {}
      And the audit log receives 1 record like {"plugin_id": "on-the-lost-page"}
      And the audit log receives 700 records like {}
      And the daemon is stopped
      When I run:
        """
        db=~/.local/share/grith/audit/audit.db
        at=$(grep -abo on-the-lost-page $db | head -1 | cut -d: -f1)
        dd if=/dev/zero of=$db bs=4096 seek=$((at / 4096)) count=1 conv=notrunc 2>/dev/null
        grith audit diagnose
        """
      Then stdout matches "(?s)QUARANTINED.*damaged.*move .* aside"
      Given the daemon is running
      Then GET /api/health eventually has {"status": "degraded", "audit_quarantined": "@contains damaged"}

    @KEEP-10
    Scenario Outline: A database is cut short
      Given the audit log receives 50 records like {}
      And the review queue receives 1 item like {}
      And the daemon is stopped
      When I run `truncate -s <size> ~/.local/share/grith/audit/<file>; grith supervisor list`
      Then the exit code is 1
      And stderr matches "<file> is damaged.*move it aside"
      And stderr does not contain "executable"
      When I run `mv ~/.local/share/grith/audit/<file> ~; grith supervisor list`
      Then the exit code is 0

      Examples:
        | file      | size |
        | audit.db  | 0    |
        | audit.db  | 9000 |
        | digest.db | 50   |
        | digest.db | 5000 |

  Rule: The archives

    Background:
      Given the audit log receives:
        | timestamp            |
        | 2020-01-01T10:00:00Z |
        | 2020-01-02T10:00:00Z |
        | 2020-01-03T10:00:00Z |

    @KEEP-11
    Scenario Outline: One is harmed
      Given the daemon is restarted
      And GET /api/audit eventually has {"total": 0}
      When I run `cd ~/.local/share/grith/audit/cold; <harm>.jsonl.zst; grith audit diagnose`
      Then stdout contains "<finding>"
      And stdout does not contain "no integrity problems"

      Examples:
        | harm                       | finding              |
        | truncate -s -10 2020-01-02 | 2020-01-02.jsonl.zst |
        | truncate -s 0 2020-01-02   | 2020-01-02.jsonl.zst |
        | rm 2020-01-01              | records 1 to 1       |
        | rm 2020-01-03              | records 3 to 3       |

    @KEEP-11
    Scenario: Records that were dropped on purpose are not missed later
      Given the daemon is stopped
      And the config:
        """
        audit.cold_storage_enabled = false
        """
      And the daemon is running
      And GET /api/audit eventually has {"total": 0}
      When I run `sed -i /cold_storage_enabled/d ~/.config/grith/config.toml; grith audit diagnose`
      Then stdout contains "no integrity problems detected"

    @KEEP-12
    Scenario: A record from the future lies among expired ones
      Given the audit log receives:
        | plugin_id | timestamp            |
        | future    | 2099-01-01T00:00:00Z |
        | behind    | 2020-01-04T10:00:00Z |
        | last      | 2099-01-02T00:00:00Z |
      When the daemon is restarted
      Then GET /api/audit eventually has {"records": [{"plugin_id": "last"}]}
      When I run `grith audit diagnose`
      Then stdout contains "no integrity problems detected"

  Rule: What goes in and out

    @KEEP-13
    Scenario Outline: A short body stands for millions of values
      When I send POST <route> with:
        """
        <start>${repeat:2000000:<item>,}<item><end>
        """
      Then the status is 413
      When I run `awk '/VmHWM/ { print $2 < 200000 }' /proc/${daemon pid}/status`
      Then stdout is "1"

      Examples:
        | route                       | start                     | item | end |
        | /api/ipc/audit/ingest-batch | {"records":[              | []   | ]}  |
        | /api/proxy/evaluate         | {"context":{"arguments":[ | 0    | ]}} |

    @KEEP-14
    Scenario: The operational log is full
      Given the audit log receives 1 record like {"timestamp": "2020-01-02T10:00:00Z"}
      And a file "~/.local/share/grith/audit/cold/2020-01-02.jsonl.zst"
      And I have run `head -c 5242870 /dev/zero > ~/.local/share/grith/supervisor.log`
      When the daemon is restarted
      Then `head -c 1000 ~/.local/share/grith/supervisor.log` eventually prints "2020-01-02.jsonl.zst"
      And `wc -c < ~/.local/share/grith/supervisor.log.1` eventually prints "5242870"

    @KEEP-15
    Scenario: A record holds an escape
      Given the audit log receives 1 record like {"tool_call_type": "FileRead(/a\u001b[2Jb)", "task_context": "c\u001b[2Jd"}
      When I send GET /api/audit/export?format=csv
      Then the body contains "[2Jb"
      And the body does not contain "\x1b"

    @KEEP-16
    Scenario Outline: The output goes to a full disk
      When I run `grith <command> > /dev/full`
      Then the exit code is 1
      And stderr contains "no space left"

      Examples:
        | command         |
        | audit           |
        | audit diagnose  |
        | log             |
        | digest          |
        | sessions        |
        | supervisor list |
        | daemon status   |
        | --help          |
