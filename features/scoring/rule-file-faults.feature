Feature: A fault in a rule file is reported so that its author can mend it
  The report names the file, the line and the cause. A file without a fault draws none.

  @RULES-11
  Scenario Outline: A value of the wrong type
    Given the rule file "<file>":
      """
      # Ours
      <content>
      """
    When I test `read /srv/a`
    Then stderr matches "<file>:2: .*<cause>.*ignored"

    Examples:
      | file          | content                                                                         | cause         |
      | egress.toml   | egress.mode = 1                                                                 | a string      |
      | egress.toml   | egress.enabled = "yes"                                                          | true or false |
      | egress.toml   | egress.entropy_threshold = "high"                                               | a number      |
      | egress.toml   | egress.entropy_threshold = inf                                                  | finite        |
      | egress.toml   | egress.blocked_ports = ["23"]                                                   | whole number  |
      | egress.toml   | egress.blocked_ports = 23                                                       | a list        |
      | egress.toml   | egress = [1]                                                                    | array         |
      | commands.toml | rules = [{ id = "a", pattern = "a", score = 1.0, severity = 3, message = "A" }] | a string      |

  @RULES-11 @RULES-17
  Scenario: The line is that of the very entry, in any layout
    Given the rule file "meta_rules.toml":
      """
      [[meta_rules]]
      id = "a"
      message = "A"
      [[meta_rules.conditions]]
      filter = "taint"
      [[meta_rules.conditions]]
      filter = "tiant"

      [[meta_rules]]
      id = "b"
      message = "B"
      conditions = [
        { call_type = "FileRead" },
        { call_type = "FileReed" },
      ]
      """
    And the rule file "egress.toml":
      """
      egress.trusted_domains = [
        "*.a.example", "unix:/run/a",
        "b.example/x",
      ]
      """
    And the rule file "canary.toml":
      """
      # Ours
      [[canary.tokens]]
      id = "a"
      label = "a"
      value = "a"
      [[canary.tokens]]
      id = "b"
      """
    When I test `read /srv/a`
    Then stderr matches "meta_rules.toml:7: .*tiant"
    And stderr matches "meta_rules.toml:14: .*FileReed"
    And stderr matches "egress.toml:3: .*b.example/x"
    And stderr matches "canary.toml:6: .*label"
    And stderr does not match "meta_rules.toml:(5|13):|egress.toml:2:"

  @RULES-17
  Scenario: A suggestion is made only for a near spelling
    Given the rule file "paths.toml":
      """
      rules = [
        { id = "a", pattern = "a", operations = ["delxxe"], score = 1.0, severity = "ERROR", message = "A" },
        { id = "b", pattern = "a", operations = ["dexxxe"], score = 1.0, severity = "notice", message = "A" },
        { id = "c", pattern = "a", operations = ["li"], score = 1.0, severity = "warning", message = "A" },
        { id = "d", pattern = "a", operations = ["read|list write"], score = 1.0, severity = "critical", message = "A" },
        { id = "e", pattern = "a", operations = ["READ"], score = 1.0, severity = "", message = "A" },
      ]
      """
    When I test `read /srv/a`
    Then stderr matches "paths.toml:2: .*did you mean .delete.\?"
    And stderr matches "paths.toml:3: .*.read., .write., .delete., .list."
    And stderr matches "paths.toml:4: .*.read., .write., .delete., .list."
    And stderr matches "paths.toml:5: .*did you mean .read., .list., .write.\?"
    And stderr matches "paths.toml:6: .*did you mean .read.\?"
    And stderr matches "paths.toml:6: .*.notice., .warning., .error., .critical.\n"
    And stderr does not match "paths.toml:[2-5]: .*severity"

  @RULES-17 @RULES-15
  Scenario: Patterns that can never match, beside their like that can
    Given the rule file "paths.toml":
      """
      rules = [
        { id = "a", pattern = "", operations = ["read"], score = 1.0, severity = "error", message = "A" },
        { id = "b", pattern = "$PWD/a", operations = ["read"], score = 1.0, severity = "error", message = "A" },
        { id = "c", pattern = "../a", operations = ["read"], score = 1.0, severity = "error", message = "A" },
        { id = "d", pattern = "/a//b", operations = ["read"], score = 1.0, severity = "error", message = "A" },
        { id = "e", pattern = "a$", operations = ["read", "write", "delete", "list"], score = 1.0, severity = "error", message = "A" },
        { id = "f", pattern = "/a/*/b*", operations = ["read"], score = 1.0, severity = "error", message = "A" },
      ]
      """
    And the rule file "commands.toml":
      """
      rules = [
        { id = "a", pattern = "", score = 0.0, severity = "error", message = "A" },
        { id = "b", pattern = "^make", score = 1.0, severity = "error", message = "A" },
        { id = "c", pattern = 'make\sall', score = 1.0, severity = "error", message = "A" },
        { id = "d", pattern = "rm .*", score = 1.0, severity = "error", message = "A" },
        { id = "e", pattern = "rm ~/.*", score = 1.0, severity = "error", message = "A" },
      ]
      """
    And the rule file "allowlist.toml":
      """
      deny = [
        { pattern = "$HOME/a" },
        { pattern = "*~/a" },
      ]
      """
    And the rule file "domains.toml":
      """
      known_safe.domains = ["https://a.example"]
      """
    And the rule file "secrets.toml":
      """
      patterns = []
      fallback = { score = 4.0, severity = "error", message = "A", patterns = [{ id = "open", regex = "(" }] }
      """
    When I test `read /srv/a`
    Then stderr matches "(?s)paths.toml:2: .*paths.toml:3: .*paths.toml:4: .*paths.toml:5: "
    And stderr matches "commands.toml:2: .*every command"
    And stderr matches "(?s)commands.toml:3: .*not a regex.*commands.toml:4: .*not a regex"
    And stderr matches "allowlist.toml:2: .*did you mean .[*]/a"
    And stderr matches "domains.toml:1: .*did you mean .a.example"
    And stderr matches "secrets.toml:2: .*open"
    And stderr does not match "paths.toml:[67]:|commands.toml:[56]:|allowlist.toml:3:"

  @RULES-16
  Scenario Outline: An addition holds path rules or command rules, by its name and its patterns
    A path rule needs operations, so without them it is reported, while a command rule works.

    Given the file ".grith/rules.d/<name>" contains:
      """
      rules = [{ id = "a", pattern = "<pattern>", score = 1.5, severity = "error", message = "A" }]
      """
    When I test `run echo <pattern>`
    Then the filter "command" scores <score>
    And stderr <report> "operations"

    Examples:
      | name          | pattern | score | report           |
      | a.TOML        | a/b     | 1.5   | does not contain |
      | a.toml        | ~/a     | 0.0   | contains         |
      | a.toml        | a/*     | 0.0   | contains         |
      | My-Paths.toml | a       | 0.0   | contains         |
      | commands.toml | ./a     | 1.5   | does not contain |
      | a.txt         | a       | 0.0   | does not contain |

  @RULES-16 @RULES-11
  Scenario: A file that serves several kinds reports only the keys that none of them has
    Given the file ".grith/rules.d/a.toml" contains:
      """
      deny = [{ pattern = "*.sql" }]
      owner = "ann"
      egress = { mode = "enforce", deny = 1 }
      """
    And the file ".grith/rules.d/empty.toml" contains:
      """
      # Nothing yet
      """
    And the rule file "commands.toml":
      """
      rules = []
      deny = []
      """
    When I test `read /srv/a.sql`
    Then the filter "allowlist" scores 3.0
    And stderr matches "a.toml:2: .*owner"
    And stderr matches "a.toml:3: .*deny"
    And stderr matches "commands.toml:2: .*deny"
    And stderr does not match "(?s)a.toml:1:|empty.toml|key .egress.|owner.*owner"

  @RULES-16
  Scenario: An addition extends the patterns that a sparse dlp.toml inherits
    Given the rule file "dlp.toml":
      """
      dlp.policy = "deny"
      """
    And the file ".grith/rules.d/a.toml" contains:
      """
      dlp.patterns = [{ id = "acme", label = "acme", regex = "ACME-[0-9]", keyword = "Acme" }]
      """
    Then the filter "dlp-gate" scores these calls:
      | call             | score | each of                      |
      | run echo ${each} | 9.0   | ACME-1, AKIAIOSFODNN7EXAMPLE |

  @RULES-14
  Scenario: A folder of additions that cannot be read is reported
    Given I have run `mkdir -p .grith/rules.d && chmod 0 .grith/rules.d`
    When I test `read /srv/app/.env`
    Then the filter "path-match" scores 3.0
    And stderr contains "rules.d"

  @RULES-16 @RULES-15
  Scenario: However a file that serves several kinds is laid out, it draws no warning
    Given the file ".grith/rules.d/a.toml" contains:
      """
      egress.mode = "enforce"
      egress.blocked_ports = [81]

      [[deny]]
      pattern = "*.sql"

      [[deny]]
      pattern = "*.csv"

      [[canary.tokens]]
      id = "a"
      label = "a"
      value = "yellow-bird"
      """
    When I test `read /srv/a.csv`
    Then the filter "allowlist" scores 3.0
    And stderr is ""

  @RULES-21
  Scenario: A folder's rule files have a limit together
    Given the file ".grith/rules.d/a.toml" contains:
      """
      deny = [{ pattern = "*.sql" }]
      """
    And I have run `cd .grith/rules.d && head -c $((16777216 - $(wc -c < a.toml))) /dev/zero | tr '\0' '#' > b.toml && echo > c.toml`
    When I test `read /srv/a.sql`
    Then the filter "allowlist" scores 3.0
    And stderr matches "c.toml: .*16 MiB"
    And stderr does not contain "b.toml"
