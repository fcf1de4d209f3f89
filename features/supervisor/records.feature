Feature: A session's trail in the review queue and the audit log

  Background:
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 0.1
      """
    And the daemon is running

  @DIGEST-40
  Scenario: A held call is answered from another terminal, and learned
    When the agent does `write ~/report.txt` on a terminal
    And a review is pending
    And I start `grith digest review` on a terminal
    And the screen contains "report.txt"
    And I type "l"
    Then it succeeds
    And `cat ~/.config/grith/learned_rules.toml` eventually prints "report.txt"

  @AUDIT-72
  Scenario: Two names that differ only in a stray byte stay apart in the export
    When the agent does `write "/srv/.ssh/id_rsa\xe9"; write "/srv/.ssh/id_rsa\xff"`
    Then the agent lives on
    When I run `grith audit export`
    Then stdout matches "id_rsa\\\\+(x|udc)e9"
    And stdout matches "id_rsa\\\\+(x|udc)ff"
    And stdout does not match "\\x{fffd}|ufffd"
