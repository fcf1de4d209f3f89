Feature: The audit command
  `grith audit` reads the database itself, so it works with or without a daemon.

  Rule: The docs' examples, on a machine with no history

    @AUDIT-40
    Scenario: The list and the log are empty
      When I run `grith audit`
      Then the output contains:
        """
        Audit log: 0 total entries
          No audit entries yet.
        """
      When I run `grith log --limit 5`
      Then the output contains "No logs found."
      When I run `grith audit export --format csv --limit 2`
      Then stderr contains "Showing 0 records (offset 0, limit 2, total 0)"
      And stdout is "timestamp,plugin_id,tool_call_type,decision,score"

    @AUDIT-40
    Scenario: The diagnosis is clean
      When I run `grith audit diagnose`
      Then the output contains:
        """
        Chain status: writable

        Full verification: chain is empty.

        Segments: 1 (continuous history)

        Duplicate sequences: none.
        Sequence gaps: none.

        Assessment: no integrity problems detected.
        """

    @AUDIT-40 @AUDIT-46
    Scenario: Maintenance has nothing to do
      When I run `grith audit compact`
      Then the output contains "Compact the audit database (rewrites + atomically swaps the file)? [y/N] Aborted."
      And the output does not contain "Compaction complete."
      When I run `grith audit compact --yes`
      Then the output matches "Compaction complete.\n  On-disk: \d+ -> \d+ bytes \(\d+ reclaimed\)\n  Free pages"
      And the output matches "Free pages inside DB: \d+ -> \d+ bytes \(\d+ reclaimed\)"
      When I run `grith audit rebuild-analytics --yes`
      Then the output contains "Analytics rebuild complete: 0 source records processed."

    @AUDIT-52
    Scenario: An empty JSON export is an empty array
      When I run `grith audit export`
      Then stdout is "[]"

    @AUDIT-53
    Scenario Outline: Only yes confirms
      When I run `echo <answer> | grith audit rebuild-analytics`
      Then the output contains "Audit records themselves are never modified. [y/N] <outcome>"
      And the exit code is 0

      Examples:
        | answer | outcome                    |
        | y      | Analytics rebuild complete |
        | YES    | Analytics rebuild complete |
        | yep    | Aborted.                   |

  Rule: Records are listed and exported

    Background:
      Given the daemon is running

    @AUDIT-41
    Scenario: The last ten are shown, also once the daemon is gone
      Given the audit log receives 11 records like {"tool_call_type": "FileRead(/file-${n}.txt)"}
      And the daemon is stopped
      When I run `grith audit`
      Then the output contains "Audit log: 11 total entries"
      And the output contains "/file-11.txt"
      And the output contains "/file-2.txt"
      And the output does not contain "/file-1.txt"

    @AUDIT-42
    Scenario Outline: Beside the daemon a command only reads
      When I run `grith <command>`
      Then the output matches "(?i)read.only"
      And the exit code is 0

      Examples:
        | command |
        | audit   |
        | log     |
        | digest  |

    @AUDIT-43
    Scenario: An export is a slice of the log, newest first
      Given the audit log receives 4 records like {"plugin_id": "plugin-${n}"}
      When I run `grith audit export --offset 1 --limit 2`
      Then stderr contains "Showing 2 records (offset 1, limit 2, total 4)"
      And stdout matches "(?s)^\\s*[\\[{].*plugin-3.*plugin-2"
      And stdout does not match "plugin-[14]"
      When I run `grith audit export --format csv --offset 3`
      Then stderr contains "(offset 3, limit 1000, total 4)"
      And stdout matches "^timestamp,plugin_id,tool_call_type,decision,score\n[^,]+,plugin-1,"

    @AUDIT-44
    Scenario: An unknown format gives no data
      Given the audit log receives 1 record like {"plugin_id": "exported"}
      When I run `grith audit export --format xml`
      Then the output contains "Unknown export format: xml. Use 'json' or 'csv'."
      And the output does not contain "exported"

    @AUDIT-52
    Scenario: Rows are laid out as upstream's are
      Given the audit log receives:
        | timestamp                      | tool_call_type | proxy_action | composite_score | record_type |
        | 2099-08-24T09:14:23.481920123Z | FileRead(/a)   | queue        | 4.2             | full        |
        | 2099-08-24T09:14:24Z           | FileWrite(/b)  | deny         | 9.0             | full        |
        | 2099-08-24T09:14:25Z           | FileRead(/c)   | allow        | 0.0             | compact     |
      When I run `grith audit`
      Then stdout matches "  \[09:14:24( UTC)?\] supervisor:agent FileWrite\(/b\) -> deny \(score: 9.0\)\n  \[09:14:23"
      And stdout matches "  \[09:14:23( UTC)?\] supervisor:agent FileRead\(/a\) -> queue \(score: 4.2\)\n$"
      When I run `grith audit export --format csv`
      Then stdout is:
        """
        timestamp,plugin_id,tool_call_type,decision,score
        2099-08-24 09:14:24 UTC,supervisor:agent,FileWrite(/b),deny,9.0
        2099-08-24 09:14:23.481920123 UTC,supervisor:agent,FileRead(/a),queue,4.2
        """
      When I run `grith audit export`
      Then stdout contains "[\n  {\n    \"id\": "
      And the JSON has [{"chain_sequence": 2}, {"chain_sequence": 1}]
      When I run `grith audit diagnose`
      Then stdout contains "Audit database owner: another grith process (this check is read-only)"
      And stdout contains "Full verification: VALID — 3 records, every hash links."

    @AUDIT-54
    Scenario Outline: A hostile file name cannot drive the terminal
      Given the audit log receives 1 record like {"tool_call_type": "FileRead(/evil\u001b[2J\u009b2J\u202e\n  [00:00:00] forged)"}
      When I run `grith <command>`
      Then stdout matches "/evil.*forged"
      And stdout does not match "[\\x1b\\x{9b}\\x{202e}]"

      Examples:
        | command                   |
        | audit                     |
        | audit export              |
        | audit export --format csv |
        | log                       |

    @AUDIT-54
    Scenario: A formula or a comma stays inside its cell
      Given the audit log receives 1 record like {"plugin_id": "=HYPERLINK(A1)", "tool_call_type": "FileRead(/a,=1+1)"}
      When I run `grith audit export --format csv`
      Then stdout contains ",'=HYPERLINK(A1),\"FileRead(/a,=1+1)\",allow,0.5"

  Rule: Maintenance needs the database to itself

    Background:
      Given the daemon is running
      And the audit log receives 3 records like {}

    @AUDIT-45
    Scenario Outline: It is refused beside a daemon
      When I run `grith audit <verb> --yes`
      Then the exit code is not 0
      And the output contains "grith daemon stop"

      Examples:
        | verb              |
        | compact           |
        | rebuild-analytics |

    @AUDIT-53
    Scenario: The refusal names the verb
      When I run `grith audit compact --yes`
      Then the exit code is 1
      And the output contains:
        """
        audit compact needs exclusive write access, but another grith process owns the audit database (the daemon). Stop it first: `grith daemon stop`.
        """

    @AUDIT-46
    Scenario: A compacted log goes on where it ended, even after a crash
      Given the daemon is killed
      When I run `grith audit compact --yes`
      Then the output contains "Compaction complete."
      Given the daemon is running
      And the audit log receives 1 record like {}
      When I send GET /api/audit
      Then the JSON has {"total": 4}
      When I run `grith audit diagnose`
      Then the output contains "no integrity problems detected"

    @AUDIT-87
    Scenario: A log in a read-only directory can be read
      Given the daemon is stopped
      And I have run `chmod a-w ~/.local/share/grith/audit`
      When I run `grith audit; chmod u+w ~/.local/share/grith/audit`
      Then the output contains "3 total entries"
