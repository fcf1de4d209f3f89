Feature: Reviewing the queue from a terminal

  Rule: The docs' examples

    @DIGEST-30
    Scenario: Nothing is pending
      When I run `grith digest`
      Then the output contains:
        """
        Digest queue: 0 pending items
          No pending digest items.
        """
      When I run `grith digest review`
      Then the output contains "No pending digest items to review."

  Rule: `digest` lists the queue

    Background:
      Given the daemon is running

    @DIGEST-31
    Scenario: At most 20 items, the highest score first
      Given the review queue receives 1 item like {"composite_score": 3.1, "arguments_summary": "/lowest"}
      And the review queue receives 19 items like {"arguments_summary": "/middle"}
      And the review queue receives 1 item like {"composite_score": 7.5, "tool_call_type": "FileDelete", "arguments_summary": "/highest"}
      When I run `grith digest`
      Then the output matches "Digest queue: 21 pending items\n+.*\\[7.50?\\].*FileDelete.*/highest.*\n(.*/middle.*\n){19}"
      And the output does not contain "/lowest"

    @DIGEST-36
    Scenario: Only pending items are listed, with or without a daemon
      Given the review queue receives:
        | arguments_summary | status    | informational_only |
        | /noted            | pending   | true               |
        | /escalated        | escalated | false              |
      And the daemon is stopped
      When I run `grith digest`
      Then stdout contains "Digest queue: 1 pending items\n  [4.2] FileRead — /noted\n"
      And stdout does not contain "/escalated"

    @DIGEST-35
    Scenario: There is no approve subcommand
      Given the review queue receives 1 item like {"name": "item"}
      When I run `grith digest approve ${uuid:item}`
      Then the exit code is 2
      And GET /api/digest eventually has {"pending_count": 1}

    @DIGEST-37
    Scenario: A hostile file name cannot drive the terminal
      Given the review queue receives 1 item like:
        """
        {"arguments_summary": "/evil\u001b[2J\r/harmless",
         "filter_breakdown": [{"filter_name": "f", "score": 1.0, "rule_id": "r", "message": "\u001b[2Jwiped"}]}
        """
      When I run `grith digest`
      Then stdout matches "/evil[^\\x1b\r]+/harmless"
      When I start `grith digest review` on a terminal
      Then the screen matches "(?s)/evil.+/harmless.*wiped"

  Rule: `digest review` answers with one key

    Background:
      Given the daemon is running
      And the review queue receives:
        | name   | arguments_summary | composite_score | filter_breakdown                                                               |
        | first  | /srv/first        | 6.0             | [{"filter_name":"path-match","score":6.0,"rule_id":"r","message":"Looks bad"}] |
        | second | /srv/second       | 5.0             | []                                                                             |
      And I start `grith digest review` on a terminal
      And the screen contains "/srv/first"

    @DIGEST-32
    Scenario Outline: Each key answers the current item alone
      When I type "<key>"
      Then GET /api/ipc/digest/items/${uuid:first} eventually has {"status": "<status>", "review_action": <action>}
      And GET /api/ipc/digest/items/${uuid:second} eventually has {"status": "pending"}

      Examples:
        | key | status    | action                |
        | a   | approved  | "approve"             |
        | D   | denied    | "deny"                |
        | l   | approved  | "@contains learn"     |
        | e   | escalated | "@null or absent"     |
        | u   | approved  | "unlock_egress"       |
        | t   | denied    | "deny_and_terminate"  |

    @DIGEST-32 @DIGEST-4
    Scenario Outline: A key and its route store the same answer
      When I type "<key>"
      Then GET /api/ipc/digest/items/${uuid:first} eventually has {"status": "<status>", "review_action": "@contains <action>"}
      When I send POST /api/digest/${uuid:second}/<route> with {}
      Then GET /api/ipc/digest/items/${uuid:second} eventually has {"status": "<status>", "review_action": "<action>"}

      @table:digest-answers
      Examples:
        | route | key | status | action |

    @DIGEST-32 @DIGEST-34
    Scenario: Always allowing writes the allowlist
      When I type "p"
      Then `cat ~/.config/grith/filters/allowlist.toml` eventually prints "/srv/first"
      And GET /api/ipc/digest/items/${uuid:first} eventually has {"status": "approved", "review_action": "allow_always"}

    @DIGEST-33
    Scenario Outline: Skipping and moving choose which item is answered
      When I type "<keys>"
      Then GET /api/ipc/digest/items/${uuid:<denied>} eventually has {"status": "denied"}
      And GET /api/ipc/digest/items/${uuid:<pending>} eventually has {"status": "pending"}

      Examples:
        | keys | denied | pending |
        | sd   | second | first   |
        | jd   | second | first   |
        | jkd  | first  | second  |

    @DIGEST-33
    Scenario Outline: Quitting answers nothing
      When I type "<key>"
      And the command ends
      Then the exit code is 0
      And GET /api/digest eventually has {"pending_count": 2}

      Examples:
        | key  |
        | q    |
        | \x1b |

    @DIGEST-38
    Scenario: The letters inside arrow keys and pasted text answer nothing
      When I type "\x1b[A\x1b[D\x1bOP\x1b[200~add a path\x1b[201~\x1b[Bd"
      Then GET /api/ipc/digest/items/${uuid:second} eventually has {"status": "denied"}
      And GET /api/ipc/digest/items/${uuid:first} eventually has {"status": "pending"}

    @DIGEST-38
    Scenario Outline: The letters inside a report from the terminal answer nothing
      An earlier program may have asked for the background colour, or left the mouse on.

      When I type "<report>jd"
      Then GET /api/ipc/digest/items/${uuid:second} eventually has {"status": "denied"}
      And GET /api/ipc/digest/items/${uuid:first} eventually has {"status": "pending"}

      Examples:
        | report                         |
        | \x1b]11;rgb:aaaa/0000/0000\x07 |
        | \x1b[M aa                      |

    @DIGEST-38
    Scenario: Piped input answers nothing
      When I run `echo aaaa | grith digest review`
      Then the exit code is 1
      And the output contains "terminal"
      And GET /api/digest eventually has {"pending_count": 2}

    @DIGEST-39
    Scenario: The detail shows why, and the list shows what else waits
      Then the screen matches "6.0 +path-match +Looks bad"
      When I type "v"
      Then the screen matches "> .*/srv/first.*\n +.*/srv/second"

    @DIGEST-39
    Scenario: An item answered elsewhere is left as it is
      Given I send POST /api/digest/${uuid:first}/deny with {}
      When I type "aa"
      And the command ends
      Then the screen matches "answered elsewhere.*/srv/first"
      And GET /api/ipc/digest/items/${uuid:first} eventually has {"status": "denied"}
      And GET /api/ipc/digest/items/${uuid:second} eventually has {"status": "approved"}

    @DIGEST-39
    Scenario: The review goes on without the daemon
      Given the daemon is stopped
      When I type "pd"
      And the command ends
      Then the exit code is 0
      And the file "~/.config/grith/filters/allowlist.toml" contains "/srv/first"
      Given the daemon is running
      Then GET /api/ipc/digest/items/${uuid:second} eventually has {"status": "denied"}
