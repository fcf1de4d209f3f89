Feature: Reading the audit log over HTTP

  Background:
    Given the daemon is running

  Rule: The list is paged

    @AUDIT-20
    Scenario: A page holds 20 records unless asked, and never more than 100
      Given the audit log receives 105 records like {}
      When I send GET /api/audit
      Then the JSON has {"records": "@length 20", "total": 105, "limit": 20, "offset": 0, "include": "full"}
      When I send GET /api/audit?limit=101
      Then the JSON has {"records": "@length 100"}
      When I send GET /api/audit?limit=10&offset=102
      Then the JSON has {"records": "@length 3", "total": 105, "limit": 10, "offset": 102}

    @AUDIT-21
    Scenario: Routine activity is listed and counted only on request
      Given the audit log receives:
        | plugin_id | record_type |
        | scored    | full        |
        | routine   | compact     |
      When I send GET /api/audit
      Then the JSON has {"records": [{"plugin_id": "scored"}]}
      When I send GET /api/audit?include=all
      Then the JSON has {"records": "@length 2", "include": "all"}
      When I send GET /api/audit/summary
      Then the JSON has {"total": 1, "include": "full"}
      When I send GET /api/audit/summary?include=all
      Then the JSON has {"total": 2, "allow": 2, "include": "all"}

    @AUDIT-22
    Scenario: A session's records come whole
      Given the audit log receives 101 records like {"session_id": "${uuid:mine}"}
      And the audit log receives 2 records like {"session_id": "${uuid:other}"}
      When I send GET /api/audit?session_id=${uuid:mine}
      Then the JSON has {"records": "@length 101", "total": 101}
      And the body does not contain "${uuid:other}"

    @AUDIT-27
    Scenario: Pages follow timestamps, not arrival
      Given the audit log receives:
        | plugin_id | timestamp  | record_type |
        | middle    | ${now-2h}  | full        |
        | newest    | ${now-1h}  | full        |
        | oldest    | ${now-3h}  | full        |
        | routine   | ${now-10s} | compact     |
      When I send GET /api/audit?include=everything&offset=1
      Then the JSON has {"records": [{"plugin_id": "middle"}, {"plugin_id": "oldest"}], "total": 3, "include": "full"}

    @AUDIT-27
    Scenario: An id must be a UUID that the log holds
      When I send GET /api/audit/seven
      Then the status is 400
      And the JSON has {"code": "INVALID_ID"}
      When I send GET /api/audit?session_id=seven
      Then the status is 400
      When I send GET /api/audit/${uuid:unknown}
      Then the status is 404
      And the JSON has {"code": "NOT_FOUND"}

    @AUDIT-30
    Scenario: A parameter that makes no sense is refused by name
      When I send GET /api/audit?limit=-1
      Then the status is 400
      And the body contains "limit"
      When I send GET /api/digest?offset=many
      Then the status is 400
      And the body contains "offset"
      When I send GET /api/audit/export?include_cold=true&from_date=yesterday
      Then the status is 400
      And the body contains "from_date"

  Rule: Decisions are summed up

    @AUDIT-23
    Scenario: Each window counts what falls inside it
      Given the audit log receives:
        | timestamp      | proxy_action |
        | ${now+1m}      | allow        |
        | ${now-24h}     | queue        |
        | ${now-167h59m} | deny         |
        | ${now-168h1m}  | deny         |
        | ${now-719h59m} | queue        |
        | ${now-720h1m}  | allow        |
      When I send GET /api/audit/summary?window=today
      Then the JSON has {"window": "today", "since": "@contains T00:00:00", "total": 1, "allow": 1, "queue": 0, "deny": 0}
      When I send GET /api/audit/summary
      Then the JSON has {"window": "7d", "since": "@time", "total": 3, "allow": 1, "queue": 1, "deny": 1}
      When I send GET /api/audit/summary?window=fortnight
      Then the JSON has {"total": 3}
      When I send GET /api/audit/summary?window=30d
      Then the JSON has {"window": "30d", "total": 5, "allow": 1, "queue": 2, "deny": 2}
      When I send GET /api/audit/summary?window=all
      Then the JSON has {"window": "all", "since": null, "total": 6}

    @AUDIT-25
    Scenario: Only attempts to send data out count as exfiltration
      Given the audit log receives 1 record like:
        """
        {"proxy_action": "deny", "arguments_summary": "{\"url\":\"https://sink.example\"}",
         "filter_results": [{"filter_name": "egress-policy", "matched": true, "score": 9, "rule_id": "", "severity": "Error",
           "message": ""}]}
        """
      And the audit log receives 2 records like:
        """
        {"proxy_action": "deny", "arguments_summary": "curl https://sink.example:8443/b",
         "filter_results": [{"filter_name": "canary", "matched": true, "score": 9.5, "rule_id": "", "severity": "Critical",
           "message": ""}]}
        """
      And the audit log receives 1 record like:
        """
        {"proxy_action": "queue",
         "filter_results": [{"filter_name": "dlp-gate", "matched": true, "score": 4, "rule_id": "", "severity": "Error", "message": ""}]}
        """
      And the audit log receives 1 record like:
        """
        {"proxy_action": "queue",
         "filter_results": [{"filter_name": "session-containment", "matched": true, "score": 4, "rule_id": "", "severity": "Error",
           "message": ""}]}
        """
      And the audit log receives 1 record like:
        """
        {"proxy_action": "allow",
         "filter_results": [{"filter_name": "egress-policy", "matched": true, "score": 1, "rule_id": "", "severity": "Notice",
           "message": ""}]}
        """
      And the audit log receives 1 record like:
        """
        {"proxy_action": "deny",
         "filter_results": [{"filter_name": "path-match", "matched": true, "score": 9, "rule_id": "", "severity": "Critical",
           "message": ""},
          {"filter_name": "egress-policy", "matched": false, "score": 0, "rule_id": "", "severity": "Notice", "message": ""}]}
        """
      When I send GET /api/audit/exfil-stats
      Then the JSON has {"total_blocked": 3, "total_queued": 2, "top_blocked_destinations": [{"domain": "sink.example", "count": 3}]}

    @AUDIT-25
    Scenario: The rollup looks at 500 records and names ten hosts
      Given the audit log receives 501 records like:
        """
        {"proxy_action": "deny", "arguments_summary": "https://host${n}.example/",
         "filter_results": [{"filter_name": "egress-policy", "matched": true, "score": 9, "rule_id": "", "severity": "Error",
           "message": ""}]}
        """
      When I send GET /api/audit/exfil-stats
      Then the JSON has {"total_blocked": 500, "top_blocked_destinations": "@length 10"}

    @AUDIT-29
    Scenario: Attempts are grouped by how they would have left
      Given the audit log receives 1 record like:
        """
        {"tool_call_type": "HttpRequest", "proxy_action": "deny", "arguments_summary": "GET http://a.example/",
         "filter_results": [{"filter_name": "dlp-gate", "matched": true, "score": 9, "rule_id": "", "severity": "Error", "message": ""}]}
        """
      And the audit log receives 1 record like:
        """
        {"tool_call_type": "NetConnect", "proxy_action": "queue", "arguments_summary": "tcp://b.example:22",
         "filter_results": [{"filter_name": "canary", "matched": true, "score": 4, "rule_id": "", "severity": "Error", "message": ""}]}
        """
      And the audit log receives 1 record like:
        """
        {"tool_call_type": "ShellExec", "proxy_action": "queue", "arguments_summary": "ftp://b.example x",
         "filter_results": [{"filter_name": "canary", "matched": true, "score": 4, "rule_id": "", "severity": "Error", "message": ""}]}
        """
      And the audit log receives 1 record like:
        """
        {"tool_call_type": "ProcessSpawn", "proxy_action": "queue", "arguments_summary": "nc",
         "filter_results": [{"filter_name": "canary", "matched": true, "score": 4, "rule_id": "", "severity": "Error", "message": ""}]}
        """
      And the audit log receives 1 record like:
        """
        {"tool_call_type": "DnsQuery", "proxy_action": "queue", "arguments_summary": "c.example",
         "filter_results": [{"filter_name": "canary", "matched": true, "score": 4, "rule_id": "", "severity": "Error", "message": ""}]}
        """
      When I send GET /api/audit/exfil-stats
      Then the JSON has:
        """
        {"total_redacted": 1, "by_protocol": {"http": 1, "network": 1, "shell-transport": 2, "other": 1},
         "top_blocked_destinations": [{"domain": "b.example", "count": 2}, {"domain": "a.example", "count": 1}]}
        """

    @AUDIT-29
    Scenario Outline: A type of call has its group, whatever its target
      Given the audit log receives 1 record like:
        """
        {"tool_call_type": "<type>(x)", "proxy_action": "deny",
         "filter_results": [{"filter_name": "canary", "matched": true, "score": 9.5, "rule_id": "", "severity": "Critical", "message": ""}]}
        """
      When I send GET /api/audit/exfil-stats
      Then the JSON has {"by_protocol": {"<protocol>": 1, "other": "@absent"}}

      @table:audit-protocols
      Examples:
        | type | protocol |

    @AUDIT-26
    Scenario: A session's clamped listeners are listed
      Given the audit log receives:
        | name  | session_id    | original_addr | rewritten_addr | clamp_profile_entry | supervised_tool | supervised_pid |
        | clamp | ${uuid:mine}  | 0.0.0.0:3000  | 127.0.0.1:3000 | dev server          | codex           | 7              |
        | plain | ${uuid:mine}  |               |                |                     |                 |                |
        | other | ${uuid:other} | 0.0.0.0:4000  | 127.0.0.1:4000 | dev server          | codex           | 8              |
      When I send GET /api/sessions/${uuid:mine}/listener-rewrites
      Then the body contains "${uuid:clamp}"
      And the body contains "0.0.0.0:3000"
      And the body contains "127.0.0.1:3000"
      And the body contains "dev server"
      And the body does not contain "${uuid:plain}"
      And the body does not contain "${uuid:other}"

  Rule: The log can be exported

    @AUDIT-24
    Scenario: An export holds 1000 records unless asked
      Given the audit log receives 1001 records like {"plugin_id": "exported"}
      When I send GET /api/audit/export
      Then the JSON has {"records": "@length 1000", "count": 1000}
      When I send GET /api/audit/export?limit=2&format=csv
      Then the response header "Content-Type" is "text/csv; charset=utf-8"
      And the body contains "exported"

    @AUDIT-28
    Scenario: The CSV has every column, and no routine rows
      Given the audit log receives 1 record like:
        """
        {"name": "r", "timestamp": "2099-08-24T09:14:23.5Z", "session_id": "${uuid:s}", "tool_call_type": "FileChmod(/a \"b\", 644)",
         "composite_score": 4.2, "proxy_action": "queue", "filter_scores": {"f": 4.2}, "task_context": "t", "source": "supervisor",
         "supervised_tool": "codex", "supervised_pid": 7, "project_name": "api", "correlation_id": "${uuid:c}", "llm_provider": "p",
         "llm_model": "m", "prompt_tokens": 1, "completion_tokens": 2, "estimated_cost_usd": 0.5}
        """
      And the audit log receives 1 record like {"record_type": "compact"}
      When I send GET /api/audit/export?format=xml
      Then the JSON has {"records": [{"id": "${uuid:r}"}], "count": 1}
      When I remember the JSON at "records.0.record_hash" as "hash"
      And I send GET /api/audit/export?format=csv
      Then the body contains "id,timestamp,session_id,plugin_id,tool_call_type,composite_score,proxy_action,filter_scores,evaluation_time_ms,"
      And the body contains ",evaluation_time_ms,task_context,source,supervised_tool,supervised_pid,project_name,correlation_id,record_hash,"
      And the body contains ",record_hash,prev_hash,chain_sequence,llm_provider,llm_model,prompt_tokens,completion_tokens,estimated_cost_usd\n"
      And the body contains "${uuid:r},2099-08-24T09:14:23.500+00:00,${uuid:s},supervisor:agent,\"FileChmod(/a \"\"b\"\", 644)\",4.20,queue,"
      And the body contains ",4.20,queue,\"{\"\"f\"\":4.2}\",0.25,t,supervisor,codex,7,api,${uuid:c},${hash},,1,p,m,1,2,0.500000"

    @AUDIT-54
    Scenario: A formula stays text in the CSV
      Given the audit log receives 1 record like:
        """
        {"plugin_id": "=1+1", "tool_call_type": "@SUM(A1)", "composite_score": -1.0, "task_context": "+cmd", "supervised_tool": " -2",
         "project_name": "a=b"}
        """
      When I send GET /api/audit/export?format=csv
      Then the body contains ",'=1+1,'@SUM(A1),-1.00,"
      And the body contains ",'+cmd,wasm,' -2,,a=b,"
