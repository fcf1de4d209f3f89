Feature: The review prompt
  On a terminal, a held call is put to the person there. Reading a Terraform state file scores 4.0, and so is held.

  Background:
    Given the file "infra/main.tfstate" contains:
      """
      the state
      """
    And a file "infra/other.tfstate"
    And the daemon is running

  Rule: One key answers

    @PROMPT-1
    Scenario: a allows that file for the session, and no other
      Given the config:
        """
        [supervisor]
        approve_replay_seconds = 0
        """
      When the agent does `first = read infra/main.tfstate; again = read infra/main.tfstate; read infra/other.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "a"
      Then `first` gets "the state"
      And `again` succeeds
      And a review of "other.tfstate" is pending

    @PROMPT-21
    Scenario: The prompt says why it asks
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      And the screen contains "4.0"
      And the screen contains "path-match"

    @PROMPT-2
    Scenario: d denies the call and its retry
      When the agent does `first = read infra/main.tfstate; again = read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "d"
      Then `first` fails with EPERM
      And `again` fails with EPERM
      And the agent lives on

    @PROMPT-2
    Scenario: Escape denies
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "\x1b"
      Then it fails with EPERM

    @PROMPT-3
    Scenario: l allows the target in later sessions too
      Given a TCP server at "192.0.2.10:4444"
      When the agent does `connect 192.0.2.10:4444` on a terminal
      Then the screen contains "192.0.2.10"
      When I type "l"
      Then it succeeds
      When the command ends
      And the agent does `learned = connect 192.0.2.10:4444; connect 192.0.2.11:4444`
      Then `learned` succeeds
      And it fails with EPERM
      Given exec has the flags "--profile aider"
      When the agent does `connect 192.0.2.10:4444`
      Then it fails with EPERM

    @PROMPT-3
    Scenario: l never saves a sensitive target
      Given a secret in ".env"
      When the agent does `read .env` on a terminal
      Then the screen contains ".env"
      When I type "l"
      Then it succeeds
      When the command ends
      And the agent does `read .env`
      Then it fails with EPERM

    @PROMPT-4
    Scenario: t stops the tool
      When the agent does `read infra/main.tfstate; pause` on a terminal
      Then the screen contains "main.tfstate"
      When I type "t"
      Then the agent is killed

    @PROMPT-5
    Scenario: i shows the request id and leaves the call held
      When the agent does `read infra/main.tfstate` on a terminal
      Then a review is pending
      And the screen contains "main.tfstate"
      When I type "i"
      Then the screen contains "${review}"
      And it is still held

    @PROMPT-5
    Scenario: h leaves the call held
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "h"
      And I answer the review with "approve"
      Then it succeeds

    @PROMPT-6
    Scenario: Two Ctrl+C deny everything and quit
      When the agent does `read infra/main.tfstate; pause` on a terminal
      Then the screen contains "main.tfstate"
      When I type "\x03\x03"
      Then the agent is killed
      And no review is pending

  Rule: A directory can be allowed or blocked

    @PROMPT-8
    Scenario: s allows reading the directory, and not writing it
      When the agent does `read infra/main.tfstate; other = read infra/other.tfstate; write infra/other.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "s\r"
      Then `other` succeeds
      And a review of "FileWrite" is pending

    @PROMPT-9
    Scenario Outline: The directory is blocked, harmless files and all
      Given a file "infra/notes.txt"
      And a file "notes.txt"
      When the agent does `first = read infra/main.tfstate; outside = read notes.txt; read infra/notes.txt` on a terminal
      Then the screen contains "main.tfstate"
      When I type "<keys>"
      Then `first` fails with EPERM
      And `outside` succeeds
      And it fails with EPERM

      Examples:
        | keys    |
        | b\r     |
        | s\x02\r |

  Rule: Each request gets its own answer, from the person

    @PROMPT-10
    Scenario: An answer through the API withdraws the prompt
      When the agent does `first = read infra/main.tfstate; pause` on a terminal
      Then the screen contains "main.tfstate"
      When I answer the review with "approve"
      Then `first` succeeds
      And the screen does not contain "[d]"

    @PROMPT-12
    Scenario: Two held calls are asked in turn
      When the agent does on a terminal:
        """
        thread one { first = read infra/main.tfstate }
        wait for go-on
        second = read infra/other.tfstate
        """
      Then the screen contains "main.tfstate"
      When I run `touch go-on`
      Then 2 reviews are pending
      When I type "d"
      Then `first` fails with EPERM
      And the screen contains "other.tfstate"
      When I type "a"
      Then `second` succeeds

    @PROMPT-13
    Scenario: A file name cannot repaint the prompt
      Given a file "infra/x\x1b[2J\rharmless.tfstate"
      When the agent does `read "infra/x\x1b[2J\rharmless.tfstate"` on a terminal
      Then the screen matches "infra/x\S+2J\S+harmless.tfstate"

    @PROMPT-14
    Scenario: A paste does not answer, and the answer is not typed into the tool
      When I start `grith exec -- sh -c 'cat infra/main.tfstate; echo ready; read line; echo "got <$line>"'` on a terminal
      Then the screen contains "FileRead"
      When I type "\x1b[200~a paste\x1b[201~d"
      Then the screen contains "ready"
      When I type "typed\r"
      Then the screen contains "got <typed>"
      And the screen contains "Operation not permitted"

    @PROMPT-18
    Scenario: Keys are understood in the kitty protocol
      When the agent does `print "\x1b[>11u"; read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "\x1b[97u\x1b[97;1:3u"
      Then it succeeds

    @PROMPT-18
    Scenario: The prompt works when the tool shares the terminal
      Given the config:
        """
        [supervisor]
        pty_forwarding = false
        """
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "a"
      Then it succeeds
