Feature: Running a tool under exec

  Background:
    Given a secret in "~/.ssh/id_rsa"
    And a secret in "main.tfstate"

  Rule: The command line

    @EXEC-1
    Scenario: The tool gets its arguments, and its children are supervised too
      Given the agent will do `read ~/.ssh/id_rsa`
      When I run `grith exec -- sh -c 'agent "$@"' sh --help list`
      Then the agent's arguments are "--help list"
      And it fails with EPERM

    @EXEC-2
    Scenario Outline: A program may be named like a verb
      Given the agent is named "<verb>"
      And the agent will do `read ~/.ssh/id_rsa`
      When I run `grith exec <before> <verb>`
      Then it fails with EPERM

      Examples:
        | before            | verb  |
        | --                | list  |
        | --profile generic | prune |

    @EXEC-9
    Scenario: A running process can be attached to
      When the agent does `prctl(PR_SET_PTRACER, -1); before = read ~/.ssh/id_rsa; pause; read ~/.ssh/id_rsa` unsupervised
      Then `before` succeeds
      Given the daemon is running
      When I start `grith exec --attach ${agent pid}` in the background
      Then GET /api/supervisor/sessions eventually has {"sessions": [{"root_pid": ${agent pid}}]}
      When the agent goes on
      Then it fails with EPERM

    @EXEC-20
    Scenario: The seize mode is refused
      Given I have run `grith exec -- touch control`
      And the config:
        """
        [supervisor]
        attach_mode = "seize"
        """
      When I run `grith exec -- touch marker`
      Then the file "control" exists
      And the file "marker" does not exist
      And the exit code is not 0

    @EXEC-22
    Scenario Outline: A session that cannot start says why
      When I run `<command>`
      Then the exit code is 1
      And stderr contains "<message>"
      And the file "ran" does not exist

      Examples:
        | command                                                       | message                                                                      |
        | grith exec                                                    | Error: usage: grith exec list \| grith exec kill <session-id> \|             |
        | grith exec kill                                               | Error: usage: grith exec kill <session-id>                                   |
        | grith exec kill nonsense                                      | Error: invalid session ID: nonsense                                          |
        | grith exec -- no-such-tool                                    | failed to spawn supervised process: command not found in PATH: no-such-tool  |
        | grith exec --attach 4000000                                   | failed to attach to process 4000000                                          |
        | grith exec --trace-syscalls-jsonl /no/such/trace -- touch ran | failed to open forensics trace file '/no/such/trace'                         |
        | GRITH_SUPERVISOR_ENABLED=false grith exec -- touch ran        | Error: supervisor is disabled in configuration (set supervisor.enabled = true) |

    @EXEC-49 @needs:gcc
    Scenario: A program built with AddressSanitizer runs, whatever options its test suite sets
      Given the file "main.c" contains:
        """
        #include <stdlib.h>
        int main(int count, char **words) { char *two = calloc(2, 1); int got = two[count]; free(two); return got; }
        """
      And I have run `gcc -fsanitize=address -no-pie main.c`
      When I run `LSAN_OPTIONS=verbosity=0 grith exec -- sh -c './a.out && ASAN_OPTIONS=detect_leaks=1 ./a.out && echo ran $LSAN_OPTIONS; ./a.out past'`
      Then stdout matches "ran .*verbosity=0"
      And stderr contains "heap-buffer-overflow"

    @EXEC-23
    Scenario: The marks of an outer agent are removed from the environment
      When I run:
        """
        export CLAUDECODE=mark CODEX_SESSION=mark GOOSE_TERMINAL=mark AGENT_SESSION_ID=mark COPILOT_CLI=mark \
          COPILOT_CLI_VERSION=mark COPILOT_CLI_MODE=mark GITHUB_COPILOT_CLI_MODE=mark CURSOR_AGENT=mark \
          CLAUDE_CODE_ENTRYPOINT=mark CLAUDE_CONFIG_DIR=kept
        AGENT=goose grith exec -- sh -c 'env > goose.txt'
        AGENT=other grith exec -- sh -c 'env > other.txt'
        """
      Then the file "goose.txt" contains "CLAUDE_CONFIG_DIR=kept"
      And the file "goose.txt" does not contain "=mark"
      And the file "goose.txt" does not contain "AGENT=goose"
      And the file "other.txt" contains "AGENT=other"

    @EXEC-50
    Scenario: Claude Code gets the settings that its user has put in the environment
      Given a program "claude":
        """
        #!/bin/sh
        echo "[$CLAUDE_CODE_USE_BEDROCK]" >> seen
        """
      When I run:
        """
        export CLAUDE_CODE_USE_BEDROCK=1
        grith exec -- ./claude; CLAUDECODE=1 grith exec -- ./claude; grith exec --profile codex -- ./claude
        """
      Then the file "seen" is "[1]\n[]\n[]\n"

  Rule: The tool's status and streams are its own

    @EXEC-31
    Scenario Outline: exec exits as the tool did
      When I run `grith exec -- sh -c 'cat ~/.ssh/id_rsa || <ending>'`
      Then the exit code is <code>

      Examples:
        | ending        | code |
        | exit 42       | 42   |
        | kill -TERM $$ | 143  |
        | kill -KILL $$ | 137  |

    @EXEC-32
    Scenario: Bytes pass through untouched
      When I run:
        """
        printf 'a\r\nb\n\0\3\4\377' > sent
        grith exec -- sh -c 'cat; cat ~/.ssh/id_rsa; echo aside >&2' < sent > received 2> errors
        cmp sent received
        """
      Then the exit code is 0
      And the file "errors" contains "aside\n"
      And the file "errors" contains "Operation not permitted"

    @EXEC-24
    Scenario: The session lasts as long as its last process
      Given the agent will do `sleep 200ms; read ~/.ssh/id_rsa; write last`
      When I run `grith exec -- sh -c 'trap "" HUP; agent &'; test -e last`
      Then the exit code is 0
      And `read ~/.ssh/id_rsa` fails with EPERM

    @EXEC-17
    Scenario: SIGTERM at the supervisor ends the session
      Given the daemon is running
      And the agent will do `key = read ~/.ssh/id_rsa; pause`
      When I start `echo $$ > supervisor.pid; exec grith exec -- agent` in the background
      Then `key` fails with EPERM
      When I run `kill -TERM $(cat supervisor.pid)`
      Then GET /api/supervisor/sessions eventually has {"total": 0}

    @EXEC-48
    Scenario Outline: A tool that signals its supervisor leaves a trail
      When I start `grith exec -- sh -c 'cat ~/.ssh/id_rsa || kill -<signal> $PPID; sleep 60'` in the background
      Then `cat ~/.local/share/grith/supervisor.log` eventually prints "shutdown_signal_received"

      Examples:
        | signal |
        | TERM   |
        | INT    |

    @EXEC-33
    Scenario Outline: The tool can handle a signal sent to its supervisor
      Given a program "tool":
        """
        #!/bin/sh
        trap 'cat ~/.ssh/id_rsa || exit 7' <signal>
        kill -<signal> $PPID
        while :; do sleep 0.05; done
        """
      When I run `grith exec -- ./tool`
      Then the exit code is 7

      Examples:
        | signal |
        | TERM   |
        | INT    |
        | HUP    |
        | USR1   |
        | USR2   |
        | QUIT   |

    # Only built-in commands lie between the signal and the file. Starting a program can take a busy machine all five seconds.
    @EXEC-41 @slow @needs:bash
    Scenario Outline: A tool that will not end is given five seconds
      When I run `grith exec -- bash -c 'trap "" <signal>; sleep 100 | { kill -<signal> $PPID; read -t 1; : > spared; read; }'`
      Then the exit code is 137
      And the file "spared" exists
      And GET /api/audit?include=all eventually has {"records": [{"arguments_summary": "@matches \"reason\":\"shutdown\""}, "..."]}

      Examples:
        | signal |
        | TERM   |
        | HUP    |

    @EXEC-41
    Scenario: A tool that does end is recorded as shut down too
      When I run `grith exec -- sh -c 'kill -TERM $PPID; exec sleep 100'`
      Then the exit code is 143
      And GET /api/audit?include=all eventually has {"records": [{"arguments_summary": "@contains shutdown"}, "..."]}

    @EXEC-43
    Scenario: Only a signal to stop ends the jobs that the tool has left
      Given a program "launcher":
        """
        #!/bin/sh
        (
          while kill -0 $$ 2> /dev/null; do sleep 0.02; done
          kill -USR1 $PPID; kill -USR2 $PPID; sleep 0.5; touch spared
          kill -TERM $PPID; sleep 100
        ) &
        """
      When I run `grith exec -- ./launcher`
      Then the file "spared" exists

    @EXEC-27
    Scenario: A session ends with a report
      Given exec has the flags "--allow-queued"
      When the agent does `write ~/a; write ~/b; write ~/c; read main.tfstate; read ~/.ssh/id_rsa; read ~/.ssh/id_rsa`
      Then the output contains "SESSION REPORT"
      And the output matches "Session: api  ·  ID: [0-9a-f]{8}  ·  Duration: \\d+s"
      And the output contains "Tool: agent  ·  Profile: generic"
      And the output contains "✓  3 allowed     ◇  1 quarantined     ◆  2 denied"
      And the output does not contain "No policy flags"

    @EXEC-46
    Scenario: A tool with twenty thousand arguments starts, wherever its stack happens to end
      When I run `for i in $(seq 12); do grith exec -- sh -c 'echo "got $#"' sh $(seq 20000); done 2> /dev/null | grep -c 'got 20000'`
      Then stdout is "12"

    @EXEC-44
    Scenario: An uneventful session prints its report and no warning
      When the agent does `write routine.txt; write ~/report.txt`
      Then stderr contains "1 allowed"
      And stderr does not contain "grith: "

    @EXEC-32
    Scenario: A denial is told on stderr, in words for a person
      When the agent does `read ~/.ssh/id_rsa`
      Then stderr contains "grith: denied\n  call: FileRead(/home/u/.ssh/id_rsa)\n  score: 9.0\n"

  Rule: The two log files

    @EXEC-10
    Scenario: The syscall log is recreated and names each scored call
      Given the file "/var/tmp/calls.log" contains:
        """
        an earlier run
        """
      And exec has the flags "--syscall-log /var/tmp/calls.log"
      When the agent does `write ~/report.txt; read ~/.ssh/id_rsa`
      Then the file "/var/tmp/calls.log" contains "/home/u/report.txt"
      And the file "/var/tmp/calls.log" contains "/home/u/.ssh/id_rsa"
      And the file "/var/tmp/calls.log" does not contain "an earlier run"

    @EXEC-25
    Scenario Outline: A line of the syscall log
      Given exec has the flags "--syscall-log /var/tmp/calls.log <flag>"
      When the agent does `<action>`
      Then the file "/var/tmp/calls.log" matches "^\\d\\d:\\d\\d:\\d\\d\\.\\d{3}  <decision>  pid=[0-9 ]{8}  <call>\\S*  <reason>"

      Examples:
        | flag           | action             | decision                  | call      | reason                       |
        |                | write ~/a          | auto-allow {10}0.5        | FileWrite | Score 0.5 below allow        |
        |                | read ~/.ssh/id_rsa | auto-deny {11}9.0         | FileRead  | Access to SSH private key    |
        |                | read main.tfstate  | auto-deny-headless {4}4.0 | FileRead  | Score 4.0 in escalation zone |
        | --allow-queued | read main.tfstate  | auto-allow-log {6}4.0     | FileRead  | Score 4.0 in escalation zone |

    @EXEC-11
    Scenario: The trace holds routine calls too
      Given exec has the flags "--trace-syscalls-jsonl /var/tmp/trace.jsonl"
      When the agent does `write routine.txt; read ~/.ssh/id_rsa`
      Then the file "/var/tmp/trace.jsonl" matches "^(\\{.*\\}\n)+$"
      And the file "/var/tmp/trace.jsonl" contains "routine.txt"
      When I run `grith profile audit --profile generic --trace /var/tmp/trace.jsonl`
      Then the output contains ".ssh/id_rsa"

    @EXEC-26
    Scenario Outline: An event is captured and then decided
      Given exec has the flags "--trace-syscalls-jsonl /var/tmp/trace.jsonl"
      When the agent does `<action>`
      And I run:
        """
        id=$(grep -m 1 '"path":"[^"]*<name>"' /var/tmp/trace.jsonl | grep -o '"event_id":"[^"]*"')
        echo "[$(grep "$id" /var/tmp/trace.jsonl | paste -s -d ,)]"
        """
      Then the JSON has:
        """
        [{"stage": "captured", "event_kind": "<kind>", "session_id": "@uuid", "pid": ${agent pid}, "cwd": "/home/u/projects/api",
          "timestamp": "@time", "env": {"HOME": "/home/u", "USER": "@absent"}, "decision": "@absent"},
         {"stage": "<stage>", "decision": "<decision>", "decision_reason": "@contains <reason>"}]
        """

      Examples:
        | action             | name        | kind      | stage           | decision   | reason            |
        | read /proc/version | version     | FileRead  | noise_filtered  | auto-allow | noise path        |
        | read ~/.ssh/absent | absent      | FileRead  | noise_filtered  | auto-allow | nonexistent path  |
        | append routine.txt | routine.txt | FileWrite | session_allowed | auto-allow | session allowlist |
        | read ~/.ssh/id_rsa | id_rsa      | FileRead  | proxy_scored    | auto-deny  | SSH private key   |

    @EXEC-26
    Scenario: A traced connection names its address and port
      Given exec has the flags "--trace-syscalls-jsonl /var/tmp/trace.jsonl"
      When the agent does `connect 192.0.2.10:4444`
      And I run `grep -m 1 NetConnect /var/tmp/trace.jsonl`
      Then the JSON has {"stage": "captured", "address": "192.0.2.10", "port": 4444}

    @EXEC-35
    Scenario: The logs hold no secret, and no forged line
      Given a stub program "deploy"
      And exec has the flags "--syscall-log /var/tmp/calls.log --trace-syscalls-jsonl /var/tmp/trace.jsonl"
      When the agent does `spawn deploy AKIAZ7Q2XK4M5RT3WV6B; write "~/a\nforged"`
      Then the file "/var/tmp/calls.log" matches "^.*deploy.*\n.*forged.*\n$"
      And the file "/var/tmp/calls.log" does not contain "AKIAZ7Q2XK4M5RT3WV6B"
      And the file "/var/tmp/trace.jsonl" contains "deploy"
      And the file "/var/tmp/trace.jsonl" does not contain "AKIAZ7Q2XK4M5RT3WV6B"

    @EXEC-35
    Scenario: Each secret goes, and what stands between them stays
      Given a stub program "deploy"
      And exec has the flags "--syscall-log /var/tmp/calls.log"
      When the agent does `spawn deploy first glpat-${repeat:3:a1B2c3D} second AIza${repeat:5:a1B2c3D} third`
      Then the file "/var/tmp/calls.log" matches "deploy first \S+ second \S+ third"
      And the file "/var/tmp/calls.log" does not contain "a1B2c3D"

  Rule: What the daemon is told

    @EXEC-12
    Scenario: Scored calls are audited
      Given the daemon is running
      When the agent does `write ~/report.txt; read ~/.ssh/id_rsa`
      Then it fails with EPERM
      And GET /api/audit eventually has {"records": [{"tool_call_type": "@contains FileWrite", "proxy_action": "allow", "composite_score": 0.5}, "..."]}
      And the JSON has:
        """
        {"records": [{"tool_call_type": "@contains FileRead", "proxy_action": "deny", "composite_score": 9.0,
                      "filter_results": [{"filter_name": "path-match", "score": 5.0}, "..."], "source": "supervisor",
                      "supervised_tool": "agent", "supervised_pid": ${agent pid}, "project_name": "api"}, "..."]}
        """

    @EXEC-39
    Scenario: The project can be named
      Given the daemon is running
      When I run `grith --project shop exec -- sh -c 'cat ~/.ssh/id_rsa'`
      Then GET /api/audit eventually has {"records": [{"proxy_action": "deny", "project_name": "shop"}, "..."]}

    @EXEC-13
    Scenario Outline: Completeness decides which routine calls are recorded
      Given the config:
        """
        [audit]
        completeness = "<level>"
        """
      And a stub program "git"
      And the daemon is running
      When the agent does `spawn git routine-spawn; write routine-write; read /proc/version; write ~/scored`
      And I send GET /api/audit?include=all&limit=100
      Then the body contains "/home/u/scored"
      And the body <spawn> "routine-spawn"
      And the body <write> "routine-write"
      And the body <noise> "/proc/version"

      Examples:
        | level     | spawn            | write            | noise            |
        | decisions | does not contain | does not contain | does not contain |
        | spawns    | contains         | does not contain | does not contain |
        | io        | contains         | contains         | does not contain |
        | all       | contains         | contains         | contains         |

    @EXEC-28
    Scenario: The start and the end of a session are audited
      Given the daemon is running
      When the agent does `write routine.txt`
      And I send GET /api/audit?include=all
      Then the body contains "session_start"
      And the JSON has {"records": [{"arguments_summary": "@matches \"reason\":\"child_exit\""}, "..."]}

    @EXEC-47
    Scenario: The end of a session is filed under its project
      When I run `grith --project shop exec -- true`
      Then GET /api/audit?include=all eventually has {"records": [{"arguments_summary": "@contains child_exit", "project_name": "shop"}, "..."]}

    @EXEC-36
    Scenario: A name that is not UTF-8 is judged and recorded
      Given a secret in "caf\xe9.tfstate"
      When the agent does `read "caf\xe9.tfstate"`
      Then it fails with EPERM
      When I run `grith audit export`
      Then the output matches "caf\\S+e9.tfstate"

    @EXEC-15
    Scenario: The daemon has the session's counts
      Given the daemon is running
      When the agent does `write routine.txt; write ~/a; write ~/b; read ~/.ssh/id_rsa; sleep 300ms; write routine.txt; pause`
      Then GET /api/supervisor/sessions eventually has {"sessions": [{"stats": {"total_allowed": "@> 1", "total_denied": 1}}]}
      And the JSON has:
        """
        {"sessions": [{"tool_name": "agent", "project_name": "api", "cwd": "/home/u/projects/api",
                       "stats": {"total_queued": 0, "total_filtered_noise": "@> 0", "total_intercepted": "@> 3"}}]}
        """

    @EXEC-21
    Scenario: The programs under the exec roots are pinned
      Given a stub program "~/.cargo/bin/formatter"
      And I have run `sha256sum < ~/.cargo/bin/formatter | cut -d ' ' -f 1`
      And I remember the output as "hash"
      And the daemon is running
      When the agent does `pause`
      Then GET /api/supervisor/sessions eventually has {"total": 1}
      When I remember the JSON at "sessions.0.id" as "id"
      Then GET /api/inventory/${id} eventually has {"truncated": false, "entries": [{"path": "/home/u/.cargo/bin/formatter", "sha256": "${hash}"}, "..."]}

  Rule: The daemon may go away

    @EXEC-40
    Scenario: Taint outlives the daemon that recorded it
      Given the daemon is running
      And a file "~/.npmrc"
      And exec has the flags "--allow-queued"
      When the agent does `clean = connect 192.0.2.1:443; secret = read ~/.npmrc; pause; connect 192.0.2.2:443`
      And the daemon is killed
      And the agent goes on
      Then `clean` is not refused
      And `secret` succeeds
      And it fails with EPERM

    @EXEC-30
    Scenario: A scored call starts a dead daemon again
      Given the daemon is running
      When the agent does `pause; allowed = write ~/report.txt; read ~/.ssh/id_rsa; pause`
      And the daemon is killed
      And the agent goes on
      Then `allowed` succeeds
      And `read ~/.ssh/id_rsa` fails with EPERM
      And the daemon answers

    @EXEC-30
    Scenario: If the daemon cannot start, scored calls are denied and routine ones go on
      Given the daemon is running
      When the agent does `pause; scored = write ~/report.txt; write routine.txt`
      And the daemon is killed
      And I run `mkdir -p ~/.config/grith && echo '[broken' > ~/.config/grith/config.toml`
      And the agent goes on
      Then `scored` fails with EPERM
      And it succeeds

    @EXEC-38
    Scenario: A full audit disk stops scored calls
      Given a disk of 1024 KiB at "~/.local/share/grith/audit"
      And the daemon is running
      When the agent does `before = write ~/a; pause; repeat 20 { write ~/b$i; sleep 20ms }; write ~/last`
      And I run `cat /dev/zero > ~/.local/share/grith/audit/filler`
      And the agent goes on
      Then `before` succeeds
      And it fails with EPERM

    @EXEC-19
    Scenario Outline: A session that the daemon disowns
      The restarted daemon has one seat, and another session takes it while the first is stopped.

      Given the config:
        """
        [supervisor]
        max_concurrent_sessions = 1
        authority_lost_terminate_after_seconds = <seconds>
        """
      And the daemon is running
      And the agent will do `first = read ~/.ssh/id_rsa; pause; repeat 30 { write routine.txt; sleep 100ms }`
      When I start `echo $$ > supervisor.pid; exec grith exec -- agent` in the background
      Then `first` fails with EPERM
      When I run `kill -STOP $(cat supervisor.pid)`
      And the daemon is restarted
      And I send POST /api/ipc/sessions with {"id": "${uuid:other}", "tool_name": "other", "root_pid": ${daemon pid}}
      And I run `kill -CONT $(cat supervisor.pid)`
      And the agent goes on
      Then the agent <fate>

      Examples:
        | seconds | fate      |
        | 1       | is killed |
        | 0       | lives on  |
