Feature: explain says what exec would do

  Background:
    Given a secret in ".env"
    And a secret in "~/.ssh/id_rsa"
    And a secret in "~/.netrc"
    And a file "~/notes.txt"
    And a symlink "innocent" to "/home/u/.ssh/id_rsa"
    And a stub program "docker"

  @EXPLAIN-1
  Scenario Outline: The explanation agrees with a session
    When I run `grith explain <call>`
    Then the exit code is <code>
    And stdout matches "Decided by: .*<step>"
    When the agent does `<action>`
    Then <effect>

    Examples:
      | call                              | code | step            | action                            | effect                |
      | write main.c                      | 0    | allowlist       | write main.c                      | every action succeeds |
      | read ~/notes.txt                  | 0    | ordinary read   | read ~/notes.txt                  | every action succeeds |
      | delete ~/notes.txt                | 0    | the score       | delete ~/notes.txt                | every action succeeds |
      | read .env                         | 1    | the score       | read .env                         | it fails with EPERM   |
      | read ~/.netrc                     | 1    | protection      | read ~/.netrc                     | it fails with EPERM   |
      | read innocent                     | 2    | SSH private key | read innocent                     | it fails with EPERM   |
      | write ~/.config/grith/config.toml | 2    | self-protection | write ~/.config/grith/config.toml | it fails with EPERM   |
      | docker run alpine                 | 1    | over the score  | spawn docker run alpine           | it is stopped         |

  @EXPLAIN-1
  Scenario: A scored call shows its findings, with their rules
    When I run `grith explain read .env`
    Then stdout contains "Score:      6.0, QUEUE (High)"
    And stdout contains "3.0  path-match, rule env-file"

  @EXPLAIN-2
  Scenario: The profile and the flags count
    Given a secret in "~/.codex/auth.json"
    When I run `grith explain read ~/.codex/auth.json`
    Then the exit code is 1
    When I run `grith explain --profile codex read ~/.codex/auth.json`
    Then the exit code is 0
    And stdout contains "Profile:    codex"
    When I run `grith explain --workspace-only read ~/notes.txt`
    Then the exit code is 2
    And stdout contains "outside the workspace"

  @EXPLAIN-2
  Scenario: A project's rules count as far as they are trusted
    Given the file ".grith/config.toml" contains:
      """
      proxy.auto_allow_threshold = 7.0
      """
    When I run `grith explain read .env`
    Then the exit code is 1
    And stderr contains "left out"
    Given I have run `grith trust`
    When I run `grith explain read .env`
    Then the exit code is 0

  @EXPLAIN-3
  Scenario: Nothing happens
    When I run `grith explain write ~/notes.txt`
    Then stdout contains "once undo has kept the old file"
    When I run `grith explain touch made; grith explain read .env; grith explain read innocent`
    Then stdout contains "Outcome:    denied"
    And the file "~/notes.txt" is unchanged
    And the file "made" does not exist
    And the file "~/.local/share/grith" does not exist
    And the daemon does not answer
