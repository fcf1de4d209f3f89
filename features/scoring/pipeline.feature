Feature: Three phases, and the early stop
  Six static filters run first, then six that look for patterns, then six that use the session.
  A call that is past the deny line at the end of a phase goes no further.

  @PIPE-1
  Scenario: A harmless call meets all 18 filters
    When I test `read /home/u/projects/api/README.md`
    Then the filters that ran are:
      """
      operation-risk, path-match, sensitive-path-heuristic, allowlist, argument, capability,
      secret-scan, command, destructive-action, egress-policy, dlp-gate, canary,
      reputation, behavioural, taint, session-containment, rate-limit, egress-rate
      """
    And the output contains "18 active"

  @PIPE-2 @PIPE-4
  Scenario: The first phase ends the pipeline, but is itself finished
    When I test `read /home/u/.ssh/id_rsa;`
    Then the decision is "DENY"
    And the filters that ran are "operation-risk, path-match, sensitive-path-heuristic, allowlist, argument, capability"
    And the filter "argument" scores 2.0
    And the meta-rules add 0.0

  @PIPE-2 @PIPE-4 @SCORE-8
  Scenario: The second phase ends the pipeline, but is itself finished
    When I test `run rm -rf /`
    Then the score is 10.0
    And the decision is "DENY"
    And 12 filters ran

  @PIPE-3
  Scenario: Exactly 8.0 after the first phase goes on
    When I test `read /etc/shadow`
    Then the score is 8.0
    And 18 filters ran

  @PIPE-2 @PIPE-3
  Scenario: The second phase's check counts both phases
    Given the rule file "commands.toml":
      """
      rules = [
        { id = "seven", pattern = "at-the-line", score = 7.0, severity = "error", message = "Seven" },
        { id = "more", pattern = "past-the-line", score = 7.1, severity = "error", message = "More" },
      ]
      """
    When I test `run at-the-line`
    Then 18 filters ran
    When I test `run past-the-line`
    Then 12 filters ran

  @PIPE-4
  Scenario: A later filter of the same phase can bring the sum back under the line
    Given the rule file "allowlist.toml":
      """
      allow = [{ pattern = "*.pem" }]
      """
    And the rule file "paths.toml":
      """
      rules = [{ id = "pem", pattern = "*.pem", operations = ["read"], score = 5.0, severity = "error", message = "A key" }]
      """
    When I test `read /srv/app/site.pem`
    Then the score is 8.0
    And 18 filters ran

  @PIPE-7
  Scenario Outline: The early stop moves with the deny threshold
    Given the config:
      """
      [proxy]
      auto_deny_threshold = <deny>
      """
    When I test `<call>`
    Then <count> filters ran

    Examples:
      | deny | call              | count |
      | 5.9  | read /home/u/.env | 6     |
      | 10.0 | run rm -rf /      | 18    |

  @PIPE-8
  Scenario: A filter that is switched off leaves no trace
    Given the config:
      """
      [proxy.destructive_action]
      enabled = false
      """
    When I test `run ls`
    Then the filter "destructive-action" did not run
    And the output contains "17 active"
