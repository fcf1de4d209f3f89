Feature: Listing and ending sessions

  Rule: With no session

    @EXEC-7
    Scenario Outline: The list is empty
      When I run `grith <command>`
      Then the output contains "No active supervisor sessions.\nCapacity: "

      Examples:
        | command         |
        | supervisor      |
        | supervisor list |

    @EXEC-8
    Scenario: An unknown id is not found
      When I run `grith supervisor status 00000000-0000-0000-0000-000000000000`
      Then the output matches "(?i)not found"
      And the output does not contain "Root PID"

  Rule: With a session running

    Background:
      Given the daemon is running
      When the agent does `write ~/report.txt; sleep 300ms; write routine.txt; pause`
      Then GET /api/supervisor/sessions eventually has {"sessions": [{"stats": {"total_allowed": "@> 0"}}]}
      When I remember the JSON at "sessions.0.id" as "id"
      And I run `echo ${id} | cut -c 1-8`
      And I remember the output as "short id"

    @EXEC-3 @EXEC-5 @EXEC-8
    Scenario: It is listed and described, and pruning leaves it
      When I run `grith exec prune`
      And I run `grith exec list`
      Then the output matches "${short id}.*agent.*api.*\\b${agent pid}\\b"
      And the output matches "(?i)capacity"
      When I run `grith supervisor list | grep ${short id} | grep agent`
      Then the output matches "\\b${agent pid}\\b"
      When I run `grith supervisor status ${id}`
      Then the output matches "(?s)${id}.*agent.*\\b${agent pid}\\b"

    @EXEC-29
    Scenario: The lines that the commands print
      When I run `grith exec list`
      Then stdout contains "Active supervisor sessions (1):\n  ${short id} | agent | api | pid ${agent pid} | up "
      And stdout matches "up \\d+s \\| \\d+ intercepted \\(1 allowed, 0 queued, 0 denied\\)\n"
      When I run `grith supervisor status ${id} | sed -E 's/[0-9]+\.[0-9]s$/N.Ns/; s/(Intercepted|filtered): [0-9]+/\1: N/'`
      Then stdout contains:
        """
        Session: ${id}
          Tool: agent
          Root PID: ${agent pid}
          Uptime: N.Ns
          Intercepted: N
          Allowed: 1
          Queued: 0
          Denied: 0
          Noise filtered: N
          Containment: inactive
          Process tree: 1 processes
        """
      When I run `grith exec prune`
      Then stdout contains "No dead sessions to prune (1 active)."
      When I run `grith exec kill ${id}`
      Then stdout contains "Terminated session ${short id}"

    @EXEC-4
    Scenario Outline: It can be killed
      When I run `grith <command> kill ${id}`
      Then the agent is killed

      Examples:
        | command    |
        | exec       |
        | supervisor |

    # A last heartbeat may register the session again, and the docs let it stay until it is reaped.
    @EXEC-34
    Scenario Outline: Once killed it leaves the list
      When I run `grith <command> kill ${id}`
      Then the agent is killed
      And GET /api/supervisor/sessions eventually has {"total": 0}

      Examples:
        | command    |
        | exec       |
        | supervisor |

    @EXEC-34
    Scenario: The short id is enough
      When I run `grith supervisor status ${short id}`
      Then stdout contains "Session: ${id}"
      When I run `grith exec kill ${short id}`
      Then the agent is killed

  Rule: Ending and limiting

    @EXEC-4
    Scenario: The root gets SIGTERM
      Given the daemon is running
      When I start `grith exec -- sh -c 'trap "echo TERM > signal; exit" TERM; touch ready; while :; do sleep 0.05; done'` in the background
      Then the file "ready" eventually exists
      And GET /api/supervisor/sessions eventually has {"total": 1}
      When I remember the JSON at "sessions.0.id" as "id"
      And I run `grith exec kill ${id}`
      Then the file "signal" eventually exists

    @EXEC-34
    Scenario: A killed session leaves no orphan
      Given the daemon is running
      And the agent will do `started = write routine.txt; pause`
      When I start `grith exec -- sh -c 'agent; true'` in the background
      Then `started` succeeds
      And GET /api/supervisor/sessions eventually has {"total": 1}
      When I remember the JSON at "sessions.0.id" as "id"
      And I run `grith exec kill ${id}`
      Then the agent is killed

    @EXEC-6
    Scenario: At the cap another tool does not start
      Given the config:
        """
        [supervisor]
        max_concurrent_sessions = 1
        """
      When the agent does `pause`
      And I run `grith exec -- touch ran`
      Then the output contains "kill"
      And the output contains "prune"
      And the file "ran" does not exist
