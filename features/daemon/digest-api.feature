Feature: The review queue over HTTP
  A supervisor queues an item and waits. A person answers it, and the supervisor reads the answer.

  Rule: The queue lists what is open

    @DIGEST-1
    Scenario: The docs' example, after a restart
      Given the daemon is running
      And the review queue receives 1 item like:
        """
        {"name": "item", "created_at": "2099-08-24T09:14:23Z", "session_id": "${uuid:s}", "plugin_id": "supervisor:claude-code"}
        """
      When the daemon is restarted
      And I send GET /api/digest?limit=1
      Then the JSON has:
        """
        {"items": [{"id": "${uuid:item}", "created_at": "2099-08-24T09:14:23Z", "session_id": "${uuid:s}",
           "tool_call_type": "FileRead", "arguments_summary": "/home/u/.ssh/config",
           "decision_reason": "Score 4.2 in escalation zone", "composite_score": 4.2,
           "severity": "medium", "filter_breakdown": [], "task_context": null,
           "plugin_id": "supervisor:claude-code", "status": "pending",
           "reviewed_at": null, "review_action": null, "reviewer_notes": null,
           "informational_only": false, "escalated_at": null, "escalated_by": null}],
         "total": 1, "pending_count": 1, "escalated_count": 0, "limit": 1, "offset": 0}
        """

    @DIGEST-2
    Scenario: The highest score comes first
      Given the daemon is running
      And the review queue receives:
        | name      | composite_score | informational_only |
        | low       | 3.5             | false              |
        | escalated | 6.0             | false              |
        | high      | 7.5             | false              |
        | decided   | 8.0             | false              |
      And I send POST /api/digest/${uuid:escalated}/escalate with {}
      And I send POST /api/digest/${uuid:decided}/deny with {}
      When I send GET /api/digest
      Then the JSON has:
        """
        {"items": [{"id": "${uuid:high}"}, {"id": "${uuid:escalated}"}, {"id": "${uuid:low}"}], "total": 3, "pending_count": 2,
         "escalated_count": 1}
        """
      When the review queue receives 1 item like {"informational_only": true}
      And I send GET /api/digest
      Then the JSON has {"items": [{"status": "pending", "informational_only": true}, "..."]}

    @DIGEST-3 @DIGEST-14
    Scenario: A page holds 20 items unless asked, and the queue has no size limit
      Given the config:
        """
        [digest]
        interval_active = "1s"
        interval_idle = "1s"
        delivery = "cli"
        max_queue_size = 1
        """
      And the daemon is running
      And the review queue receives 102 items like {}
      When I send GET /api/digest
      Then the JSON has {"items": "@length 20", "total": 102, "limit": 20}
      When I send GET /api/digest?limit=101
      Then the JSON has {"items": "@length 100"}
      When I send GET /api/digest?offset=99
      Then the JSON has {"items": "@length 3", "offset": 99}

  Rule: An answer is stored for the supervisor to read

    Background:
      Given the daemon is running
      And the review queue receives 1 item like {"name": "item"}

    @DIGEST-4
    Scenario Outline: Each route stores its status and action
      When I send POST /api/digest/${uuid:item}/<route> with {}
      Then the status is 200
      And the JSON has {"status": "<answer>"}
      When I send GET /api/ipc/digest/items/${uuid:item}
      Then the JSON has {"status": "<status>", "review_action": "<action>", "reviewed_at": "@time"}

      Examples:
        | route          | answer   | status   | action             |
        | approve        | approved | approved | approve            |
        | deny           | @string  | denied   | deny               |
        | learn          | learned  | approved | learn              |
        | unlock-egress  | @string  | approved | unlock_egress      |
        | deny-terminate | @string  | denied   | deny_and_terminate |
        | allow-always   | @string  | approved | allow_always       |

    @DIGEST-5
    Scenario: Notes are kept
      When I send POST /api/digest/${uuid:item}/approve with {"notes": "expected"}
      Then the JSON has {"status": "approved", "id": "${uuid:item}"}
      And GET /api/ipc/digest/items/${uuid:item} eventually has {"reviewer_notes": "expected"}

    @DIGEST-5
    Scenario: The body may be left out
      When I send POST /api/digest/${uuid:item}/deny
      Then the status is 200
      And GET /api/ipc/digest/items/${uuid:item} eventually has {"status": "denied", "reviewer_notes": null}

    @DIGEST-6
    Scenario: An escalated item waits on
      When I send POST /api/digest/${uuid:item}/escalate with {}
      And I send GET /api/digest
      Then the JSON has {"items": [{"status": "escalated", "escalated_at": "@time", "review_action": null}]}
      When I send POST /api/digest/${uuid:item}/approve with {}
      Then GET /api/ipc/digest/items/${uuid:item} eventually has {"status": "approved"}

    @DIGEST-7
    Scenario: An unknown item is not found
      When I send POST /api/digest/${uuid:unknown}/approve with {}
      Then the status is 404
      And the JSON has {"code": "NOT_FOUND"}
      When I send POST /api/digest/${uuid:unknown}/escalate with {}
      Then the status is 404

    @DIGEST-8
    Scenario: Four routes refuse a decided item
      Given I send POST /api/digest/${uuid:item}/deny with {}
      When I send POST /api/digest/${uuid:item}/escalate with {}
      Then the status is 409
      When I send POST /api/digest/${uuid:item}/unlock-egress with {}
      Then the status is 409
      When I send POST /api/digest/${uuid:item}/deny-terminate with {}
      Then the status is 409
      When I send POST /api/digest/${uuid:item}/allow-always with {}
      Then the status is 409
      And GET /api/ipc/digest/items/${uuid:item} eventually has {"status": "denied", "review_action": "deny"}
      And the file "~/.config/grith/filters/allowlist.toml" does not exist

    @DIGEST-17
    Scenario Outline: The answers and error codes are upstream's
      When I send POST /api/digest/${uuid:item}/<route> with {}
      Then the JSON has {"id": "${uuid:item}", "status": "<status>", "action": "<action>"}
      When I send POST /api/digest/${uuid:item}/<route> with {}
      Then the JSON has {"code": "<code>"}

      Examples:
        | route          | status    | action             | code                 |
        | escalate       | escalated | @absent            | ESCALATE_ERROR       |
        | unlock-egress  | approved  | unlock_egress      | UNLOCK_EGRESS_ERROR  |
        | deny-terminate | denied    | deny_and_terminate | DENY_TERMINATE_ERROR |
        | allow-always   | approved  | allow_always       | ALLOW_ALWAYS_ERROR   |

    @DIGEST-9
    Scenario: Clearing the queue approves nothing
      Given the review queue receives 2 items like {"name": "other-${n}"}
      And I send POST /api/digest/${uuid:other-1}/escalate with {}
      And I send POST /api/digest/${uuid:other-2}/approve with {}
      When I send POST /api/digest/clear-all
      Then the JSON has {"status": "cleared", "cleared": 2}
      And GET /api/ipc/digest/items/${uuid:item} eventually has {"status": "expired", "review_action": "clear"}
      And GET /api/ipc/digest/items/${uuid:other-1} eventually has {"status": "expired", "review_action": "clear"}
      And GET /api/ipc/digest/items/${uuid:other-2} eventually has {"status": "approved"}

    @DIGEST-10
    Scenario: Allow-always remembers each kind of target, once
      Given the review queue receives:
        | name    | tool_call_type | arguments_summary          |
        | twin    | FileRead       | /home/u/.ssh/config        |
        | command | ProcessSpawn   | /usr/bin/make deploy       |
        | url     | HttpRequest    | GET https://a.example/path |
        | socket  | NetConnect     | b.example:443              |
      When I send POST /api/digest/${uuid:item}/allow-always with {}
      And I send POST /api/digest/${uuid:twin}/allow-always with {}
      And I send POST /api/digest/${uuid:command}/allow-always with {}
      And I send POST /api/digest/${uuid:url}/allow-always with {}
      And I send POST /api/digest/${uuid:socket}/allow-always with {}
      And I run `cat ~/.config/grith/filters/allowlist.toml`
      Then the output matches "(?s)/home/u/.ssh/config.*supervisor:agent.*/usr/bin/make deploy.*\\*://a.example/\\*.*b.example:443"
      And the output does not match "(?s)ssh/config.*ssh/config"

    @DIGEST-10
    Scenario Outline: Allow-always keeps what the user's file holds
      Given the file "~/.config/grith/filters/allowlist.toml" contains:
        """
        <content>
        """
      And the review queue receives:
        | name | tool_call_type | arguments_summary               |
        | url  | HttpRequest    | GET https://a.example:8443/path |
      When I send POST /api/digest/${uuid:item}/allow-always with {}
      And I send POST /api/digest/${uuid:url}/allow-always with {}
      And I run `cat ~/.config/grith/filters/allowlist.toml`
      Then the output matches "(?s)<kept>.*/home/u/.ssh/config.*supervisor:agent.*[*]://a.example"

      Examples:
        | content                                                              | kept    |
        | # Mine                                                               | # Mine  |
        | allow = [{ pattern = "/home/u/.ssh/config", plugins = ["another"] }] | another |

    @DIGEST-41
    Scenario: Allow-always leaves a broken allowlist as it is
      Given the file "~/.config/grith/filters/allowlist.toml" contains:
        """
        [[allow
        """
      When I send POST /api/digest/${uuid:item}/allow-always with {}
      Then the JSON has {"status": "approved", "warning": "@contains allowlist"}
      And the file "~/.config/grith/filters/allowlist.toml" is unchanged

    @DIGEST-41
    Scenario Outline: Allow-always says when it cannot remember
      Given the review queue receives:
        | name | tool_call_type | arguments_summary |
        | odd  | <type>         | <summary>         |
      When I send POST /api/digest/${uuid:odd}/allow-always with {}
      Then the JSON has {"status": "approved", "warning": "@contains allowlist"}
      And the file "~/.config/grith/filters/allowlist.toml" does not exist

      Examples:
        | type        | summary       |
        | FileRead    | /home/u/*     |
        | NamespaceOp | unshare flags |

    @DIGEST-11
    Scenario: Unlocking says whether there was a containment to lift
      When I send POST /api/digest/${uuid:item}/unlock-egress with {}
      Then the JSON has {"containment_released": false}
      Given I evaluate the call {"type": "FileRead", "path": "/home/u/projects/api/.env"}
      And the review queue receives 1 item like {"name": "contained", "session_id": "${session}"}
      When I send POST /api/digest/${uuid:contained}/unlock-egress with {}
      Then the JSON has {"containment_released": true}

    @DIGEST-12
    Scenario: A webhook needs a known action and a real nonce
      Given I use no token
      When I send POST /api/digest/${uuid:item}/webhook-review with {"action": "learn", "nonce": "made-up"}
      Then the status is 400
      And the JSON has {"code": "INVALID_ACTION"}
      When I send POST /api/digest/${uuid:item}/webhook-review with {"action": "approve", "nonce": "made-up"}
      Then the status is 403
      Given I use the right token
      Then GET /api/digest eventually has {"pending_count": 1}

    @DIGEST-15
    Scenario: The dashboard hears of answers
      Given I open the WebSocket /ws/live?token=${dashboard token}
      When I send POST /api/digest/${uuid:item}/escalate with {}
      Then a frame arrives with {"type": "digest_escalated", "item": {"id": "${uuid:item}", "status": "escalated"}}
      When I send POST /api/digest/${uuid:item}/deny with {}
      Then a frame arrives with {"type": "digest_reviewed", "item": {"id": "${uuid:item}", "status": "denied"}}

    @DIGEST-22
    Scenario: The dashboard hears of new items, and of the supervisor's own answers
      Given I open the WebSocket /ws/live?token=${dashboard token}
      When the review queue receives 1 item like {"name": "new"}
      Then a frame arrives with {"type": "digest_queued", "item": {"id": "${uuid:new}", "status": "pending"}}
      When I send POST /api/ipc/digest/items/${uuid:new}/status with {"status": "approved"}
      Then a frame arrives with {"type": "digest_reviewed", "item": {"id": "${uuid:new}"}}

    @DIGEST-19
    Scenario: The first answer stands
      Given I send POST /api/digest/${uuid:item}/deny with {}
      When I send POST /api/digest/${uuid:item}/learn with {}
      Then the status is 409
      When I send POST /api/ipc/digest/items/${uuid:item}/status with {"status": "approved", "review_action": "approve"}
      Then the status is 409
      And GET /api/ipc/digest/items/${uuid:item} eventually has {"status": "denied", "review_action": "deny"}

    @DIGEST-19
    Scenario: Of reviewers who race, one wins
      When 8 reviewers answer the item "item" at once
      Then exactly one of those answers is accepted, and stands

    @DIGEST-20
    Scenario: A call that was already settled cannot be approved
      Given the review queue receives 1 item like {"name": "note", "informational_only": true}
      When I send POST /api/digest/${uuid:note}/approve with {}
      Then the status is 409
      And GET /api/ipc/digest/items/${uuid:note} eventually has {"status": "pending"}

  Rule: The supervisor's side

    Background:
      Given the daemon is running

    @DIGEST-13
    Scenario: It resolves one item and expires another
      Given the review queue receives 2 items like {"name": "item-${n}", "created_at": "${now-1h}"}
      When I send POST /api/ipc/digest/items/${uuid:item-1}/status with:
        """
        {"status": "denied", "review_action": "auto_deny_timeout", "reviewer_notes": "no answer"}
        """
      And I send POST /api/ipc/digest/expire with {"before_rfc3339": "${now}"}
      Then GET /api/ipc/digest/items/${uuid:item-1} eventually has {"status": "denied", "review_action": "auto_deny_timeout", "reviewer_notes": "no answer"}
      And GET /api/ipc/digest/items/${uuid:item-2} eventually has {"status": "expired"}

    @DIGEST-18
    Scenario: Expiry spares the recent and the escalated
      Given the review queue receives:
        | name      | created_at           | status    |
        | old       | 2099-01-01T11:59:59Z | pending   |
        | recent    | 2099-01-01T12:00:00Z | pending   |
        | escalated | 2099-01-01T11:00:00Z | escalated |
      When I send POST /api/ipc/digest/expire with {"before_rfc3339": "2099-01-01T13:00:00+01:00"}
      Then the JSON has {"expired": 1}
      And GET /api/ipc/digest/items/${uuid:old} eventually has {"status": "expired", "reviewed_at": null, "review_action": null}

    @DIGEST-16
    Scenario: Severity follows the score, and a review cannot be smuggled in
      Given the review queue receives:
        | composite_score | severity | review_action |
        | 7.0             | low      | approve       |
        | 6.9             | low      |               |
        | 5.5             | low      |               |
        | 5.4             | low      |               |
        | 4.0             | low      |               |
        | 3.9             | high     |               |
      When I send GET /api/digest
      Then the JSON has:
        """
        {"items": [{"severity": "critical", "review_action": null}, {"severity": "high"}, {"severity": "high"},
                   {"severity": "medium"}, {"severity": "medium"}, {"severity": "low"}]}
        """

    @DIGEST-16
    Scenario Outline: Each severity at the edge of its band
      Given the review queue receives 1 item like {"composite_score": <example>}
      When I send GET /api/digest
      Then the JSON has {"items": [{"severity": "<severity>"}]}

      @table:digest-severities
      Examples:
        | severity | example |

    @DIGEST-17
    Scenario: Its mistakes get upstream's errors
      When I send the review item {"name": "item"}
      Then the status is 201
      When I send the review item {"name": "item"}
      Then the status is 500
      And the body contains "digest enqueue failed: "
      When I send the review item {"informational_only": "@absent"}
      Then the status is 422
      When I send GET /api/ipc/digest/items/${uuid:unknown}
      Then the status is 404
      And the body contains "digest item not found: "
      When I send POST /api/ipc/digest/items/${uuid:unknown}/status with {"status": "denied"}
      Then the status is 500
      And the body contains "digest update failed: "
      When I send POST /api/ipc/digest/items/${uuid:item}/status with {"status": "maybe"}
      Then the status is 422
      When I send POST /api/ipc/digest/expire with {"before_rfc3339": "yesterday"}
      Then the status is 400
      And the body contains "invalid RFC3339 timestamp: "

    @DIGEST-21
    Scenario: A secret is redacted before it is queued
      Given the review queue receives 1 item like:
        """
        {"arguments_summary": "login AKIAQ7MADEUP2KEY4TST", "decision_reason": "saw AKIAQ7MADEUP2KEY4TST",
         "filter_breakdown": [{"filter_name": "f", "score": 4.2, "rule_id": "r", "message": "saw AKIAQ7MADEUP2KEY4TST"}]}
        """
      When I send GET /api/digest
      Then the JSON has:
        """
        {"items": [{"arguments_summary": "@matches ^login .*REDACTED",
           "filter_breakdown": [{"filter_name": "f", "score": 4.2, "rule_id": "r"}]}]}
        """
      When the daemon is stopped
      Then the file "~/.local/share/grith/audit/digest.db" does not contain "AKIAQ7"

    @DIGEST-21
    Scenario: An impossible time or state is refused
      When I send the review item {"created_at": "1969-12-31T23:59:59Z"}
      Then the status is 422
      When I send the review item {"status": "Pending"}
      Then the status is 422
