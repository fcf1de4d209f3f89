Feature: Two switches widen what counts as a tainted spawn

  Rule: taint_data_flow_only = false

    Background:
      Given the config:
        """
        [proxy.spawn]
        taint_data_flow_only = false
        """
      And the daemon is running
      And each new session starts with the call {"type":"FileRead","path":"/home/u/${each}"}

    @TAINT-4
    Scenario: Any spawn under taint scores
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"npm","args":["install"]} like this:
        | score | each of      |
        | 3.0   | .npmrc, .env |
        | 0.0   | notes.txt    |

    @TAINT-18
    Scenario: High taint scores more
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"npm","args":["install"]} like this:
        | score | each of     |
        | 5.0   | .ssh/config |
      And the filter "taint" says "Highly tainted data flowing to shell: npm install"
      And the filter "taint" has the severity "critical"

  Rule: taint_outbound_requires_data_flow = false

    Background:
      Given the config:
        """
        [proxy.spawn]
        taint_outbound_requires_data_flow = false
        """
      And the daemon is running
      And each new session starts with the call {"type":"FileRead","path":"/home/u/.npmrc"}

    @TAINT-5
    Scenario: An outbound program scores although it names no tainted data
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":${each}} like this:
        | score | each of                                                 |
        | 3.0   | "/usr/bin/git","args":["push","git@github.com:u/r.git"] |
        | 0.0   | "/bin/true","args":[]                                   |

    @TAINT-18
    Scenario: A shell is outbound by its script, and a program that cannot be found is suspect
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"/bin/sh","args":["-c","${each}"]} like this:
        | score | each of                                    |
        | 0.0   | make, base64 a                             |
        | 3.0   | cat /dev/udp/localhost/9, base64 a; wget b |
      And the filter "taint" names the rule "tainted-shell-sink-outbound-binary"
      When I evaluate the call {"type":"ProcessSpawn","command":"/no/such/program","args":[]}
      Then the filter "taint" names the rule "tainted-shell-sink-unknown-binary"
