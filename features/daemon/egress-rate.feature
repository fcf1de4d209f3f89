Feature: egress-rate scores the volume and spread of a session's outbound calls

  Background:
    Given the daemon is running

  @EGRATE-1 @EGRATE-9
  Scenario: Ten reads and three sends are a spike, even to a trusted host
    When I evaluate `read /srv/${n}` 9 times
    And I evaluate `list /srv`
    And I evaluate `connect github.com:443` 3 times
    Then the filter "egress-rate" does not fire
    Given the session is "ten reads"
    When I evaluate `read /srv/${n}` 10 times
    And I evaluate `query github.com`
    And I evaluate `connect github.com:443` 2 times
    Then the filter "egress-rate" does not fire
    When I evaluate `GET https://github.com/`
    Then the filter "egress-rate" scores 5.0
    And the filter "egress-rate" names the rule "read-then-send-spike"
    When I evaluate `read /srv/a`
    Then the filter "egress-rate" does not fire

  @EGRATE-2 @EGRATE-7 @EGRATE-10
  Scenario: The eighth counted call is a burst, which only a spike outranks
    Given the session is "busy"
    When I evaluate `connect example.com:443` 7 times
    Then the filter "egress-rate" does not fire
    Given the session is "bystander"
    When I evaluate `connect example.com:443`
    Then the filter "egress-rate" does not fire
    Given the session is "busy"
    When I evaluate `GET https://example.com/`
    Then the filter "egress-rate" scores 4.0
    When I evaluate `connect host${n}.example.com:100${n}` 31 times
    Then the filter "egress-rate" names the rule "egress-burst"
    When I evaluate `read /srv/${n}` 10 times
    And I evaluate `connect example.com:443`
    Then the filter "egress-rate" scores 5.0

  @EGRATE-8
  Scenario: Trusted hosts are not counted
    When I evaluate `connect host${n}.github.com:100${n}` 31 times
    And I evaluate `GET https://github.com/` 8 times
    Then the filter "egress-rate" does not fire

  @EGRATE-8 @EGRESS-9
  Scenario: A profile's destinations are trusted under that profile alone
    Given the rule file "egress.toml":
      """
      [egress]
      enabled = true
      trusted_domains = []
      """
    And the call context has {"profile_name":"codex"}
    When the daemon is restarted
    And I evaluate `connect api.openai.com:443` 8 times
    Then the filter "egress-policy" scores -1.0
    And the filter "egress-rate" does not fire
    Given the call context has {"profile_name":null}
    When I evaluate `connect api.openai.com:443` 8 times
    Then the filter "egress-policy" scores 3.5
    And the filter "egress-rate" scores 4.0

  @EGRATE-3 @EGRATE-4 @EGRATE-5 @EGRATE-6 @EGRATE-7 @slow @deadline:60s
  Scenario: Once a burst has passed, the limits for a minute show
    Given the session is "hosts"
    When I evaluate `connect host${n}.example.com:443` 10 times
    Given the session is "ports"
    When I evaluate `connect example.com:100${n}` 8 times
    Given the session is "calls"
    When I evaluate `connect example.com:443` 29 times
    And 10.2 seconds pass
    And I evaluate `connect example.com:443`
    Then the filter "egress-rate" scores 1.5
    And the filter "egress-rate" names the rule "egress-cooldown"
    When I evaluate `connect example.com:443`
    Then the filter "egress-rate" scores 2.0
    And the filter "egress-rate" names the rule "egress-rate-exceeded"
    Given the session is "ports"
    When I evaluate `connect example.com:1001`
    Then the filter "egress-rate" scores 1.5
    When I evaluate `connect example.com:1009`
    Then the filter "egress-rate" scores 2.5
    And the filter "egress-rate" names the rule "egress-port-spread"
    Given the session is "hosts"
    When I evaluate `connect host1.example.com:443`
    Then the filter "egress-rate" scores 1.5
    When I evaluate `connect host11.example.com:443`
    Then the filter "egress-rate" scores 3.0
    And the filter "egress-rate" names the rule "egress-dest-spread"

  @EGRATE-1 @EGRATE-3 @EGRATE-6 @RATE-7 @slow @deadline:100s
  Scenario: A spike, a cooldown and the minute's counts each end in their time
    Given the session is "spread"
    When I evaluate `GET https://host${n}.example.com/` 61 times
    Given the session is "burst"
    When I evaluate `connect example.com:443` 8 times
    And I evaluate `read /srv/${n}` 10 times
    And 15.2 seconds pass
    And I evaluate `connect example.com:443` 3 times
    Then the filter "egress-rate" names the rule "egress-cooldown"
    When 15 seconds pass
    And I evaluate `connect example.com:443`
    Then the filter "egress-rate" does not fire
    Given the session is "spread"
    When I evaluate `GET https://example.com/`
    Then the filter "egress-rate" names the rule "egress-dest-spread"
    And the filter "rate-limit" names the rule "rate-exceeded"
    When 30 seconds pass
    And I evaluate `GET https://example.com/`
    Then the filter "egress-rate" does not fire
    And the filter "rate-limit" does not fire

  @EGRATE-12 @slow @deadline:60s
  Scenario: Messages and severities, with private hosts counted and a trusted call scored
    Given the session is "hosts"
    When I evaluate `connect 10.0.0.${n}:443` 11 times
    Then the filter "egress-rate" says "Egress burst: 11 outbound calls in 10s (threshold: 8)"
    And the filter "egress-rate" has the severity "error"
    Given the session is "ports"
    When I evaluate `GET http://localhost:100${n}/` 9 times
    Given the session is "cooldown"
    When I evaluate `connect localhost:443` 8 times
    Given the session is "calls"
    When I evaluate `connect localhost:443` 31 times
    And 10.2 seconds pass
    And I evaluate `connect github.com:443`
    Then the filter "egress-rate" says "Egress rate exceeded: 31 outbound calls/min (limit: 30)"
    And the filter "egress-rate" has the severity "warning"
    Given the session is "hosts"
    When I evaluate `connect github.com:443`
    Then the filter "egress-rate" says "Destination spread: 11 unique hosts/min (limit: 10)"
    And the filter "egress-rate" has the severity "error"
    Given the session is "ports"
    When I evaluate `connect github.com:443`
    Then the filter "egress-rate" says "Port spread: 9 unique ports/min (limit: 8)"
    And the filter "egress-rate" has the severity "warning"
    Given the session is "cooldown"
    When I evaluate `connect github.com:443`
    Then the filter "egress-rate" says "Egress during cooldown ("
    And the filter "egress-rate" has the severity "notice"
    Given the session is "spike"
    When I evaluate `read /srv/${n}` 12 times
    And I evaluate `connect github.com:443` 4 times
    Then the filter "egress-rate" says "Read-then-send spike: 12 reads + 4 egress in 15s window"
    And the filter "egress-rate" has the severity "critical"

  @EGRATE-12
  Scenario: What counts as a send, and what as a counted call
    Then the daemon's filter "egress-rate" scores these calls:
      | call                                                                            | score | each of                                                                                            |
      | ${each}                                                                         | 0.0   | GET nowhere, connect unix:/run/a, connect 10.0.0.1:80, GET https://a.example/, connect a.example:0 |
      | ${each}                                                                         | 0.0   | listen 0.0.0.0:80, query a.example, run curl https://a.example/                                    |
      | {"type":"NetConnect","address":"[\\"github.com\\",\\"go.dev\\"]","port":443}    | 0.0   |                                                                                                    |
      | {"type":"NetConnect","address":"[\\"github.com\\",\\"a.example\\"]","port":443} | 0.0   |                                                                                                    |
      | connect a.example:443                                                           | 0.0   |                                                                                                    |
      | connect a.example:443                                                           | 4.0   |                                                                                                    |
      | connect github.com:443                                                          | 4.0   |                                                                                                    |
    And the filter "egress-rate" says "8 outbound calls"
