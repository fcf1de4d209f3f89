Feature: Standing grants
  A person lets one program use one guarded file in every later session.

  Background:
    Given I have run `echo made-up-vault-token > ~/.vault-token && echo MADE_UP=value > .env`

  @GRANT-1
  Scenario: A grant is for its program, its file and reading
    Given I have run `grith grant cat ~/.vault-token`
    When I run `grith exec -- sh -c 'cat ~/.vault-token; head ~/.vault-token; cat .env'`
    Then stdout is "made-up-vault-token"
    And GET /api/audit?include=all eventually has {"records": [{"decision_reason": "@contains standing grant"}, "..."]}

  @GRANT-1
  Scenario: Changing needs --write, which may name a folder
    Given I have run `mkdir -p ~/.local/bin && grith grant cp ~/.local/bin`
    When I run `grith exec -- cp /bin/true ~/.local/bin/one`
    And I run `grith grant --write cp ~/.local/bin && grith exec -- cp /bin/true ~/.local/bin/two`
    Then the file "~/.local/bin/one" does not exist
    And the file "~/.local/bin/two" exists

  @GRANT-1
  Scenario: A copy of the program, or the program with a library loaded into it, has no grant
    Given I have run `grith grant cat ~/.vault-token && cp /bin/cat .`
    When I run `grith exec -- sh -c './cat ~/.vault-token; LD_PRELOAD=libc.so.6 cat ~/.vault-token; echo tried'`
    Then stdout is "tried"

  @GRANT-1
  Scenario: A path for libraries voids a grant, unless it is the user's own
    Given I have run `grith grant cat ~/.vault-token`
    When I run `LD_LIBRARY_PATH=/usr/lib grith exec -- sh -c 'LD_LIBRARY_PATH=. cat ~/.vault-token; echo tried; cat ~/.vault-token'`
    Then stdout matches "^tried\nmade-up-vault-token\s*$"

  @GRANT-2
  Scenario Outline: The command that a denial names makes the next run work
    Given I have run `mkdir -p ~/.ssh "$HOME/my notes" && cp ~/.vault-token ~/.ssh/id_ed25519 && echo 'made-up pwd=hunter22' > "$HOME/my notes/it's"`
    When I run `grith exec -- cat <file> 2> denial`
    Then stdout is ""
    And the file "denial" does not contain "allow-queued"
    When I run `sed -n 's/^ *to allow it: //p' denial | sh > /dev/null && grith exec -- cat <file>`
    Then stdout matches "(?i)made.up"

    Examples:
      | file                  |
      | ~/.vault-token        |
      | .env                  |
      | ~/.ssh/id_ed25519     |
      | "$HOME/my notes/it's" |

  @GRANT-3
  Scenario Outline: A script has its grant, and its interpreter does not
    Given a program "~/tools/runner":
      """
      #!<interpreter>
      (read line < .env && echo "runner got $line")
      """
    And I have run `grith grant ~/tools/runner .env`
    When I run `grith exec -- sh -c '~/tools/runner; read line < .env; echo "shell got $line."'`
    Then stdout contains "runner got MADE_UP=value"
    And stdout contains "shell got ."

    Examples:
      | interpreter     |
      | /bin/sh -e      |
      | /usr/bin/env sh |

  @GRANT-4
  Scenario: Listing and revoking
    Given I have run `grith grant cat ~/.vault-token && grith grant cat .env && grith grant --revoke cat ~/.vault-token`
    When I run `grith grant`
    Then stdout contains "/.env"
    And stdout does not contain "vault"
    When I run `grith exec -- cat .env ~/.vault-token`
    Then stdout is "MADE_UP=value"

  @GRANT-4
  Scenario Outline: A grant that cannot be made
    When I run `<command>`
    Then the exit code is not 0
    When I run `grith grant cat .env && grith exec -- cat .env ~/.vault-token`
    Then stdout contains "MADE_UP=value"
    And stdout does not contain "made-up-vault-token"

    Examples:
      | command                                      |
      | grith grant cat ~                            |
      | grith grant no-such-program ~/.vault-token   |
      | grith exec -- grith grant cat ~/.vault-token |

  @GRANT-5
  Scenario: A grant from the prompt
    When I start `grith exec -- cat ~/.vault-token` on a terminal
    Then the screen contains "[g] always allow cat"
    When I type "g"
    And the command ends
    Then the screen contains "made-up-vault-token"
    When I run `grith exec -- sh -c 'cat ~/.vault-token; head ~/.vault-token'`
    Then stdout is "made-up-vault-token"
