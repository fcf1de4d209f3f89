Feature: exec and its daemon
  `grith exec` has no way to score a call by itself. It starts a daemon if it must, and runs nothing unless it can trust one.

  @DAEMON-27 @DAEMON-28
  Rule: With no daemon to trust, the target never starts

    Scenario: The server is disabled
      Given the config:
        """
        server.enabled = false
        """
      When I run `grith exec -- touch marker`
      Then the output matches "server.enabled`? is false in your configuration"
      And the exit code is 1
      And the file "marker" does not exist
      And the daemon does not answer

    Scenario Outline: A stranger has the port
      Given a stranger that <behaviour> has the daemon's port
      When I run `grith exec -- touch marker`
      Then the output contains "daemon not ready (port_owned_by_foreign_process)"
      And the output contains "No supervised session was started"
      And the exit code is 1
      And the file "marker" does not exist

      Examples:
        | behaviour         |
        | serves a web page |
        | serves other JSON |

    Scenario: Something has the port and says nothing
      Given a stranger that never answers has the daemon's port
      When I run `grith exec -- touch marker`
      Then the output contains "No supervised session was started"
      And the file "marker" does not exist

    @since:0.3.4
    Scenario: The daemon behind a relay is of another version
      Either code is right: the relay makes this a forwarded port too.

      Given a relay to a real daemon has the daemon's port
      And the relay reports the version "0.2.5"
      When I run `grith exec -- touch marker`
      Then the output matches "daemon not ready \\((version_mismatch|port_forwarded)\\)"
      And the file "marker" does not exist

    @until:0.3.3
    Scenario: The daemon is of another version
      Given a relay to a real daemon has the daemon's port
      When I run `grith exec -- touch control`
      Then the file "control" exists
      Given the relay reports the version "0.2.5"
      When I run `grith exec -- touch marker`
      Then the output contains:
        """
        Grith could not establish a trusted connection to the local daemon.
        Found a Grith daemon on 127.0.0.1:3141 running 0.2.5, but this CLI is
        """
      And the output contains:
        """
        No supervised session was started.
        Run: grith dashboard restart
        Then retry the command.
        Error: daemon not ready (version_mismatch) — no supervised session was started
        """
      And the exit code is 1
      And the file "marker" does not exist

    Scenario: The daemon rejects the token
      Given the daemon is running
      When I run `echo wrong > ~/.config/grith/daemon.token; grith exec -- touch marker`
      Then the output contains "daemon not ready (token_rejected)"
      And the output contains "No supervised session was started"
      And the exit code is 1
      And the file "marker" does not exist

    Scenario: The daemon cannot be started
      Given a file "~/occupied"
      When I run `GRITH_AUDIT_DIR=$HOME/occupied/audit grith exec -- touch marker`
      Then the output matches "(?i)no supervised session was started"
      And the exit code is 1
      And the file "marker" does not exist

    Scenario: The audit chain is broken
      Given the daemon is running
      And the audit log receives 3 records like {"plugin_id": "plugin-${n}"}
      And the daemon is stopped
      And the stored record of the plugin "plugin-2" is altered
      And the daemon is running
      When I run `grith exec -- touch marker`
      Then the output contains "daemon not ready (audit_quarantined)"
      And the file "marker" does not exist

    @needs:flock @deadline:60s
    Scenario: The daemon cannot write its audit log
      Given the daemon is running
      And the daemon is stopped
      And I start `flock ~/.local/share/grith/audit/writer.lock sh -c 'touch locked; sleep 60'` in the background
      And the file "locked" eventually exists
      And the daemon is running
      When I run `grith exec -- touch marker`
      Then the output contains "daemon not ready (audit_read_only)"
      And the file "marker" does not exist

  Rule: Refusals are logged

    @DAEMON-34
    Scenario: The log keeps warnings even when the terminal shows only errors
      Given the file "~/.local/share/grith/supervisor.log" contains:
        """
        an earlier line
        """
      And a stranger that serves a web page has the daemon's port
      When I run `grith --log-level error exec -- true`
      Then the file "~/.local/share/grith/supervisor.log" matches "(?s)^an earlier line\n.*daemon_unready_exec_refused"
      And the file "~/.local/share/grith/supervisor.log" contains "port_owned_by_foreign_process"

  Rule: A listener has to be the user's own daemon

    @DAEMON-30
    Scenario: An impostor on the port of a daemon that crashed
      Given the daemon is running
      And an impostor takes the daemon's place
      When I run `grith exec -- touch marker`
      Then the output contains "No supervised session was started"
      And the file "marker" does not exist

    @DAEMON-30
    Scenario: An impostor that arrives in the middle of a session
      Given the daemon is running
      And a secret in "~/.ssh/id_rsa"
      And the agent does `pause; read ~/.ssh/id_rsa`
      When an impostor takes the daemon's place
      And the agent goes on
      Then it fails with EPERM

  Rule: exec starts the daemon, which leaves when it is no longer needed

    @DAEMON-25
    Scenario: The first session starts the daemon
      Given a secret in "~/.ssh/id_rsa"
      When the agent does `key = read ~/.ssh/id_rsa; pause`
      Then `key` fails with EPERM
      And GET /api/supervisor/sessions eventually has {"total": 1}

    @DAEMON-31
    Scenario: Ten sessions race to start it
      Given the config:
        """
        supervisor.max_concurrent_sessions = 10
        """
      When I run `for i in 0 1 2 3 4 5 6 7 8 9; do grith exec -- sleep 60 > log$i 2>&1 & done`
      Then the daemon answers
      And GET /api/supervisor/sessions eventually has {"total": 10}

    @DAEMON-26 @slow
    Scenario: It stays while there is a session, and then leaves
      Given the config:
        """
        server.idle_shutdown_seconds = 1
        """
      When the agent does `pause`
      And 12 seconds pass
      And I send GET /api/supervisor/sessions
      Then the JSON has {"total": 1}
      When the agent goes on
      Then the agent lives on
      And the daemon does not answer

    @DAEMON-26 @slow
    Scenario Outline: It does not leave before its time
      Given the config:
        """
        server.idle_shutdown_seconds = <seconds>
        """
      When the agent does `pause`
      And 6 seconds pass
      And the agent goes on
      And the command ends
      And 12 seconds pass
      And I send GET /api/health
      Then the status is 200

      Examples:
        | seconds |
        | 0       |
        | 30      |

    @DAEMON-33 @slow
    Scenario: It stays once the user has asked for a daemon
      Given the config:
        """
        server.idle_shutdown_seconds = 1
        """
      And the agent does `pause`
      And I have run `grith daemon start`
      When the agent goes on
      And 12 seconds pass
      And I send GET /api/health
      Then the status is 200

  Rule: A session outlives a daemon, but not its supervisor

    @DAEMON-29
    Scenario: The daemon is restarted under a live session
      Given the daemon is running
      And a secret in "~/.ssh/id_rsa"
      And a directory "~/elsewhere"
      And the agent does `pause; note = write ~/elsewhere/note.txt hello; key = read ~/.ssh/id_rsa`
      When the daemon is restarted
      And the agent goes on
      Then `note` succeeds
      And `key` fails with EPERM
      And GET /api/proxy/status eventually has {"allow_count": "@> 0", "deny_count": "@> 0"}

    @DAEMON-32
    Scenario: Killing the supervisor kills the tree
      Given the daemon is running
      And I start `echo $$ > supervisor.pid; exec grith exec -- sh -c 'trap "" HUP; sleep 60 & echo $$ $! > pids.new; mv pids.new pids; wait'` in the background
      And the file "pids" eventually exists
      When I run `kill -KILL $(cat supervisor.pid)`
      Then the exit code is 0
      And `for pid in $(cat pids); do grep -qs 'State:.[^Z]' /proc/$pid/status || printf gone,; done` eventually prints "gone,gone,"

  Rule: The dashboard sees sessions, and can start one

    Background:
      Given the daemon is running
      And a secret in "~/.ssh/id_rsa"

    @WS-8
    Scenario: A scored call is announced
      Given I open the WebSocket /ws/live?token=${dashboard token}
      When the agent does `read ~/.ssh/id_rsa; pause`
      Then a frame arrives with {"type": "proxy_evaluation", "call_type": "FileRead(/home/u/.ssh/id_rsa)"}
      And the JSON has:
        """
        {"session_id": "@uuid", "tool_name": "@string", "project_name": "api", "call_id": "@string", "plugin_id": "@contains supervisor:",
         "composite_score": 9.0, "score": 9.0, "action": "deny", "evaluation_time_ms": "@number", "reason": "@string",
         "timestamp": "@time", "filter_results": [{"filter_name": "path-match", "score": 5.0}, "..."]}
        """

    @SESSION-15
    Scenario: A command is run under interception
      When I send POST /api/supervisor/sessions with:
        """
        {"tool_name": "my-tool", "command": ["sh", "-c", "cd /home/u/projects/api; cat /home/u/.ssh/id_rsa > copy; echo tried > done; sleep 60"]}
        """
      Then the JSON has {"id": "@uuid", "tool_name": "my-tool", "root_pid": "@> 1", "interception_started": true}
      Given I remember the JSON at "id" as "id"
      Then the file "done" eventually exists
      And the file "copy" is ""
      When I send POST /api/supervisor/sessions/${id}/kill
      Then the JSON has {"status": "terminated", "tool_name": "my-tool", "interception_stopped": true}

    @SESSION-20
    Scenario: Such a command may print as much as it likes
      When I send POST /api/supervisor/sessions with {"tool_name": "my-tool", "command": ["sh", "-c", "seq 100000 >&2 && echo > /home/u/done; sleep 60"]}
      Then the JSON has {"interception_started": true}
      And the file "~/done" eventually exists
