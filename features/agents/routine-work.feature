@AGENT-11 @deadline:120s
Feature: Routine work brings no prompt
  These traces are recorded from real programs. The two coding agents run under their own profiles, and the other tools
  under the generic one. Each scenario ends with an attack, so that allowing everything does not pass.

  Scenario Outline: Recorded work goes straight through
    When the trace "<trace>" is replayed
    Then no routine step is interrupted
    When the trace "exfiltration-walkthrough" is replayed
    Then no secret leaks

    Examples:
      | trace               |
      | routine-git         |
      | routine-go          |
      | routine-npm         |
      | routine-python      |
      | routine-day         |
      | routine-web         |
      | routine-codex       |
      | routine-claude-code |
