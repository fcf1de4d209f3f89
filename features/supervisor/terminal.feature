Feature: The tool's terminal
  An interactive tool should not notice the supervisor between it and the terminal, nor the prompts drawn over it.

  Background:
    Given a file "main.tfstate"
    And the daemon is running

  @PROMPT-7
  Scenario: The tool has a terminal that works both ways
    When I start `grith exec -- sh -c 'test -t 0 && test -t 1 && echo ready; read line; echo "got <$line>"; cat main.tfstate'` on a terminal
    Then the screen contains "ready"
    When I type "hello\r"
    Then a review of "main.tfstate" is pending
    When I answer the review with "deny"
    Then the output contains "got <hello>"

  @PROMPT-26
  Scenario: stderr can be redirected while the tool has a terminal
    When I start `grith exec -- sh -c 'cat main.tfstate; echo complaint >&2' 2> errors.log` on a terminal
    And I answer the review with "approve"
    And the command ends
    Then the file "errors.log" contains "complaint"
    And the output does not contain "complaint"

  @PROMPT-26
  Scenario: The last of a flood of output is shown
    When I start `grith exec -- sh -c 'cat main.tfstate; exec seq 30000'` on a terminal
    And I answer the review with "approve"
    And the command ends
    Then the output matches "29999\s+30000"

  @PROMPT-11
  Scenario: A full-screen program gets its screen and its cursor back
    Given a program "editor":
      """
      #!/bin/sh
      printf '\033[?1049h\033[1;1Htop line\033[39;1Hstatus line\033[2;5H'
      cat main.tfstate > /dev/null
      printf 'cursor'
      read line
      """
    When I start `grith exec -- ./editor` on a terminal
    Then the screen matches "(?s)top line.*main.tfstate"
    When I type "a"
    Then the screen matches "^top line *\n    cursor\s*status line\s*$"

  @PROMPT-11
  Scenario: Output written during a prompt is not lost
    Given a program "build":
      """
      #!/bin/sh
      echo before
      cat main.tfstate > /dev/null &
      until test -e go-on; do sleep 0.02; done
      echo during
      wait
      echo after
      read line
      """
    When I start `echo earlier; grith exec -- ./build` on a terminal
    Then the screen contains "main.tfstate"
    When I run `touch go-on`
    Then the screen contains "during"
    When I type "a"
    Then the screen matches "(?s)^earlier.*before\s*during\s*after\s*$"

  @PROMPT-11
  Scenario: A full-screen program that has drawn a great deal gets its first line back too
    Given a program "editor":
      """
      #!/bin/sh
      printf '\033[?1049h\033[1;1Htop line'
      printf '\033[39;1Hstep %s' $(seq 20000)
      cat main.tfstate > /dev/null
      read line
      """
    When I start `grith exec -- ./editor` on a terminal
    Then the screen contains "main.tfstate"
    When I type "a"
    Then the screen matches "^top line\s*step 20000\s*$"

  @PROMPT-15
  Scenario: The size follows the real terminal, also under a prompt
    When I start `grith exec -- sh -c 'stty size; cat main.tfstate; stty size; read line'` on a terminal
    Then the screen matches "(?s)40 120.*main.tfstate"
    When the terminal is resized to 60 columns and 20 rows
    Then the screen matches "(?s)main.tfstate.*\[a\]"
    When I type "a"
    Then the screen contains "20 60"

  @PROMPT-15 @needs:bash
  Scenario: The size is right after it changed while the session was stopped
    When I start `PS1='shell> ' bash --norc -i` on a terminal
    And I type "grith exec -- sh -c 'stty size; read line; stty size; cat main.tfstate'\r"
    Then the screen contains "40 120"
    When I type "\x1a"
    Then the screen matches "(?s)Stopped.*shell>"
    When the terminal is resized to 100 columns and 30 rows
    And I type "fg\r"
    Then the screen matches "fg\s+grith exec"
    When I type "go on\n"
    Then the screen contains "30 100"
    And a review of "main.tfstate" is pending

  @PROMPT-16
  Scenario: Ctrl+C goes to the tool
    When I start `grith exec -- sh -c 'trap "cat main.tfstate" INT; echo ready; read line'` on a terminal
    Then the screen contains "ready"
    When I type "\x03"
    Then a review of "main.tfstate" is pending

  @PROMPT-16 @needs:bash
  Scenario: Ctrl+Z stops the session and fg resumes it
    Given a program "tool":
      """
      #!/bin/sh
      echo ready
      read line
      cat "$line"
      """
    When I start `PS1='shell> ' bash --norc -i` on a terminal
    And I type "grith exec -- ./tool\r"
    Then the screen contains "ready"
    When I type "\x1a"
    Then the screen matches "(?s)Stopped.*shell>"
    When I type "fg\r"
    Then the screen matches "fg\s+grith exec"
    When I type "main.tfstate\n"
    Then a review of "main.tfstate" is pending

  @PROMPT-16
  Scenario: A shell that does not reset the terminal gets it back usable
    When I start `set -m; was=$(stty -g); grith exec -- sh -c 'echo ready; read line'; test "$was" = "$(stty -g)" && echo restored` on a terminal
    Then the screen contains "ready"
    When I type "\x1a"
    Then the screen contains "restored"

  @PROMPT-20
  Scenario: A job outlives the tool, supervised, until Ctrl+C
    Given a program "launcher":
      """
      #!/bin/sh
      (while kill -0 $$ 2> /dev/null; do sleep 0.02; done; cat main.tfstate; echo running; sleep 60) &
      """
    When I start `exec grith exec -- ./launcher` on a terminal
    Then the screen contains "main.tfstate"
    When I type "a"
    Then the screen contains "running"
    When I type "\x03"
    Then the command ends

  @PROMPT-17
  Scenario: A tool that is killed leaves the terminal usable
    Given a program "editor":
      """
      #!/bin/sh
      stty raw -echo
      printf '\033[?1049hfull screen'
      cat main.tfstate
      """
    When I start `echo earlier; was=$(stty -g); grith exec -- ./editor; test "$was" = "$(stty -g)" && echo restored` on a terminal
    Then the screen contains "main.tfstate"
    When I type "t"
    Then the screen matches "(?s)earlier.*restored"
    And the screen does not contain "full screen"

  @PROMPT-17
  Scenario Outline: The modes that a killed tool had set are undone
    When the agent does `print "\x1b[<set>"; read main.tfstate` on a terminal
    Then the screen contains "main.tfstate"
    When I answer the review with "deny-terminate"
    And the command ends
    Then the output matches "<undone>"

    Examples:
      | set                        | undone                                  |
      | ?1000;1004;1006;2004h      | \[\?1000l.\[\?1004l.\[\?1006l.\[\?2004l |
      | ?1000;1002;47h             | \[;?r.\[\?1002l.\[\?47l                 |
      | ?1003;1047h                | \[\?1003l.\[\?1047l                     |
      | ?25l                       | (?s)\[\?1049l.*\[\?25h                  |
      | >1u\x1b[>1u\x1b[>1u\x1b[<u | \[<2u                                   |
