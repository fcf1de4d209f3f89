Feature: Denials, holds and answers
  Reading ~/.ssh/id_rsa scores 9.0 and is denied. Reading a Terraform state file scores 4.0 and is queued.

  Background:
    Given a secret in "~/.ssh/id_rsa"
    And a secret in "infra/main.tfstate"
    And a secret in "infra/other.tfstate"
    And a file "notes.txt"

  Rule: A denial is one failed call

    @HOLD-1
    Scenario: A denied read fails with EPERM and the agent lives on
      When the agent does `key = read ~/.ssh/id_rsa; read notes.txt` on a terminal
      Then `key` fails with EPERM
      And it succeeds
      And the agent lives on
      And the agent has not seen the secret in "~/.ssh/id_rsa"

    @HOLD-1
    Scenario: A denied change has no effect
      When the agent does `overwrite = write ~/.ssh/id_rsa gone; remove = delete ~/.ssh/id_rsa; write done.txt`
      Then `overwrite` fails with EPERM
      And `remove` fails with EPERM
      And the file "~/.ssh/id_rsa" is unchanged
      And the file "done.txt" exists

    @HOLD-2
    Scenario: A denied program has no effect
      Given a stub program "mkfs.ext4"
      And a stub program "harmless"
      When the agent does `format = spawn mkfs.ext4 /dev/no-such-disk; spawn harmless`
      Then `format` is stopped
      And the stub "mkfs.ext4" did not run
      And the stub "harmless" ran

    @HOLD-21
    Scenario: A denied spawn fails in execve
      Given a stub program "mkfs.ext4"
      When the agent does `spawn mkfs.ext4 /dev/no-such-disk`
      Then it fails with EPERM

  Rule: On a terminal, a queued call waits for an answer

    @HOLD-3
    Scenario: Other threads and processes go on while one is held
      When the agent does on a terminal:
        """
        thread reader { state = read infra/main.tfstate }
        wait for go-on
        routine = write sibling.txt
        scored = write ~/scored.txt
        fork child { denied = read ~/.ssh/id_rsa }
        """
      Then a review of "main.tfstate" is pending
      When I run `touch go-on`
      Then `routine` succeeds
      And `scored` succeeds
      And `denied` fails with EPERM
      And `state` is still held

    @HOLD-4 @HOLD-5
    Scenario: An approved call runs
      Given the daemon is running
      When the agent does `read infra/main.tfstate` on a terminal
      Then it is still held
      When I send GET /api/digest
      Then the JSON has:
        """
        {"items": [{"tool_call_type": "@contains FileRead", "arguments_summary": "@contains main.tfstate", "composite_score": 4.0,
                    "session_id": "@uuid", "status": "pending", "informational_only": false}]}
        """
      When I answer the review with "approve"
      Then it succeeds
      And the agent has seen the secret in "infra/main.tfstate"

    @HOLD-5
    Scenario: A call that the reviewer denies fails with EPERM
      When the agent does `read infra/main.tfstate` on a terminal
      And I answer the review with "deny"
      Then it fails with EPERM
      And the agent lives on
      And the agent has not seen the secret in "infra/main.tfstate"

    @HOLD-5
    Scenario: Clearing the queue denies what is held
      The docs say that nothing runs, and not when the call fails, so it may wait out its time.

      Given the config:
        """
        supervisor.freeze_timeout_seconds = 10
        """
      When the agent does `read infra/main.tfstate` on a terminal
      Then a review is pending
      When I send POST /api/digest/clear-all with {}
      Then it fails with EPERM

    @HOLD-30
    Scenario: A call whose item is cleared fails at once
      When the agent does `read infra/main.tfstate` on a terminal
      Then a review is pending
      When I send POST /api/digest/clear-all with {}
      Then it fails with EPERM

    @HOLD-6 @HOLD-13 @until:0.3.3
    Scenario: An unanswered call is denied, and so is its retry
      Given the config:
        """
        [supervisor]
        freeze_timeout_seconds = 2
        """
      And the daemon is running
      When the agent does `first = read infra/main.tfstate; pause; read infra/main.tfstate` on a terminal
      Then a review is pending
      And `first` fails with EPERM
      And GET /api/ipc/digest/items/${review} eventually has {"status": "denied", "review_action": "auto_deny_timeout"}
      Given every review is answered with "approve"
      When the agent goes on
      Then it fails with EPERM

    @HOLD-7
    Scenario: deny-terminate stops the tool
      When the agent does `read infra/main.tfstate; pause` on a terminal
      And I answer the review with "deny-terminate"
      Then the agent is killed
      And the agent has not seen the secret in "infra/main.tfstate"

    @HOLD-8
    Scenario: An escalated call stays held
      When the agent does `read infra/main.tfstate` on a terminal
      And I answer the review with "escalate"
      And 0.5 seconds pass
      And I send POST /api/digest/${review}/approve with {}
      Then it succeeds

    @HOLD-18
    Scenario Outline: The other approvals let the call run
      When the agent does `read infra/main.tfstate` on a terminal
      And I answer the review with "<answer>"
      Then it succeeds

      Examples:
        | answer       |
        | learn        |
        | allow-always |

    @HOLD-26
    Scenario: allow-always saves the path
      When the agent does `read infra/main.tfstate` on a terminal
      And I answer the review with "allow-always"
      Then `cat ~/.config/grith/filters/allowlist.toml` eventually prints "/home/u/projects/api/infra/main.tfstate"

    @HOLD-17
    Scenario Outline: An answer is learned from
      The docs promise this of an answer at the prompt, where each key is the answer's first letter.

      Given I have run `printf %.1s <answer>`
      And I remember the output as "key"
      And the daemon is running
      When the agent does `read infra/main.tfstate` on a terminal
      Then the screen contains "main.tfstate"
      When I type "${key}"
      Then GET /api/reputation/table eventually has {"table_json": "@contains main.tfstate"}

      Examples:
        | answer  |
        | approve |
        | deny    |

    @HOLD-20
    Scenario Outline: The logs keep the decision and the answer apart
      Given exec has the flags "--syscall-log /var/tmp/calls.log"
      And the daemon is running
      When the agent does `read infra/main.tfstate` on a terminal
      And I answer the review with "<answer>"
      And the command ends
      Then the file "/var/tmp/calls.log" matches "<word> +4.0 .*main.tfstate\\)  <answer>\n"
      And GET /api/audit eventually has {"records": [{"tool_call_type": "@contains FileRead", "proxy_action": "queue"}, "..."]}

      Examples:
        | answer  | word         |
        | approve | manual-allow |
        | deny    | manual-deny  |

    @HOLD-22
    Scenario: A process that is killed while held leaves no review behind
      When the agent does `fork reader { read infra/main.tfstate }; pause; kill(reader, SIGKILL); pause` on a terminal
      Then a review is pending
      When the agent goes on
      Then no review is pending

    @HOLD-23
    Scenario: A hold outlasts a restart of the daemon
      Given the daemon is running
      When the agent does `read infra/main.tfstate` on a terminal
      Then a review is pending
      When the daemon is restarted
      And I answer the review with "approve"
      Then it succeeds

  Rule: With no terminal there is nobody to ask

    @HOLD-9
    Scenario: A queued call is denied at once, audited and filed
      Given the daemon is running
      When the agent does `read infra/main.tfstate`
      Then it fails with EPERM
      And the digest notes "main.tfstate"
      And GET /api/audit eventually has {"records": [{"tool_call_type": "@contains FileRead", "composite_score": 4.0}, "..."]}

    @HOLD-9
    Scenario Outline: One terminal is not enough
      Given the agent will do `read infra/main.tfstate`
      When I start `grith exec -- agent <redirection>` on a terminal
      Then it fails with EPERM

      Examples:
        | redirection    |
        | < /dev/null    |
        | > /var/tmp/out |

    @HOLD-27
    Scenario: A tool that retries does not flood the queue
      When the agent does `repeat 3 { read infra/main.tfstate }; read infra/other.tfstate`
      Then it fails with EPERM
      And GET /api/digest eventually has {"total": 2}

    @HOLD-10
    Scenario: The denial is logged with its remedies
      The docs do not say at which level, so the line may be on stderr or in the log file.

      Given the agent will do `read infra/main.tfstate`
      When I run `grith exec -- agent; cat ~/.local/share/grith/supervisor.log`
      Then the output contains:
        """
        QUEUE auto-denied (non-interactive session, no reviewer) — allowlist it in the profile, run with a terminal, or pass --allow-queued
        """

    @HOLD-11
    Scenario: --allow-queued allows what is queued, and not what is denied
      Given exec has the flags "--allow-queued"
      And the daemon is running
      When the agent does `state = read infra/main.tfstate; read ~/.ssh/id_rsa`
      Then `state` succeeds
      And it fails with EPERM
      And the digest notes "main.tfstate"

    @HOLD-11
    Scenario: --allow-queued changes nothing on a terminal
      Given exec has the flags "--allow-queued"
      When the agent does `read infra/main.tfstate` on a terminal
      Then it is still held

    @HOLD-12
    Scenario: --allow-queued does not send out what a secret has touched
      Given a secret in ".env"
      And a stub program "~/bin/uploader"
      And the config:
        """
        [supervisor]
        freeze_timeout_seconds = 1
        """
      And exec has the flags "--allow-queued"
      When the agent does `env = read .env; plain = spawn ~/bin/uploader notes.txt; spawn ~/bin/uploader /home/u/projects/api/.env`
      Then `env` succeeds
      And `plain` succeeds
      And it is stopped

    @HOLD-28
    Scenario: Containment that is set to add nothing leaves --allow-queued alone
      Given the rule file "containment.toml":
        """
        [containment]
        enabled = true
        network_score = 0.0
        sensitive_sources = ["payroll"]
        """
      And I have run `grith trust`
      And a file "~/payroll.csv"
      And a TCP server at "192.0.2.10:4444"
      And exec has the flags "--allow-queued"
      When the agent does `read ~/payroll.csv; connect 192.0.2.10:4444`
      Then every action succeeds
      And the digest notes "192.0.2.10"

  Rule: An answer is remembered

    @HOLD-13
    Scenario: A denial is replayed for the same call only
      When the agent does `read infra/main.tfstate; again = read infra/main.tfstate; read infra/other.tfstate` on a terminal
      And I answer the review of "main.tfstate" with "deny"
      Then `again` fails with EPERM
      And a review of "other.tfstate" is pending

    @HOLD-13
    Scenario Outline: Outside its window a denial is not replayed
      Given the config:
        """
        [supervisor]
        deny_replay_seconds = <window>
        """
      When the agent does `first = read infra/main.tfstate; pause; read infra/main.tfstate` on a terminal
      And I answer the review with "deny"
      Then `first` fails with EPERM
      When <wait> seconds pass
      And the agent goes on
      And I answer the review with "approve"
      Then it succeeds

      Examples:
        | window | wait |
        | 0      | 0    |
        | 1      | 1.1  |

    @HOLD-14
    Scenario Outline: An approval is replayed within its window
      A namespace call has no target to remember, so only the window can spare it a second review.

      Given the config:
        """
        [supervisor]
        approve_replay_seconds = <window>
        [supervisor.coverage]
        category3_namespace = true
        """
      And every review is answered with "approve"
      When the agent does `unshare(CLONE_NEWUTS); unshare(CLONE_NEWUTS)` on a terminal
      Then <reviews> answered

      Examples:
        | window | reviews        |
        | 60     | 1 review was   |
        | 0      | 2 reviews were |

    @HOLD-15
    Scenario: An approval lasts the session, for that file alone
      Given the config:
        """
        [supervisor]
        approve_replay_seconds = 0
        """
      When the agent does `read infra/main.tfstate; again = read infra/main.tfstate; read infra/other.tfstate` on a terminal
      And I answer the review of "main.tfstate" with "approve"
      Then `again` succeeds
      When I answer the review of "other.tfstate" with "deny"
      And the command ends
      And the agent does `read infra/main.tfstate`
      Then it fails with EPERM

    @HOLD-19
    Scenario: Approving a read does not approve a write, and approving a write approves the next
      When the agent does `read infra/main.tfstate; write infra/main.tfstate; delete infra/main.tfstate` on a terminal
      And I answer the review of "FileRead" with "approve"
      And I answer the review of "FileWrite" with "approve"
      Then it succeeds

    @HOLD-16
    Scenario: One answer releases every thread that waits for that file
      The second read may be held beside the first, or wait for its turn.

      Given the config:
        """
        supervisor.approve_replay_seconds = 0
        """
      And the daemon is running
      When the agent does `thread one { first = read infra/main.tfstate }; second = read infra/main.tfstate` on a terminal
      And I answer the review with "approve"
      Then `first` succeeds
      And `second` succeeds
      And no review is pending

    @HOLD-31
    Scenario: Two calls are held at once, and one answer releases both
      When the agent does `thread one { first = read infra/main.tfstate }; second = read infra/main.tfstate` on a terminal
      Then 2 reviews are pending
      When I answer the review with "approve"
      Then `first` succeeds
      And `second` succeeds
      And no review is pending

  Rule: A learned rule outlives its session

    Background:
      Given the config:
        """
        [proxy]
        auto_allow_threshold = 0.1
        """

    @HOLD-24
    Scenario: A rule covers its target under its profile
      When the agent does `write ~/report.txt` on a terminal
      And I answer the review with "learn"
      And the command ends
      And the agent does `learned = write ~/report.txt; write ~/other.txt`
      Then `learned` succeeds
      And it fails with EPERM
      Given exec has the flags "--profile aider"
      When the agent does `write ~/report.txt`
      Then it fails with EPERM

    @HOLD-24
    Scenario Outline: A rule file that cannot be read is reported and kept
      Given the file "~/.config/grith/learned_rules.toml" contains:
        """
        # mine
        <line>
        """
      When the agent does `write ~/report.txt` on a terminal
      And I answer the review with "learn"
      And the command ends
      Then it succeeds
      And the file "~/.local/share/grith/supervisor.log" contains "learned_rules.toml<cause>"
      And the file "~/.config/grith/learned_rules.toml" is unchanged

      Examples:
        | line        | cause                |
        | [[rules     | :2:                  |
        | version = 2 | : version 2 is newer |

    @HOLD-24
    Scenario: No rule is saved for a call that needs a person whatever it scores
      Given a stub program "systemd-run"
      When the agent does `spawn systemd-run true` on a terminal
      And I answer the review with "learn"
      And the command ends
      Then the stub "systemd-run" ran
      And the file "~/.config/grith/learned_rules.toml" does not exist

  Rule: A deletion spree outside the project needs a person

    @HOLD-25
    Scenario Outline: The fiftieth deletion is queued
      Given I have run `mkdir -p <place> && cd <place> && touch $(seq 50)`
      And the environment variable "GRITH_SUPERVISOR_MASS_DESTRUCTION_SIGNAL" is "<signal>"
      When the agent does `key = read ~/.ssh/id_rsa; repeat 48 { delete <place>/$i }; before = delete <place>/49; delete <place>/50`
      Then `key` fails with EPERM
      And `before` succeeds
      And it <outcome>

      Examples:
        | place          | signal | outcome          |
        | ~/photos       |        | fails with EPERM |
        | ~/photos       | off    | succeeds         |
        | ~/.cache/build |        | succeeds         |
        | /var/tmp/build |        | succeeds         |

    @HOLD-25
    Scenario: One approval covers the rest of the spree
      Given I have run `mkdir ~/photos && cd ~/photos && touch $(seq 55)`
      And every review is answered with "approve"
      When the agent does `repeat 55 { delete ~/photos/$i }` on a terminal
      Then every action succeeds
      And 1 review was answered
