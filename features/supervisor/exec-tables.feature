Feature: What exec prints and logs

  @EXEC-22
  Scenario Outline: Each error has its message
    When I run `<example>`
    Then the exit code is 1
    And stderr contains "<message>"

    @table:exec-errors
    Examples:
      | example | message |

  @EXEC-22
  Scenario: The error at the cap on sessions
    Given the config:
      """
      supervisor.max_concurrent_sessions = 1
      """
    When the agent does `pause`
    And I run `grith exec -- true`
    Then the exit code is 1
    And stderr contains "Error: session limit reached"

  @EXEC-25
  Scenario Outline: The word and the stage of a call that an earlier answer settles
    Given the config:
      """
      supervisor.coverage.category3_namespace = true
      """
    And a unix server at "/tmp/tmux-1000/default"
    And exec has the flags "--syscall-log /var/tmp/calls.log --trace-syscalls-jsonl /var/tmp/trace.jsonl"
    When the agent does `<action>; <action>` on a terminal
    And I answer the review with "<answer>"
    And the command ends
    Then the file "/var/tmp/calls.log" matches "  <first> .*\n.*  <word> "
    And the file "/var/tmp/trace.jsonl" matches "(?s)\"<first stage>\".*\"<stage>\""

    Examples:
      | word                  | stage                          | action                         | answer  | first        | first stage |
      | deny-replay           | deny_replayed                  | unshare(CLONE_NEWUTS)          | deny    | manual-deny  | denied      |
      | approve-replay        | approve_replayed               | unshare(CLONE_NEWUTS)          | approve | manual-allow | approved    |
      | control-socket-answer | control_socket_answer_replayed | connect /tmp/tmux-1000/default | deny    | manual-deny  | denied      |

  Scenario Outline: A key stores its answer on the item
    Given a TCP server at "192.0.2.10:4444"
    And the daemon is running
    When the agent does `connect 192.0.2.10:4444; pause` on a terminal
    Then a review is pending
    And the screen contains "192.0.2.10"
    When I type "<typed>"
    Then GET /api/ipc/digest/items/${review} eventually has {"status": "<status>", "review_action": "<action>"}

    @HOLD-29 @table:review-answers
    Examples:
      | action | typed | status |
