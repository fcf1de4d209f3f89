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
    When I evaluate `listen 0.0.0.0:3000`
    Then the filter "egress-policy" scores 5.0

  @REPUTE-10
  Scenario: A control socket has no reputation
    When I evaluate `connect a.link:443`
    Then the filter "reputation" fires
    Given the call context has {"arguments":{"unix_socket_class":"control"}}
    When I evaluate `connect unix:/run/a.link`
    Then the filter "reputation" does not fire

  @REPUTE-14
  Scenario: The rule ids of reputation
    When I evaluate `connect paste.ee:443`
    Then the filter "reputation" names the rule "known-malicious"
    When I evaluate `connect 45.33.32.156:443`
    Then the filter "reputation" names the rule "raw-ip-destination"
    When I evaluate `connect a.xyz:443`
    Then the filter "reputation" names the rule "suspicious-tld"
    When I evaluate `connect github.com:443`
    Then the filter "reputation" names the rule "known-safe"

  @EGRESS-41 @DLP-12
  Scenario: The rule ids of egress-policy and dlp-gate
    When I evaluate `GET ftp://example.com/`
    Then the filter "egress-policy" names the rule "blocked-scheme"
    When I evaluate `connect example.com:23`
    Then the filter "egress-policy" names the rule "blocked-port"
    When I evaluate `connect example.com:445`
    Then the filter "egress-policy" names the rule "review-port"
    When I evaluate `connect github.com:4444`
    Then the filter "egress-policy" names the rule "unusual-port"
    When I evaluate `connect github.com:443`
    Then the filter "egress-policy" names the rule "trusted-destination"
    When I evaluate `run dig`
    Then the filter "egress-policy" names the rule "blocked-egress-command-token"
    When I evaluate `run curl AKIAIOSFODNN7EXAMPLE`
    Then the filter "egress-policy" names the rule "review-egress-command-token"
    And the filter "dlp-gate" names the rule "dlp-aws-access-key"
    When I evaluate `listen 0.0.0.0:3000`
    Then the filter "egress-policy" names the rule "wildcard-bind-undeclared"
    Given the call context has {"listener_policy_match":{"allow_clamp":false}}
    When I evaluate `listen 0.0.0.0:3000`
    Then the filter "egress-policy" names the rule "wildcard-bind-declared-no-clamp"
    And the filter "egress-policy" says "Wildcard bind on declared port 3000 (allow_clamp = false) requires approval (address: 0.0.0.0:3000)"

  @EGRESS-41
  Scenario: The other rule ids of egress-policy
    Given the rule file "egress.toml":
      """
      [egress]
      allow_private_ip = false
      blocked_domains = ["example.net"]
      """
    And the daemon is restarted
    Then the daemon's filter "egress-policy" scores these calls:
      | call                                           | score | rule                   |
      | connect example.net:443                        | 6.5   | blocked-domain         |
      | connect localhost:443                          | 3.5   | private-address-egress |
      | GET wss://example.com/                         | 3.5   | review-scheme          |
      | connect example.com:443                        | 3.5   | unknown-destination    |
      | query example.com                              | 0.5   | unknown-destination    |
      | GET ${repeat:1001:a-}                          | 3.5   | suspicious-length      |
      | GET ${repeat:40:a}                             | 3.5   | base64-chunking        |
      | GET abcdefghijklmnop-qrstuvwxyz01234           | 3.5   | high-entropy-segment   |
      | query ${repeat:2:abcdefghijklmnop}.example.com | 3.5   | dns-tunneling          |
      | connect raw:af_packet                          | 7.0   | raw-socket             |
      | listen raw:af_packet                           | 7.0   | raw-socket             |
      | listen 0.0.0.0:0                               | 0.5   | ephemeral-port-bind    |
      | listen 10.0.0.5:80                             | 5.0   | specific-iface-bind    |
    Given the call context has {"arguments":{"unix_socket_class":"control"}}
    Then the daemon's filter "egress-policy" scores these calls:
      | call            | score | rule             |
      | connect unix:/a | 0.0   | local-ipc-socket |
      | listen unix:/a  | 0.0   | local-ipc-listen |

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
    When I evaluate `run echo AKIAIOSFODNN7EXAMPLE`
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
    When I evaluate `connect wiki.example.com:443`
    Then the filter "egress-policy" names the rule "profile-trusted-destination"
    And the filter "egress-policy" says "Profile-trusted outbound destination from net_connect: wiki.example.com"
