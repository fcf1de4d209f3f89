Feature: Containment, redaction and learning in a supervised session

  Rule: High taint suspends the supervisor's shortcuts until the session ends
    The allow line is lowered so that a write, which scores 0.5, is refused whenever it is scored. A write in the project
    is normally allowed by the profile without being scored. Any call on a path that contains "shadow" is High taint.

    Background:
      Given the config:
        """
        [proxy]
        auto_allow_threshold = 0.1
        """
      And a file "~/.env"
      And the daemon is running

    @CONTAIN-13 @CONTAIN-14
    Scenario: After High taint the profile no longer answers, until a new session
      When the agent does:
        """
        before = write before.txt
        write ~/shadow.txt
        after = write after.txt
        status = read /proc/self/status
        """
      Then `before` succeeds
      And `after` fails with EPERM
      And `status` succeeds
      And the file "after.txt" does not exist
      When the agent does `write later.txt`
      Then it succeeds

    @CONTAIN-13
    Scenario: Medium taint leaves the shortcuts alone
      When the agent does `secret = read ~/.env; write after.txt`
      Then `secret` fails with EPERM
      And it succeeds

    @CONTAIN-21
    Scenario: After High taint an ordinary read is scored too
      Given a file "/etc/tool.conf"
      When the agent does `write ~/shadow.txt; read /etc/tool.conf`
      Then it fails with EPERM
      And the digest notes "tool.conf"

    @CONTAIN-19
    Scenario: An approval answers the same call again only until the session is contained
      Given a directory "~/notes"
      And every review is answered with "approve"
      When the agent does on a terminal:
        """
        write ~/notes/a.txt
        write ~/notes/a.txt
        write ~/notes/shadow.txt
        write ~/notes/a.txt
        """
      Then every action succeeds
      And 3 reviews were answered

  Rule: The window shows, and can be closed

    Background:
      Given a file "~/.env"
      And the daemon is running

    @CONTAIN-15
    Scenario: The list of sessions marks one that is in its window
      When the agent does `pause; read ~/.env; pause`
      And I run `grith exec list`
      Then the output contains "agent"
      And the output does not contain "CONTAINED"
      When the agent goes on
      Then `grith exec list` eventually prints "CONTAINED (59"

    @CONTAIN-20
    Scenario: A user's own source opens it
      Given the rule file "containment.toml":
        """
        [containment]
        sensitive_sources = ["payroll"]
        """
      And a file "~/payroll.csv"
      When the daemon is restarted
      And the agent does `data = read ~/payroll.csv; pause`
      Then `data` succeeds
      And `grith exec list` eventually prints "CONTAINED"

    @CONTAIN-12
    Scenario: Unlocking egress approves the call and closes the window
      When the agent does `secret = read ~/.env; pause` on a terminal
      Then a review of ".env" is pending
      And `grith exec list` eventually prints "CONTAINED"
      When I answer the review with "unlock-egress"
      Then `secret` succeeds
      When I run `grith exec list`
      Then the output contains "agent"
      And the output does not contain "CONTAINED"

    @CONTAIN-16
    Scenario: The record of a session's end says whether it was contained
      When the agent does `write a.txt`
      Then `grith audit export --format json | tr -d '\\" '` eventually prints "containment_triggered:false"
      When the agent does `write ~/shadow.txt`
      Then `grith audit export --format json | tr -d '\\" '` eventually prints "containment_triggered:true"

  Rule: What the daemon keeps of a session

    @DLP-8
    Scenario: A credential in a command is masked in the digest
      Given a stub program "uploader"
      And the daemon is running
      When the agent does `spawn uploader --to db://me:hunter2@localhost`
      Then the digest notes "uploader"
      When I send GET /api/digest
      And I remember the JSON at "items.0.arguments_summary" as "summary"
      And I run:
        """
        cat <<'END'
        ${summary}
        END
        """
      Then the output does not contain "hunter2"

    @LEARN-29
    Scenario: A denial weighs what the configuration says
      Given the config:
        """
        [reputation]
        deny_weight = 2.0
        """
      And a file "~/.env"
      And the daemon is running
      When the agent does `read ~/.env` on a terminal
      And I answer the review with "deny"
      Then it fails with EPERM
      And `grith reputation show` eventually prints "25%    4.0"

    @LEARN-30
    Scenario Outline: What the other answers weigh
      An entry starts at one success and one failure.

      Given a file "~/.env"
      And the daemon is running
      When the agent does `read ~/.env` on a terminal
      And I answer the review with "<answer>"
      Then `grith reputation show` eventually prints "<trust and observations>"

      Examples:
        | answer         | trust and observations |
        | approve        | 67%    3.0             |
        | deny-terminate | 14%    7.0             |
