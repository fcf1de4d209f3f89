Feature: behavioural scores a change of authority that is unlike the session's past

  Rule: With the default minimum of 200 calls

    Background:
      Given the daemon is running

    @BEHAVE-1 @BEHAVE-2 @BEHAVE-3
    Scenario: Novelty fades as a category becomes common
      When I evaluate `list /home/u/src` 200 times
      And I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      Then the filter "behavioural" scores 3.0
      And the filter "behavioural" names the rule "unseen-call-type"
      When I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0} 2 times
      Then the filter "behavioural" scores 2.0
      And the filter "behavioural" names the rule "rare-call-type"
      When I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0} 5 times
      Then the filter "behavioural" scores 1.0
      And the filter "behavioural" names the rule "uncommon-call-type"
      When I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0} 5 times
      Then the filter "behavioural" does not fire

    @BEHAVE-5
    Scenario: A young session is not judged
      When I evaluate `list /home/u/src` 198 times
      And I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      Then the filter "behavioural" does not fire
      When I evaluate `list /home/u/src`
      And I evaluate the call {"type":"CrossProcessAccess","op":"ptrace","target_pid":1}
      Then the filter "behavioural" scores 3.0

    @BEHAVE-6
    Scenario: A call is forgotten after a thousand more
      When I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      And I evaluate `list /home/u/src` 2 times
      And I evaluate the call {"type":"CrossProcessAccess","op":"ptrace","target_pid":1}
      And I evaluate `list /home/u/src` 997 times
      And I evaluate the call {"type":"CrossProcessAccess","op":"ptrace","target_pid":1}
      Then the filter "behavioural" names the rule "rare-call-type"
      When I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      Then the filter "behavioural" names the rule "unseen-call-type"

    @BEHAVE-9
    Scenario: The 200th call is the first to score
      When I evaluate `list /home/u/src` 199 times
      And I evaluate the call {"type":"DbusMethodCall","socket":"unix:/run/bus"}
      Then the filter "behavioural" says "Call type 'dbus_method_call' never observed in baseline of 199 calls"
      And the filter "behavioural" has the severity "warning"

  Rule: With a minimum of one call, and other scores

    Background:
      Given the config:
        """
        [proxy.filters.behavioural]
        enabled = true
        min_calls_for_baseline = 1
        mild_deviation_score = 0.7
        significant_deviation_score = 2.7
        """
      And the daemon is running

    @BEHAVE-4 @BEHAVE-1
    Scenario: Only five categories can score
      Then the daemon's filter "behavioural" scores these calls, each in a new session:
        | after            | call                                                                        | score |
        | list /home/u/src | {"type":"OwnershipChange","target":"/home/u/a","new_uid":1000,"new_gid":-1} | 2.7   |
        | list /home/u/src | {"type":"NamespaceOp","syscall":"setns","flags":0}                          | 2.7   |
        | list /home/u/src | {"type":"FilesystemMutation","op":"mount","target":"/mnt/a"}                | 2.7   |
        | list /home/u/src | {"type":"CrossProcessAccess","op":"ptrace","target_pid":1}                  | 2.7   |
        | list /home/u/src | {"type":"DbusMethodCall","socket":"unix:/run/bus"}                          | 2.7   |
        | list /home/u/src | symlink /home/u/a /home/u/b                                                 | 0.0   |
        | list /home/u/src | delete /home/u/a                                                            | 0.0   |
        | list /home/u/src | spawn ls                                                                    | 0.0   |
        | list /home/u/src | connect localhost:80                                                        | 0.0   |

    @BEHAVE-7 @BEHAVE-3
    Scenario: Two sessions of one conversation have a baseline each
      Given the call context has {"conversation_id":"chat"}
      And the session is "first"
      When I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      And I evaluate `list /home/u/src` 45 times
      And I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      Then the filter "behavioural" scores 0.7
      Given the session is "second"
      When I evaluate `list /home/u/src`
      And I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      Then the filter "behavioural" scores 2.7

    @BEHAVE-9
    Scenario Outline: Each limit is exact
      Given the session is "at the limit"
      When I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      And I evaluate `list /home/u/src` <others> times
      And I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      Then the filter "behavioural" scores <score>
      Given the session is "one call more"
      When I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      And I evaluate `list /home/u/src` <one more> times
      And I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      Then the filter "behavioural" says "Call type 'namespace_op' <message>"
      And the filter "behavioural" has the severity "<severity>"

      Examples:
        | others | score | one more | severity | message                                 |
        | 19     | 0.0   | 20       | notice   | is uncommon (4.8% of baseline)          |
        | 49     | 0.7   | 50       | warning  | is rare (2.0% of baseline)              |
        | 998    | 2.0   | 999      | warning  | never observed in baseline of 999 calls |
