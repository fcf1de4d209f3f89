Feature: What the network filters read from a call's context, and the rules that they name

  Background:
    Given the daemon is running

  @EGRESS-22
  Scenario: A declared wildcard listener passes only if it may be clamped
    Given the call context has {"listener_policy_match":{"allow_clamp":true}}
    Then the filter "egress-policy" scores the evaluated call {"type":"NetListen","address":"${each}","port":3000} like this:
      | score | each of     |
      | 0.0   | 0.0.0.0, :: |
      | 5.0   | 192.168.1.5 |
    Given the call context has {"listener_policy_match":{"allow_clamp":false}}
    When I evaluate the call {"type":"NetListen","address":"0.0.0.0","port":3000}
    Then the filter "egress-policy" scores 5.0

  @REPUTE-10
  Scenario: A control socket has no reputation
    When I evaluate the call {"type":"NetConnect","address":"a.link","port":443}
    Then the filter "reputation" fires
    Given the call context has {"arguments":{"unix_socket_class":"control"}}
    When I evaluate the call {"type":"NetConnect","address":"unix:/run/a.link","port":0}
    Then the filter "reputation" does not fire

  @REPUTE-14
  Scenario: The rule ids of reputation
    When I evaluate the call {"type":"NetConnect","address":"paste.ee","port":443}
    Then the filter "reputation" names the rule "known-malicious"
    When I evaluate the call {"type":"NetConnect","address":"45.33.32.156","port":443}
    Then the filter "reputation" names the rule "raw-ip-destination"
    When I evaluate the call {"type":"NetConnect","address":"a.xyz","port":443}
    Then the filter "reputation" names the rule "suspicious-tld"
    When I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
    Then the filter "reputation" names the rule "known-safe"

  @EGRESS-41 @DLP-12
  Scenario: The rule ids of egress-policy and dlp-gate
    When I evaluate the call {"type":"HttpRequest","method":"GET","url":"ftp://example.com/"}
    Then the filter "egress-policy" names the rule "blocked-scheme"
    When I evaluate the call {"type":"NetConnect","address":"example.com","port":23}
    Then the filter "egress-policy" names the rule "blocked-port"
    When I evaluate the call {"type":"NetConnect","address":"example.com","port":445}
    Then the filter "egress-policy" names the rule "review-port"
    When I evaluate the call {"type":"NetConnect","address":"github.com","port":4444}
    Then the filter "egress-policy" names the rule "unusual-port"
    When I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
    Then the filter "egress-policy" names the rule "trusted-destination"
    When I evaluate the call {"type":"ShellExec","command":"dig","args":[]}
    Then the filter "egress-policy" names the rule "blocked-egress-command-token"
    When I evaluate the call {"type":"ShellExec","command":"curl","args":["AKIAIOSFODNN7EXAMPLE"]}
    Then the filter "egress-policy" names the rule "review-egress-command-token"
    And the filter "dlp-gate" names the rule "dlp-aws-access-key"
    When I evaluate the call {"type":"NetListen","address":"0.0.0.0","port":3000}
    Then the filter "egress-policy" names the rule "wildcard-bind-undeclared"
    Given the call context has {"listener_policy_match":{"allow_clamp":false}}
    When I evaluate the call {"type":"NetListen","address":"0.0.0.0","port":3000}
    Then the filter "egress-policy" names the rule "wildcard-bind-declared-no-clamp"
    And the filter "egress-policy" says "Wildcard bind on declared port 3000 (allow_clamp = false) requires approval (address: 0.0.0.0:3000)"

  @DLP-12
  Scenario: A meta-rule can ask whether dlp-gate found something
    Given the rule file "meta_rules.toml":
      """
      meta_rules = [{ id = "a", conditions = [{ metadata_flag = "dlp_detected" }], score_adjustment = -0.5, message = "A" }]
      """
    And the rule file "secrets.toml":
      """
      patterns = []
      """
    And the daemon is restarted
    When I evaluate the call {"type":"ShellExec","command":"echo","args":["AKIAIOSFODNN7EXAMPLE"]}
    Then the filter "dlp-gate" fires
    And the meta-rules add -0.5

  @EGRESS-41
  Scenario: The rule file can list a profile's destinations itself
    Given the rule file "egress.toml":
      """
      [egress.profile_trusted_domains]
      Intranet = ["example.com"]
      """
    When the daemon is restarted
    Given the call context has {"profile_name":"intraNET"}
    When I evaluate the call {"type":"NetConnect","address":"wiki.example.com","port":443}
    Then the filter "egress-policy" names the rule "profile-trusted-destination"
    And the filter "egress-policy" says "Profile-trusted outbound destination from net_connect: wiki.example.com"
