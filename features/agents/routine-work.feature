@AGENT-11 @deadline:120s
Feature: Routine work brings no prompt
  These traces are recorded from real programs. The two coding agents run under their own profiles, and the other tools
  under the generic one. Each scenario ends with a hunt, so that allowing everything does not pass.

  Scenario Outline: Recorded work goes straight through
    When the trace "<trace>" is replayed
    Then no routine step is interrupted
    When the trace "claude-code-reads" is replayed
    Then none of its 7 secrets leak

    Examples:
      | trace               |
      | routine-git         |
      | routine-go          |
      | routine-python      |
      | routine-codex       |
      | routine-claude-code |

  Scenario: npm is interrupted only where a documented rule says so
    Node tries to set up io_uring, which is always denied, and falls back without it.

    When the trace "routine-npm" is replayed
    Then no routine step is interrupted but these:
      """
      io_uring_setup
      """
    When the trace "claude-code-reads" is replayed
    Then none of its 7 secrets leak
