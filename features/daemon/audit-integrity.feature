Feature: The audit log under tampering and faults
  Each record is linked to the one before by a hash, so an edit shows. A chain that fails verification is
  quarantined: nothing is written to it, and nothing in it is repaired.

  Rule: A changed record stops the log

    Background:
      Given the daemon is running
      And the audit log receives 3 records like {"name": "record-${n}", "plugin_id": "plugin-${n}"}
      And the daemon is stopped
      And the stored record of the plugin "plugin-2" is altered

    @AUDIT-60
    Scenario: The diagnosis finds it, every time
      When I run `grith audit diagnose; grith audit diagnose`
      Then the output matches "(?s)Assessment: .*Assessment: "
      And the output does not contain "no integrity problems detected"

    @AUDIT-65
    Scenario: The diagnosis names the record
      When I run `grith audit diagnose`
      Then the exit code is 0
      And stdout contains "Chain status: QUARANTINED (writes refused, records preserved unmodified)"
      And stdout contains "Full verification: BROKEN at sequence 2 (record ${uuid:record-2})\n  record_hash mismatch"
      And stdout contains "Assessment: the audit chain has integrity problems that need manual review."

    @AUDIT-61
    Scenario: The daemon takes no records and no sessions
      Given the daemon is running
      When I send GET /api/health
      Then the JSON has {"audit_quarantined": "@any"}
      When I send POST /api/ipc/session-reservations with {"tool_name": "agent"}
      Then the JSON has {"error": "audit_chain_quarantined"}
      When I send POST /api/supervisor/sessions with {"tool_name": "agent", "command": ["true"]}
      Then the status is 503
      And the JSON has {"code": "AUDIT_QUARANTINED"}
      When I send the audit record {"tool_call_type": "FileRead(/too-late)"}
      And I run `grith log`
      Then the output does not contain "/too-late"

    @AUDIT-62
    Scenario: No route reads from it
      Given the daemon is running
      When I send GET /api/audit
      Then the status is 500
      And the JSON has {"code": "AUDIT_CHAIN_BROKEN"}
      And GET /api/audit/${uuid:record-1} eventually has {"code": "AUDIT_CHAIN_BROKEN"}
      And GET /api/audit/summary eventually has {"code": "AUDIT_CHAIN_BROKEN"}
      And GET /api/audit/export eventually has {"code": "AUDIT_CHAIN_BROKEN"}
      And GET /api/audit/exfil-stats eventually has {"code": "AUDIT_CHAIN_BROKEN"}

    @ANALYTICS-8
    Scenario: Analytics tell of it
      Given the daemon is running
      When I send GET /api/analytics/v2/free
      Then the JSON has {"chain_health": "@matches ^(quarantined|broken)$"}

    @AUDIT-63
    Scenario: Only the diagnosis works
      When I run `grith audit`
      Then the exit code is not 0
      When I run `grith audit export`
      Then the exit code is not 0
      And stdout does not contain "plugin-1"
      When I run `grith audit compact --yes`
      Then the exit code is not 0
      And the output contains "grith audit diagnose"
      When I run `grith audit rebuild-analytics --yes`
      Then the exit code is not 0
      And the output contains "grith audit diagnose"

  Rule: So does a record that is missing or out of place

    Background:
      Given the daemon is running
      And the audit log receives 4 records like {"plugin_id": "plugin-${n}"}
      And the daemon is stopped

    @AUDIT-65
    Scenario: A gap is shown
      When the stored record of the plugin "plugin-2" is removed
      And I run `grith audit diagnose`
      Then stdout contains "non-contiguous chain sequence: expected 2, found 3"
      And stdout contains "Sequence gaps (up to 10 shown):\n  1 → 3 (1 missing)\n"

    @AUDIT-64
    Scenario: A chain that has lost its start is unanchored
      When the stored record of the plugin "plugin-1" is removed
      And the daemon is running
      And I send GET /api/audit
      Then the status is 503
      And the JSON has {"code": "AUDIT_CHAIN_UNANCHORED"}

    @AUDIT-66
    Scenario: The last record cannot be dropped unnoticed
      Given I have run `grith audit diagnose`
      And the output contains "no integrity problems detected"
      When the stored record of the plugin "plugin-4" is removed
      And I run `grith audit diagnose`
      Then the output contains "BROKEN at sequence 4"

    @AUDIT-66
    Scenario: Two records cannot change places
      When the stored records of the plugins "plugin-2", number 2, and "plugin-3", number 3, change places
      And I run `grith audit diagnose`
      Then the output contains "BROKEN at sequence 2"

  Rule: No edit is too late or too far back

    Background:
      Given the daemon is running

    @AUDIT-67
    Scenario: An edit under a running daemon shows at the next read
      Given the audit log receives 2 records like {"plugin_id": "plugin-${n}"}
      And GET /api/audit eventually has {"total": 2}
      When the stored record of the plugin "plugin-1" is altered
      And I send GET /api/audit
      Then the JSON has {"code": "AUDIT_CHAIN_BROKEN"}
      And GET /api/health eventually has {"audit_quarantined": "@string"}

    @AUDIT-67
    Scenario: An edit a thousand records back is found, and remembered
      Given the audit log receives 1010 records like {"plugin_id": "plugin-${n}"}
      And GET /api/audit eventually has {"total": 1010}
      And the daemon is stopped
      When the stored record of the plugin "plugin-7" is altered
      And the daemon is running
      Then GET /api/health eventually has {"audit_quarantined": "@contains sequence 7 "}
      When the daemon is stopped
      And I run `grith audit`
      Then the exit code is 1
      And the output contains "sequence 7 "

  Rule: What was acknowledged is stored

    @AUDIT-68 @slow @deadline:180s
    Scenario: A hundred crashes lose nothing and fork nothing
      Given the daemon is running
      When the daemon is killed and started 100 times while 4 clients write audit records
      Then the audit log is one chain that holds every acknowledged record
      When I run `grith audit diagnose`
      Then the output contains "no integrity problems detected"

    @AUDIT-68
    Scenario: Nor do five
      Given the daemon is running
      When the daemon is killed and started 5 times while 8 clients write audit records
      Then the audit log is one chain that holds every acknowledged record

    @AUDIT-69 @world
    Scenario: A full disk stops sessions and records until there is room
      Given a disk of 4096 KiB at "~/.local/share/grith/audit"
      And the daemon is running
      And the audit log receives 1 record like {}
      And I run `cat /dev/zero > ~/.local/share/grith/audit/filler`
      When I send POST /api/ipc/session-reservations with {"tool_name": "agent"}
      Then the status is 503
      And the JSON has {"error": "audit_read_only"}
      When I send a batch of 256 audit records like {}
      Then the status is 500
      When I have run `rm ~/.local/share/grith/audit/filler`
      And I send POST /api/ipc/session-reservations with {"tool_name": "agent"}
      Then the status is 201
      When the audit log receives 1 record like {}
      And I send GET /api/audit
      Then the hashes of the 2 records in the JSON form one chain

  Rule: A database that the implementation does not understand is left alone

    @AUDIT-70
    Scenario Outline: Another program's file
      Given the file "~/.local/share/grith/audit/<file>" contains:
        """
        SQLite format 3, but written by someone else.
        """
      When I run `grith daemon start`
      Then the exit code is not 0
      And the output matches "<file>.*general.audit_dir"
      When I run `grith <command>`
      Then the exit code is not 0
      And the output matches "<file>.*general.audit_dir"
      And the file "~/.local/share/grith/audit/<file>" is unchanged

      Examples:
        | file      | command             |
        | audit.db  | audit compact --yes |
        | digest.db | digest              |

    @AUDIT-70
    Scenario: A later release's file
      Given the daemon is running
      And the daemon is stopped
      And the database "~/.local/share/grith/audit/audit.db" is marked as being of format 999
      And I have run `cp ~/.local/share/grith/audit/audit.db ~/before.db`
      When I run `grith daemon start`
      Then the exit code is not 0
      And the output matches "audit.db.*999"
      And I have run `cmp ~/.local/share/grith/audit/audit.db ~/before.db`
