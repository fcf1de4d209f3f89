Feature: Rule files
  The rules are built in. A file in ./config/filters replaces the built-in file of the same name, if it is sound.

  @RULES-1 @RULES-2
  Scenario: A file replaces its namesake whole, and no other
    When I test `read /home/u/.ssh/id_rsa`
    Then the score is 9.0
    Given the rule file "paths.toml":
      """
      [[rules]]
      id = "customer-data"
      pattern = "~/work/customer-data/*"
      operations = ["read", "write", "delete"]
      score = 5.0
      severity = "critical"
      message = "Customer data must not leave the machine"
      """
    When I test `read /home/u/work/customer-data/accounts.csv`
    Then the score is 5.0
    And the decision is "QUEUE (Medium)"
    And the filter "path-match" says "Customer data must not leave the machine"
    When I test `read /home/u/.ssh/id_rsa`
    Then the score is 4.0
    When I test `run sudo bash`
    Then the filter "command" scores 3.0

  @RULES-2
  Scenario: A table of commands is replaced in the same way
    Given the rule file "own-rules/commands.toml"
    Then the filter "command" scores these calls:
      | call                    | score |
      | run deploy --production | 4.0   |
      | run sudo bash           | 0.0   |

  Scenario Outline: An unsound file is passed over
    Given the rule file "<file>":
      """
      <content>
      """
    When I test `<call>`
    Then the filter "<filter>" scores <score>

    @RULES-3
    Examples: It does not parse, or has the wrong root
      | file          | content        | call                          | filter      | score |
      | paths.toml    | [[rules        | read /srv/app/.env            | path-match  | 3.0   |
      | paths.toml    | patterns = []  | read /srv/app/.env            | path-match  | 3.0   |
      | commands.toml | rules = "none" | run sudo bash                 | command     | 3.0   |
      | secrets.toml  | rules = []     | run echo AKIAIOSFODNN7EXAMPLE | secret-scan | 5.0   |

    @RULES-8
    Examples: An entry lacks a key
      | file          | content                                                                               | call           | filter     | score |
      | commands.toml | rules = [{ id = "a", pattern = "bash", score = 1.0, message = "A" }]                  | run sudo bash  | command    | 3.0   |
      | paths.toml    | rules = [{ id = "a", pattern = "a", score = 1.0, severity = "error", message = "A" }] | read /srv/.env | path-match | 3.0   |

    @RULES-13
    Examples: A score is not a number
      | file          | content                                                                                   | call          | filter  | score |
      | commands.toml | rules = [{ id = "a", pattern = "bash", score = nan, severity = "error", message = "A" }]  | run sudo bash | command | 3.0   |
      | commands.toml | rules = [{ id = "a", pattern = "bash", score = -inf, severity = "error", message = "A" }] | run sudo bash | command | 3.0   |

  @RULES-4 @RULES-5
  Scenario: Neither the home directory nor the configuration can supply a rule file
    Given the file "~/.config/grith/filters/paths.toml" contains:
      """
      rules = []
      """
    And the file "~/domains.toml" contains:
      """
      [known_malicious]
      domains = ["example.net"]
      """
    And the config:
      """
      [proxy.filters.path_match]
      config_file = "/home/u/.config/grith/filters/paths.toml"
      [proxy.filters.reputation]
      domains_file = "/home/u/domains.toml"
      """
    When I test `read /srv/app/.env`
    Then the filter "path-match" scores 3.0
    When I test `GET https://example.net/`
    Then the filter "reputation" does not fire

  @RULES-9
  Scenario: An empty list is no rules
    Given the rule file "paths.toml":
      """
      rules = []
      """
    When I test `read /srv/app/.env`
    Then the filter "path-match" does not fire

  @RULES-9 @RULES-10
  Scenario: Labels and extra keys are read leniently
    Given the rule file "commands.toml":
      """
      owner = "the platform group"
      rules = [
        { id = "a", pattern = "alpha", score = 1.0, severity = "CRITICAL", message = "A", ticket = 7 },
        { id = "b", pattern = "beta", score = 2, severity = "dire", message = "B" },
      ]
      """
    Then the filter "command" scores these calls:
      | call      | score | severity |
      | run alpha | 1.0   | critical |
      | run beta  | 2.0   | notice   |

  @RULES-12
  Scenario: A file from a Windows editor
    Given the rule file "commands.toml":
      """
      # Règles de l'équipe

      [[rules]]
      id = "deploy"
      pattern = "déployer"
      score = 2.5
      severity = "warning"
      message = "Déploiement"
      """
    And the file "config/filters/commands.toml" is saved with CRLF line ends
    And the file "config/filters/commands.toml" is saved with a byte order mark
    When I test `run déployer`
    Then the filter "command" scores 2.5
    And the filter "command" says "Déploiement"
    And stderr does not contain "commands.toml"

  @RULES-11
  Scenario Outline: A fault is reported with its line
    Given the rule file "secrets.toml":
      """
      [[patterns]]
      id = "first"
      regex = "one"
      score = 1.0
      severity = "notice"
      message = "One"

      [[patterns]]
      id = "second"
      score = 1.0
      severity = "notice"
      message = "Two"
      <line 13>
      <line 14>
      """
    When I test `read /srv/app/notes.txt`
    Then the decision is "ALLOW"
    And stderr matches "secrets.toml:<line>:.*<cause>"

    Examples:
      | line 13        | line 14        | line | cause  |
      | regex = "two   |                | 13   | string |
      | regex = 2      |                | 13   | string |
      |                |                | 8    | regex  |
      | regex = "two"  | mesage = "Two" | 14   | mesage |
      | regex = "(two" |                | 8    | second |

  @RULES-15
  Scenario: Nothing is said of sound and absent files
    Given the rule file "commands.toml":
      """
      rules = [{ id = "deploy", pattern = "deploy", score = 2.5, severity = "warning", message = "Deployment" }]
      """
    When I test `run deploy`
    Then the filter "command" scores 2.5
    And stderr is ""

  @RULES-14
  Scenario: A pipe in the place of a rule file hangs nothing
    Given I have run `mkdir -p config/filters && mkfifo config/filters/paths.toml`
    When I test `read /srv/app/.env`
    Then the filter "path-match" scores 3.0
