Feature: Retention of audit records
  When it starts, the daemon moves old records out of the database, into one compressed archive for each day.

  Rule: Old records go to cold storage

    Background:
      Given the daemon is running
      And the audit log receives:
        | plugin_id | timestamp            |
        | january-a | 2020-01-02T10:00:00Z |
        | january-b | 2020-01-02T23:59:59Z |
        | february  | 2020-02-03T00:00:00Z |
        | expired   | ${now-721h}          |
        | recent    | ${now-719h}          |

    @AUDIT-80
    Scenario: After 30 days they leave the database, and the chain still holds
      When the daemon is restarted
      Then GET /api/audit eventually has {"records": [{"plugin_id": "recent"}], "total": 1}
      When I unpack the archive "~/.local/share/grith/audit/cold/2020-01-02.jsonl.zst"
      Then the JSON has [{"plugin_id": "january-a"}, {"plugin_id": "january-b"}]
      When the audit log receives 1 record like {}
      And I run `grith audit diagnose; grith audit`
      Then the output contains "no integrity problems detected"
      And the output contains "Audit log: 2 total entries"

    @AUDIT-80 @AUDIT-85
    Scenario: A shorter window can empty the database, and the chain goes on
      Given the config:
        """
        [audit]
        retain_full_days = 1
        prune_interval_hours = 0
        """
      When the daemon is restarted
      Then GET /api/audit eventually has {"total": 0}
      When the daemon is restarted
      And the audit log receives 1 record like {}
      And I run `grith audit diagnose`
      Then the output contains "no integrity problems detected"

    @AUDIT-81
    Scenario: An old record behind a recent one stays, and commands prune nothing
      Given the audit log receives 1 record like {"plugin_id": "straggler", "timestamp": "2020-03-04T00:00:00Z"}
      And the daemon is stopped
      When I run `grith audit compact --yes; grith audit`
      Then the output contains "Audit log: 6 total entries"
      Given the daemon is running
      Then GET /api/audit eventually has {"records": [{"plugin_id": "straggler"}, "..."], "total": 2}

    @AUDIT-82
    Scenario: Zero days means for ever
      Given the config:
        """
        [audit]
        retain_full_days = 0
        """
      When the daemon is restarted
      And 0.5 seconds pass
      And I send GET /api/audit
      Then the JSON has {"total": 5}
      And the file "~/.local/share/grith/audit/cold/2020-01-02.jsonl.zst" does not exist

    @AUDIT-82
    Scenario: Compact records are kept as long as full ones
      Given the config:
        """
        [audit]
        retain_full_days = 31
        retain_compact_days = 1
        """
      And the audit log receives 1 record like {"record_type": "compact", "timestamp": "${now-480h}"}
      When the daemon is restarted
      Then GET /api/audit?include=all eventually has {"records": "@length 3"}

    @AUDIT-83
    Scenario: Without cold storage they are dropped
      Given the config:
        """
        [audit]
        cold_storage_enabled = false
        """
      When the daemon is restarted
      Then GET /api/audit/export?include_cold=true eventually has {"records": [{"plugin_id": "recent"}]}
      And the file "~/.local/share/grith/audit/cold/2020-01-02.jsonl.zst" does not exist

    @AUDIT-84
    Scenario: An export can reach into the archives
      Given the audit log receives 1 record like {"plugin_id": "straggler", "timestamp": "2020-01-15T00:00:00Z"}
      When the daemon is restarted
      Then GET /api/audit/export eventually has {"count": 2}
      When I send GET /api/audit/export?include_cold=true
      Then the JSON has:
        """
        {"count": 6, "records": [
          {"plugin_id": "recent"}, {"plugin_id": "expired"}, {"plugin_id": "february"},
          {"plugin_id": "straggler"}, {"plugin_id": "january-b"}, {"plugin_id": "january-a"}]}
        """
      When I send GET /api/audit/export?include_cold=true&from_date=2020-02-03
      Then the JSON has {"records": [{"plugin_id": "recent"}, {"plugin_id": "expired"}, {"plugin_id": "february"}, {"plugin_id": "straggler"}]}

    @AUDIT-64
    Scenario: The database must start where the archives end
      Given the audit log receives 1 record like {}
      And the daemon is restarted
      And GET /api/audit eventually has {"total": 2}
      And the daemon is stopped
      When the stored record of the plugin "recent" is removed
      And the daemon is running
      And I send GET /api/audit
      Then the status is 500
      And the JSON has {"code": "AUDIT_CHAIN_ANCHOR_MISMATCH"}

    @AUDIT-86
    Scenario: An altered record is not archived away
      Given the daemon is stopped
      When the stored record of the plugin "january-b" is altered
      And the daemon is running
      Then GET /api/health eventually has {"audit_quarantined": "@string"}
      When the daemon is stopped
      Then the file "~/.local/share/grith/audit/cold" does not exist

    @AUDIT-86
    Scenario: Records that cannot be archived stay
      Given a file "~/.local/share/grith/audit/cold/2020-01-02.jsonl.zst"
      When the daemon is restarted
      Then `cat ~/.local/share/grith/supervisor.log` eventually prints "2020-01-02.jsonl.zst"
      And GET /api/audit eventually has {"total": 5}
      And the file "~/.local/share/grith/audit/cold/2020-01-02.jsonl.zst" is unchanged

  Rule: Nothing is overwritten

    Background:
      Given the daemon is running

    @AUDIT-86
    Scenario: A second prune adds to the day's archive
      Given the audit log receives 1 record like {"timestamp": "2020-01-02T10:00:00Z"}
      And the daemon is restarted
      And GET /api/audit eventually has {"total": 0}
      When the audit log receives 1 record like {"timestamp": "2020-01-02T11:00:00Z"}
      And the daemon is restarted
      Then GET /api/audit eventually has {"total": 0}
      When I send GET /api/audit/export?include_cold=true
      Then the hashes of the 2 records in the JSON form one chain

    @DIGEST-23
    Scenario: Old review items go, unless a call may still wait on them
      Given the review queue receives:
        | name    | created_at  | status  | informational_only |
        | decided | ${now-721h} | denied  | false              |
        | noted   | ${now-721h} | pending | true               |
        | waiting | ${now-721h} | pending | false              |
        | recent  | ${now-719h} | denied  | false              |
      When the daemon is restarted
      Then GET /api/digest eventually has {"items": [{"id": "${uuid:waiting}"}]}
      When I send GET /api/ipc/digest/items/${uuid:decided}
      Then the status is 404
      When I send GET /api/ipc/digest/items/${uuid:recent}
      Then the status is 200
