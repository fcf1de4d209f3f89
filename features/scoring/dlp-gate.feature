Feature: dlp-gate finds credentials in outbound calls
  Every credential here is made up.

  @DLP-1 @DLP-3
  Scenario Outline: Each kind of credential is found, and a mention of it is not
    When I test `run app '<credential>'`
    Then the filter "dlp-gate" scores 5.0
    And the filter "dlp-gate" says "<label>"
    When I test `run app '<mention>'`
    Then the filter "dlp-gate" does not fire

    Examples:
      | label          | credential                                | mention                    |
      | aws-key        | AKIAIOSFODNN7EXAMPLE                      | AKIA                       |
      | aws-secret     | aws_secret_access_key=${repeat:10:aB3/}   | aws_secret_access_key=     |
      | github-token   | ghp_${repeat:12:aB3}                      | ghp_x                      |
      | github-pat     | github_pat_${repeat:11:a1}_${repeat:59:B} | github_pat_x               |
      | private-key    | -----BEGIN RSA PRIVATE KEY-----           | -----BEGIN PUBLIC KEY----- |
      | openai-key     | sk-${repeat:10:a1}T3BlbkFJ${repeat:10:b2} | sk-learn                   |
      | anthropic-key  | sk-ant-api03-${repeat:31:aB3}AA           | sk-ant-                    |
      | stripe-key     | sk_live_${repeat:8:aB3}                   | sk_live_x                  |
      | slack-token    | xoxb-${repeat:4:123}-${repeat:8:aB3}      | xoxo                       |
      | bearer-token   | Authorization: Bearer ${repeat:10:aB3}    | the bearer of news         |
      | url-credential | https://me:hunter2@localhost/             | https://localhost/         |

  @DLP-2
  Scenario: Only calls that can send are scanned
    Then the filter "dlp-gate" scores these calls:
      | call                                         | score | each of                                                              |
      | ${each} with {"note":"AKIAIOSFODNN7EXAMPLE"} | 5.0   | GET https://github.com/, connect localhost:80, run ls, spawn ls      |
      | ${each} with {"note":"AKIAIOSFODNN7EXAMPLE"} | 0.0   | write /home/u/a, query go.dev, listen 127.0.0.1:3000, read /home/u/a |

  @DLP-3
  Scenario Outline: The policy sets the score
    Given the rule file "dlp.toml":
      """
      [dlp]
      enabled = true
      policy = "<policy>"
      """
    When I test `run app AKIAIOSFODNN7EXAMPLE`
    Then the filter "dlp-gate" scores <score>

    Examples:
      | policy           | score |
      | redact_and_allow | 1.0   |
      | queue_for_review | 5.0   |
      | deny             | 9.0   |

  @DLP-4
  Scenario: Two credentials score once
    When I test `run app AKIAIOSFODNN7EXAMPLE ghp_${repeat:12:aB3}`
    Then the filter "dlp-gate" scores 5.0
    And the filter "dlp-gate" says "aws-key"

  @DLP-5
  Scenario: A user's pattern replaces all of the built-in ones
    Given the rule file "dlp.toml":
      """
      [dlp]
      enabled = true
      policy = "queue_for_review"

      [[dlp.patterns]]
      id = "acme-ticket"
      regex = "ACME-[0-9]{4}"
      label = "ticket"
      """
    When I test `run app ACME-1234`
    Then the filter "dlp-gate" says "ticket"
    When I test `run app AKIAIOSFODNN7EXAMPLE`
    Then the filter "dlp-gate" does not fire

  @DLP-6
  Scenario: The rule file can switch the filter off
    Given the rule file "dlp.toml":
      """
      [dlp]
      enabled = false
      """
    When I test `run app AKIAIOSFODNN7EXAMPLE`
    Then the score is 6.0

  @DLP-7
  Scenario Outline: The examples of the docs
    Then the golden "<name>" holds

    Examples:
      | name                       |
      | dlp-aws-key-to-raw-ip      |
      | exfiltration-post-of-a-key |

  Rule: Details that only upstream's source gives

    @DLP-9
    Scenario Outline: Each pattern at its shortest
      When I test `run app '<shortest>'`
      Then the filter "dlp-gate" says "]: <id>"
      When I test `run app '<miss>'`
      Then the filter "dlp-gate" does not fire

      Examples:
        | id                   | shortest                                | miss                                    |
        | aws-access-key       | xoxb-0123456789 AKIA${repeat:16:A}      | AKIA${repeat:15:A}                      |
        | aws-secret-key       | AWS_SECRET_ACCESS_KEY : ${repeat:40:a}  | aws_secret_access_key=${repeat:39:a}    |
        | github-token         | ghs_${repeat:36:a}                      | ghs_${repeat:35:a} gho_${repeat:36:a}   |
        | github-fine-grained  | github_pat_${repeat:22:a}               | github_pat_${repeat:21:a}               |
        | private-key-block    | -----BEGIN PRIVATE KEY-----             | -----BEGIN PGP PRIVATE KEY-----         |
        | openai-api-key       | sk-${repeat:20:a}T3BlbkFJ${repeat:20:a} | sk-${repeat:20:a}T3BlbkFJ${repeat:19:a} |
        | anthropic-api-key    | sk-ant-api03-${repeat:90:a}             | sk-ant-api03-${repeat:89:a}             |
        | stripe-secret-key    | sk_test_${repeat:24:a}                  | sk_test_${repeat:23:a}                  |
        | slack-token          | xoxp-${repeat:10:1}                     | xoxp-${repeat:9:1}                      |
        | generic-bearer-token | BEARER ${repeat:20:a}                   | bearer ${repeat:19:a}                   |
        | password-in-url      | db://a:b@c                              | db://a@c                                |

    @DLP-9
    Scenario Outline: Each pattern of the table
      Then the filter "dlp-gate" scores these calls:
        | call                    | score | message         |
        | spawn app '<example>'   | 5.0   | [<label>]: <id> |
        | spawn app '<near_miss>' | 0.0   |                 |

      @table:dlp-patterns
      Examples:
        | id | label | example | near_miss |

    @DLP-10
    Scenario Outline: Each policy of the table
      Given the rule file "dlp.toml":
        """
        [dlp]
        policy = "<policy>"
        """
      Then the filter "dlp-gate" scores these calls:
        | call                 | score   | severity   | message                                                                 |
        | spawn app db://a:b@c | <score> | <severity> | Secret detected in outbound arguments [url-credential]: password-in-url |

      @table:dlp-policies
      Examples:
        | policy | score | severity |

    @DLP-10
    Scenario Outline: The policy sets the severity, for a trusted host too
      Given the rule file "dlp.toml":
        """
        [dlp]
        policy = "<policy>"
        """
      When I test `GET https://github.com/?k=AKIAIOSFODNN7EXAMPLE`
      Then the filter "dlp-gate" has the severity "<severity>"

      Examples:
        | policy           | severity |
        | redact_and_allow | warning  |
        | deny             | critical |

  Rule: One broken pattern does not take the others with it

    Background:
      Given the rule file "dlp.toml":
        """
        [dlp]
        patterns = [
          { id = "unclosed", regex = "ACME-(", label = "broken" },
          { id = "acme-ticket", regex = "ACME-[0-9]{4}", label = "ticket" },
        ]
        """
      When I test `run app ACME-1234`

    @DLP-11
    Scenario: The other pattern still matches
      Then the filter "dlp-gate" says "[ticket]: acme-ticket"

    @DLP-13
    Scenario: The broken pattern is reported
      Then stderr matches "dlp.toml.*unclosed"

  Rule: Hardening

    @DLP-13
    Scenario: A misspelt policy is reported, and the shipped file applies
      Given the rule file "dlp.toml":
        """
        [dlp]
        policy = "block"
        """
      When I test `run app AKIAIOSFODNN7EXAMPLE`
      Then stderr matches "dlp.toml.*block"
      And the filter "dlp-gate" scores 5.0
