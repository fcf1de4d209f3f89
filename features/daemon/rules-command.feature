Feature: The command rules exports, checks and lists the rules

  @RULES-18
  Scenario: The unchanged export has no fault, and scores as the built-in rules do
    Given I have run `grith rules export config/filters`
    And I have run `grith rules check config/filters`
    Then the output is "0 faults in 11 rule files."
    And the filter "secret-scan" scores these calls:
      | call                                             | score |
      | run echo AKIAIOSFODNN7EXAMPLE                    | 5.0   |
      | run env vendor_creds=q7zx9k2mw4vb8nr5tj3hy6 make | 4.0   |
      | run env vendor_creds=example7zx9k2mw4vb8nr5 make | 0.0   |
    When I test `GET https://github.com/`
    Then the score is -1.5
    And stderr is ""

  @RULES-18
  Scenario: An edit to the export takes effect, and a second export does not undo it
    Given I have run `grith rules export config/filters && sed -i s/glpat-/acmepat-/ config/filters/secrets.toml`
    When I run `grith rules export config/filters`
    Then the exit code is 1
    And stderr contains "secrets.toml"
    When I test `run echo acmepat-${repeat:20:a}`
    Then the filter "secret-scan" scores 5.0
    Given I have run `grith rules export --force config/filters`
    When I test `run echo acmepat-${repeat:20:a}`
    Then the filter "secret-scan" does not fire

  @RULES-19
  Scenario: A check names every fault, a misnamed file among them
    Given the file "mine/paths.toml" contains:
      """
      rules = [
        { id = "a", pattern = "~/a/*", operations = ["raed"], score = 5.0, severity = "error", message = "A" },
        { id = "b", pattern = "~/b/", operations = ["read"], score = 5.0, severity = "error", message = "B" },
      ]
      """
    And the file "mine/command.toml" contains:
      """
      rules = []
      """
    When I run `grith rules check mine`
    Then the exit code is 1
    And stdout contains "mine/paths.toml:2: unknown operation \"raed\": did you mean \"read\"?"
    And stdout contains "mine/paths.toml:3: "
    And stdout matches "mine/command.toml: .*did you mean .commands.toml"
    And stdout contains "3 faults in 2 rule files."

  @RULES-19
  Scenario: With no folder it checks what applies here, and a folder with no rules is an error
    Given I have run `grith rules check`
    And the file "~/.config/grith/rules.d/mine.toml" contains:
      """
      egress.mode = "strict"
      """
    When I run `grith rules check`
    Then the exit code is 1
    And stdout contains "rules.d/mine.toml:1: "
    When I run `mkdir empty && grith rules check empty`
    Then the exit code is 1
    And stderr contains "no rule file"

  @RULES-20
  Scenario: A list says where each rule comes from
    Given the file "~/.config/grith/rules.d/books.toml" contains:
      """
      # Mine
      rules = [{ id = "ledgers", pattern = "~/books/*", operations = ["read"], score = 9.0, severity = "critical", message = "The books" }]
      """
    And the rule file "egress.toml":
      """
      [egress]
      mode = "enforce"
      """
    When I run `grith rules list`
    Then stdout matches "rules +\S+/.config/grith/rules.d/books.toml:2 +ledgers  9.0  ~/books/[*]"
    And stdout matches "rules +built in +ssh-private-key"
    And stdout matches "egress.mode +config/filters/egress.toml:2 +.enforce"
    And stdout matches "egress.blocked_ports +built in +23"
    And stdout matches "fallback.patterns +built in +generic-api-key"
    And stdout does not match "egress.trusted_domains +built in"
    When I run `grith rules list --own paths`
    Then stdout contains "ledgers"
    And stdout does not match "built in|egress"

  @RULES-20
  Scenario: A later value takes the place of an earlier one, and each item has its own line
    Given the file ".grith/rules.d/a.toml" contains:
      """
      deny = [{ pattern = "*.sql" }]
      [egress]
      mode = "monitor"
      blocked_ports = [
        81,
        82,
      ]
      """
    When I run `grith rules list egress`
    Then stdout matches "egress.blocked_ports +built in +25\n.*egress.blocked_ports +.grith/rules.d/a.toml:5 +81\n.*a.toml:6 +82\n"
    And stdout matches "egress.mode +.grith/rules.d/a.toml:3 +.monitor"
    And stdout matches "egress.enabled +built in +true"
    And stdout does not match "egress.mode +built in|sql|a.toml:.*(true|false)"
