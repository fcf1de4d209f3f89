Feature: A context filter that is switched off adds nothing
  Each scenario makes the same calls before and after the switch, and looks only at the composite.

  @BEHAVE-8
  Scenario: behavioural
    Given the config:
      """
      proxy.filters.behavioural.min_calls_for_baseline = 1
      """
    And the daemon is running
    When I evaluate the call {"type":"DirList","path":"/srv"}
    And I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
    Then the score is 8.0
    Given the config:
      """
      proxy.filters.behavioural.enabled = false
      """
    When the daemon is restarted
    And I evaluate the call {"type":"DirList","path":"/srv"}
    And I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
    Then the score is 5.0

  @TAINT-10 @CONTAIN-8 @RATE-8 @EGRATE-11
  Scenario Outline: The filters of outbound calls
    Given the daemon is running
    When I evaluate the call {"type":"FileRead","path":"/srv/<file>"} <reads> times
    And I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://github.com/"} <requests> times
    Then the score is <score>
    Given the config:
      """
      proxy.filters.<table>.enabled = false
      """
    When the daemon is restarted
    And I evaluate the call {"type":"FileRead","path":"/srv/<file>"} <reads> times
    And I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://github.com/"} <requests> times
    Then the score is at most 0.0

    Examples:
      | table               | file      | reads | requests | score |
      | taint               | token.txt | 2     | 2        | 2.0   |
      | rate_limit          | notes.txt | 2     | 15       | 2.0   |
      | egress              | notes.txt | 10    | 3        | 4.0   |

    @until:0.3.1
    Examples:
      | table               | file     | reads | requests | score |
      | session_containment | keychain | 2     | 2        | 3.5   |

    @since:0.3.2
    Examples:
      | table               | file     | reads | requests | score |
      | session_containment | keychain | 2     | 2        | 2.5   |

  @CONTAIN-8
  Scenario: The rule file can switch containment off as well
    Given the rule file "containment.toml":
      """
      [containment]
      enabled = false
      """
    And the daemon is running
    When I evaluate the call {"type":"FileRead","path":"/srv/keychain"}
    And I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://github.com/"}
    Then the score is -1.0
