Feature: The command line
  What all commands share: help, global flags, exit codes and completions.

  @CLI-1
  Scenario: Help lists the commands
    When I run:
      """
      grith --help > help
      for c in exec proxy digest audit log canary supervisor daemon profile reputation config init completions; do
        grep -qw $c help && printf "$c "
      done
      """
    Then the output is "exec proxy digest audit log canary supervisor daemon profile reputation config init completions "
    When I run `grith daemon --help > help; for c in start stop restart status pair; do grep -qw $c help && printf "$c "; done`
    Then the output is "start stop restart status pair "

  @CLI-2
  Scenario Outline: A mistake in the command is told from a failure
    When I run `grith <arguments>`
    Then the exit code is <exit>
    And the output matches "\w"

    Examples:
      | arguments                   | exit |
      | frobnicate                  | 2    |
      | daemon frobnicate           | 2    |
      | daemon                      | 2    |
      | daemon status --frobnicate  | 2    |
      | config set server.port      | 2    |
      | --config absent.toml config | 1    |

  @CLI-3
  Scenario: Global flags go before or after the subcommand
    Given the file "mine.toml" contains:
      """
      supervisor.default_profile = "codex"
      """
    When I run `grith --config mine.toml --log-level warn --no-color --project shop --skip-onboarding config`
    Then the printed TOML has `supervisor.default_profile = "codex"`
    When I run `grith config --config mine.toml --log-level warn --no-color --project shop --skip-onboarding`
    Then the printed TOML has `supervisor.default_profile = "codex"`

  @CLI-4
  Scenario: The daemon answers to the name dashboard
    When I run `grith dashboard start`
    Then the daemon answers
    When I run `grith dashboard stop`
    Then the daemon does not answer

  @CLI-5
  Scenario Outline: A completion script, even over a broken configuration
    Given the file "~/.config/grith/config.toml" contains:
      """
      [broken
      """
    When I run `grith completions <shell>`
    Then the exit code is 0
    And stdout contains "<registration>"

    @table:completion-shells
    Examples:
      | shell | registration |

  @CLI-6
  Scenario: A shell with no script
    When I run `grith completions foo`
    Then the exit code is 2
    And the output contains:
      """
      error: invalid value 'foo' for '<SHELL>'
        [possible values: bash, elvish, fish, powershell, zsh]

      For more information, try '--help'.
      """

  @CLI-7
  Scenario: The version is the daemon's
    Given the daemon is running
    When I send GET /api/health
    And I remember the JSON at "version" as "version"
    And I run `grith --version`
    Then stdout contains "grith ${version}"

  @CLI-8
  Scenario: Every command shows an example
    When I run:
      """
      visit() {
        help=$(grith "$@" --help)
        case $help in *Examples:*) echo "shown: $*" ;; *) echo "missing: $*" ;; esac
        for name in $(echo "$help" | sed -n '/Commands:$/,/^$/s/^  \([a-z-]*\) .*/\1/p'); do
          [ "$name" = help ] || (visit "$@" "$name")
        done
      }
      visit
      """
    Then the output contains "shown: daemon start"
    And the output does not contain "missing:"
