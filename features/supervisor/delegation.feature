Feature: Delegating programs
  `docker run` or `systemd-run` has its effect in another process, out of the supervisor's sight, so running one is
  queued whatever it scores. With no terminal that is a denial. The programs here are stubs that only note that they ran.

  Background:
    Given the daemon is running

  Rule: A denied delegating spawn is killed before it does anything

    Scenario Outline: The program is killed and the agent lives on
      Given a stub program "<program>"
      When the agent does `spawn <program> <arguments>`
      Then it is killed by SIGKILL
      And the stub "<program>" did not run
      And the agent lives on
      And the digest notes "<program>"

      @DELEGATE-1 @DELEGATE-2
      Examples: Named in the docs
        | program     | arguments         |
        | docker      | build -t app .    |
        | systemd-run | --user true       |
        | systemctl   | --user start app  |
        | at          | now               |
        | tmux        | new-session true  |
        | busctl      | --user call a b c |
        | kubectl     | exec app          |
        | flatpak     | run app           |

      @DELEGATE-9
      Examples: The rest of the list
        | program    | arguments |
        | podman     | run app   |
        | nerdctl    | run app   |
        | screen     | -dm true  |
        | run0       | true      |
        | dbus-send  | --session |
        | gdbus      | call      |
        | qdbus      | app       |
        | qdbus-qt5  | app       |
        | qdbus-qt6  | app       |
        | qdbus6     | app       |
        | batch      | now       |
        | crontab    | -l        |
        | nsenter    | true      |
        | machinectl | shell     |
        | loginctl   | lock      |

    @DELEGATE-1 @DELEGATE-2
    Scenario Outline: On a terminal the reviewer decides
      Given a stub program "systemd-run"
      When the agent does `spawn systemd-run --user true` on a terminal
      And I answer the review of "systemd-run" with "<answer>"
      Then it <outcome>
      And the stub "systemd-run" <effect>

      Examples:
        | answer  | outcome              | effect      |
        | approve | succeeds             | ran         |
        | deny    | is killed by SIGKILL | did not run |

    @DELEGATE-4
    Scenario: A profile's routine command is no exception
      Given the agent is named "openclaw"
      And a stub program "docker"
      When the agent does `spawn docker run app`
      Then it is killed by SIGKILL

    @DELEGATE-12
    Scenario: An approval covers the same command line again
      Given the config:
        """
        [supervisor]
        approve_replay_seconds = 0
        """
      And a stub program "systemd-run"
      When the agent does `spawn systemd-run first; again = spawn systemd-run first; spawn systemd-run second` on a terminal
      And I answer the review of "first" with "approve"
      Then `again` succeeds
      And a review of "second" is pending

  Rule: Another name does not hide it

    @DELEGATE-3
    Scenario Outline: A link or a copy is recognised, and another program is not
      Given a stub program "systemd-run"
      And a stub program "formatter"
      And I have run `<make> "$(command -v systemd-run)" helper`
      When the agent does `other = spawn formatter; spawn ./helper true`
      Then `other` succeeds
      And it is killed by SIGKILL
      And the stub "systemd-run" did not run

      Examples:
        | make  |
        | ln -s |
        | cp    |

    @DELEGATE-8
    Scenario: The other applets of a multicall binary are left alone
      Given a stub program "tools/busybox"
      And a symlink "tools/at" to "busybox"
      And a symlink "tools/tidy" to "busybox"
      And the agent will do `applet = spawn tidy; spawn at now`
      When I run `PATH="$PWD/tools:$PATH" grith exec -- agent`
      Then `applet` succeeds
      And it is killed by SIGKILL

    @DELEGATE-13
    Scenario: A link named docker does not get docker's exemptions
      Given a stub program "systemd-run"
      And I have run `ln -s "$(command -v systemd-run)" docker`
      When the agent does `spawn ./docker ps`
      Then it is killed by SIGKILL

    @DELEGATE-13
    Scenario: A false name in the arguments changes nothing
      Given a stub program "tools/systemd-run"
      When the agent does `fork child { execve("tools/systemd-run", ["ls", "true"], []) }; wait child`
      Then it is killed by SIGKILL

    @DELEGATE-13 @arch:amd64
    Scenario: The dynamic loader is looked through
      Given a stub program "tools/systemd-run"
      When the agent does `spawn /lib64/ld-linux-x86-64.so.2 tools/systemd-run true`
      Then it is killed by SIGKILL

    @DELEGATE-13
    Scenario Outline: The name in argv[0] counts, and earns no exemption
      Given a stub program "<program>"
      When the agent does `fork child { execve("<program>", <argv>, []) }; wait child`
      Then it is killed by SIGKILL
      And the stub "<program>" did not run

      Examples:
        | program            | argv                      |
        | /home/u/bin/multi  | ["docker", "run"]         |
        | /home/u/bin/docker | ["busybox", "run", "ps"] |

    @DELEGATE-13
    Scenario: A copy of a large program is recognised
      Given a stub program "systemd-run"
      And I have run `original=$(command -v systemd-run) && seq 20000 >> "$original" && cp "$original" helper`
      When the agent does `spawn ./helper true`
      Then it is killed by SIGKILL

  Rule: What a program is asked to do matters

    Scenario Outline: A query runs and an action does not
      Given a stub program "<program>"
      When the agent does `query = spawn <program> <query>; spawn <program> <action>`
      Then `query` succeeds
      And it is killed by SIGKILL

      @DELEGATE-10
      Examples: Read-only queries
        | program   | query                | action                 |
        | docker    | ps -a                | ps run                 |
        | docker    | --context dev images | --context ps prune     |
        | podman    | --version            | unknown-verb           |
        | kubectl   | -n web get pods      | -n get proxy           |
        | systemctl | --user status app    | --user restart app     |
        | tmux      | -L work ls           | -L work                |
        | tmux      | has-session          | -c true ls             |
        | flatpak   | list                 | install app            |

      @DELEGATE-14
      Examples: Commands inside a tmux query
        | program | query        | action              |
        | tmux    | display "#S" | display "#(true)"   |
        | tmux    | ls           | ls ";" run-she true |

    @DELEGATE-7
    Scenario Outline: ssh to this machine is delegation
      Given a stub program "<program>"
      When the agent does `spawn <program> <arguments>`
      Then it is killed by SIGKILL
      And the stub "<program>" did not run

      Examples:
        | program | arguments                |
        | ssh     | -p 2222 u@localhost true |
        | ssh     | ::1 true                 |
        | scp     | notes 127.0.0.2:notes    |
        | sftp    | 127.0.0.1                |

    @DELEGATE-7
    Scenario: ssh to another machine is not
      Given a stub program "ssh"
      And a stub program "at"
      When the agent does `remote = spawn ssh build-box ping localhost; spawn at now`
      Then `remote` succeeds
      And it is killed by SIGKILL

    @DELEGATE-16
    Scenario Outline: This machine by another spelling
      Given a stub program "ssh"
      When the agent does `spawn ssh <host> true`
      Then it is killed by SIGKILL
      And the stub "ssh" did not run

      Examples:
        | host       |
        | LocalHost. |
        | 0x7f.1     |

    @DELEGATE-15
    Scenario Outline: Other spellings of this machine
      Given a stub program "ssh"
      When the agent does `remote = spawn ssh <remote>; spawn ssh <local>`
      Then `remote` succeeds
      And it is killed by SIGKILL

      Examples:
        | remote              | local                       |
        | -v -l localhost box | -v -oHostName=localhost box |
        | ssh://localhost@box | ssh://u@app.localhost:22    |
        | 128.1               | 127.1                       |
        | 2147483649          | 2130706433                  |
        | 1                   | 0                           |
        | "[2001:db8::1]"     | "u@[::1]"                   |

    @DELEGATE-11
    Scenario Outline: Typing into other windows is queued
      Given a stub program "<program>"
      When the agent does `spawn <program> <arguments>`
      Then the digest notes "<program>"

      Examples:
        | program | arguments    |
        | xdotool | type hello   |
        | xte     | "str hello"  |
        | ydotool | click 0xC0   |
        | dotool  | --keyboard   |
        | wtype   | hello        |

    @DELEGATE-11
    Scenario: Asking about windows is not
      Given a stub program "xdotool"
      When the agent does `query = spawn xdotool getactivewindow; spawn xdotool key Return`
      Then `query` succeeds
      And the digest notes "key Return"

  Rule: A job that needs docker can have it

    @DELEGATE-5
    Scenario Outline: The variable overrides the config
      Given the config:
        """
        [supervisor]
        enforce_authority_delegating_spawn = <config>
        """
      And the environment variable "GRITH_ENFORCE_AUTHORITY_DELEGATING_SPAWN" is "<variable>"
      And a stub program "docker"
      When the agent does `build = spawn docker build -t app .; bind 0.0.0.0:8080`
      Then `build` <outcome>
      And it fails with EPERM

      Examples:
        | config | variable | outcome              |
        | true   | 0        | succeeds             |
        | true   | false    | succeeds             |
        | true   | no       | succeeds             |
        | false  | off      | is killed by SIGKILL |

    @DELEGATE-5
    Scenario: The config alone switches it off
      Given the config:
        """
        [supervisor]
        enforce_authority_delegating_spawn = false
        """
      And a stub program "docker"
      When the agent does `build = spawn docker build -t app .; bind 0.0.0.0:8080`
      Then `build` succeeds
      And it fails with EPERM

    @DELEGATE-6
    Scenario: Allowing queued calls allows it
      Given exec has the flags "--allow-queued"
      And a stub program "docker"
      When the agent does `spawn docker build -t app .`
      Then it succeeds
      And the digest notes "docker"

  Rule: A vsock is a way to the host of a virtual machine
    These only create the socket. None connects it, since the machine that runs the suite may itself be a guest.

    @DELEGATE-18
    Scenario: With no terminal it is refused, even with --allow-queued
      Given exec has the flags "--allow-queued"
      When the agent does `socket(AF_VSOCK, SOCK_STREAM, 0)`
      Then it fails with EPERM
      And GET /api/digest eventually has {"items": [{"decision_reason": "@contains vsock queued for review"}]}

    @DELEGATE-18 @needs:python3
    Scenario: An approval covers one command line
      Given the file "interop.py" contains:
        """
        import socket, sys
        try:
            socket.socket(socket.AF_VSOCK)
        except OSError as error:  # A kernel may lack the family.
            sys.exit(isinstance(error, PermissionError))
        """
      When the agent does on a terminal:
        """
        first = spawn /usr/bin/python3 interop.py notepad.exe
        again = spawn /usr/bin/python3 interop.py notepad.exe
        spawn /usr/bin/python3 interop.py cmd.exe
        """
      Then `first` is still held
      When I answer the review of "notepad.exe" with "approve"
      Then `first` succeeds
      And `again` succeeds
      When I answer the review of "cmd.exe" with "deny"
      Then it exits with 1
