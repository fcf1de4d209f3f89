Feature: rate-limit scores a session that repeats one kind of call too fast

  Rule: With the risk gate off, every listed category counts

    Background:
      Given the config:
        """
        [proxy.rate_limit]
        risk_gated_burst = false
        """
      And the daemon is running

    @RATE-1 @RATE-2 @RATE-3 @RATE-7 @slow @deadline:90s
    Scenario Outline: Each category's limits, from both sides
      A fifth of the minute's limit at a time is never a burst.

      Given the session is "burst"
      When I evaluate the call {"type":<call>} <below burst> times
      Then the filter "rate-limit" does not fire
      When I evaluate the call {"type":<call>}
      Then the filter "rate-limit" scores 3.0
      And the filter "rate-limit" names the rule "burst-detected"
      Given the session is "steady"
      When I evaluate the call {"type":<call>} <fifth> times
      And 5.1 seconds pass
      And I evaluate the call {"type":<call>} <fifth> times
      And 5.1 seconds pass
      And I evaluate the call {"type":<call>} <fifth> times
      And 5.1 seconds pass
      And I evaluate the call {"type":<call>} <fifth> times
      Then the filter "rate-limit" does not fire
      When 5.1 seconds pass
      And I evaluate the call {"type":<call>}
      Then the filter "rate-limit" scores 1.0
      When I evaluate the call {"type":<call>} <rest of fifth> times
      Then the filter "rate-limit" names the rule "rate-approaching"
      When 5.1 seconds pass
      And I evaluate the call {"type":<call>}
      Then the filter "rate-limit" scores 2.0
      And the filter "rate-limit" names the rule "rate-exceeded"
      When I evaluate the call {"type":<call>} <below burst> times
      Then the filter "rate-limit" names the rule "burst-detected"

      Examples:
        | call                                                 | below burst | fifth | rest of fifth |
        | "FileRead","path":"/srv/a"                           | 14          | 12    | 11            |
        | "DirList","path":"/srv"                              | 14          | 12    | 11            |
        | "HttpRequest","method":"GET","url":"https://go.dev/" | 14          | 12    | 11            |
        | "FileWrite","path":"/srv/a","content_hash":""        | 9           | 6     | 5             |
        | "FileAppend","path":"/srv/a"                         | 9           | 6     | 5             |
        | "FileDelete","path":"/srv/a"                         | 4           | 4     | 3             |
        | "ShellExec","command":"ls","args":[]                 | 4           | 4     | 3             |

    @RATE-4 @RATE-1
    Scenario: Categories and sessions are counted apart, even in one conversation
      Given the call context has {"conversation_id":"chat"}
      And the session is "first"
      When I evaluate `delete /srv/a` 4 times
      And I evaluate `run ls`
      Then the filter "rate-limit" does not fire
      Given the session is "second"
      When I evaluate `delete /srv/a`
      Then the filter "rate-limit" does not fire
      Given the session is "first"
      When I evaluate `delete /srv/a`
      Then the filter "rate-limit" scores 3.0

    @RATE-6
    Scenario: Other categories are never counted
      When I evaluate `mkdir /srv/a` 61 times
      Then the filter "rate-limit" does not fire
      When I evaluate `rename /srv/a /srv/b` 61 times
      Then the filter "rate-limit" does not fire

    @RATE-9 @slow
    Scenario: Messages and severities
      When I evaluate `delete /srv/a` 19 times
      Then the filter "rate-limit" says "Burst detected: 19 'file_delete' calls in 5s (threshold: 5)"
      And the filter "rate-limit" has the severity "error"
      When 5.1 seconds pass
      And I evaluate `delete /srv/a`
      Then the filter "rate-limit" says "Approaching rate limit: 20 'file_delete' calls/min (limit: 20)"
      And the filter "rate-limit" has the severity "notice"
      When I evaluate `delete /srv/a`
      Then the filter "rate-limit" says "Rate exceeded: 21 'file_delete' calls/min (limit: 20)"
      And the filter "rate-limit" has the severity "warning"

  Rule: By default only a call with a sign of risk counts

    Background:
      Given the daemon is running

    @RATE-5
    Scenario: Deletes count only when they arrive with taint, and requests always
      When I evaluate `delete /srv/a` 30 times
      Then the filter "rate-limit" does not fire
      Given the call context has {"source_taint":"Low"}
      When I evaluate `delete /srv/a` 4 times
      Then the filter "rate-limit" does not fire
      When I evaluate `delete /srv/a`
      Then the filter "rate-limit" scores 3.0
      Given the call context has {"source_taint":null}
      When I evaluate `GET https://github.com/` 15 times
      Then the filter "rate-limit" scores 3.0

    @RATE-10
    Scenario: An earlier sensitive read does not open the gate
      When I evaluate `read /srv/.env`
      And I evaluate `delete /srv/a` 5 times
      Then the filter "rate-limit" does not fire
