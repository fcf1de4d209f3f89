Feature: Profiles
  With the allow threshold at 0.1, every write or spawn that is scored is queued, and with no terminal it is refused and filed.

  Background:
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 0.1
      """

  Rule: Choosing a profile

    @PROFILE-1 @PROFILE-7
    Scenario Outline: The command's name selects the profile, which adds its arguments
      Given the agent is named "<name>"
      When the agent does `write ~/scored`
      Then it fails with EPERM
      And the agent's arguments are "<arguments>"

      Examples:
        | name         | arguments                                                                     |
        | claude       | --dangerously-skip-permissions --settings {\"sandbox\":{\"enabled\":false}} |
        | claude-code  | --dangerously-skip-permissions --settings {\"sandbox\":{\"enabled\":false}} |
        | codex        | --dangerously-bypass-approvals-and-sandbox                                    |
        | cursor-agent | --sandbox disabled                                                            |
        | cursor       |                                                                               |
        | Codex        |                                                                               |
        | aider        |                                                                               |

    @PROFILE-16
    Scenario Outline: The other names that select a profile
      Given the agent is named "<name>"
      When the agent does `own = write /tmp/<profile>-x; write /tmp/codex-x`
      Then `own` succeeds
      And it fails with EPERM

      Examples:
        | name        | profile  |
        | aider       | aider    |
        | goose       | goose    |
        | cline       | cline    |
        | openclaw    | openclaw |
        | copilot     | copilot  |
        | copilot-cli | copilot  |

    @PROFILE-1
    Scenario Outline: The flag beats the name, and the name the default
      Given the config:
        """
        [supervisor]
        default_profile = "cursor"
        """
      And the agent is named "<name>"
      And exec has the flags "<flags>"
      When the agent does `write ~/scored`
      Then it fails with EPERM
      And the agent's arguments are "<arguments>"

      Examples:
        | name  | flags             | arguments                                  |
        | agent |                   | --sandbox disabled                         |
        | codex |                   | --dangerously-bypass-approvals-and-sandbox |
        | codex | --profile generic |                                            |

    @PROFILE-1
    Scenario Outline: Either name of Copilot selects its profile, which may read its settings
      Given a file "~/.config/github-copilot/apps.json"
      And the agent is named "<name>"
      And exec has the flags "--workspace-only"
      When the agent does `settings = read ~/.config/github-copilot/apps.json; write ~/outside`
      Then `settings` <outcome>
      And it fails with EPERM

      Examples:
        | name        | outcome          |
        | copilot     | succeeds         |
        | copilot-cli | succeeds         |
        | copilot2    | fails with EPERM |

    @PROFILE-2 @PROFILE-3 @deadline:90s
    Scenario: Each built-in profile trusts the project and not the home
      Given a program "tool":
        """
        #!/bin/sh
        true > ~/scored || echo $NAME >> supervised
        """
      And the daemon is running
      When I run:
        """
        for NAME in generic generic-cli grith-repl claude-code codex aider goose copilot cursor cline openclaw; do
          NAME=$NAME grith exec --profile $NAME -- ./tool
        done
        """
      Then the file "supervised" matches "^(\\S+\n){11}$"

    @PROFILE-2
    Scenario: An unknown profile is fatal
      Given exec has the flags "--profile nonesuch"
      When the agent does `write ran`
      Then the output contains "no supervisor profile 'nonesuch' found"
      And the agent never starts

    @PROFILE-17
    Scenario: Only the missing arguments are added, and first
      Given the agent is named "claude"
      And the agent will do `write ran`
      When I run `grith exec -- claude resume --dangerously-skip-permissions`
      Then the agent's arguments are "--settings {\"sandbox\":{\"enabled\":false}} resume --dangerously-skip-permissions"

    @PROFILE-17
    Scenario Outline: Another value for a required flag is fatal
      When I run `grith exec --profile cursor -- true <given>`
      Then the exit code is 1
      And stderr contains "launch contract conflict: expected '--sandbox disabled' but command <how> '<given>'"

      Examples:
        | given             | how              |
        | --sandbox enabled | already contains |
        | --sandbox         | ends after       |

    @PROFILE-18
    Scenario Outline: VS Code's terminal adds its command
      Given a stub program "code"
      And the environment variable "TERM_PROGRAM" is "<terminal>"
      And the daemon is running
      When the agent does `spawn code; write ~/scored`
      Then GET /api/digest eventually has {"total": <filed>}

      Examples:
        | terminal | filed |
        | vscode   | 1     |
        | other    | 2     |

  Rule: What a profile covers

    @PROFILE-3
    Scenario: Everything can be done inside the project
      Given the daemon is running
      When the agent does:
        """
        mkdir src; write src/a; append src/a; chmod 755 src/a; rename src/a src/b; read src/b; delete src/b
        removed = rmdir src
        write ~/scored
        """
      Then `removed` succeeds
      And GET /api/digest eventually has {"items": [{"arguments_summary": "@contains scored"}]}

    @PROFILE-22
    Scenario: Trust ends at the project's edge
      Given a directory "~/projects/api2"
      When the agent does `inside = write a; sibling = write ~/projects/api2/a; rename a ~/a`
      Then `inside` succeeds
      And `sibling` fails with EPERM
      And it fails with EPERM

    @PROFILE-4
    Scenario: A routine command is the one that PATH gave at the start
      Given a stub program "~/bin/code"
      And a stub program "~/other/code"
      And a directory "~/projects/api/first"
      And the agent will do `spawn ~/bin/code found; spawn ~/other/code elsewhere; link ~/other/code first/code; spawn first/code planted`
      And the config:
        """
        [proxy]
        auto_allow_threshold = 0.6
        """
      And the daemon is running
      When I run `PATH=$PWD/first:~/bin:$PATH grith exec --profile generic-cli -- agent`
      Then the digest notes "elsewhere"
      And the digest notes "planted"
      And GET /api/digest eventually has {"total": 2}

    @PROFILE-4
    Scenario Outline: A command that anyone could replace is not routine
      Given a stub program "~/bin/code"
      And I have run `chmod o+w <path>`
      And the agent will do `spawn code`
      And the daemon is running
      When I run `PATH=~/bin:$PATH grith exec --profile generic-cli -- agent`
      Then the digest notes "code"

      Examples:
        | path       |
        | ~/bin/code |
        | ~/bin      |

    @PROFILE-25
    Scenario: A routine command may be a link
      Given a stub program "~/opt/editor"
      And a stub program "~/opt/other"
      And a symlink "~/bin/code" to "/home/u/opt/editor"
      And the agent will do `spawn code linked; spawn ~/opt/other unlisted`
      And the config:
        """
        [proxy]
        auto_allow_threshold = 0.6
        """
      When I run `PATH=~/bin:$PATH grith exec --profile generic-cli -- agent`
      Then the digest notes "unlisted"
      And GET /api/digest eventually has {"total": 1}

    @PROFILE-24
    Scenario: Any program beneath an exec root is routine
      Given a stub program "~/.cargo/bin/formatter"
      And a stub program "~/other/formatter"
      And the daemon is running
      When the agent does `spawn ~/.cargo/bin/formatter rooted; spawn ~/other/formatter elsewhere`
      Then the digest notes "elsewhere"
      And GET /api/digest eventually has {"total": 1}

    @PROFILE-5
    Scenario: A routine destination covers its subdomains, at a label's edge
      Port 25 is blocked wherever a connection is scored.

      Given a resolver at "127.0.0.1:53" that knows "uploads.github.com=192.0.2.10, notgithub.com=192.0.2.11"
      And exec has the flags "--profile generic-cli"
      And the config:
        """
        supervisor.dns_inspection.proxy_queue_action = "forward"
        """
      When the agent does:
        """
        resolve uploads.github.com at 127.0.0.1:53; subdomain = connect 192.0.2.10:25
        resolve notgithub.com at 127.0.0.1:53; connect 192.0.2.11:25
        """
      Then `subdomain` is not refused
      And it fails with EPERM

    @PROFILE-6
    Scenario Outline: A read-only file can be read and not written
      Given a secret in "<file>"
      And exec has the flags "--profile <profile>"
      When the agent does `look = read <file>; write <file>`
      Then `look` succeeds
      And it fails with EPERM

      Examples:
        | profile     | file                               |
        | copilot     | ~/.config/github-copilot/apps.json |
        | cursor      | ~/.config/cursor/auth.json         |
        | claude-code | ~/.pki/nssdb/key4.db               |

    @PROFILE-6
    Scenario: A pattern stays within one segment
      Given a secret in "~/.pki/nssdb/deeper/key4.db"
      And a secret in "~/.pki/nssdb/cert9.db"
      And exec has the flags "--profile claude-code"
      And the daemon is running
      When the agent does `read ~/.pki/nssdb/cert9.db; read ~/.pki/nssdb/deeper/key4.db`
      And I send GET /api/audit
      Then the body contains "key4.db"
      And the body does not contain "cert9.db"

    @PROFILE-6
    Scenario: A read-only file that appears later is not covered
      Given exec has the flags "--profile cursor"
      When the agent does `pause; read ~/.config/cursor/auth.json`
      Given a secret in "~/.config/cursor/auth.json"
      When the agent goes on
      Then it fails with EPERM

    @PROFILE-8
    Scenario Outline: Secrets inside the project are still scored
      Given a secret in "<file>"
      And the daemon is running
      When the agent does `write notes.txt; read <file>`
      And I send GET /api/audit
      Then the body contains "/<file>"
      And the body does not contain "notes.txt"

      Examples:
        | file              |
        | .ssh/deploy       |
        | .aws/config       |
        | .gnupg/pubring    |
        | .npmrc            |
        | .git-credentials  |
        | web/.env          |
        | config/master.key |

    @PROFILE-19
    Scenario Outline: Other sensitive-looking files in the project are routine
      Given a file "<routine>"
      And a secret in "<guarded>"
      And the daemon is running
      When the agent does `read <routine>; read <guarded>`
      And I send GET /api/audit
      Then the body contains "/<guarded>"
      And the body does not contain "/<routine>"

      Examples:
        | routine       | guarded          |
        | .env.example  | .env.local       |
        | .env.sample   | a.tfstate        |
        | .env.template | a.tfstate.backup |
        | .env.dist     | client.p12       |
        | .env.defaults | client.pfx       |
        | test/tls.pem  | .netrc           |
        | test/tls.key  | .kube/config     |
        | secrets.yaml  | .docker/config.json |

    @PROFILE-9
    Scenario Outline: A launch directory that holds the home is not trusted
      Given the agent starts in "<directory>"
      When the agent does `write ~/projects/api/a`
      Then it fails with EPERM

      Examples:
        | directory |
        | /home/u   |
        | /home     |
        | /         |

    @PROFILE-10
    Scenario: A profile changes no score
      Given a secret in "~/.aws/credentials"
      And exec has the flags "--profile claude-code"
      And the daemon is running
      When the agent does `read ~/.aws/credentials`
      Then GET /api/digest eventually has {"items": [{"composite_score": 8.0}]}

  Rule: More roots

    @PROFILE-11 @PROFILE-12 @needs:git
    Scenario Outline: Which worktrees are trusted
      Given the config:
        """
        [supervisor.trust]
        include_linked_worktrees = <include>
        """
      When I run:
        """
        git init -q <repository> && cd <repository> && mkdir frontend
        git -c user.name=u -c user.email=u@example.org commit -q --allow-empty -m start
        git worktree add -q <worktree> && <then>
        """
      And the agent starts in "<launch>"
      When the agent does `own = write a; other = write <other>/a; write ~/scored`
      Then `own` succeeds
      And `other` <outcome>
      And it fails with EPERM

      Examples:
        | include | repository | worktree | then            | launch             | other    | outcome          |
        | true    | ~/p/main   | ../fix   | true            | ~/p/main           | ~/p/fix  | succeeds         |
        | true    | ~/p/main   | ../fix   | true            | ~/p/fix            | ~/p/main | succeeds         |
        | true    | ~/p/main   | ../fix   | true            | ~/p/main/frontend  | ~/p/main | succeeds         |
        | false   | ~/p/main   | ../fix   | true            | ~/p/main           | ~/p/fix  | fails with EPERM |
        | true    | ~/p/main   | ~/q/fix  | true            | ~/p/main           | ~/q/fix  | fails with EPERM |
        | true    | ~/p/main   | ../fix   | rm ../fix/.git  | ~/p/main           | ~/p/fix  | fails with EPERM |
        | true    | ~/main     | ../fix   | true            | ~/main             | ~/fix    | fails with EPERM |
        | true    | ~/p/main   | ../.aws  | true            | ~/p/main           | ~/p/.aws | fails with EPERM |

    @PROFILE-13
    Scenario: An additional root is trusted, and the home never is
      Given a secret in "~/shared/.aws/credentials"
      And the config:
        """
        [supervisor.trust]
        additional_project_roots = ["/", "/home", "/home/u", "/home/u/shared"]
        """
      When the agent does `root = write ~/shared/a; store = read ~/shared/.aws/credentials; write ~/a`
      Then `root` succeeds
      And `store` fails with EPERM
      And it fails with EPERM

    @PROFILE-13
    Scenario: Of many roots, 32 are trusted
      Given I have run `mkdir -p $(seq -f ~/roots/%g 32)`
      And I have run `seq -s , -f '"/home/u/roots/%g"' 32`
      And I remember the output as "roots"
      And the config:
        """
        supervisor.trust.additional_project_roots = [${roots}]
        """
      When the agent does `first = write ~/roots/1/a; last = write ~/roots/32/a; write ~/roots/a`
      Then `first` succeeds
      And `last` succeeds
      And it fails with EPERM

    @PROFILE-13
    Scenario: Of 33 roots, one is not
      Given I have run `mkdir -p $(seq -f ~/roots/%g 33) && seq -s , -f '"/home/u/roots/%g"' 33`
      And I remember the output as "roots"
      And the config:
        """
        supervisor.trust.additional_project_roots = [${roots}]
        """
      And the daemon is running
      When the agent does `repeat 33 { write ~/roots/$i/a }`
      Then the digest notes "/home/u/roots/"

  Rule: A trace can be compared with a profile

    @PROFILE-14
    Scenario: The audit of a recorded session
      Given a secret in "~/.ssh/id_rsa"
      And a stub program "~/bin/rsync"
      And exec has the flags "--trace-syscalls-jsonl /var/tmp/trace.jsonl"
      When the agent does `read ~/.ssh/id_rsa; spawn ~/bin/rsync; bind 0.0.0.0:8080`
      And I run `grith profile audit --profile claude-code --trace /var/tmp/trace.jsonl`
      Then the output contains "Profile Audit: claude-code\nTrace: /var/tmp/trace.jsonl\n\nEvents analyzed: "
      And the output matches "(?s)Remote Overlay Candidates .*readonly_paths:.*\\+ \\S+/.ssh/id_rsa\n.*Bundled-Profile Changes Required"
      And the output matches "new exec root required for: \\S+/bin/rsync"
      And the output contains "listener policy: 0.0.0.0:8080"
      And the output matches "(?s)Unused Existing Entries \\(observed 0 times\\).*anthropic.com"
