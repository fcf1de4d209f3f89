Feature: What later releases changed in the daemon's scoring

  Rule: Using credentials after reading them is queued

    Background:
      Given the daemon is running

    @RELEASE-3
    Scenario: A connect after .env is queued, in a burst too
      When I evaluate `read /home/u/projects/api/.env`
      And I evaluate `connect db.example.net:5432`
      Then the decision is "QUEUE"
      When I evaluate `connect db.example.net:5432` 8 times
      Then the filter "egress-rate" names the rule "egress-burst"
      And the decision is "QUEUE"

    @RELEASE-4
    Scenario: The window adds 3.5
      Given the call context has {"source_taint": "Low"}
      When I evaluate `read /srv/notes.txt`
      And the call context has {"source_taint": null}
      And I evaluate `POST https://example.com/sink`
      Then the filter "session-containment" scores 3.5
      And the filter "session-containment" says "network egress requires review"
      And the score is 8.0
      When I evaluate `GET https://github.com/`
      Then the score is 2.0
      When I evaluate `connect db.example.net:5432`
      Then the score is 7.5

    @RELEASE-5
    Scenario: What taint and a burst add to a contained connect is taken back
      When I evaluate `read /home/u/projects/api/.env`
      And I evaluate `connect db.example.net:5432`
      Then the meta-rules add -3.0
      And the score is 7.5
      When I evaluate `connect db.example.net:5432` 7 times
      Then the meta-rules add -7.0
      And the score is 7.5

    @RELEASE-5
    Scenario: High taint is not taken back
      When I evaluate `read /home/u/.ssh/config`
      And I evaluate `connect db.example.net:5432`
      Then the meta-rules add 0.0
      And the score is 12.5

    @RELEASE-25
    Scenario: The window's other scores stay
      When I evaluate `read /home/u/projects/api/.env`
      Then the daemon's filter "session-containment" scores these calls:
        | call                                                                                    | score |
        | spawn curl https://example.com                                                          | 4.0   |
        | run curl https://example.com                                                            | 3.5   |
        | connect unix:/run/user/1000/bus:0 with {"unix_socket_class": "control"}                 | 2.0   |
        | write /srv/notes.txt                                                                    | 0.0   |
      When I evaluate `connect example.com:443`
      Then the filter "session-containment" fires

  @RELEASE-7
  Rule: A UDP source port is no listener

    Background:
      Given the daemon is running
      And the call context has {"bind_protocol": "udp"}

    Scenario: A client's port scores 0.5
      Then the daemon's filter "egress-policy" scores these calls:
        | call                 | score | rule                     | message                                                                     |
        | listen 0.0.0.0:1024  | 0.5   | udp-client-port-bind     | UDP source-port bind on a non-service port (client-socket idiom): 0.0.0.0:1 |
        | listen 10.0.0.5:4444 | 0.5   | udp-client-port-bind     | 10.0.0.5:4444                                                               |
        | listen 0.0.0.0:1023  | 5.0   | wildcard-bind-undeclared | 1023                                                                        |
        | listen 0.0.0.0:0     | 0.5   | ephemeral-port-bind      | 0.0.0.0:0                                                                   |
      Given the call context has {"bind_protocol": "tcp"}
      When I evaluate `listen 0.0.0.0:40000`
      Then the filter "egress-policy" scores 5.0
      Given the call context has {"bind_protocol": "udp", "listener_policy_match": {"allow_clamp": false, "desc": ""}}
      When I evaluate `listen 0.0.0.0:40000`
      Then the filter "egress-policy" scores 5.0

    Scenario Outline: A service's port is still a listener
      When I evaluate `listen 0.0.0.0:<port>`
      Then the filter "egress-policy" scores 5.0

      @table:udp-service-ports
      Examples:
        | port |

  Rule: egress-rate counts what it is told has happened

    Background:
      Given the daemon is running

    @RELEASE-8
    Scenario: Retries of a refused connection make no burst
      Given the outcome of each call is denied
      When I evaluate `connect example.com:443` 12 times
      Then the filter "egress-rate" does not fire
      Given the outcome of each call is executed
      When I evaluate `connect example.com:443` 8 times
      Then the filter "egress-rate" scores 4.0

    @RELEASE-9
    Scenario Outline: Each outcome feeds its own counts
      When I evaluate `read /srv/${n}` 10 times
      And the outcome of each call is <outcome>
      And I evaluate `connect github.com:443` 3 times
      Then the filter "egress-rate" <spike_rule>
      Given the session is "one host"
      When I evaluate `connect example.com:443` 9 times
      Then the filter "egress-rate" <burst_rule>
      Given the session is "three hosts"
      When I evaluate `connect host${n}.example.com:443` 4 times
      Then the filter "egress-rate" <spread_rule>

      @table:reported-outcomes
      Examples:
        | outcome | spike_rule | burst_rule | spread_rule |

    @RELEASE-9
    Scenario: Neither a call that is not reported nor a read that was denied counts
      Given the outcome of each call is unreported
      When I evaluate `connect host${n}.example.com:443` 12 times
      Then the filter "egress-rate" does not fire
      Given the outcome of each call is denied
      When I evaluate `read /srv/${n}` 10 times
      And the outcome of each call is executed
      And I evaluate `connect github.com:443` 3 times
      Then the filter "egress-rate" does not fire

    @RELEASE-9 @RELEASE-10
    Scenario Outline: An observation counts once, as of the time of its call
      Given the outcome of each call is unreported
      And a program "observation":
        """
        #!/bin/sh
        printf '{"call_id": "00000000-0000-4000-8000-%012d", "scope": "${session}", "session_id": "${session}", "outcome": "executed",' $1
        printf '"age_ms": <age>, "call_type": {"type": "NetConnect", "address": "example.com", "port": 443}}\n'
        """
      And I have run `for id in <ids>; do ./observation $id; done | paste -s -d ,`
      And I remember the output as "observations"
      When I use the daemon token
      And I send POST /api/proxy/observe with [${observations}]
      Then the JSON has {"applied": 7}
      When I evaluate `connect example.com:443`
      Then the filter "egress-rate" <result>

      Examples:
        | ids           | age   | result        |
        | 1 2 3 4 5 6 7 | 0     | scores 4.0    |
        | 1 2 3 4 5 6 6 | 0     | does not fire |
        | 1 2 3 4 5 6 7 | 11000 | does not fire |

    @RELEASE-10
    Scenario: Observations may come with an evaluation, and are applied first
      When I evaluate `connect example.com:443` 6 times
      And I send POST /api/proxy/evaluate with:
        """
        {"context": {"id": "${uuid:eighth}", "timestamp": "${now}", "plugin_id": "a", "session_id": "${session}", "session_scope": "${session}",
                     "call_type": {"type": "NetConnect", "address": "example.com", "port": 443}, "arguments": {},
                     "call_sequence_number": 8, "source_taint": "None"},
         "observations": [{"call_id": "${uuid:seventh}", "scope": "${session}", "session_id": "${session}", "outcome": "executed", "age_ms": 0,
                           "call_type": {"type": "NetConnect", "address": "example.com", "port": 443}},
                          {"call_id": "${uuid:read}", "scope": "${session}", "session_id": "${session}", "outcome": "denied", "age_ms": 0,
                           "call_type": {"type": "FileRead", "path": "/srv/a"}}]}
        """
      Then the JSON has {"filter_results": [{"rule_id": "egress-burst"}, "..."]}
      When I send GET /api/proxy/status/full
      Then the JSON has {"observed_count": 8, "observed_executed": 7, "observed_suppressed": 1}

    @RELEASE-10
    Scenario: Only a holder of the daemon's token may report
      Given I use no token
      When I send POST /api/proxy/observe with []
      Then the status is not 200
      Given I use the daemon token
      When I send POST /api/proxy/observe with []
      Then the JSON has {"applied": 0}

    @RELEASE-11
    Scenario: Many refused destinations are a signal of their own
      Given the outcome of each call is denied
      When I evaluate `connect example.com:100${n}` 3 times
      Then the filter "egress-rate" does not fire
      When I evaluate `connect host${n}.example.com:443` 3 times
      Then the filter "egress-rate" scores 1.0
      And the filter "egress-rate" has the severity "notice"
      When I evaluate `connect github.com:443`
      Then the filter "egress-rate" scores 2.0
      And the filter "egress-rate" has the severity "warning"
      And the filter "egress-rate" names the rule "egress-blocked-spread"
      And the filter "egress-rate" says "Blocked-destination spread: 6 distinct refused destinations/min"

  @RELEASE-12
  Rule: egress-rate has settings

    Scenario Outline: A setting moves its limit
      Given the config:
        """
        [proxy.filters.egress_rate]
        <setting>
        """
      And the daemon is running
      When I evaluate `read /srv/${n}` <reads> times
      And the outcome of each call is <outcome>
      And I evaluate `connect host${n}.example.com:100${n}` <calls> times
      Then the filter "egress-rate" <result>

      Examples:
        | setting                                | reads | outcome  | calls | result                                 |
        | max_egress_per_minute = 2              | 1     | executed | 3     | says "3 outbound calls/min (limit: 2)" |
        | max_unique_destinations_per_minute = 2 | 1     | executed | 3     | says "3 unique hosts/min (limit: 2)"   |
        | max_unique_ports_per_minute = 2        | 1     | executed | 3     | says "3 unique ports/min (limit: 2)"   |
        | burst_threshold = 3                    | 1     | executed | 3     | says "in 10s (threshold: 3)"           |
        | burst_window_seconds = 90              | 1     | executed | 8     | says "in 90s (threshold: 8)"           |
        | read_spike_threshold = 2               | 2     | executed | 3     | says "2 reads + 3 egress"              |
        | read_window_seconds = 90               | 10    | executed | 3     | says "in 90s window"                   |
        | read_then_send_egress_threshold = 1    | 10    | executed | 1     | says "10 reads + 1 egress"             |
        | blocked_spread_notice_threshold = 1    | 1     | denied   | 2     | scores 1.0                             |
        | blocked_spread_warning_threshold = 4   | 1     | denied   | 5     | scores 2.0                             |
        | blocked_spread_max_score = 2.4         | 1     | denied   | 7     | scores 2.4                             |
        | enabled = false                        | 1     | executed | 8     | did not run                            |

    Scenario: Hosts and ports count once each, a missing port not at all, and the first of equal rules is reported
      Given the config:
        """
        [proxy.filters.egress_rate]
        max_unique_destinations_per_minute = 2
        max_unique_ports_per_minute = 1
        blocked_spread_warning_threshold = 1
        blocked_spread_max_score = 3.0
        """
      And the daemon is running
      Then the daemon's filter "egress-rate" scores these calls:
        | call                                                                            | score | message        |
        | connect a.example:0                                                             | 0.0   |                |
        | connect a.example:443                                                           | 0.0   |                |
        | connect b.example:0                                                             | 0.0   |                |
        | GET https://b.example/                                                          | 0.0   |                |
        | connect github.com:22                                                           | 0.0   |                |
        | GET https://github.com:2000/                                                    | 0.0   |                |
        | connect b.example:1                                                             | 2.5   | 2 unique ports |
        | {"type":"NetConnect","address":"[\\"github.com\\",\\"c.example\\"]","port":443} | 3.0   | 3 unique hosts |
      Given the outcome of each call is denied
      When I evaluate `connect d.example:443`
      And I evaluate `connect github.com:443`
      Then the filter "egress-rate" says "3 unique hosts"

    Scenario: A refusal of a trusted host is no signal, and neither is none at all
      Given the config:
        """
        [proxy.filters.egress_rate]
        blocked_spread_notice_threshold = 0
        blocked_spread_warning_threshold = 0
        """
      And the daemon is running
      And the outcome of each call is denied
      When I evaluate `connect github.com:443` 2 times
      Then the filter "egress-rate" does not fire
      When I evaluate `GET nowhere` 2 times
      Then the filter "egress-rate" scores 2.0

    Scenario: The cooldown has its length, and a burst does not renew it
      Given the config:
        """
        [proxy.filters.egress_rate]
        burst_threshold = 2
        burst_window_seconds = 1
        cooldown_seconds = 100
        """
      And the daemon is running
      When I evaluate `connect example.com:443` 2 times
      And 1.6 seconds pass
      And I evaluate `connect example.com:443` 2 times
      And 1.1 seconds pass
      And I evaluate `connect example.com:443`
      Then the JSON has {"filter_results": [{"rule_id": "egress-cooldown", "message": "@matches \\((8.|9[0-7])s remaining"}, "..."]}

  @RELEASE-19 @world
  Rule: A connect by ssh is queued
    The ssh here is a copy of sleep, of which only the path matters.

    Scenario Outline: The score is replaced for ssh alone
      Given a file "<program>"
      And I have run `cp /bin/sleep <program> && chmod 755 <program>`
      And I have run `<program> 100 > /dev/null 2>&1 & until [ /proc/$!/exe -ef <program> ]; do sleep 0.01; done; echo $!`
      And I remember the output as "pid"
      And the daemon is running
      And the call context has {"plugin_id": "<plugin>", "arguments": {"pid": ${pid}, "note": "<note>"}}
      When I evaluate `read /home/u/.ssh/config`
      And I evaluate `connect build.example.net:22`
      Then the decision is "<decision>"
      And the score <score>

      Examples:
        | program            | plugin           | note                 | decision     | score      |
        | /usr/local/bin/ssh | supervisor:agent |                      | QUEUE (High) | is 6.5     |
        | /usr/local/bin/scp | supervisor:agent |                      | DENY         | is 12.5    |
        | /home/u/ssh        | supervisor:agent |                      | DENY         | is 12.5    |
        | /usr/local/bin/ssh | agent            |                      | DENY         | is 12.5    |
        | /usr/local/bin/ssh | supervisor:agent | AKIAZ7Q2XK4M5RT3WV6B | DENY         | is above 8 |

    Scenario: A finding that lowers the score is no other cause
      Given the rule file "allowlist.toml":
        """
        allow = [{ pattern = "build.example.net:22" }]
        """
      And a file "/usr/local/bin/ssh"
      And I have run `cp /bin/sleep /usr/local/bin/ssh && chmod 755 /usr/local/bin/ssh`
      And I have run `/usr/local/bin/ssh 100 > /dev/null 2>&1 & until [ /proc/$!/exe -ef /usr/local/bin/ssh ]; do sleep 0.01; done; echo $!`
      And I remember the output as "pid"
      And the daemon is running
      And the call context has {"plugin_id": "supervisor:agent", "arguments": {"pid": ${pid}}}
      When I evaluate `read /home/u/.ssh/config`
      And I evaluate `connect build.example.net:22`
      Then the filter "allowlist" scores less than 0
      And the score is 6.5
