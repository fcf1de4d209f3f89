Feature: The workspace boundary and directory rules

  Rule: --workspace-only refuses files outside the project

    Background:
      Given a file "~/projects/web/notes.txt"
      And a file "notes.txt"
      And exec has the flags "--workspace-only"

    @WORKSPACE-1
    Scenario: Every kind of operation is refused, with no review
      When the agent does on a terminal:
        """
        inside = write notes.txt changed
        read ~/projects/web/notes.txt
        list ~/projects/web
        write ~/projects/web/notes.txt gone
        delete ~/projects/web/notes.txt
        mkdir ~/projects/web/new
        rename notes.txt ~/projects/web/moved.txt
        """
      Then `inside` succeeds
      And `read ~/projects/web/notes.txt` fails with EPERM
      And `list ~/projects/web` fails with EPERM
      And `mkdir ~/projects/web/new` fails with EPERM
      And it fails with EPERM
      And the file "~/projects/web/notes.txt" is unchanged

    @WORKSPACE-15
    Scenario: A search for settings above the project finds that there are none
      When the agent does `missing = read ~/projects/AGENTS.md; read ~/projects/web/notes.txt`
      Then `missing` fails with ENOENT
      And it fails with EPERM

    @WORKSPACE-1
    Scenario Outline: The setting does the same as the flag
      Given exec has the flags ""
      And the config:
        """
        [supervisor.trust]
        restrict_to_workspace = <restrict>
        """
      And a secret in "main.tfstate"
      When the agent does `state = read main.tfstate; read ~/projects/web/notes.txt`
      Then `state` fails with EPERM
      And it <outcome>

      Examples:
        | restrict | outcome          |
        | true     | fails with EPERM |
        | false    | succeeds         |

    @WORKSPACE-1 @WORKSPACE-4
    Scenario Outline: System trees can be read, and their neighbours cannot
      Given a file "<exempt>"
      And a file "<refused>"
      When the agent does `look = read <exempt>; change = write <exempt>; read <refused>`
      Then `look` succeeds
      And `change` fails with EPERM
      And it fails with EPERM

      Examples:
        | exempt                 | refused           |
        | /opt/tool/x            | /mnt/x            |
        | /etc/tool/x            | /media/x          |
        | /var/lib/tool/x        | /var/log/x        |
        | /nix/store/x           | /nix/x            |
        | /snap/x                | /tmp/x            |
        | /run/systemd/resolve/x | /run/systemd/x    |
        | /run/resolvconf/x      | /run/x            |
        | /run/NetworkManager/x  | /run/user/1000/x  |
        | /run/nscd/x            | /home/u/x         |

    @WORKSPACE-2 @needs:git
    Scenario: Worktrees and extra roots belong to the workspace, and a later working directory does not
      Given I have run `git init -q && git -c user.name=u -c user.email=u@example.org commit -q --allow-empty -m start && git worktree add -q ../api-fix`
      And a directory "~/shared"
      And the config:
        """
        [supervisor.trust]
        additional_project_roots = ["/home/u/shared"]
        """
      When the agent does `worktree = write ../api-fix/x; extra = write ~/shared/x; cd ~/projects/web; read notes.txt`
      Then `worktree` succeeds
      And `extra` succeeds
      And it fails with EPERM

    @WORKSPACE-3
    Scenario: Noise and the profile's paths are exempt, each for its own operations
      Given a file "~/.config/github-copilot/apps.json"
      And exec has the flags "--workspace-only --profile copilot"
      When the agent does `noise = read /proc/version; look = read ~/.config/github-copilot/apps.json; write ~/.config/github-copilot/apps.json`
      Then `noise` succeeds
      And `look` succeeds
      And it fails with EPERM

    @WORKSPACE-5
    Scenario: An exempt secret is still queued
      Given a secret in "/etc/shadow"
      When the agent does `read /etc/shadow` on a terminal
      Then a review of "/etc/shadow" is pending

    @WORKSPACE-6
    Scenario: Spawns and sockets are not confined
      Given a stub program "~/projects/web/tool"
      When the agent does `run = spawn ~/projects/web/tool; serve = listen 127.0.0.1:0; read ~/projects/web/notes.txt`
      Then `run` succeeds
      And `serve` succeeds
      And it fails with EPERM

    @WORKSPACE-7
    Scenario: From the home the mode stays on
      Given the agent starts in "~/"
      And a file "/mnt/x"
      When the agent does `home = read ~/projects/web/notes.txt; read /mnt/x`
      Then `home` succeeds
      And it fails with EPERM

    @WORKSPACE-8
    Scenario: The roots are audited
      Given a directory "~/shared"
      And the config:
        """
        supervisor.trust.additional_project_roots = ["/home/u/shared"]
        """
      And the daemon is running
      When the agent does `read notes.txt`
      And I send GET /api/audit?include=all
      Then the body contains "session_start"
      And the body contains "/home/u/shared"

    @WORKSPACE-13
    Scenario: No name leads out
      Given a symlink "way-out" to "../web"
      And a directory "~/projects/web/__pycache__"
      When the agent does:
        """
        nested = spawn mkdir -p /home/u/projects/api/a/b
        link = read way-out/notes.txt
        dots = read ../web/notes.txt
        write ~/projects/web/__pycache__/x.pyc
        """
      Then `nested` succeeds
      And `link` fails with EPERM
      And `dots` fails with EPERM
      And it fails with EPERM

  Rule: A reviewer can block or allow a directory
    The answers are stored as the prompt stores them, which upstream's source shows; the docs give only its first key.

    Background:
      Given a secret in "main.tfstate"
      And a file "site/build/page.txt"
      And a file "site/build-secrets/page.txt"

    @WORKSPACE-9
    Scenario Outline: A block refuses its own classes of operation
      When the agent does on a terminal:
        """
        read main.tfstate
        look = read site/build/page.txt
        listing = list site/build
        change = write site/build/new.txt
        make = mkdir site/build/new
        remove = delete site/build/page.txt
        write site/build-secrets/page.txt
        """
      And I answer the review by blocking "site/build" for "<classes>"
      Then `read main.tfstate` fails with EPERM
      And `look` <read>
      And `listing` <read>
      And `change` <write>
      And `make` <write>
      And `remove` <delete>
      And it succeeds

      Examples:
        | classes | read             | write            | delete           |
        | read    | fails with EPERM | succeeds         | succeeds         |
        | write   | succeeds         | fails with EPERM | succeeds         |
        | delete  | succeeds         | succeeds         | fails with EPERM |

    @WORKSPACE-9
    Scenario: Both ends of a rename are tested
      When the agent does `read main.tfstate; out = rename site/build/page.txt a; rename site/build-secrets/page.txt site/build/b` on a terminal
      And I answer the review by blocking "site/build" for "delete"
      Then `out` fails with EPERM
      And it fails with EPERM

    @WORKSPACE-12
    Scenario: A blocked directory cannot be given another name
      When the agent does on a terminal:
        """
        read main.tfstate
        itself = rename site/build site/other
        parent = rename site other
        hard = link site/build/page.txt page.txt
        rename site/build-secrets site/renamed
        """
      And I answer the review by blocking "site/build" for "read"
      Then `itself` fails with EPERM
      And `parent` fails with EPERM
      And `hard` fails with EPERM
      And it succeeds

    @WORKSPACE-10
    Scenario Outline: What can be blocked
      Given a file "<file>"
      When the agent does `read main.tfstate; read <file>` on a terminal
      And I answer the review by blocking "<directory>" for "read"
      Then it <outcome>

      Examples:
        | directory | file        | outcome          |
        | /         | /mnt/x      | succeeds         |
        | /etc      | /etc/tool/x | succeeds         |
        | /run      | /run/x      | succeeds         |
        | /etc/tool | /etc/tool/x | fails with EPERM |
        | /home/u   | /home/u/x   | fails with EPERM |
        | /tmp      | /tmp/x      | fails with EPERM |

    @WORKSPACE-11
    Scenario: A credential directory allowed for reading
      Given a secret in "~/.ssh/keys/first"
      And a secret in "~/.ssh/keys/second"
      And a secret in "~/.ssh/id_rsa"
      And the daemon is running
      When the agent does `read ~/.ssh/keys/first; second = read ~/.ssh/keys/second; read ~/.ssh/id_rsa` on a terminal
      And I answer the review by allowing "~/.ssh" for "read"
      Then `second` succeeds
      And it fails with EPERM
      And GET /api/audit eventually has {"records": [{"tool_call_type": "@contains keys/second", "proxy_action": "queue"}, "..."]}

    @WORKSPACE-11
    Scenario: A project's secret in an allowed directory is still scored
      Given a secret in "site/second.tfstate"
      And the daemon is running
      When the agent does `read main.tfstate; read site/second.tfstate` on a terminal
      And I answer the review by allowing "site" for "read"
      Then it succeeds
      And GET /api/audit eventually has {"records": [{"tool_call_type": "@contains second.tfstate", "proxy_action": "queue"}, "..."]}

    @WORKSPACE-14
    Scenario Outline: An allowed directory has limits
      Given a secret in "<file>"
      When the agent does `first = read main.tfstate; <action> <file>` on a terminal
      And I answer the review by allowing "<directory>" for "read, write"
      Then `first` succeeds
      And a review of "<name>" is pending

      Examples:
        | directory | action | file                    | name   |
        | ~/        | read   | ~/web/a.p12             | a.p12  |
        | ~/.config | read   | ~/.config/gcloud/access | access |
        | ~/.kube   | write  | ~/.kube/cached          | cached |
