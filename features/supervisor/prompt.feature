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

    @PROMPT-25
    Scenario: The editor's keys
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "b"
      Then the screen matches "Block a directory.*\s+> Directory +/home/u/projects/api/infra\s+\[x\] read.*\s+\[x\] write.*\s+\[x\] delete"
      When I type "\x02"
      Then the screen matches "Allow a directory.*\s+> Directory.*\s+\[x\] read.*\s+\[ \] write.*\s+\[ \] delete"
      When I type "\x17\x7fp\x1b[200~/lib\x1b[201~"
      Then the screen matches "> Directory +/home/u/projects/app/lib\s"
      When I type "\t \r"
      Then the screen matches "(?s)> \[ \] read.*choose at least one"
      When I type "\x1b[A\x1b[A "
      Then the screen matches "\[ \] write.*\s+> \[x\] delete"
      When I type "\t\x15infra\r"
      Then the screen matches "(?s)> Directory +infra\s.*must start with /"
      When I type "\x15/home/u\r"
      Then the screen contains "/home/u is too broad"
      When I type "\x1b"
      Then the screen contains "[a] allow"
      And it is still held

    @PROMPT-25
    Scenario Outline: A grant covers the class that was ticked
      When the agent does `write infra/main.tfstate; write infra/other.tfstate; delete infra/other.tfstate; read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "<keys>"
      Then `write infra/other.tfstate` succeeds
      And a review of "<next review>" is pending

      Examples:
        | keys       | next review |
        | s\r        | FileDelete  |
        | s\t\t\t \r | FileRead    |

  Rule: Each request gets its own answer, from the person

    @PROMPT-10
    Scenario: An answer through the API withdraws the prompt
      When the agent does `first = read infra/main.tfstate; pause` on a terminal
      Then the screen contains "main.tfstate"
      When I answer the review with "approve"
      Then `first` succeeds
      And the screen does not contain "[d]"

    @PROMPT-10
    Scenario: The next request takes the place of one that was answered through the API
      When the agent does `read infra/main.tfstate; read infra/other.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I answer the review with "approve"
      Then the screen contains "other.tfstate"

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

    @PROMPT-18 @EXEC-31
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
      When the command ends
      Then the exit code is 0

  Rule: The person sees what they are answering

    @PROMPT-22
    Scenario: The summary
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen matches "grith: allow this call\?   denied in \d+m\d+s *\n FileRead\(/home/u/projects/api/infra/main.tfstate\)\s+From"
      And the screen matches "From +agent \(pid \d+\)\s+Score +4.0\s+Reason +Score 4.0.*\s+\+4.0  path-match: Access to Terraform state file *\n─{120}\n"
      And the screen contains "[a] allow  [d] deny  [s] allow directory  [b] block directory  [t] stop tool  [i] inspect  [h] help"

    @PROMPT-22
    Scenario: A connection has no directory, and can be learned
      When the agent does `bind 0.0.0.0:8080` on a terminal
      Then the screen contains "[d] deny  [l] always allow  [t] stop tool"
      When I type "s"
      Then the screen contains "No directory can be allowed"
      When I type "i"
      Then the screen contains "Request id"
      And the screen does not contain "No directory can be allowed"

    @PROMPT-22
    Scenario: On a small screen the text scrolls and the keys stay
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When the terminal is resized to 80 columns and 8 rows
      And I type "h"
      Then the screen matches "(?s)allow this call.*\n a +allow.*lines 1-4 of 11.*\[a\] allow.*\[h\] help"
      When I type "\x1b[6~\x1b[B"
      Then the screen matches "(?s)\n i +show the raw.*lines 7-10 of 11"
      When I type "\x1b[6~"
      Then the screen contains "lines 8-11 of 11"
      When I type "\x1b[5~\x1b[A"
      Then the screen contains "lines 2-5 of 11"
      When I type "hh"
      Then the screen contains "lines 1-4 of 11"

    @PROMPT-23
    Scenario: The log of answers
      Given a file "infra/third.tfstate"
      When the agent does `read infra/main.tfstate; read infra/other.tfstate; read infra/third.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "d"
      Then the screen contains "other.tfstate"
      When I type "a"
      Then the screen contains "third.tfstate"
      When I type "\x0c"
      Then the screen matches "newest first \(2\)\s+[\d:]{8}  approve  .*other.tfstate\)\s+[\d:]{8}  deny  .*main.tfstate"
      When I type "\x1b"
      Then the screen contains "third.tfstate"
      And it is still held

    @PROMPT-27
    Scenario: Ctrl+Z waits for the answer
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "\x1a"
      Then the screen contains "cannot be suspended"
      And it is still held
      When I type "a"
      Then it succeeds

    @PROMPT-27
    Scenario: ctrl+t frees the mouse, and gives it back
      When the agent does `print "\x1b[?1002hready"; pause; read infra/main.tfstate` on a terminal
      Then the screen contains "ready"
      When the agent goes on
      Then the screen contains "main.tfstate"
      When I type "\x14"
      Then the output matches "\[\?1002l"
      When I type "\x14"
      Then the output matches "(?s)\[\?1002l.*\[\?1002h"
      And it is still held

    @PROMPT-24
    Scenario: A second key in the same breath does not answer the next request
      When the agent does `thread one { first = read infra/main.tfstate }; wait for go-on; read infra/other.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I run `touch go-on`
      Then the screen contains "1 of 2"
      When I type "da"
      Then `first` fails with EPERM
      And the screen contains "other.tfstate"
      And the screen does not contain "1 of"
      When I type "d"
      Then it fails with EPERM

    @PROMPT-24
    Scenario Outline: A reply of the terminal that comes in two parts is not typing
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "<start>"
      And 0.1 seconds pass
      And I type "<rest>"
      And I type "d"
      Then it fails with EPERM

      Examples:
        | start        | rest                      |
        | \x1b]11;rgb: | aaaa/0000/0000\x07        |
        | \x1b]        | 11;rgb:aaaa/0000/0000\x07 |
        | \x1b[Ma      | aa                        |
