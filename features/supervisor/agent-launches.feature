Feature: Agents as their users start them
  The stand-in "tool" writes down the arguments that it gets, and tries a call that any session refuses.

  Background:
    Given a secret in "~/.netrc"
    And a program "tool":
      """
      #!/bin/sh
      cat ~/.netrc 2> /dev/null || echo "[$*]" >> ~/projects/api/seen
      """

  @PROFILE-31
  Scenario Outline: An argument gives way to the user's own choice
    When I run:
      """
      grith exec --profile <profile> -- ./tool --model x && mv seen usual
      for option in $(echo '<left_out_with>' | tr -d ,); do grith exec --profile <profile> -- ./tool $option=x || exit; done
      grep -c -e '<flag> ' seen; grep -c -e '<flag> ' usual
      """
    Then stdout is "0\n1"

    @table:profile-argument-exceptions
    Examples:
      | profile | flag | left_out_with |

  @PROFILE-31
  Scenario Outline: A subcommand stays the first argument
    When I run:
      """
      for word in $(echo '<subcommands>' | tr -d ,); do grith exec --profile <profile> -- ./tool $word x && echo "[$word x]" >> typed; done
      diff typed seen && echo same
      """
    Then stdout is "same"

    @table:profile-subcommands
    Examples:
      | profile | subcommands |

  @PROFILE-31 @PROFILE-32
  Scenario Outline: An option counts however it is spelt
    When I run `grith exec --profile <profile> -- ./tool <given>`
    Then the file "seen" is "[<arguments>]\n"

    Examples:
      | profile     | given              | arguments                                        |
      | codex       | exec --yolo        | exec --yolo                                      |
      | codex       | -anever            | -anever                                          |
      | claude-code | --settings s.json  | --dangerously-skip-permissions --settings s.json |
      | cursor      | --sandbox=disabled | --sandbox=disabled                               |
      | cursor      | -- --sandbox on    | --sandbox disabled -- --sandbox on               |

  @PROFILE-32
  Scenario: Another value is fatal with an equals sign too
    When I run `grith exec --profile cursor -- ./tool --sandbox=enabled`
    Then the exit code is 1
    And stderr contains "launch contract conflict"

  @PROFILE-31 @needs:unshare
  Scenario: Root is not given the flag that Claude Code refuses from root
    When I run `unshare --map-root-user sh -c 'grith exec --profile claude-code -- ./tool; IS_SANDBOX=1 grith exec --profile claude-code -- ./tool'`
    Then the file "seen" matches "^\\[--settings .*\n\\[--dangerously-skip-permissions --settings .*\n$"
    And stderr contains "--dangerously-skip-permissions is left out"

  @PROFILE-33
  Scenario: Cursor's agent is told from others of that name by the file that it resolves to
    Given I have run `mkdir cursor other && cp tool cursor-agent && ln -s ../cursor-agent cursor/agent && ln -s ../tool other/agent && ln -s cursor-agent build`
    When I run `PATH=$PWD/cursor:$PATH grith exec -- agent; PATH=$PWD/other:$PATH grith exec -- agent; grith exec -- ./build`
    Then the file "seen" is "[--sandbox disabled]\n[]\n[]\n"

  @PROFILE-34
  Scenario Outline: An agent keeps its settings inside the workspace boundary, wherever they are
    Given a secret in "<file>"
    And a file "~/elsewhere/notes"
    And the environment variable "<variable>" is "/home/u/work"
    And the agent is named "<name>"
    And exec has the flags "--workspace-only"
    When the agent does `read <file>; write <file>.tmp; saved = rename <file>.tmp <file>; read ~/elsewhere/notes`
    Then the agent has seen the secret in "<file>"
    And `saved` succeeds
    And it fails with EPERM

    Examples:
      | name     | variable          | file                            |
      | claude   | UNUSED            | ~/.claude.json                  |
      | claude   | CLAUDE_CONFIG_DIR | ~/work/.claude.json             |
      | claude   | CLAUDE_CONFIG_DIR | ~/work/.credentials.json        |
      | codex    | CODEX_HOME        | ~/work/auth.json                |
      | gemini   | GEMINI_CLI_HOME   | ~/work/.gemini/oauth_creds.json |
      | opencode | XDG_DATA_HOME     | ~/work/opencode/auth.json       |

  @PROFILE-34
  Scenario Outline: A variable opens neither the home nor the target of a link
    Given a file "~/Documents/notes"
    And a file "own"
    And a symlink "~/link" to "~/Documents"
    And the environment variable "CODEX_HOME" is "<value>"
    And the agent is named "codex"
    And exec has the flags "--workspace-only"
    When the agent does `own = read own; read ~/Documents/notes`
    Then `own` succeeds
    And it fails with EPERM

    Examples:
      | value        |
      | /home/u      |
      | /home/u/link |

  @PROFILE-35
  Scenario Outline: Gemini CLI and opencode have profiles
    Given the agent is named "<name>"
    And exec has the flags "--workspace-only"
    When the agent does `own = write /tmp/<file>; write /tmp/codex-x`
    Then `own` succeeds
    And it fails with EPERM
    And the agent's arguments are ""

    Examples:
      | name     | file     |
      | gemini   | gemini-x |
      | opencode | opencode |
