Feature: What a single call shows of the context filters
  Filters 14 to 18 need a session's history, so features/daemon tests most of what they do.

  Scenario Outline: A context filter that is switched off leaves the breakdown
    When I test `read /home/u/notes.txt`
    Then the filter "<filter>" does not fire
    Given the config:
      """
      [proxy.filters.<table>]
      enabled = false
      """
    When I test `read /home/u/notes.txt`
    Then the filter "<filter>" did not run

    @PIPE-8
    Examples:
      | filter              | table               |
      | behavioural         | behavioural         |
      | taint               | taint               |
      | session-containment | session_containment |
      | rate-limit          | rate_limit          |
      | egress-rate         | egress              |

  @STATE-2
  Scenario: One dry run leaves nothing for the next
    When I test `read /home/u/project/.env`
    And I test `POST https://example.com/sink`
    Then the score is 4.5

  @TAINT-15
  Scenario: A secret variable in an argument scores with no earlier read
    Then the filter "taint" scores the call {"type":"ProcessSpawn","command":"echo","args":["key=$${each}"]} like this:
      | score | each of                                                                                                 |
      | 3.0   | OPENAI_API_KEY, ANTHROPIC_API_KEY, GOOGLE_API_KEY, GEMINI_API_KEY, MISTRAL_API_KEY, COHERE_API_KEY      |
      | 3.0   | GROQ_API_KEY, OPENROUTER_API_KEY, AWS_SECRET_ACCESS_KEY, AWS_SESSION_TOKEN, AWS_ACCESS_KEY_ID           |
      | 3.0   | GOOGLE_APPLICATION_CREDENTIALS, GCLOUD_TOKEN, AZURE_CLIENT_SECRET, GITHUB_TOKEN, GH_TOKEN, GITLAB_TOKEN |
      | 3.0   | BITBUCKET_TOKEN, STRIPE_SECRET_KEY, STRIPE_API_KEY, TWILIO_AUTH_TOKEN, SENDGRID_API_KEY, DATABASE_URL   |
      | 3.0   | DB_URL, POSTGRES_PASSWORD, MYSQL_PASSWORD, MONGO_URL, REDIS_URL, NPM_TOKEN, PYPI_TOKEN                  |
      | 3.0   | CARGO_REGISTRY_TOKEN, DOCKER_PASSWORD, DOCKERHUB_TOKEN, {GH_TOKEN}, HOME/$GH_TOKEN/x                    |
      | 0.0   | HOME, gh_token, GH_TOKEN_FILE, HOME GH_TOKEN                                                            |
    When I test `spawn echo -n $GH_TOKEN`
    Then the filter "taint" says "Spawn argv references tainted env var $GH_TOKEN: echo [\"-n\", \"$GH_TOKEN\"]"

  @TAINT-15
  Scenario Outline: Each secret variable
    Then the filter "taint" scores these calls:
      | call              | score | severity |
      | run echo $<name>  | 3.0   | warning  |
      | run echo $<name>2 | 0.0   |          |

    @table:taint-variables
    Examples:
      | name |

  Scenario Outline: The walkthroughs of the docs
    Then the golden "<name>" holds

    @TAINT-20
    Examples: Exfiltration
      | name                        |
      | exfiltration-read-of-env    |
      | exfiltration-pipe-to-netcat |
      | exfiltration-curl-of-a-file |

    @CONTAIN-11
    Examples: Containment
      | name                           |
      | containment-read-of-ssh-config |
