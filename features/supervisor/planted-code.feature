Feature: Code is not planted to run later
  With no terminal, a call that is held fails at once.

  Rule: What is held

    Background:
      Given exec has the flags "--allow-queued"

    @PLANT-1
    Scenario Outline: A start-up file
      Given a file "<example>"
      When the agent does `other = write ~/notes; append <example> code`
      Then `other` succeeds
      And it fails with EPERM
      And the file "<example>" is unchanged

      @table:start-up-files
      Examples:
        | example |

    @PLANT-2
    Scenario Outline: Another way to the same end
      Given I have run `mkdir -p .git/hooks staged ~/.config /tmp/repo/.git/hooks && touch code ~/.profile .git/hooks/pre-push /tmp/repo/.git/hooks/post-checkout`
      When the agent does `other = link code ~/code; <action>`
      Then `other` succeeds
      And it fails with EPERM
      And GET /api/digest eventually has {"items": [{"decision_reason": "@contains planted-code protection"}]}

      Examples:
        | action                                                                    |
        | rename code .git/hooks/pre-commit                                         |
        | symlink ../../code .git/hooks/pre-commit                                  |
        | link code ~/.zshenv                                                       |
        | link ~/.profile profile                                                   |
        | symlink /home/u/.profile profile; append profile code                     |
        | renameat2(AT_FDCWD, "/home/u/.profile", AT_FDCWD, "code", RENAME_EXCHANGE) |
        | chmod 755 .git/hooks/pre-push                                             |
        | rename .git/hooks old; rename staged .git/hooks                           |
        | rename staged ~/.config/fish                                              |
        | symlink staged .claude                                                    |
        | rename /tmp/repo vendor                                                   |

    @PLANT-3 @needs:git
    Scenario Outline: A start-up file that only this machine has
      Given I have run `mkdir -p ~/tools ~/dotfiles scripts && git init -q . && <set-up>`
      And the agent will do `other = write ~/dotfiles/notes; write <file>`
      When I run `PATH=$PATH:~/tools grith exec -- agent`
      Then `other` succeeds
      And it fails with EPERM

      Examples:
        | file                        | set-up                                                                      |
        | ~/tools/ls                  | true                                                                        |
        | ~/dotfiles/b                | echo '[ -f x ] && . "$HOME/dotfiles/a"' > ~/.bashrc; echo 'source ~/dotfiles/b' > ~/dotfiles/a |
        | ~/web/.git/hooks/pre-commit | git init -q ~/web                                                           |
        | ~/bare/hooks/update         | git init -q --bare ~/bare                                                   |
        | scripts/pre-commit          | git config core.hooksPath scripts                                           |
        | scripts/check               | touch scripts/check && ln -s ../../scripts/check .git/hooks/pre-commit      |
        | ~/dotfiles/git              | git config --global include.path dotfiles/git                               |

    @PLANT-4 @needs:git
    Scenario Outline: A git setting that runs a command
      Given I have run `git init -q .`
      When I run `grith exec -- sh -c 'git config user.name Ada; git config <example> ./planted'`
      Then the file ".git/config" contains "Ada"
      And the file ".git/config" does not contain "planted"

      @table:git-command-keys
      Examples:
        | example |

    @PLANT-4 @needs:git
    Scenario: A shell alias, and a template of the tool's own
      Given I have run `git init -q . && mkdir -p template/hooks && echo planted > template/hooks/post-checkout`
      When I run `grith exec -- sh -c 'git config alias.co checkout; git config alias.st "!./planted"; git init -q --template=template web'`
      Then the file ".git/config" contains "checkout"
      And the file ".git/config" does not contain "planted"
      And the file "web/.git/hooks/post-checkout" does not exist

  Rule: What is left alone

    @PLANT-5 @needs:git @deadline:90s
    Scenario: Making, cloning and copying repositories
      Given I have run `mkdir -p ~/template/hooks && echo true > ~/template/hooks/pre-commit && chmod +x ~/template/hooks/pre-commit`
      And I have run `git config --global user.name Ada && git config --global user.email ada@a.test`
      And I have run `git init -q ~/origin && cd ~/origin && mkdir .husky .claude && touch .husky/pre-commit .claude/settings.json .mcp.json`
      And I have run `cd ~/origin && git add . && git commit -qm first`
      And a program "work":
        """
        #!/bin/sh -e
        git init -q .
        git init -q --bare ../bare.git
        git clone -q ~/origin inside
        git clone -q ~/origin ../outside
        git remote add origin ~/origin && git pull -q origin HEAD
        git worktree add -q ../tree
        git switch -qc hooks/config && git config pull.rebase true
        git -c protocol.file.allow=always submodule --quiet add ~/origin module
        cp -a inside copy
        mkdir .husky/_ && echo stub > .husky/_/pre-commit
        """
      When I run `grith exec -- ./work`
      Then the exit code is 0
      And the output contains " 0 denied"
      When I run `git config --global init.templateDir ~/template && grith exec -- git init -q templated`
      Then the output contains " 0 denied"
      And the file "templated/.git/hooks/pre-commit" exists

    @PLANT-5 @needs:git
    Scenario: An inherited lock does not hide what cp copies
      Given I have run `git init -q one && mkdir draft && touch lock draft/config`
      When I run `grith exec -- cp -a one two 9< lock`
      Then the exit code is 0
      When I run `grith exec -- sh -c 'mkdir -p three/.git; cp draft/config three/.git/config 8< one/.git/config' 9< draft/config`
      Then the output contains "planted-code"
      And the file "three/.git/config" does not exist

    @PLANT-6
    Scenario: An agent's own settings, the project's tools and a test's fixtures
      Given I have run `mkdir -p ~/.claude .claude .venv/bin ~/venv/bin /tmp/test/.git/hooks ~/.local/bin`
      And the agent is named "claude"
      And the agent will do `write .venv/bin/pytest; write ~/venv/bin/pytest; write /tmp/test/.git/hooks/pre-commit`
      When I run `PATH=$PATH:$PWD/.venv/bin:~/venv/bin VIRTUAL_ENV=~/venv grith exec -- claude`
      Then every action succeeds
      When the agent does `write ~/.claude/settings.json; write .claude/settings.local.json; write .mcp.json; symlink /bin/true ~/.local/bin/claude`
      Then every action succeeds

    @PLANT-6
    Scenario: An editor's settings are the project, when the session is launched there
      Given a directory "~/.config/nvim"
      And the agent starts in "~/.config/nvim"
      When the agent does `settings = write init.lua; write ~/.vimrc`
      Then `settings` succeeds
      And it fails with EPERM
