Feature: A session's records outlive its processes

  Background:
    Given the daemon is running

  Rule: The daemon goes away

    @KEEP-1
    Scenario: A read is approved at the terminal after the daemon was killed
      Given a secret in ".env"
      When the agent does `read .env` on a terminal
      And a review is pending
      And the screen contains ".env"
      And the daemon is killed
      And 1 seconds pass
      And I type "a"
      Then it succeeds
      And `grith log` eventually prints "/.env) => approved"
      And `grith digest` eventually prints "0 pending"

    @KEEP-2
    Scenario Outline: Routine spawns go on without it
      Given a stub program "git"
      When the agent does `repeat 10 { spawn git before-$i }; pause; repeat 20 { spawn git after-$i }`
      And the daemon is <gone>
      And the agent goes on
      And the command ends
      And I run `grith log --all | grep -c 'ProcessSpawn.* \(before\|after\)-[0-9]*)$'; grith log | grep -c session_end`
      Then stdout is "30\n1"

      Examples:
        | gone    |
        | killed  |
        | stopped |

    @KEEP-6
    Scenario: The audit folder is deleted
      Given I have run `grith exec -- true`
      When I run `rm -r ~/.local/share/grith/audit; grith exec -- sh -c 'echo > kept.txt'`
      Then `grith sessions show` eventually prints "kept.txt"
      When I run `grith log; grith audit diagnose`
      Then stdout matches "^\\S+ GAP .*deleted"
      And stdout contains "incomplete"

  Rule: The supervisor is killed

    Background:
      Given a secret in ".env"

    @KEEP-3
    Scenario: During a hold
      Given I start `echo $$ > ~/pid; exec grith exec -- sh -c 'echo > notes.txt; read line < .env'` on a terminal
      And a review is pending
      When I run `kill -9 $(cat ~/pid)`
      Then no review is pending
      When I send POST /api/digest/${review}/approve
      Then the status is 409
      And `grith log` eventually prints "supervisor_died"
      When I run `grith sessions show --json`
      Then the JSON has:
        """
        {"session": {"state": "interrupted"},
         "queued": [{"what": "abandoned", "subject": "FileRead(/home/u/projects/api/.env)"}],
         "files": [{"what": "created", "subject": "/home/u/projects/api/notes.txt"}]}
        """

    @KEEP-3
    Scenario: After the hold was answered
      Given I start `echo $$ > ~/pid; exec grith exec -- sh -c 'read line < .env; echo through; read line'` on a terminal
      And I answer the review with "approve"
      And the screen matches "(?m)^through"
      When I run `kill -9 $(cat ~/pid)`
      Then `grith log` eventually prints "supervisor_died"
      When I run `grith log | grep -F .env`
      Then stdout matches "^.* => approved\n$"

  Rule: Both have gone

    Background:
      Given a stub program "git"
      And the file "work.sh" contains:
        """
        echo ready; read line
        git push AKIAQ4ZX7N2MBV5RTW3K; echo > last.txt
        echo finished; read line
        """
      And I start `echo $$ > ~/pid; exec grith exec -- sh work.sh` on a terminal
      And the screen contains "ready"
      And the daemon is killed
      And I type "\r"
      And the screen contains "finished"
      And I have run `kill -9 $(cat ~/pid)`
      And the command ends

    @KEEP-4
    Scenario: The records wait for the next daemon
      When I run `grith log 2>&1 >/dev/null; grith sessions 2>&1 >/dev/null; grith audit diagnose`
      Then stdout matches "(?s)not in the log yet.*not in the log yet.*wait for a daemon"
      Given the daemon is running
      Then `grith log` eventually prints "supervisor_died"
      When I run `grith log --all | grep -c 'git push\|last.txt'`
      Then stdout is "2"
      And `grith audit diagnose` eventually prints "no integrity problems detected"

    @KEEP-7
    Scenario: They hold no secret meanwhile
      When I run `grep -rl 'git push' ~/.local/share/grith | wc -l; grep -rl Q4ZX7N2MBV5RTW3K ~/.local/share/grith | wc -l`
      Then stdout is "1\n0"

    @KEEP-8
    Scenario: One of them is damaged
      Given I have run `sed -i '/git push/s/"/ /g' $(grep -rl 'git push' ~/.local/share/grith)`
      And the daemon is running
      Then `grith log` eventually prints "supervisor_died"
      When I run `grith sessions show --json`
      Then the JSON has {"gaps": "@length 1", "files": [{"subject": "@contains last.txt"}]}

  Rule: Size and space

    @KEEP-5
    Scenario Outline: A command has twelve arguments of 131,000 bytes
      Given a stub program "<program>"
      And the file "long.sh" contains:
        """
        a=$(head -c 131000 /dev/zero | tr '\0' '<byte>')
        <program> "$a" "$a" "$a" "$a" "$a" "$a" "$a" "$a" "$a" "$a" "$a" "$a"
        git next
        """
      And a stub program "git"
      When I run `grith exec -- sh long.sh; grith audit export --all > ~/export.json`
      Then the file "~/export.json" matches "ProcessSpawn\\([^ ]*<program> .* more bytes\\)"
      And the file "~/export.json" contains "git next"
      And the file "~/export.json" does not contain "unreachable"

      Examples:
        | program       | byte |
        | git           | <    |
        | /home/u/other | <    |
        | /home/u/other | \001 |

    @KEEP-17
    Scenario: The disk fills up, and is freed again
      Given the daemon is stopped
      And a disk of 2048 KiB at "~/.local/share/grith"
      And the daemon is running
      When the agent does `pause; repeat 40 { write ~/full-$i.txt }; pause; sleep 600ms; write ~/freed.txt; write ~/freed.txt`
      And I run `head -c 3M /dev/zero > ~/.local/share/grith/filler`
      And the agent goes on
      Then `write ~/full-40.txt` fails with EPERM
      When I run `rm ~/.local/share/grith/filler`
      And the agent goes on
      And the command ends
      Then the file "~/freed.txt" exists
      When I run `for f in ~/full-*; do [ ! -e $f ] || grith log --limit 500 | grep -qF "$f)" || echo unrecorded $f; done; grith log --limit 500`
      Then stdout does not contain "unrecorded"
      And stdout contains " GAP "
