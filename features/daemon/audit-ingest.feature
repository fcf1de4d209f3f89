Feature: Writing to the audit log
  A supervisor sends the daemon a record of each decision. The daemon is the only writer: it numbers
  the records and links each to the one before by a hash.

  Rule: The log lives in the audit directory, under one writer

    @AUDIT-1 @CONFIG-11
    Scenario: The stores are created where the configuration says
      Given the config:
        """
        [general]
        audit_dir = "~/my records?"
        """
      And the daemon is running
      When the audit log receives 1 record like {}
      Then the file "~/my records?/audit.db" contains "SQLite format 3"
      And the file "~/my records?/audit.db-wal" exists
      And the file "~/my records?/digest.db" exists
      And the file "~/my records?/writer.lock" exists
      And the file "~/.local/share/grith/audit/audit.db" does not exist

    @AUDIT-71
    Scenario: Other users cannot read the stores
      Given the daemon is running
      Then the file "~/.local/share/grith/audit" has mode 700
      And the file "~/.local/share/grith/audit/audit.db" has mode 600
      And the file "~/.local/share/grith/audit/digest.db" has mode 600

    @AUDIT-3 @needs:flock
    Scenario: The writer lock lasts exactly as long as the daemon
      Given the daemon is running
      When I run `flock --nonblock ~/.local/share/grith/audit/writer.lock echo taken || echo held`
      Then the output is "held"
      When the daemon is killed
      And I run `flock --nonblock ~/.local/share/grith/audit/writer.lock echo taken || echo held`
      Then the output is "taken"

  @needs:flock
  Rule: A daemon that cannot get the lock writes nothing

    Background:
      Given a directory "~/.local/share/grith/audit"
      And I start `flock ~/.local/share/grith/audit/writer.lock sh -c 'echo locked; exec sleep 60'` in the background
      And the output contains "locked"
      And I run `grith daemon start`
      And the daemon answers

    @AUDIT-9
    Scenario: It refuses records
      When I send the audit record {}
      Then the status is 503
      And the JSON has {"error": "audit_read_only", "remediation": "grith daemon restart"}

    @ANALYTICS-14
    Scenario: It has no analytics to give
      When I send GET /api/analytics/v2/free
      Then the status is 503
      And the JSON has {"code": "ANALYTICS_UNAVAILABLE", "error": "@contains grith daemon restart"}

  Rule: What is sent is kept

    Background:
      Given the daemon is running

    @AUDIT-2
    Scenario: A record survives a restart with its fields
      When I send the audit record:
        """
        {"name": "r", "timestamp": "2099-08-24T09:14:23Z", "session_id": "${uuid:s}", "plugin_id": "supervisor:codex",
         "tool_call_type": "FileRead(/srv/café)", "arguments_summary": "{\"pid\":7}", "arguments_hash": "abc123",
         "composite_score": 4.2, "proxy_action": "queue", "evaluation_time_ms": 0.08, "source": "supervisor",
         "supervised_tool": "codex", "supervised_pid": 7, "project_name": "api",
         "filter_results": [{"filter_name": "path-match", "matched": true, "score": 4.2, "rule_id": "r", "severity": "Warning",
           "message": "m"}]}
        """
      And the daemon is restarted
      And I send GET /api/audit/${uuid:r}
      Then the JSON has:
        """
        {"id": "${uuid:r}", "timestamp": "@contains 2099-08-24T09:14:23", "session_id": "${uuid:s}",
         "plugin_id": "supervisor:codex", "tool_call_type": "FileRead(/srv/café)",
         "arguments_summary": "{\"pid\":7}", "arguments_hash": "abc123", "composite_score": 4.2,
         "proxy_action": "queue", "evaluation_time_ms": 0.08, "source": "supervisor",
         "supervised_tool": "codex", "supervised_pid": 7, "project_name": "api",
         "filter_results": [{"filter_name": "path-match", "score": 4.2}]}
        """

    @AUDIT-5
    Scenario: The daemon fills in defaults and trusts no chain field
      When I send the audit record {"name": "r", "chain_sequence": 7, "prev_hash": "forged", "record_hash": "forged"}
      Then the status is 201
      When I send GET /api/audit/${uuid:r}
      Then the JSON has:
        """
        {"source": "wasm", "record_type": "full", "hash_version": 1,
         "chain_sequence": 1, "prev_hash": "@absent", "record_hash": "@matches ^[0-9a-f]{64}$",
         "task_context": null, "execution_result": null, "supervised_tool": null, "supervised_pid": null,
         "decision_reason": "@absent", "filter_scores": "@absent", "project_name": "@absent"}
        """

    @AUDIT-6
    Scenario: A batch holds from 1 to 256 records
      When I send a batch of 0 audit records like {}
      Then the status is 400
      And the body is "audit batch must contain at least one record"
      When I send a batch of 257 audit records like {}
      Then the status is 413
      And the body is "audit batch exceeds maximum of 256 records"
      When I send a batch of 256 audit records like {}
      Then the status is 201
      When I send GET /api/audit
      Then the JSON has {"total": 256}

    @AUDIT-6 @AUDIT-7
    Scenario: A taken id fails its whole batch and leaves no hole
      When I send a batch of 2 audit records like {"name": "twin"}
      Then the status is 500
      And the body contains "audit batch insert failed: "
      When I send the audit record {"name": "twin"}
      Then the status is 201
      When I send the audit record {"name": "twin"}
      Then the status is 500
      And the body contains "audit insert failed: "
      When the audit log receives 1 record like {}
      And I send GET /api/audit
      Then the hashes of the 2 records in the JSON form one chain

    @AUDIT-7
    Scenario: A record without a required field is refused
      When I send the audit record {"composite_score": "@absent"}
      Then the status is 422
      And the body contains "composite_score"
      When I send the audit record {"id": "@absent"}
      Then the status is 422
      When I send the audit record {"filter_results": "@absent"}
      Then the status is 422
      When I send POST /api/ipc/audit/ingest with {}
      Then the status is 422
      When I send POST /api/ipc/audit/ingest-batch with {}
      Then the status is 422
      When I send GET /api/audit
      Then the JSON has {"total": 0}

    @AUDIT-10
    Scenario Outline: A record that could never be verified is refused
      When I send the audit record <record>
      Then the status is 422
      And the body contains "<field>"
      When I send the audit record {}
      Then the status is 201

      Examples:
        | record                                | field        |
        | {"hash_version": 4}                   | hash_version |
        | {"record_type": "Full"}               | record_type  |
        | {"proxy_action": "maybe"}             | proxy_action |
        | {"timestamp": "2263-01-01T00:00:00Z"} | timestamp    |

    @AUDIT-8
    Scenario: Records of every kind and hash form make one chain
      When the audit log receives:
        | hash_version | record_type | composite_score | timestamp                      |
        | 1            | full        | 9.0             | 2099-08-24T09:14:23Z           |
        | 1            | compact     | 4.25            | 2099-08-24T09:14:23.48Z        |
        | 2            | full        | -1.0            | 2099-08-24T11:14:23.4819+02:00 |
        | 3            | compact     | 0.0             | 2099-08-24T09:14:23.481920123Z |
      And the daemon is restarted
      And the audit log receives 1 record like:
        """
        {"hash_version": 2, "decision_reason": "", "enforcement_outcome": "denied",
         "filter_results": [{"filter_name": "b", "matched": true, "score": 1.5, "rule_id": "é", "severity": "Error", "message": "m"},
          {"filter_name": "a", "matched": false, "score": 0.0, "rule_id": "", "severity": "Notice", "message": ""}],
         "filter_scores": {"b": 1.5, "a": 0.0}, "execution_result": "ok", "task_context": "api", "source": "supervisor",
         "supervised_tool": "codex", "supervised_pid": 7, "project_name": "p", "correlation_id": "${uuid:c}", "llm_provider": "l",
         "llm_model": "m", "prompt_tokens": 1, "completion_tokens": 2, "estimated_cost_usd": 0.5, "spawn_sha256": "s",
         "matched_routine_root": "/usr", "shadow_phase3_filters": "[]", "original_addr": "0.0.0.0:80", "rewritten_addr": "127.0.0.1:80",
         "clamp_profile_entry": "e"}
        """
      And the audit log receives 1 record like:
        """
        {"hash_version": 3,
         "analytics_metadata": {"metadata_version": 1, "completeness": "spawns", "record_class": "decision",
          "category": "network_egress",
          "config": {"profile_id": "a", "profile_version": "b", "config_hash": "c", "policy_version": "d",
           "auto_allow_threshold_micros": 3000000, "auto_deny_threshold_micros": 8000000, "queue_policy": "e",
           "team_default_config_version": "f"},
          "filter_set_version": 2, "llm_pricing": {"cost_micros": 3, "price_source": "g", "pricing_version": "h"},
          "destination": {"kind": "domain", "destination_hmac": "i", "hmac_key_version": 4, "approved_display_label": "j"},
          "security": {"event_type": "queue", "event_revision": 5, "resolution_status": "denied", "resolved_at": "2099-08-24T09:15:00Z",
           "resolution_code": "k", "enforcement_outcome_code": "l", "gap_count": 6}}}
        """
      And I send GET /api/audit?include=all
      Then the hashes of the 6 records in the JSON form one chain

    @AUDIT-11
    Scenario: A secret never reaches the disk
      When I send the audit record:
        """
        {"name": "r", "tool_call_type": "ShellExec(login AKIAQ7MADEUP2KEY4TST)", "arguments_summary": "key AKIAQ7MADEUP2KEY4TST",
         "decision_reason": "saw AKIAQ7MADEUP2KEY4TST",
         "filter_results": [{"filter_name": "f", "matched": true, "score": 1.0, "rule_id": "r", "severity": "Error",
           "message": "saw AKIAQ7MADEUP2KEY4TST"}]}
        """
      And the audit log receives 1 record like {"arguments_summary": "${repeat:120:. }AKIAQ7MADEUP2KEY4TST is across the cut"}
      And I send GET /api/audit/${uuid:r}
      Then the JSON has {"tool_call_type": "@contains ShellExec(login ", "arguments_summary": "@contains REDACTED"}
      When the daemon is stopped
      Then the file "~/.local/share/grith/audit/audit.db" does not contain "AKIAQ7"

    @AUDIT-11
    Scenario: A long summary is cut between characters
      When the audit log receives:
        | name  | tool_call_type    | arguments_summary |
        | fits  | FileRead(/x)      | ${repeat:128:é}   |
        | cut   | FileRead(/x)      | ${repeat:128:é}.  |
        | spawn | ProcessSpawn(ls ) | ${repeat:2049:é}  |
      Then GET /api/audit/${uuid:fits} eventually has {"arguments_summary": "${repeat:128:é}"}
      And GET /api/audit/${uuid:cut} eventually has {"arguments_summary": "${repeat:126:é}..."}
      And GET /api/audit/${uuid:spawn} eventually has {"arguments_summary": "${repeat:2046:é}..."}

    @AUDIT-11
    Scenario: Only the secret is taken out, even from the very start
      When I send the audit record {"name": "r", "arguments_summary": "dop_v1_${repeat:8:0a1b2c3d} was the key"}
      Then GET /api/audit/${uuid:r} eventually has {"arguments_summary": "@matches ^\\[REDACTED[^ ]*\\] was the key$"}
