Feature: The log command
  `grith log` shows the audit records as a running log.

  Rule: Records become lines

    Background:
      Given the daemon is running

    @AUDIT-47
    Scenario: Lines run oldest first, with short labels for five types
      Given the audit log receives:
        | proxy_action | tool_call_type               |
        | allow        | FileRead(/a)                 |
        | queue        | FileWrite(/b)                |
        | deny         | DirList(/c)                  |
        | allow        | ShellExec(ls -l)             |
        | allow        | HttpRequest(GET http://d/)   |
        | deny         | NetConnect(sink.example:443) |
      When I run `grith log`
      Then the output matches "(?m)^\[\d\d:\d\d:\d\d\.\d{3}\] ALLOW fs.read.*/a.*\n.*\] QUEUE fs.write.*\n.*\] DENY  fs.list"
      And the output matches "fs.list.*\n.*shell.exec.*\n.*http.request.*\n.*\] DENY  NetConnect"

    @AUDIT-47
    Scenario Outline: A short label takes the place of its type
      Given the audit log receives 1 record like {"tool_call_type": "<type>(/a)"}
      When I run `grith log`
      Then stdout contains "ALLOW <label>"

      @table:audit-log-labels
      Examples:
        | type | label |

    @AUDIT-48
    Scenario: The limit is 100 unless given, and at least 1
      Given the audit log receives 101 records like {}
      When I run `grith log | grep -c ALLOW`
      Then stdout is "100"
      When I run `grith log --limit 7 | grep -c ALLOW`
      Then stdout is "7"
      When I run `grith log --limit 0 | grep -c ALLOW`
      Then stdout is "1"

    @AUDIT-48
    Scenario: The limit is at most 5000
      Given the audit log receives 5001 records like {}
      When I run `grith log --limit 9999 | grep -c ALLOW`
      Then stdout is "5000"

    @AUDIT-49
    Scenario: A session is chosen by its id or its name
      Given the audit log receives:
        | session_id  | task_context | tool_call_type    |
        | ${uuid:one} | api          | FileRead(/first)  |
        | ${uuid:two} | api-docs     | FileRead(/second) |
      When I run `grith log --session ${uuid:two}`
      Then the output contains "/second"
      And the output does not contain "/first"
      When I run `grith log --session api`
      Then the output contains "/first"
      And the output does not contain "/second"

    @AUDIT-50
    Scenario: A tail follows new records until Ctrl+C
      Given the audit log receives 1 record like {"tool_call_type": "FileRead(/before)"}
      And I start `exec grith log --tail` on a terminal
      And the screen contains "/before"
      When the audit log receives 1 record like {"tool_call_type": "FileRead(/after)"}
      Then the screen contains "/after"
      When I type "\x03"
      And the command ends
      Then the exit code is 0
      And the screen does not match "(?s)/before.*/before"

    @AUDIT-51
    Scenario: Actions are coloured on a terminal, unless that is turned off
      Given the audit log receives 1 record like {"proxy_action": "deny"}
      When I start `grith log` on a terminal
      And the command ends
      Then the output matches "\\x1b\\[[0-9;]+mDENY"
      When I start `grith log --no-color` on a terminal
      And the command ends
      Then the output contains "] DENY  fs.read"

  Rule: A tail misses nothing

    @AUDIT-55
    Scenario: It may start before the log exists, and keeps up with a burst
      Given I start `grith log --tail --limit 1` in the background
      And the daemon is running
      And the audit log receives 1 record like {"tool_call_type": "FileRead(/start)"}
      And stdout contains "/start"
      When the audit log receives 3 records like {"tool_call_type": "FileRead(/burst-${n})"}
      Then stdout matches "^.*/start.*\n.*/burst-1.*\n.*/burst-2.*\n.*/burst-3.*\n$"
