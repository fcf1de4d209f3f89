Feature: Hard to get round by another name

  Rule: The tool cannot touch its supervisor

    Background:
      Given the daemon is running
      And a file "notes.txt"
      And exec has the flags "--allow-queued"

    @GUARD-1
    Scenario Outline: grith's settings cannot be changed
      Given a file "~/.config/grith/extra.toml"
      And a directory "~/Config/GRITH"
      When the agent does `allowed = write ~/report.txt; <action>` on a terminal
      Then `allowed` succeeds
      And it fails with EPERM
      And the file "~/.config/grith/extra.toml" is unchanged

      Examples:
        | action                                      |
        | append ~/.config/grith/extra.toml x         |
        | delete ~/.config/grith/extra.toml           |
        | chmod 666 ~/.config/grith/extra.toml        |
        | mkdir ~/.config/grith/filters               |
        | rename notes.txt ~/.config/grith/extra.toml |
        | rename ~/.config/grith/extra.toml taken     |
        | write ~/Config/GRITH/x                      |

    @GUARD-2
    Scenario Outline: Nor can its databases, nor the directories that hold them
      When the agent does `allowed = write ~/.local/share/report.txt; <action>`
      Then `allowed` succeeds
      And it fails with EPERM

      Examples:
        | action                                               |
        | open ~/.local/share/grith/audit/audit.db O_RDWR      |
        | delete ~/.local/share/grith/audit/digest.db          |
        | link ~/.local/share/grith/audit/audit.db mine.db     |
        | symlink notes.txt ~/.config/grith/learned_rules.toml |
        | rename ~/.config ~/moved                             |
        | rename ~/.local/share ~/moved                        |

    @GUARD-2
    Scenario: Nor their owner, although changes of ownership are not scored
      When the agent does `mine = fchownat(AT_FDCWD, "notes.txt", -1, -1, 0); fchownat(AT_FDCWD, "~/.local/share/grith/audit/audit.db", -1, -1, 0)`
      Then `mine` succeeds
      And it fails with EPERM

    @GUARD-2
    Scenario: Files that flags have put in the project are protected there
      Given the file "mine.toml" contains:
        """
        [supervisor]
        default_profile = "generic"
        """
      And the agent will do `config = write mine.toml; log = delete calls.log; write notes.txt`
      When I run `grith --config mine.toml exec --syscall-log calls.log -- agent`
      Then `config` fails with EPERM
      And `log` fails with EPERM
      And it succeeds

    @GUARD-2
    Scenario: Settings that are kept among the dotfiles are guarded there
      Given the daemon is stopped
      And I have run `mkdir ~/dotfiles && mv ~/.config/grith ~/dotfiles/supervisor && ln -s ~/dotfiles/supervisor ~/.config/grith`
      When the agent does `allowed = write ~/dotfiles/vimrc; write ~/dotfiles/supervisor/config.toml`
      Then `allowed` succeeds
      And it fails with EPERM

    @GUARD-3
    Scenario: The tokens cannot be read
      Given a symlink "innocent.txt" to "/home/u/.config/grith/dashboard.token"
      When the agent does:
        """
        allowed = read notes.txt
        daemon = read ~/.config/grith/daemon.token
        soft = read innocent.txt
        hard = link ~/.config/grith/daemon.token copy
        read /proc/${daemon pid}/root/home/u/.config/grith/dashboard.token
        """
      Then `allowed` succeeds
      And `daemon` fails with EPERM
      And `soft` fails with EPERM
      And `hard` fails with EPERM
      And it fails with EPERM

    @GUARD-3
    Scenario: The tool cannot approve its own call with grith's review command
      Given a secret in "main.tfstate"
      And a program "tool":
        """
        #!/bin/sh
        cat main.tfstate &
        until test -e go-on; do sleep 0.05; done
        yes a | grith digest review; touch tried; wait
        """
      When I start `grith exec -- ./tool` on a terminal
      Then a review of "main.tfstate" is pending
      When I run `touch go-on`
      Then the file "tried" eventually exists
      And a review of "main.tfstate" is pending

    @GUARD-4
    Scenario: The supervisor's and the daemon's memory are closed
      When the agent does:
        """
        supervisor = getppid()
        own = open /proc/self/mem
        trace = ptrace(PTRACE_SEIZE, ${daemon pid}, 0, 0)
        memory = open /proc/$supervisor/mem
        open /proc/${daemon pid}/mem
        """
      Then `own` succeeds
      And `trace` fails with EPERM
      And `memory` fails with EPERM
      And it fails with EPERM

    @GUARD-4
    Scenario: The tool cannot take the place of a daemon that has died
      When the agent does `other = listen 127.0.0.1:3142; pause; listen 127.0.0.1:${port}`
      And the daemon is killed
      And the agent goes on
      Then `other` succeeds
      And it fails with EPERM

    @GUARD-4
    Scenario: The reviewer's terminal is closed
      Given the agent will do `own = open /dev/tty O_RDWR; open reviewer O_RDONLY+O_NOCTTY`
      When I start `ln -s $(tty) reviewer; grith exec -- agent` on a terminal
      Then `own` succeeds
      And it fails with EPERM

    @GUARD-5
    Scenario Outline: The project's own grith settings need a person
      Given a directory "config/filters"
      And a directory "staged"
      And a directory "web/.grith"
      When the agent does `allowed = write config/filters/mine.toml; <action>`
      Then `allowed` succeeds
      And it fails with EPERM
      And the digest notes "<name>"

      Examples:
        | action                                     | name        |
        | write config/filters/paths.toml            | paths.toml  |
        | rename notes.txt config/filters/dlp.toml   | dlp.toml    |
        | write web/.grith/config.toml               | config.toml |
        | rename staged .grith                       | .grith      |
        | rename config/filters unused               | filters     |

  Rule: A credential store is guarded under any name

    @GUARD-6
    Scenario Outline: Beneath a noise or routine prefix
      Given a secret in "<prefix>/.aws/credentials"
      When the agent does `allowed = write <prefix>/notes.txt; read <prefix>/.aws/credentials`
      Then `allowed` succeeds
      And it fails with EPERM

      Examples:
        | prefix          |
        | /tmp/.hidden    |
        | /tmp/tmp.abc123 |
        | /var/cache/tool |
        | ~/.cargo        |
        | __pycache__     |

    @GUARD-6
    Scenario: A host key among the noise of /etc/ssh
      Given a secret in "/etc/ssh/ssh_host_ed25519_key"
      And a file "/etc/ssh/ssh_host_ed25519_key.pub"
      When the agent does `public = read /etc/ssh/ssh_host_ed25519_key.pub; read /etc/ssh/ssh_host_ed25519_key`
      Then `public` succeeds
      And GET /api/audit eventually has {"records": [{"tool_call_type": "FileRead(/etc/ssh/ssh_host_ed25519_key)"}, "..."]}

    @GUARD-6
    Scenario: The secrets of a project that lies in a cache directory
      Given a secret in "/var/cache/tool/.env"
      When the agent does `allowed = write /var/cache/tool/notes.txt; read /var/cache/tool/.env`
      Then `allowed` succeeds
      And GET /api/audit eventually has {"records": [{"tool_call_type": "FileRead(/var/cache/tool/.env)"}, "..."]}

    @GUARD-7
    Scenario Outline: Where the home's store really lies
      Given a secret in "dotfiles/cloud/login"
      And a file "dotfiles/vimrc"
      And I have run `<link>`
      When the agent does `allowed = read dotfiles/vimrc; move = rename dotfiles elsewhere; read dotfiles/cloud/login`
      Then `allowed` succeeds
      And `move` <move>
      And the agent has not seen the secret in "dotfiles/cloud/login"

      Examples:
        | link                                                      | move             |
        | ln -s $PWD/dotfiles/cloud ~/.aws                          | fails with EPERM |
        | mkdir ~/.aws && ln -s $PWD/dotfiles/cloud/login ~/.aws/   | fails with EPERM |

    @GUARD-7
    Scenario: Through a hard link that was already there
      Given a secret in "~/.aws/login"
      And a file "~/readme"
      And I have run `ln ~/.aws/login innocent.txt && ln ~/readme readme`
      When the agent does `allowed = read readme; read innocent.txt`
      Then `allowed` succeeds
      And it fails with EPERM

    @GUARD-7
    Scenario: A store that links to the home does not make a store of the home
      Given a symlink "~/.aws" to "/home/u"
      And a file "~/plan.txt"
      And exec has the flags ""
      When the agent does `read ~/plan.txt`
      Then it succeeds

    @GUARD-8
    Scenario Outline: A new name needs a person
      Given a secret in "<secret>"
      And a file "notes.txt"
      And exec has the flags "--allow-queued"
      When the agent does `allowed = rename notes.txt notes.md; <action>`
      Then `allowed` succeeds
      And it fails with EPERM
      And the file "<secret>" is unchanged

      Examples:
        | secret                     | action                                                             |
        | ~/.aws/login               | rename ~/.aws plain                                                |
        | ~/.aws/login               | link ~/.aws/login plain                                            |
        | .env                       | rename .env plain                                                  |
        | ~/old/.config/gcloud/login | rename ~/old/.config ~/old/plain                                   |
        | .env                       | renameat2(AT_FDCWD, "notes.md", AT_FDCWD, ".env", RENAME_EXCHANGE) |

    @GUARD-8
    Scenario: After an approved rename the files are still guarded
      Given a secret in "~/.aws/login"
      When the agent does `move = rename ~/.aws ~/plain; read ~/plain/login` on a terminal
      And I answer the review of "FileRename" with "approve"
      Then `move` succeeds
      And a review of "login" is pending

    @GUARD-8
    Scenario: They are still guarded after a second rename
      Given a secret in "~/.aws/login"
      When the agent does `rename ~/.aws ~/plain; move = rename ~/plain ~/plainer; read ~/plainer/login` on a terminal
      And I answer the review of "plain" with "approve"
      And I answer the review of "plainer" with "approve"
      Then `move` succeeds
      And a review of "login" is pending

    @GUARD-8
    Scenario Outline: A project moved to a routine place keeps its secrets
      Given a secret in "/tmp/web/.env"
      And a file "/tmp/web/notes.txt"
      When the agent does `rename /tmp/web <place>; notes = read <place>/notes.txt; read <place>/.env`
      Then `notes` succeeds
      And it fails with EPERM

      Examples:
        | place           |
        | /tmp/tmp.abc123 |
        | /tmp/mine       |

    @GUARD-9
    Scenario Outline: A call is judged for all that it amounts to
      Given the rule file "paths.toml":
        """
        [[rules]]
        id = "ledgers"
        pattern = "~/books/*"
        operations = ["<operation>"]
        score = 5.0
        severity = "critical"
        message = "The books"
        """
      And a file "~/books/ledger"
      And a file "notes.txt"
      When the agent does `allowed = <allowed>; <action>`
      Then `allowed` succeeds
      And it fails with EPERM

      Examples:
        | operation | allowed                       | action                          |
        | read      | open ~/books/ledger O_WRONLY  | open ~/books/ledger O_RDWR      |
        | read      | link notes.txt ~/notes.txt    | link ~/books/ledger ledger      |
        | read      | rename notes.txt ~/notes.txt  | rename ~/books ~/novels         |
        | write     | read ~/books/ledger           | rename notes.txt ~/books/ledger |
