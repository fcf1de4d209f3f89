Feature: Starting and stopping the daemon
  `grith daemon` manages the one daemon of a user, which makes itself known through files in ~/.config/grith.

  Rule: start

    @DAEMON-1 @AUTH-8
    Scenario: The daemon answers as soon as the command returns
      When I run `grith daemon start`
      Then the exit code is 0
      And the output contains "http://127.0.0.1:${port}"
      And the output matches "grith (daemon|dashboard) stop"
      And the output does not contain "${dashboard token}"
      And the output does not contain "${daemon token}"
      When I send GET /api/health
      Then the status is 200

    @DAEMON-1
    Scenario: The daemon gets the file named by --config
      Given the file "mine.toml" contains:
        """
        proxy.auto_allow_threshold = 1.5
        supervisor.default_profile = "generic"
        """
      And I have run `grith --config mine.toml daemon start`
      When I send GET /api/proxy/status
      Then the JSON has {"auto_allow_threshold": 1.5}

    @DAEMON-2
    Scenario: A second start leaves the first daemon in place
      Given the daemon is running
      And I send GET /api/health
      And I remember the JSON at "instance_id" as "first"
      When I run `grith daemon start`
      And I send GET /api/health
      Then the JSON has {"instance_id": "${first}"}
      When I send GET /api/proxy/status/full
      Then the status is 200

    @DAEMON-3
    Scenario: A disabled server is neither started nor restarted
      When I run `GRITH_SERVER_ENABLED=false grith daemon start`
      Then the output contains "Dashboard server is disabled (server.enabled = false in config)."
      And the daemon does not answer
      Given the daemon is running
      And I send GET /api/health
      And I remember the JSON at "instance_id" as "first"
      When I run `GRITH_SERVER_ENABLED=false grith daemon restart`
      Then the output contains "Dashboard server is disabled (server.enabled = false in config)."
      When I send GET /api/health
      Then the JSON has {"instance_id": "${first}"}

    @DAEMON-10
    Scenario: After a crash the next daemon takes over
      Given the daemon is running
      When the daemon is killed
      And I run `grith daemon status`
      Then the output contains "Dashboard is not running."
      Given the daemon is running
      When I send GET /api/health
      Then the JSON has {"status": "healthy", "audit_read_only": "@null or absent"}

    @DAEMON-13 @slow
    Scenario: A daemon that was asked for stays
      Given the config:
        """
        server.idle_shutdown_seconds = 1
        """
      And the daemon is running
      When 12 seconds pass
      And I send GET /api/health
      Then the status is 200

    @DAEMON-19
    Scenario: A start that fails says why
      Given a file "~/occupied"
      When I run `GRITH_AUDIT_DIR=$HOME/occupied/audit grith daemon start`
      Then the exit code is 1
      And stderr contains "occupied"
      And the daemon does not answer
      And the file "~/.config/grith/dashboard.pid" does not exist

    @DAEMON-19
    Scenario: A start on a port that is taken fails
      Given a stranger that serves a web page has the daemon's port
      When I run `grith daemon start`
      Then the exit code is 1
      And stderr contains "Dashboard did not start: port ${port} is in use by a process that is not a Grith daemon."

    @DAEMON-21
    Scenario: Ten starts at once
      When I run `for i in 1 2 3 4 5 6 7 8 9 10; do (grith daemon start > /dev/null && printf +) & done; wait`
      Then stdout is "++++++++++"
      When I send GET /api/proxy/status/full
      Then the status is 200
      When the daemon is stopped
      Then the daemon does not answer

    @DAEMON-24
    Scenario: The daemon lets go of its parent's pipes
      When I run `grith daemon start 7>&1 | cat`
      Then the output contains "http://127.0.0.1:${port}"
      And the daemon answers

    @DAEMON-35
    Scenario: A copy of a stopped daemon's log is whole
      Given the daemon is running
      And the audit log receives 3 records like {}
      And the daemon is stopped
      When I run `mkdir ~/backup && cp ~/.local/share/grith/audit/audit.db ~/backup && GRITH_AUDIT_DIR=~/backup grith audit`
      Then the output contains "3 total entries"

    @DAEMON-17
    Scenario Outline: In the foreground
      When I start `GRITH_DASHBOARD_CHILD=1 GRITH_DASHBOARD_PERSISTENT=1 exec grith daemon start` in the background
      Then the daemon answers
      And stdout contains "Daemon starting on http://127.0.0.1:${port}\n  PID: ${daemon pid}\n  Stop with: grith daemon stop"
      When I run `kill -<signal> ${daemon pid}`
      And the command ends
      Then stdout contains "Daemon stopped."
      And the exit code is 0
      And the file "~/.config/grith/daemon.token" does not exist

      Examples:
        | signal |
        | INT    |
        | TERM   |

  Rule: The files

    @DAEMON-8 @DAEMON-9
    Scenario: They describe the daemon while it runs
      Given the daemon is running
      And I send GET /api/health
      And I remember the JSON at "instance_id" as "instance"
      Then the file "~/.config/grith/dashboard.pid" matches "^[0-9]+\n${port}\n?$"
      And the file "~/.config/grith/daemon.json" contains "${instance}"
      And the file "~/.config/grith/daemon.json" matches "\b${daemon pid}\b"
      And the file "~/.config/grith/daemon.json" contains "audit.db"
      When the daemon is stopped
      Then the file "~/.config/grith/dashboard.token" exists
      And the file "~/.config/grith/dashboard.pid" does not exist
      And the file "~/.config/grith/daemon.token" does not exist
      And the file "~/.config/grith/daemon.json" does not exist

    @DAEMON-8 @DAEMON-9
    Scenario Outline: Each file, before and after a stop
      Given the daemon is running
      Then the file "~/.config/grith/<file>" exists
      When the daemon is stopped
      Then the file "~/.config/grith/<file>" <exists>

      @table:daemon-files
      Examples:
        | file | exists |

    @DAEMON-16
    Scenario: The keys of daemon.json
      Given the daemon is running
      When I run `cat ~/.config/grith/daemon.json`
      Then the JSON has:
        """
        {"instance_id": "@uuid", "pid": ${daemon pid}, "port": ${port}, "version": "@string", "protocol_version": 1,
         "audit_path": "@contains /.local/share/grith/audit"}
        """

    @DAEMON-18 @world
    Scenario: The pid file's port wins over the configured one
      Given the daemon is running
      When I run `GRITH_SERVER_PORT=1 grith daemon stop`
      Then the daemon does not answer

    @DAEMON-20
    Scenario: A pid file that names a bystander
      Given I have run `sleep 60 > /dev/null 2>&1 & echo $! > bystander; mkdir -p ~/.config/grith`
      When I run `printf '%s\n${port}' $(cat bystander) > ~/.config/grith/dashboard.pid; grith daemon stop`
      Then the output contains "Dashboard is not running."
      When I run `printf '%s\n${port}' $(cat bystander) > ~/.config/grith/dashboard.pid; grith daemon restart`
      Then the daemon answers
      When I run `grep State: /proc/$(cat bystander)/status`
      Then the output contains "sleeping"

  Rule: status

    @DAEMON-4
    Scenario: With no daemon
      When I run `grith daemon status`
      Then the output contains:
        """
        Dashboard is not running.
          Start: grith dashboard start
        """

    @DAEMON-4
    Scenario: With a daemon, and then without its pid file
      Given the daemon is running
      When I run `grith daemon status`
      Then the output contains "Dashboard is running."
      And the output contains "http://127.0.0.1:${port}"
      And the output matches "(?s)PID\W+${daemon pid}\b.*Pair:.*Stop:"
      When I run `rm ~/.config/grith/dashboard.pid; grith daemon status`
      Then the output matches "A Grith daemon \(.+\) is listening on 127.0.0.1:${port}, but no PID file identifies its process\."

    @DAEMON-4
    Scenario Outline: With another program on the port
      Given a stranger that <behaviour> has the daemon's port
      When I run `grith daemon status`
      Then the output contains "Dashboard is not running."
      And the output contains "Port ${port} is in use by a process that is not a Grith daemon"

      Examples:
        | behaviour         |
        | serves a web page |
        | serves other JSON |

  Rule: stop and restart

    @DAEMON-5
    Scenario Outline: The daemon is stopped
      Given the daemon is running
      When I run `<damage>; grith daemon stop`
      Then the exit code is 0
      And the daemon does not answer

      Examples:
        | damage                                    |
        | true                                      |
        | rm ~/.config/grith/dashboard.pid          |
        | echo wrong > ~/.config/grith/daemon.token |

    @DAEMON-6
    Scenario: An orphan that refuses the token
      Given the daemon is running
      When I run `cd ~/.config/grith; rm dashboard.pid daemon.json; echo wrong > daemon.token; grith daemon stop`
      Then the output contains "ss -ltnp"
      And the daemon answers

    @DAEMON-6 @slow
    Scenario: A daemon that is stuck
      Given the daemon is running
      And I run `echo ${daemon pid}`
      And I remember the output as "pid"
      When I run `kill -STOP ${pid}; grith daemon stop`
      Then the output contains "kill -9 ${pid}"

    @DAEMON-19
    Scenario: A stop that fails exits with an error
      Given the daemon is running
      When I run `cd ~/.config/grith; rm dashboard.pid; echo wrong > daemon.token; grith daemon stop`
      Then the exit code is 1
      And stderr contains "did not accept an authenticated shutdown request"

    @DAEMON-7
    Scenario: Restart starts a daemon, and then replaces it
      Given I have run `grith daemon restart`
      And I send GET /api/health
      And I remember the JSON at "instance_id" as "first"
      When I run `grith daemon restart`
      And I send GET /api/health
      Then the JSON has {"status": "healthy", "instance_id": "@string"}
      And the JSON does not have {"instance_id": "${first}"}

  @DAEMON-15
  Rule: Words that only upstream's source gives

    Scenario: From start to stop
      When I run `grith daemon stop`
      Then stdout contains "Dashboard is not running."
      When I run `grith daemon start`
      Then stdout matches "Dashboard started: http://127.0.0.1:${port}\n  Open this once to authorise your browser: "
      And stdout matches "authorise your browser: http://127.0.0.1:${port}/#pair=[0-9a-f]{32}\n"
      When I run `grith daemon start`
      Then stdout contains "Dashboard: http://127.0.0.1:${port}\n"
      When I run `grith daemon restart`
      Then stdout contains "Stopped the running daemon.\nDashboard started: "
      When I run `grith daemon status`
      Then stdout contains:
        """
        Dashboard is running.
          URL:   http://127.0.0.1:${port}
          PID:   ${daemon pid}
          Pair:  grith dashboard pair   (authorise a browser)
          Stop:  grith dashboard stop
        """
      When I run `grith daemon stop`
      Then stdout matches "Dashboard server \(PID [0-9]+, port ${port}\) is shutting down\."

    Scenario: About an orphan
      Given the daemon is running
      When I run `rm ~/.config/grith/dashboard.pid; grith daemon restart`
      Then stdout matches "Stopping an orphaned Grith daemon \(.+\) on port ${port}\.\.\.\nStopped it\.\nDashboard started: "
      When I run `rm ~/.config/grith/dashboard.pid; grith daemon stop`
      Then stdout contains "likely an orphan from an earlier install.\nIt accepted the shutdown request and released the port."

    Scenario: About a daemon of another version
      Given a relay to a real daemon has the daemon's port
      And the relay reports the version "0.2.5"
      When I run `grith daemon status`
      Then stdout matches "A Grith daemon \(0\.2\.5\) is listening.*\n  This CLI is .+\.\n  Replace it with: grith dashboard restart"
      When I run `grith daemon start`
      Then stderr contains "Dashboard did not start: a Grith daemon (0.2.5) already owns port ${port}, and this CLI is "

    Scenario: About a stranger
      Given a stranger that serves a web page has the daemon's port
      When I run `grith daemon stop`
      Then stdout contains "Dashboard is not running.\n(Port ${port} is in use by a process that is not a Grith daemon.)"
      When I run `grith daemon restart`
      Then the exit code is 1
