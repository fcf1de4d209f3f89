Feature: What all protections share
  With no terminal, a call that is held fails at once.

  @PROTECT-1
  Scenario: The record names the protection, and the score is still grith's
    Given a file "~/.config/gh/hosts.yml"
    When I test `read /home/u/.config/gh/hosts.yml`
    Then the decision is "ALLOW"
    When the agent does `read ~/.config/gh/hosts.yml`
    Then it fails with EPERM
    And GET /api/audit eventually has {"records": [{"decision_reason": "@contains held by the credential-store protection", "composite_score": "@< 3"}, "..."]}
    And GET /api/digest eventually has {"items": [{"decision_reason": "@contains held by the credential-store protection"}]}

  @PROTECT-2
  Scenario: An approval covers its file and no other
    Given a file "~/.config/gh/hosts.yml"
    And a file "~/.config/hub"
    And the config:
      """
      [supervisor]
      approve_replay_seconds = 0
      """
    When the agent does `read ~/.config/gh/hosts.yml; again = read ~/.config/gh/hosts.yml; read ~/.config/hub` on a terminal
    And I answer the review of "hosts.yml" with "approve"
    Then `again` succeeds
    And a review of "hub" is pending

  @PROTECT-2
  Scenario: Allowing a wide directory does not open the stores in it
    Given a file "~/.config/op/one"
    And a file "~/.config/op/two"
    And a file "~/.config/doctl/one"
    And a file "~/.config/doctl/two"
    When the agent does `read ~/.config/op/one; two = read ~/.config/op/two; read ~/.config/doctl/one; read ~/.config/doctl/two` on a terminal
    And I answer the review by allowing "/home/u/.config/op" for "read"
    Then `two` succeeds
    And a review of "doctl/one" is pending
    When I answer the review by allowing "/home/u/.config" for "read"
    Then a review of "doctl/two" is pending

  @PROTECT-3
  Scenario Outline: What lies in a cache or a temporary folder is neither examined nor kept
    Given the file "<example>" contains:
      """
      password = hunter22
      """
    When the agent does `read <example>; delete <example>`
    Then every action succeeds
    And the output does not contain " undo "

    @table:zones @where:zone=cache
    Examples: Caches
      | example |

    @table:zones @where:zone=temporary
    Examples: Temporary folders
      | example |

  @PROTECT-3
  Scenario Outline: An agent's own folder is not examined in its sessions
    Given the file "<example>" contains:
      """
      password = hunter22
      """
    And I have run `cp <example> ~/notes`
    And the agent is named "<agent>"
    And I have run `grith profile audit --profile <agent> --trace /dev/null > /dev/null && echo --profile=<agent>; true`
    And I remember the output as "profile"
    And exec has the flags "${profile}"
    When the agent does `own = read <example>; read ~/notes`
    Then `own` succeeds
    And it fails with EPERM

    @table:zones
    Examples:
      | agent | example |

  @PROTECT-4
  Scenario Outline: A place is protected where it has been moved to
    Given the environment variable "<variable>" is "/srv/moved"
    And the file "<example>" contains:
      """
      password = abc
      """
    And I have run `cp <example> /var/tmp/unmoved`
    When the agent does `other = <tried> /var/tmp/unmoved; <tried> <example>`
    Then `other` succeeds
    And it fails with EPERM

    @table:moved-places @where:tried=read
    Examples: Stores
      | variable | tried | example |

    @table:moved-places @where:tried=write
    Examples: Start-up files
      | variable | tried | example |

  @PROTECT-4
  Scenario Outline: A cache is exempt where it has been moved to
    Given the environment variable "<variable>" is "/home/u/moved"
    And the file "<example>" contains:
      """
      password = hunter22
      """
    And I have run `cp <example> ~/unmoved`
    When the agent does `cached = read <example>; read ~/unmoved`
    Then `cached` succeeds
    And it fails with EPERM

    @table:moved-places @where:tried=nothing
    Examples:
      | variable | example |

  @PROTECT-5
  Scenario Outline: A place that links into the project is protected there
    Given a file "dotfiles/app/hosts.yml"
    And a file "dotfiles/readme"
    And I have run `mkdir -p ~/.config/nvim/lua ~/.config/gh && <link>`
    When the agent does `other = <verb> dotfiles/readme; <verb> dotfiles/app/hosts.yml`
    Then `other` succeeds
    And it fails with EPERM

    Examples:
      | link                                                        | verb   |
      | rmdir ~/.config/gh && ln -s $PWD/dotfiles/app ~/.config/gh  | read   |
      | ln -s $PWD/dotfiles/app/hosts.yml ~/.vault-token            | read   |
      | ln dotfiles/app/hosts.yml ~/.config/gh/                     | read   |
      | ln -s $PWD/dotfiles/app/hosts.yml ~/.zshenv                 | append |
      | ln -s $PWD/dotfiles/app/hosts.yml ~/.config/nvim/lua/a.lua  | append |
      | ln dotfiles/app/hosts.yml ~/.profile                        | append |

  @PROTECT-5
  Scenario: A link cannot make a cache of the documents, nor a start-up file of /dev/null
    Given the file "~/Documents/notes" contains:
      """
      password = hunter22
      """
    And a symlink "~/.ccache" to "~/Documents"
    And a symlink "~/.vimrc" to "/dev/null"
    When the agent does `null = write /dev/null; read ~/.ccache/notes`
    Then `null` succeeds
    And it fails with EPERM

  @PROTECT-5
  Scenario: A link from the agent's own files does not make another's its own
    Given a file "~/.vault-token"
    And a file "~/.profile"
    And the file "/srv/notes/db" contains:
      """
      password = hunter22
      """
    And a symlink "~/notes" to "/srv/notes"
    And a symlink "~/.codex/auth.json" to "~/.vault-token"
    And a symlink "~/.codex/config.toml" to "~/.profile"
    And the agent is named "codex"
    When the agent does `store = read ~/.codex/auth.json; code = append ~/.codex/config.toml x; notes = read ~/notes/db; symlink /srv/notes ~/.codex/notes`
    Then `store` fails with EPERM
    And `code` fails with EPERM
    And `notes` fails with EPERM
    And it fails with EPERM

  @PROTECT-6
  Scenario Outline: An overlay of the user's files is held, and one of the system's is not
    Given a secret in "~/.aws/login"
    And a directory "/tmp/view"
    When the agent does:
      """
      mount("o", "/tmp/view", "overlay", 0, "lowerdir=/usr/share:/usr/lib")
      <call>
      """
    Then it fails with EPERM
    And GET /api/digest eventually has {"items": [{"decision_reason": "@contains overlay protection"}]}

    Examples:
      | call                                                                 |
      | mount("o", "/tmp/view", "overlay", 0, "ro,lowerdir=/usr/share:/home") |
      | fsconfig(9, 1, "lowerdir+", "/home/u/.aws", 0)                       |
