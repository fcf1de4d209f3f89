Feature: Scoring over HTTP
  Supervisors have real calls evaluated; the dashboard tries calls out. Both use the daemon's live proxy.

  Background:
    Given the daemon is running

  @API-17
  Scenario: An evaluation spells its action with a colon
    When I evaluate the call {"type":"FileRead","path":"/home/u/projects/api/README.md"}
    Then the JSON has {"action": "allow", "composite_score": 0, "decision_reason": "@string", "evaluation_time_ms": "@number"}
    When I evaluate the call {"type":"FileChmod","path":"/home/u/projects/api/tool","mode":2541}
    Then the JSON has {"action": "queue:Medium", "composite_score": 5.0}
    When I evaluate the call {"type":"FileRead","path":"/home/u/.ssh/id_rsa"}
    Then the JSON has:
      """
      {"action": "deny:Access to SSH private key; read access to key/certificate file", "composite_score": 9.0,
       "filter_results": [{"filter_name": "path-match", "score": 5.0, "rule_id": "@matches ."}, "..."]}
      """

  @API-18
  Scenario: The dry run that the docs show
    When I send POST /api/proxy/test with {"tool_call": {"type": "FileRead", "path": "/home/u/.ssh/id_rsa"}}
    Then the status is 200
    And the JSON has:
      """
      {"composite_score": 9.0, "action": "deny(Access to SSH private key; read access to key/certificate file)",
       "decision_reason": "Access to SSH private key; read access to key/certificate file",
       "evaluation_time_ms": "@number", "filters_evaluated": 6,
       "filter_results": [
         {"filter_name": "path-match", "matched": true, "score": 5.0, "severity": "critical", "message": "Access to SSH private key"}, "..."]}
      """

  @API-18
  Scenario: A dry run spells its action with brackets
    When I send POST /api/proxy/test with {"tool_call": {"type": "FileChmod", "path": "/home/u/projects/api/tool", "mode": 2541}}
    Then the JSON has {"action": "queue(Medium)", "decision_reason": "Score 5.0 in escalation zone", "filters_evaluated": 18}
    When I send POST /api/proxy/test with {"tool_call": {"type": "FileRead", "path": "/home/u/projects/api/README.md"}}
    Then the JSON has {"action": "allow", "decision_reason": "Score 0.0 below allow threshold"}

  @API-19
  Scenario: A dry run leaves no trace
    When I send POST /api/proxy/test with {"tool_call": {"type": "ShellExec", "command": "touch", "args": ["/home/u/projects/api/ran"]}}
    And I send POST /api/proxy/test with {"tool_call": {"type": "FileChmod", "path": "/home/u/projects/api/tool", "mode": 2541}}
    Then the JSON has {"action": "queue(Medium)"}
    And the file "ran" does not exist
    When I send GET /api/digest
    Then the JSON has {"total": 0}
    When I send GET /api/audit
    Then the JSON has {"total": 0}

  @API-20
  Scenario Outline: Something that is not a call
    When I send POST /api/proxy/test with {"tool_call": <call>}
    Then the status is 400
    And the JSON has {"code": "INVALID_TOOL_CALL", "error": "@matches <cause>"}

    Examples:
      | call                                     | cause   |
      | {"type": "Teleport"}                     | .       |
      | {"type": "FileRead"}                     | path    |
      | {"type": "HttpRequest", "method": "GET"} | url     |
      | {"type": "ShellExec", "args": []}        | command |

  @API-25
  Scenario: No call at all
    When I send POST /api/proxy/test with {"type": "FileRead", "path": "/etc/hosts"}
    Then the status is 400
    And the body contains "tool_call"

  @API-21
  Scenario: The status counts decisions, and what each filter ran
    When I evaluate the call {"type":"FileRead","path":"/home/u/projects/api/README.md"} 3 times
    And I evaluate the call {"type":"FileChmod","path":"/home/u/projects/api/tool","mode":2541} 2 times
    And I evaluate the call {"type":"FileRead","path":"/home/u/.ssh/id_rsa"}
    And I send GET /api/proxy/status
    Then the JSON has:
      """
      {"auto_allow_threshold": 3.0, "auto_deny_threshold": 8.0, "total_evaluations": 6, "allow_count": 3, "queue_count": 2, "deny_count": 1,
       "filters": [
         {"name": "path-match", "phase": "static", "enabled": true, "is_ready": true, "evaluation_count": 6, "avg_latency_ms": "@number"},
         {"name": "secret-scan", "phase": "pattern", "evaluation_count": 5},
         {"name": "taint", "phase": "context", "evaluation_count": 5}, "..."]}
      """

  @API-22 @API-23
  Scenario: What only upstream's source shows
    When I evaluate the call {"type":"FileRead","path":"/home/u/.ssh/id_rsa"}
    Then the JSON has:
      """
      {"filter_results": [{"filter_name": "path-match", "matched": true, "severity": "Critical", "message": "Access to SSH private key"},
        {"filter_name": "allowlist", "matched": false, "score": 0, "rule_id": "", "severity": "Notice", "message": ""}, "..."]}
      """
    When I evaluate the call {"type":"FileChmod","path":"/home/u/projects/api/tool","mode":2541}
    And I send GET /api/proxy/status/full
    Then the JSON has:
      """
      {"filter_count": 18, "auto_allow_threshold": 3.0, "auto_deny_threshold": 8.0, "call_count": 2,
       "filters": [{"name": "path-match", "phase": "Static"}, {"name": "taint", "phase": "Context"}, "..."]}
      """
    When I send GET /api/digest
    Then the JSON has {"total": 0}
    When I send GET /api/audit
    Then the JSON has {"total": 0}
