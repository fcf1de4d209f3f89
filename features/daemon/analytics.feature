Feature: Local analytics
  The daemon folds audit records into counts of decisions, which outlast the records.

  Rule: The free report covers a week

    Background:
      Given the daemon is running

    @ANALYTICS-1
    Scenario: Decisions are counted and rated
      Given the audit log receives 5 records like {"proxy_action": "allow"}
      And the audit log receives 2 records like {"proxy_action": "queue"}
      And the audit log receives 1 record like {"proxy_action": "deny"}
      Then GET /api/analytics/v2/free eventually has {"decisions": {"total": 8}}
      And the JSON has:
        """
        {"protocol_version": 2, "schema_version": 1, "access": "free",
         "window": {"start_day": "@matches ^\\d{4}-\\d\\d-\\d\\d$", "end_day": "@string", "current_day_partial": true},
         "decisions": {"total": 8, "allow": 5, "queue": 2, "deny": 1,
                       "allow_rate_ppm": 625000, "queue_rate_ppm": 250000, "deny_rate_ppm": 125000},
         "chain_health": "healthy", "recent_queue_and_deny": "@array", "pro_available": false}
        """

    @ANALYTICS-2
    Scenario: Six days ago is inside the week, and seven is not
      Given the audit log receives:
        | timestamp   | proxy_action |
        | ${now-168h} | deny         |
        | ${now-144h} | queue        |
        | ${now}      | allow        |
      Then GET /api/analytics/v2/free eventually has {"decisions": {"total": 2, "allow": 1, "queue": 1, "deny": 0}}

    @ANALYTICS-3
    Scenario: The report says how fresh it is
      Given the audit log receives 2 records like {}
      Then GET /api/analytics/v2/free eventually has:
        """
        {"freshness": {"materialized_through_sequence": 2, "dirty_day_count": 0, "rebuilding": false, "gap_count": 0}}
        """
      And the JSON has {"latest_audit_record_at": "@matches :\\d\\d\\.\\d{6}Z$", "freshness": {"materialized_through_at": "@matches :\\d\\d\\.\\d{6}Z$"}}

    @ANALYTICS-4
    Scenario: Twenty queued or denied calls are recalled
      Given the audit log receives 21 records like {"proxy_action": "deny"}
      Then GET /api/analytics/v2/free eventually has {"decisions": {"deny": 21}, "recent_queue_and_deny": "@length 20"}

    @ANALYTICS-5
    Scenario: The longer report needs a paid plan
      When I send GET /api/analytics/v2/pro
      Then the status is 403
      And the JSON has {"code": "FEATURE_GATED", "feature": "usage_analytics", "current_tier": "community", "required_tier": "Pro"}

    @ANALYTICS-11
    Scenario: Routine activity is no decision, and an allowed call is no event
      When I send GET /api/analytics/v2/free
      Then the JSON has {"decisions": {"total": 0, "allow_rate_ppm": 0}, "latest_audit_record_at": null, "recent_queue_and_deny": []}
      Given the audit log receives:
        | record_type |
        | compact     |
        | full        |
      When I send GET /api/analytics/v2/free
      Then the JSON has {"decisions": {"total": 1}, "recent_queue_and_deny": [], "freshness": {"materialized_through_sequence": 2}}

    @ANALYTICS-10
    Scenario: A crash halfway through changes nothing, and neither does a rebuild
      Given the audit log receives 2100 records like {"proxy_action": "queue"}
      And I send GET /api/analytics/v2/free
      When the daemon is killed
      And the daemon is running
      And the audit log receives 1 record like {"proxy_action": "deny"}
      Then GET /api/analytics/v2/free eventually has {"decisions": {"total": 2101, "queue": 2100, "deny": 1}}
      Given I remember the JSON at "recent_queue_and_deny" as "events"
      And I remember the JSON at "freshness" as "freshness"
      And the daemon is stopped
      When I have run `grith audit rebuild-analytics --yes`
      And the daemon is running
      And I send GET /api/analytics/v2/free
      Then the JSON has {"decisions": {"total": 2101}, "recent_queue_and_deny": ${events}, "freshness": ${freshness}}

  Rule: Counts outlast the records

    Background:
      Given the config:
        """
        [general]
        audit_sync = false
        [audit]
        retain_full_days = 1
        """
      And the daemon is running
      And the audit log receives:
        | timestamp  | proxy_action |
        | ${now-72h} | deny         |
        | ${now-48h} | queue        |
        | ${now}     | allow        |

    @ANALYTICS-6 @ANALYTICS-7
    Scenario: Archived records are still counted, also after a rebuild
      When the daemon is restarted
      Then GET /api/audit eventually has {"total": 1}
      And GET /api/analytics/v2/free eventually has {"decisions": {"allow": 1, "queue": 1, "deny": 1}}
      Given the daemon is stopped
      When I run `grith audit rebuild-analytics --yes; grith audit`
      Then the output contains "Analytics rebuild complete: 3 source records processed."
      And the output contains "Audit log: 1 total entries"
      Given the daemon is running
      Then GET /api/analytics/v2/free eventually has {"decisions": {"allow": 1, "queue": 1, "deny": 1}}

    @ANALYTICS-12
    Scenario: A rebuild refuses a damaged archive, and owns up to a missing one
      Given the daemon is restarted
      And GET /api/audit eventually has {"total": 1}
      And the daemon is stopped
      When I run `truncate -s -9 ~/.local/share/grith/audit/cold/*.zst; grith audit rebuild-analytics --yes`
      Then the exit code is 1
      And the output contains ".jsonl.zst"
      Given the daemon is running
      Then GET /api/analytics/v2/free eventually has {"decisions": {"total": 3}, "chain_health": "healthy"}
      Given the daemon is stopped
      When I have run `rm ~/.local/share/grith/audit/cold/*.zst; grith audit rebuild-analytics --yes`
      And the daemon is running
      Then GET /api/analytics/v2/free eventually has {"decisions": {"total": 1}, "chain_health": "gap", "freshness": {"gap_count": 2}}

  Rule: Without an account nothing is uploaded

    @ANALYTICS-9
    Scenario: The docs' examples
      When I run `grith analytics status`
      Then the output contains:
        """
        Cloud analytics sync
          Consent:  not recorded yet — turns on automatically with a paid plan
                    (or run `grith analytics enable`)
          Account:  not signed in — run `grith pro login`
          Plan:     requires a Pro plan
          Config:   audit sync on
          Device:   not registered yet
          Pending:  0 day(s) awaiting upload, 0 security event(s)
        """
      When I run `GRITH_AUDIT_SYNC=false grith analytics status`
      Then the output does not contain "audit sync on"
      When I run `grith analytics verify-archives`
      Then the output contains "This machine has not registered for cloud analytics yet.\nRun `grith analytics status` to see why."
      When I run `grith analytics disable`
      Then the output contains "Cloud analytics sync is disabled."

    @ANALYTICS-13
    Scenario: Bad dates and a pointless consent are refused
      When I run `grith analytics verify-archives --from 24/08/2026`
      Then the exit code is 1
      And the output contains "dates must look like YYYY-MM-DD"
      When I run `grith analytics verify-archives --from 2026-08-24 --to 2026-08-23`
      Then the output contains "--from must not be after --to"
      When I run `grith analytics verify-archives --from 2026-08-24 --to 2026-08-24`
      Then the exit code is 0
      When I run `grith analytics enable --yes`
      Then the exit code is 1
