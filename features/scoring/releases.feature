Feature: What later releases changed in scoring and settings

  Rule: A setting that is ignored is named

    @RELEASE-1
    Scenario Outline: The key is named, and the command goes on
      Given the config:
        """
        <key> = 1
        """
      When I test `read /srv/notes.txt`
      Then the decision is "ALLOW"
      And the output contains "<name>"

      Examples:
        | key                          | name                   |
        | proxy.auto_alow_threshold    | auto_alow_threshold    |
        | proxy.freeze_timeout_seconds | freeze_timeout_seconds |

    @RELEASE-2
    Scenario Outline: The line on stderr
      Given the config:
        """
        <key> = 1
        """
      When I test `read /srv/notes.txt`
      Then stderr matches "^grith: /home/u/.config/grith/config.toml:.* <line>\n$"

      Examples:
        | key                                       | line                                                                             |
        | server.prot                               | unrecognised key `server.prot` - it is being ignored                             |
        | proxy.filters.rate_limit.burst_multiplier | unrecognised key `.*burst_multiplier` - it is being ignored                      |
        | proxy.cold_start_calls                    | `proxy.cold_start_calls` was removed and is being ignored .call-count .*removed. |

  Rule: Listing a credential directory is cheap

    @RELEASE-21
    Scenario: A listing scores 0.5, and a read as before
      Then the filter "sensitive-path-heuristic" scores these calls:
        | call                         | score | severity | message                                    |
        | list /home/u/.aws/sso        | 0.5   | warning  | listed the names in a credential directory |
        | list /home/u/.docker/buildx  | 0.5   | warning  | listed the names in a credential directory |
        | read /home/u/.aws/sso        | 4.0   | error    | access to credential directory             |
        | list /home/u/.aws/signin.pem | 4.0   | error    | key/certificate file                       |

  Rule: Hexadecimal text is no credential

    @RELEASE-27
    Scenario: Hashes are passed over, and a key is not
      Then the filter "secret-scan" scores these calls:
        | call                                                                               | score |
        | run git show 3f8314a22214e6300f15c476802f5089b4d52a87                              | 0.0   |
        | read /srv/blobs/e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855.o | 0.0   |
        | read /srv/cache/x${repeat:8:0f1e2d3c4b5a6978}x                                     | 0.0   |
        | run deploy AKIAZ7Q2XK4M5RT3WV6B                                                    | 5.0   |

  Rule: The variables of the unattended wait

    @RELEASE-23
    Scenario: Each overrides its key
      Given the environment variable "GRITH_SUPERVISOR_UNATTENDED_STREAK" is "7"
      And the environment variable "GRITH_SUPERVISOR_UNATTENDED_TIMEOUT" is "11"
      When I run `grith config`
      Then stdout contains "unattended_review_streak = 7\n"
      And stdout contains "unattended_review_timeout_seconds = 11\n"
