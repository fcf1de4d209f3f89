Feature: The daemon learns to allow what people always approve
  A key is profile, action, process, destination and path. A connect to example.com scores 4.0, which queues.

  Rule: With the default settings

    Background:
      Given the daemon is running

    @LEARN-1 @LEARN-17
    Scenario: Many approvals allow a queued call, and a few do not
      Given the key "unknown|NetConnect|*|*|example.com" was "approved:1.0" 5 times
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"
      Given the key "unknown|NetConnect|*|*|example.com" was "approved:1.0" 15 times
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "ALLOW"
      When I evaluate the call {"type":"NetConnect","address":"example.net","port":443}
      Then the decision is "QUEUE"

    @LEARN-5
    Scenario: One denial outweighs several approvals
      Given the key "unknown|NetConnect|*|*|example.com" was "approved:1.0" 28 times
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "ALLOW"
      Given the key "unknown|NetConnect|*|*|example.com" was "denied:3.0" 1 time
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"

    @LEARN-2 @LEARN-3
    Scenario: No trust lifts a denial, a composite over 7.0, or a filter at 5.0
      Given the key "unknown|NetConnect|*|*|*" was "approved:1.0" 20 times
      And the key "unknown|DnsQuery|*|*|*" was "approved:1.0" 20 times
      When I evaluate the call {"type":"NetConnect","address":"45.33.32.156","port":443}
      Then the score is 7.0
      And the decision is "ALLOW"
      When I evaluate the call {"type":"NetConnect","address":"paste.ee","port":443}
      Then the decision is "QUEUE"
      When I evaluate the call {"type":"NetConnect","address":"paste.ee","port":23}
      Then the decision is "DENY"
      When I evaluate the call {"type":"DnsQuery","domain":"${repeat:2:abcdefghijklmnopq}.example.net","query_type":"A"}
      Then the decision is "ALLOW"
      When I evaluate the call {"type":"DnsQuery","domain":"${repeat:2:abcdefghijklmnopq}.example.net","query_type":"TXT"}
      Then the score is 6.0
      And the decision is "QUEUE"

    @LEARN-4
    Scenario: Trust in a directory covers its files, and no deeper
      Given the key "unknown|FileRead|*|*|/srv/app/*" was "approved:1.0" 20 times
      When I evaluate the call {"type":"FileRead","path":"/srv/app/.env"}
      Then the decision is "ALLOW"
      When I evaluate the call {"type":"FileRead","path":"/srv/app/deeper/.env"}
      Then the decision is "QUEUE"
      When I evaluate the call {"type":"FileDelete","path":"/srv/app/.env"}
      Then the decision is not "ALLOW"

    @LEARN-4
    Scenario: Trust belongs to one profile, process and destination
      Given the key "mine|NetConnect|ssh|me@host|*" was "approved:1.0" 20 times
      And the call context has {"profile_name":"mine","arguments":{"process":"ssh","process_args":["-i.x","run","me@host"]}}
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "ALLOW"
      Given the call context has {"arguments":{"process":"ssh","process_args":["you@host"]}}
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"
      Given the call context has {"arguments":{"process":"git","process_args":["me@host"]}}
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"
      Given the call context has {"profile_name":"yours","arguments":{"process":"ssh","process_args":["me@host"]}}
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"

    @LEARN-18 @LEARN-19
    Scenario: The eleventh approval is the first to allow, and the score stays
      Given the key "unknown|NetConnect|*|*|example.com" was "approved:1.0" 10 times
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"
      Given the key "unknown|NetConnect|*|*|example.com" was "approved:1.0" 1 time
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "ALLOW"
      And the score is 4.0
      And the reason is "daemon reputation auto-allow: trust sufficient"

    @LEARN-19
    Scenario: The most specific key decides, once it has enough observations
      Given the key "unknown|NetConnect|*|*|*" was "approved:1.0" 20 times
      And the key "unknown|NetConnect|*|*|example.com" was "denied:5.0" 1 time
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "ALLOW"
      Given the key "unknown|NetConnect|*|*|example.com" was "denied:1.5" 1 time
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"

    @LEARN-20
    Scenario: Requests, shell calls and dry runs are never allowed this way
      Given the key "unknown|HttpRequest|*|*|*" was "approved:1.0" 20 times
      And the key "unknown|ShellExec|*|*|*" was "approved:1.0" 20 times
      And the key "unknown|ProcessSpawn|*|*|curl" was "approved:1.0" 20 times
      When I evaluate the call {"type":"HttpRequest","method":"GET","url":"https://example.com/"}
      Then the decision is "QUEUE"
      When I evaluate the call {"type":"ShellExec","command":"curl","args":[]}
      Then the decision is "QUEUE"
      When I evaluate the call {"type":"ProcessSpawn","command":"curl","args":[]}
      Then the decision is "ALLOW"
      When I send POST /api/proxy/test with {"tool_call":{"type":"ProcessSpawn","command":"curl","args":[]}}
      Then the JSON has {"action":"@contains queue"}

  Rule: The ceilings that no setting lifts
    With these settings nearly every call queues, and no score is too high to be allowed.

    Background:
      Given the config:
        """
        [proxy]
        auto_allow_threshold = 0.1
        auto_deny_threshold = 10.0

        [reputation]
        ceiling_filter_threshold = 10.0
        max_auto_allow_raw_score = 10.0
        """
      And the daemon is running

    @LEARN-3
    Scenario Outline: A write under a sensitive root
      Given the key "unknown|FileAppend|*|*|/srv/<root>/a" was "approved:1.0" 20 times
      And the key "unknown|FileAppend|*|*|/srv/plain/a" was "approved:1.0" 20 times
      When I evaluate the call {"type":"FileAppend","path":"/srv/<root>/a"}
      Then the decision is not "ALLOW"
      When I evaluate the call {"type":"FileAppend","path":"/srv/plain/a"}
      Then the decision is "ALLOW"

      Examples:
        | root           |
        | .ssh           |
        | .aws           |
        | .gnupg         |
        | .pki           |
        | .config/gh     |
        | .kube          |
        | .docker        |
        | .config/gcloud |
        | .azure         |

    @LEARN-3 @LEARN-6
    Scenario: A secret in the call, where a high score alone would pass
      Given the key "unknown|NetConnect|*|*|*" was "approved:1.0" 20 times
      And the key "unknown|FileAppend|*|*|*" was "approved:1.0" 20 times
      When I evaluate the call {"type":"NetConnect","address":"example.xyz","port":23}
      Then the score is 9.0
      And the decision is "ALLOW"
      Given the call context has {"arguments":{"note":"AKIAIOSFODNN7EXAMPLE"}}
      When I evaluate the call {"type":"FileAppend","path":"/srv/a"}
      Then the filter "secret-scan" fires
      And the decision is "QUEUE"

    @LEARN-31
    Scenario Outline: Each type of call is trusted by its own subject
      Given the key "unknown|<type>|*|*|<subject>x" was "approved:1.5" 10 times
      When I evaluate the call <call>
      Then the decision is "QUEUE"
      Given the key "unknown|<type>|*|*|<subject>" was "approved:1.5" 10 times
      When I evaluate the call <call>
      Then the decision is "ALLOW"

      @table:learned-subjects
      Examples:
        | type | call | subject |

    @LEARN-20
    Scenario: A read under a sensitive root
      Given the key "unknown|FileRead|*|*|/home/u/.aws/credentials" was "approved:1.0" 20 times
      When I evaluate the call {"type":"FileRead","path":"/home/u/.aws/credentials"}
      Then the decision is "QUEUE"

  Rule: Settings

    @LEARN-6
    Scenario Outline: A stricter setting keeps a trusted call queued
      These answers give a trust between 0.92 and 0.97, with or without a prior.

      Given the config:
        """
        [reputation]
        <setting>
        """
      And the daemon is running
      And the key "unknown|NetConnect|*|*|example.com" was "approved:1.0" 25 times
      And the key "unknown|NetConnect|*|*|example.com" was "denied:1.0" 1 time
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"

      Examples:
        | setting                          |
        | enabled = false                  |
        | auto_allow_min_observations = 30 |
        | auto_allow_trust = 0.97          |
        | ceiling_filter_threshold = 3.5   |
        | max_auto_allow_raw_score = 3.9   |

    @LEARN-18
    Scenario: Less trust is enough when the reduction reaches zero
      Six approvals give a trust of 0.875 and so a reduction of 4.125; five give 3.93.

      Given the config:
        """
        [reputation]
        max_score_reduction = 5.5
        auto_allow_min_observations = 7
        """
      And the daemon is running
      And the key "unknown|NetConnect|*|*|example.com" was "approved:1.0" 5 times
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "QUEUE"
      Given the key "unknown|NetConnect|*|*|example.com" was "approved:1.0" 1 time
      When I evaluate the call {"type":"NetConnect","address":"example.com","port":443}
      Then the decision is "ALLOW"

    @LEARN-27
    Scenario: A large reduction does not lift the limit on the composite
      Given the config:
        """
        [reputation]
        max_score_reduction = 10.0
        """
      And the daemon is running
      And the key "unknown|NetConnect|*|*|paste.ee" was "approved:1.0" 20 times
      When I evaluate the call {"type":"NetConnect","address":"paste.ee","port":443}
      Then the decision is "QUEUE"
