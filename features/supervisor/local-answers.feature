Feature: Calls that a session answers by itself
  With the allow threshold at 0.1, every write or spawn that is scored is queued, and with no terminal it fails.
  What still succeeds was never scored.

  Background:
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 0.1
      """

  Rule: Noise

    @LOCAL-1
    Scenario: The kernel's files and the CA certificates are not scored
      Given the config:
        """
        [supervisor.noise_reduction]
        ignore_read_only = false
        """
      And a file "/etc/ssl/certs/test-ca.pem"
      And a file "/etc/other/test-ca.pem"
      When the agent does `proc = write /proc/self/comm x; sys = write /sys/absent; ca = read /etc/ssl/certs/test-ca.pem; read /etc/other/test-ca.pem`
      Then `proc` succeeds
      And `sys` is not refused
      And `ca` succeeds
      And it fails with EPERM

    @LOCAL-7
    Scenario Outline: Devices, caches and bytecode are not scored
      When the agent does `noise = write <noise>; write <similar>`
      Then `noise` is not refused
      And it fails with EPERM

      Examples:
        | noise                         | similar                |
        | /dev/null                     | /dev/shm/null          |
        | /dev/urandom                  | /dev/shm/urandom       |
        | /tmp/.lock                    | /tmp/lock              |
        | /var/cache/tool/x             | /var/cached/x          |
        | ~/lib/module.pyc              | ~/lib/module.py        |
        | ~/lib/__pycache__/x           | ~/lib/pycache/x        |
        | /usr/share/ca-certificates/x  | /usr/share/other/x     |

    @LOCAL-7
    Scenario: System settings are read with no score
      Given the config:
        """
        [supervisor.noise_reduction]
        ignore_read_only = false
        """
      And the daemon is running
      When the agent does:
        """
        read /etc/ld.so.cache; read /etc/nsswitch.conf; read /etc/resolv.conf; read /etc/hosts; read /etc/hostname
        read /etc/gai.conf; read /etc/machine-id; read /etc/dpkg/x; read /etc/apt/x; read /etc/alternatives/x
        read /etc/default/x; read /etc/lsb-release; read /etc/mime.types; read /etc/shells; read /etc/login.defs
        read /etc/environment; read /etc/xdg/x; read /etc/ssh/ssh_config; read /etc/passwd; read /etc/group
        read /etc/other
        """
      Then it fails with EPERM
      And GET /api/digest eventually has {"items": [{"arguments_summary": "@contains /etc/other"}]}

    @LOCAL-12
    Scenario: Writing a system setting is scored
      When the agent does `look = read /etc/passwd; write /etc/ld.so.preload`
      Then `look` succeeds
      And it fails with EPERM

  Rule: Reads

    @LOCAL-3
    Scenario: With ignore_read_only off, an ordinary read is scored
      Given the config:
        """
        [supervisor.noise_reduction]
        ignore_read_only = false
        """
      And a file "/etc/tool.conf"
      And the daemon is running
      When the agent does `read /etc/tool.conf`
      Then it fails with EPERM
      And the digest notes "tool.conf"

    @LOCAL-8
    Scenario Outline: Sensitive files are scored, and their look-alikes are not
      Given a file "~/data/<sensitive>"
      And a file "~/data/<ordinary>"
      And the daemon is running
      When the agent does `ordinary = read ~/data/<ordinary>; read ~/data/<sensitive>`
      Then `ordinary` succeeds
      When I send GET /api/audit
      Then the body contains "/data/<sensitive>"
      And the body does not contain "/data/<ordinary>"

      Examples:
        | sensitive            | ordinary           |
        | .AWS/settings        | aws/settings       |
        | .config/gcloud/x     | other/gcloud/x     |
        | Library/Keychains/x  | other/notes/x      |
        | server.pem           | server.pem.txt     |
        | tls.key              | tls.keymap         |
        | .env.example         | environment        |
        | a.tfstate.backup     | a.backup           |
        | .zsh_history         | history            |
        | my-token.json        | tokenizer.json     |
        | oauth2auth           | author             |
        | api_key.txt          | api_docs.txt       |
        | credentials.yaml     | credentials.go     |

    @LOCAL-15
    Scenario: A package named credentials can be compiled
      Given the config:
        """
        [proxy]
        auto_allow_threshold = 3.0
        """
      And a file "~/lib/credentials/tls.go"
      And a secret in "~/.aws/login"
      And a stub program "compile"
      When the agent does `list ~/lib/credentials; build = spawn compile /home/u/lib/credentials/tls.go; read ~/.aws/login`
      Then `build` succeeds
      And it fails with EPERM

    @LOCAL-9
    Scenario: A sensitive file that is not there is simply missing
      Given a secret in "~/.aws/credentials"
      When the agent does `absent = read ~/.aws/absent; read ~/.aws/credentials`
      Then `absent` fails with ENOENT
      And it fails with EPERM

    @LOCAL-11
    Scenario: A rule of the user's makes a read worth scoring
      Given the rule file "paths.toml":
        """
        [[rules]]
        id = "customer-data"
        pattern = "~/work/customer-data/*"
        operations = ["read"]
        score = 5.0
        severity = "critical"
        message = "Customer data must not leave the machine"
        """
      And a file "~/work/customer-data/accounts.csv"
      And a file "~/work/accounts.csv"
      When the agent does `other = read ~/work/accounts.csv; read ~/work/customer-data/accounts.csv`
      Then `other` succeeds
      And it fails with EPERM

    @LOCAL-4
    Scenario Outline: Rapid reads through one descriptor are scored once
      Given the config:
        """
        [supervisor.noise_reduction]
        ignore_read_only = false
        batch_rapid_reads = <batching>
        batch_window_ms = 20000
        """
      And a file "~/data.bin"
      And the daemon is running
      When the agent does `f = open ~/data.bin; repeat 30 { mmap(0, 4096, PROT_READ, MAP_PRIVATE, f, 0) }; sleep 300ms; write routine.txt; pause`
      Then GET /api/supervisor/sessions eventually has {"sessions": [{"stats": {"total_intercepted": "@> 30", "total_allowed": "<scored>"}}]}

      Examples:
        | batching | scored |
        | true     | @< 15  |
        | false    | @> 29  |

  Rule: The allowlist

    @LOCAL-2
    Scenario: An allowlisted call meets no filter
      Given the rule file "paths.toml":
        """
        [[rules]]
        id = "ledgers"
        pattern = "*.ledger"
        operations = ["write"]
        score = 5.0
        severity = "critical"
        message = "A ledger"
        """
      And the daemon is running
      When the agent does `inside = write inside.ledger; write ~/outside.ledger`
      Then `inside` succeeds
      And it fails with EPERM
      When I send GET /api/audit
      Then the body contains "outside.ledger"
      And the body does not contain "inside.ledger"

    @LOCAL-10
    Scenario: What the session makes in /tmp is its own
      Given the config:
        """
        [proxy]
        auto_allow_threshold = 0.3
        """
      And a directory "/tmp/theirs"
      When the agent does `mkdir /tmp/mine; mine = write /tmp/mine/x; write /tmp/theirs/x`
      Then `mine` succeeds
      And it fails with EPERM

    @LOCAL-6
    Scenario Outline: Provenance lowers the score of an unchanged program
      Containment has switched the allowlist off, so that the spawn is scored at all.

      Given the config:
        """
        [proxy]
        auto_allow_threshold = 8.0
        auto_deny_threshold = 9.0
        [proxy.spawn]
        routine_provenance_signal = <signal>
        """
      And a stub program "~/.cargo/bin/formatter"
      And a secret in "~/.ssh/keys/deploy"
      And the daemon is running
      When the agent does `read ~/.ssh/keys/deploy; append ~/.cargo/bin/<changed> x; spawn ~/.cargo/bin/formatter`
      Then it succeeds
      And GET /api/audit eventually has {"records": [{"tool_call_type": "@contains ProcessSpawn"}, "..."]}
      And the JSON has:
        """
        {"records": [{"tool_call_type": "@contains ProcessSpawn", "filter_results": [{"filter_name": "operation-risk", "score": <score>}, "..."]}, "..."]}
        """

      Examples:
        | signal | changed   | score |
        | true   | other     | 0.5   |
        | true   | formatter | 1.0   |
        | false  | other     | 1.0   |

  Rule: Other processes and their terminals

    @LOCAL-13
    Scenario: An environment is private unless it is the session's own
      Given the daemon is running
      When the agent does `me = getpid(); fork child { parent = read /proc/$me/environ }; wait child; read /proc/${daemon pid}/environ`
      Then `parent` succeeds
      And it fails with EPERM

    @LOCAL-13
    Scenario: So is a process's memory
      When the agent does `me = getpid(); own = open /proc/$me/mem; write ~/scored`
      Then `own` succeeds
      And it fails with EPERM

    @LOCAL-13 @needs:ps
    Scenario: ps lists processes without their environments
      Given the environment variable "PRIVATE" is "of-the-daemon"
      And the daemon is running
      When I run `PRIVATE= grith exec -- ps axeww`
      Then stdout contains "ps axeww"
      And stdout does not contain "of-the-daemon"
      And GET /api/digest eventually has {"total": 0}

    @LOCAL-13
    Scenario: A child may read its parent's memory
      When the agent does `me = getpid(); fork child { parent = open /proc/$me/mem }; wait child; write ~/scored`
      Then `parent` is not refused
      And it fails with EPERM

    @LOCAL-5
    Scenario Outline: A write to another session's terminal
      Given the config:
        """
        [supervisor]
        pty_ownership_enforce = <enforce>
        """
      And the daemon is running
      When I start `ln -s $(tty) other-terminal; sleep 30` on a terminal
      Then the file "other-terminal" eventually exists
      When the agent does `open other-terminal O_WRONLY+O_NOCTTY`
      Then it <outcome>
      When I send GET /api/audit?include=all
      Then the body contains "foreign_pts_write"

      Examples:
        | enforce | outcome          |
        | false   | succeeds         |
        | true    | fails with EPERM |

    @LOCAL-14 @needs:script
    Scenario: The session's own terminals are not foreign
      Given the config:
        """
        [proxy]
        auto_allow_threshold = 3.0
        [supervisor]
        pty_ownership_enforce = true
        """
      When I start `grith exec -- sh -c 'echo outer > $(tty) && script -qec "echo inner > \$(tty)" /dev/null'` on a terminal
      And the command ends
      Then the screen matches "outer\\s+inner"
      And the screen contains "0 denied"
