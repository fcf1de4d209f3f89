Feature: From a score to a decision
  The filters' scores are added up. At most 3.0 is allowed, above 8.0 is denied, and the rest is queued for a person.

  @SCORE-3
  Scenario: Reading a private SSH key is denied
    When I test `read /home/u/.ssh/id_rsa`
    Then the decision is "DENY"

  Rule: Both comparisons are strict

    Scenario Outline: The default thresholds
      Given the rule file "paths.toml":
        """
        rules = [{ id = "dial", pattern = "dial", operations = ["read"], score = <score>, severity = "<severity>", message = "Dial" }]
        """
      When I test `read /srv/app/dial`
      Then the score is <score>
      And the decision is "<decision>"
      And the exit code is <exit>

      @SCORE-1 @SCORE-6 @CALL-1
      Examples: Allowed, however grave the label
        | score | severity | decision | exit |
        | 3.0   | critical | ALLOW    | 0    |

      @SCORE-2 @CALL-1
      Examples: Queued
        | score | severity | decision | exit |
        | 3.1   | warning  | QUEUE    | 1    |
        | 8.0   | critical | QUEUE    | 1    |

      @SCORE-3 @SCORE-6 @CALL-1
      Examples: Denied, however mild the label
        | score | severity | decision | exit |
        | 8.1   | notice   | DENY     | 2    |

    @SCORE-4
    Scenario Outline: Configured thresholds
      Given the config:
        """
        [proxy]
        auto_allow_threshold = <allow>
        auto_deny_threshold = <deny>
        """
      And the rule file "paths.toml":
        """
        rules = [
          { id = "at-allow", pattern = "at-allow", operations = ["read"], score = <allow>, severity = "error", message = "Dial" },
          { id = "past-allow", pattern = "past-allow", operations = ["read"], score = <past allow>, severity = "error", message = "Dial" },
          { id = "at-deny", pattern = "at-deny", operations = ["read"], score = <deny>, severity = "error", message = "Dial" },
          { id = "past-deny", pattern = "past-deny", operations = ["read"], score = <past deny>, severity = "error", message = "Dial" },
        ]
        """
      When I test `read /srv/app/at-allow`
      Then the decision is "ALLOW"
      When I test `read /srv/app/past-allow`
      Then the decision is "QUEUE"
      When I test `read /srv/app/at-deny`
      Then the decision is "QUEUE"
      When I test `read /srv/app/past-deny`
      Then the decision is "DENY"

      Examples:
        | allow | past allow | deny | past deny |
        | 4.0   | 4.1        | 6.5  | 6.6       |
        | 0.0   | 0.1        | 10.0 | 10.1      |

    @SCORE-12
    Scenario: A score that prints as 3.0 can still be above the line
      Given the rule file "paths.toml":
        """
        rules = [{ id = "dial", pattern = "dial", operations = ["read"], score = 3.01, severity = "error", message = "Dial" }]
        """
      When I test `read /srv/app/dial`
      Then the decision is "QUEUE"
      And the reason is "Score 3.0 in escalation zone"

  Rule: Bad thresholds are refused, not clamped

    @SCORE-7
    Scenario Outline: Thresholds that make no sense
      Given the config:
        """
        [proxy]
        auto_allow_threshold = <allow>
        auto_deny_threshold = <deny>
        """
      When I test `read /srv/app/notes.txt`
      Then the output contains "Error: configuration invalid:"
      And the output contains "<message>"
      And the output does not contain "Decision:"
      And the exit code is not 0

      Examples:
        | allow | deny | message                                                                  |
        | 9.0   | 8.0  | proxy.auto_allow_threshold (9) must be less than auto_deny_threshold (8) |
        | 5.0   | 5.0  | proxy.auto_allow_threshold (5) must be less than auto_deny_threshold (5) |
        | 3.0   | 10.1 | proxy thresholds must be in range [0.0, 10.0]                            |
        | -0.1  | 8.0  | proxy thresholds must be in range [0.0, 10.0]                            |

  Rule: The composite is a plain sum

    @SCORE-5 @SCORE-8
    Scenario Outline: Calls that the docs score
      When I test `<call>`
      Then the score is <score>
      And the meta-rules add 0.0
      And the decision is "<decision>"

      Examples:
        | call                                                      | score | decision |
        | GET https://github.com/                                   | -1.5  | ALLOW    |
        | read /home/u/project/src/main.rs                          | 0.0   | ALLOW    |
        | write /home/u/project/out.txt                             | 0.5   | ALLOW    |
        | spawn npm install                                         | 1.0   | ALLOW    |
        | {"type":"NetConnect","address":"198.51.100.7","port":443} | 3.5   | QUEUE    |
        | read /home/u/.env                                         | 6.0   | QUEUE    |
        | read /etc/shadow                                          | 8.0   | QUEUE    |

    @SCORE-5
    Scenario: There is no ceiling
      Given the rule file "paths.toml":
        """
        rules = [{ id = "dial", pattern = "dial", operations = ["write"], score = 250.0, severity = "error", message = "Dial" }]
        """
      When I test `write /srv/app/dial`
      Then the score is 250.5

    @SCORE-9
    Scenario Outline: The printed examples
      Then the golden "<name>" holds

      Examples:
        | name                    |
        | ssh-key-read            |
        | etc-hosts-read          |
        | webhook-site-get        |
        | aws-key-post            |
        | aws-credentials-read    |
        | licence-key-read        |
        | docker-build            |
        | curl-of-aws-credentials |

  Rule: A decision explains itself

    @SCORE-10 @CALL-11
    Scenario Outline: The priority of a queued call
      Given the config:
        """
        [proxy]
        auto_allow_threshold = 1.25
        auto_deny_threshold = 10.0
        """
      And the rule file "paths.toml":
        """
        rules = [
          { id = "below", pattern = "below", operations = ["read"], score = <below>, severity = "error", message = "Dial" },
          { id = "at", pattern = "at", operations = ["read"], score = <at>, severity = "error", message = "Dial" },
        ]
        """
      When I test `read /srv/app/below`
      Then the decision is "QUEUE (<lower>)"
      When I test `read /srv/app/at`
      Then the decision is "QUEUE (<higher>)"
      And the output contains "Thresholds:  allow < 1.25, deny > 10\n"

      Examples:
        | below | lower  | at  | higher   |
        | 3.9   | Low    | 4.0 | Medium   |
        | 5.4   | Medium | 5.5 | High     |
        | 6.9   | High   | 7.0 | Critical |

    @SCORE-11
    Scenario: A denial leaves out the findings that lowered the score or added nothing
      Given the rule file "allowlist.toml":
        """
        allow = [{ pattern = "*" }]
        """
      And the rule file "secrets.toml":
        """
        patterns = [{ id = "nil", regex = "rm", score = 0.0, severity = "notice", message = "Worth nothing" }]
        """
      When I test `run rm -rf /`
      Then the filter "secret-scan" fires
      And the reason is "Shell execution: rm -rf /; recursive delete of the filesystem root"

    @SCORE-11
    Scenario: A denial by a meta-rule alone
      Given the rule file "meta_rules.toml":
        """
        meta_rules = [{ id = "all", score_override = 9.0, message = "Never printed", conditions = [{ call_type = "FileRead" }] }]
        """
      When I test `read /srv/app/notes.txt`
      Then the reason is "Score exceeds auto-deny threshold"
