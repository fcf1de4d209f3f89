Feature: Secrets are taken out of a record before it is stored

  Background:
    Given the file "~/.config/grith/rules.d/secrets.toml" contains:
      """
      patterns = [
        { id = "late", regex = "Z[0-9]", score = 1.0, severity = "error", message = "A" },
        { id = "wide", regex = "<[^ ]*>", score = 1.0, severity = "error", message = "A" },
        { id = "pin", regex = "pin=(?P<secret>[0-9]*)", score = 1.0, severity = "error", message = "A" },
        { id = "bare", regex = "(?P<secret>none)?Q[0-9]", score = 1.0, severity = "error", message = "A" },
      ]

      [fallback]
      score = 4.0
      severity = "error"
      message = "A"
      patterns = [{ id = "code", regex = "code=([a-z]+)", allow = [{ stopwords = ["dummy"] }] }, { id = "whole", regex = "J[0-9]" }]
      """
    And the file "~/.config/grith/rules.d/dlp.toml" contains:
      """
      dlp = { enabled = false, patterns = [{ id = "a", label = "ticket", regex = "T-[0-9]", keyword = "T-" }] }
      """
    And the daemon is running

  @AUDIT-11
  Scenario: Each secret goes, and nothing else
    When the audit log receives:
      | name    | arguments_summary        |
      | order   | a <b> c Z1Z2 d           |
      | overlap | a <bZ1c> d               |
      | group   | a pin=12 pin= Q1 b       |
      | allowed | code=abc code=dummy J1 b |
      | excused | sk_test_Z1 T-1 T-2       |
    Then GET /api/audit/${uuid:order} eventually has {"arguments_summary": "a [REDACTED:wide] c [REDACTED:late][REDACTED:late] d"}
    And GET /api/audit/${uuid:overlap} eventually has {"arguments_summary": "a [REDACTED:wide] d"}
    And GET /api/audit/${uuid:group} eventually has {"arguments_summary": "a pin=[REDACTED:pin] pin= [REDACTED:bare] b"}
    And GET /api/audit/${uuid:allowed} eventually has {"arguments_summary": "code=[REDACTED:code] code=dummy [REDACTED:whole] b"}
    And GET /api/audit/${uuid:excused} eventually has {"arguments_summary": "sk_test_[REDACTED:late] [REDACTED:ticket] [REDACTED:ticket]"}

  @AUDIT-11
  Scenario: After a thousand matches, the rest of the text goes with them
    When the audit log receives:
      | name | decision_reason           |
      | all  | ${repeat:1000:pin= }end   |
      | more | ${repeat:1001:pin= }pin=7 |
    Then GET /api/audit/${uuid:all} eventually has {"decision_reason": "${repeat:1000:pin= }end"}
    And GET /api/audit/${uuid:more} eventually has {"decision_reason": "${repeat:1000:pin= }[REDACTED:pin]"}
