Feature: The story of a session

  Background:
    Given the daemon is running
    And a secret in ".env"

  @STORY-2
  Scenario: Edits, a deletion, a commit and a connection
    Given a file "main.go"
    And a file "old.go"
    And a file "draft.md"
    And a directory ".git"
    And a stub program "git"
    And a TCP server at "127.0.0.1:8080"
    And a secret in "~/.ssh/id_rsa"
    When the agent does on a terminal:
      """
      repeat 3 { append main.go }; write new.go; write new.go; mkdir docs; rename draft.md docs/guide.md
      delete old.go; delete missing.go; write nowhere/new.go; read main.go; write .git/index; write /dev/null
      spawn git commit -m done; connect 127.0.0.1:8080
      write ~/.ssh/id_rsa; read .env
      """
    And I answer the review of ".env" with "approve"
    And the command ends
    And I run `grith sessions show --json`
    Then the JSON has:
      """
      {"files": [
         {"what": "changed", "subject": "/home/u/projects/api/main.go"},
         {"what": "created", "subject": "/home/u/projects/api/new.go"},
         {"what": "created", "subject": "/home/u/projects/api/docs"},
         {"what": "renamed", "subject": "/home/u/projects/api/draft.md -> /home/u/projects/api/docs/guide.md"},
         {"what": "deleted", "subject": "/home/u/projects/api/old.go"}],
       "scratch_files": [{"what": "created", "subject": "/home/u/projects/api/.git/index"}, "..."],
       "commands": [{"subject": "@matches /git commit -m done$"}],
       "hosts": [{"what": "reached", "subject": "127.0.0.1:8080"}],
       "sensitive_reads": [{"subject": "/home/u/projects/api/.env"}],
       "denied": [{"subject": "FileWrite(/home/u/.ssh/id_rsa)"}]}
      """
    When I run `grith sessions show`
    Then stdout matches "deleted +/home/u/projects/api/old.go"
    And stdout does not match "missing.go|nowhere|/dev/null|changed +/home/u/.ssh"
    When I send GET /api/audit/search?include=activity&q=deleted+OLD.GO
    Then the JSON has {"records": [{"execution_result": "@contains /old.go"}]}

  @STORY-1
  Scenario: One session has ended and one is live
    Given I run `grith --project first exec -- sh -c 'exit 3'`
    When the agent does `pause`
    Then `grith sessions` eventually prints "live"
    When the daemon is killed
    And I run `grith sessions --json`
    Then the JSON has {"sessions": [{"project": "api", "state": "live"}, {"project": "first", "state": "ended", "exit_code": 3}]}

  @STORY-3
  Scenario: A refusal in the dashboard, which is then repeated by itself
    When the agent does `read .env; read .env` on a terminal
    And I answer the review with "deny"
    And the command ends
    And I run `grith sessions show --json`
    Then the JSON has:
      """
      {"queued": [{"what": "refused", "answer": "deny", "by": "dashboard"}, {"what": "refused", "by": "@absent"}],
       "sensitive_reads": []}
      """

  @STORY-3
  Scenario: An approval at the terminal
    When the agent does `read .env` on a terminal
    And the screen contains ".env"
    And 1 seconds pass
    And I type "a"
    And the command ends
    And I run `grith sessions show --json`
    Then the JSON has {"queued": [{"what": "approved", "answer": "approve", "by": "terminal"}]}

  @STORY-4
  Scenario: The eight characters of the report
    Given I run `grith exec -- cat .env 2>&1 | sed -n 's/.*ID: \([0-9a-f]*\).*/\1/p' | tr a-f A-F`
    And I remember the output as "id"
    And I have run `grith exec -- true`
    When I run `grith sessions show ${id}; echo ==; grith log --session ${id}; echo ==; grith audit export --session ${id}`
    Then stdout matches "(?s)/.env\\).*==.*/.env\\).*==.*/.env\\)"
    When I run `grith log --session ${id} | grep -c session_start`
    Then stdout is "1"
    When I run `grith sessions show 00000000`
    Then the exit code is 1

  @STORY-14
  Scenario: A document is deleted, and then restored
    Given a file "~/Documents/thesis.txt"
    When the agent does `delete ~/Documents/thesis.txt`
    And I run `grith sessions show --json`
    Then the JSON has {"restorable": [{"what": "deleted", "subject": "/home/u/Documents/thesis.txt"}]}
    When I run `grith sessions show | sed -n 's/.*To restore: //p'`
    And I remember the output as "remedy"
    And I have run `${remedy} --yes`
    And I run `grith sessions show --json`
    Then the JSON has {"restorable": [], "files": [{"what": "deleted"}]}

  Rule: Not every denial is a person's

    @STORY-5
    Scenario: Nobody answers
      Given the config:
        """
        supervisor.freeze_timeout_seconds = 1
        """
      When the agent does `read .env` on a terminal
      Then `grith log` eventually prints ".env) => timed-out"

    @STORY-5
    Scenario: The queue is cleared
      When the agent does `read .env` on a terminal
      And a review is pending
      And I send POST /api/digest/clear-all
      Then `grith audit` eventually prints "=> cleared"

    @STORY-5 @STORY-9
    Scenario: Three sessions have no terminal
      When I run `for i in 1 2 3; do grith exec -- cat .env; done 2>/dev/null; grith digest; grith log --outcome unattended | wc -l`
      Then stdout matches "1 pending items\n.*/.env \\(3 times\\)\n3\n"
      When I run `grith sessions --json --limit 1`
      Then the JSON has {"sessions": [{"queued": 1, "denied": 1}]}

  Rule: What is offered is kept

    Background:
      Given the config:
        """
        proxy.auto_allow_threshold = 0.1
        """
      And the daemon is restarted

    @STORY-10
    Scenario Outline: A file
      When the agent does `write ~/report.txt` on a terminal
      And I answer the review with "<answer>"
      And the command ends
      And the agent does `write ~/report.txt`
      Then it succeeds

      Examples:
        | answer       |
        | learn        |
        | allow-always |

    @STORY-10
    Scenario: A command, and not its program
      Given a stub program "/home/u/deploy"
      When the agent does `spawn /home/u/deploy staging` on a terminal
      And I answer the review with "allow-always"
      And the command ends
      And the agent does `same = spawn /home/u/deploy staging; other = spawn /home/u/deploy production` on a terminal
      Then `same` succeeds
      And `other` is still held

    @STORY-10
    Scenario Outline: Nothing can be kept
      Given a stub program "/home/u/deploy"
      When the agent does `<action>` on a terminal
      And a review is pending
      And I send POST /api/digest/${review}/<answer>
      Then the JSON has {"status": "approved", "warning": "@string"}
      When the command ends
      And I run `cat ~/.config/grith/learned_rules.toml ~/.config/grith/filters/allowlist.toml`
      Then stdout does not match "REDACTED|AKIA|ro:"

      Examples:
        | action                                   | answer       |
        | read .env                                | learn        |
        | read .env                                | allow-always |
        | write ~/AKIAQ4ZX7N2MBV5RTW3K/report.txt  | allow-always |

  @STORY-12
  Scenario: Hostile names
    When the agent does `write "a\x1b[2J\nb.txt"; write AKIAQ4ZX7N2MBV5RTW3K.txt`
    And I run `grith sessions show; grith sessions show --json; grith log --all`
    Then stdout contains "[2J\\nb.txt"
    And stdout contains "REDACTED"
    And stdout does not match "\\x1b|Q4ZX7N2MBV5RTW3K"
