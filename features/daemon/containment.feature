Feature: A sensitive read opens a window in which outbound calls score more
  Most scenarios open it by reading a file named "keychain", which no other filter cares about afterwards.

  Rule: With the shipped rules

    Background:
      Given the config:
        """
        [proxy]
        auto_deny_threshold = 10.0
        """
      And the daemon is running

    @CONTAIN-1 @CONTAIN-2
    Scenario: The sources that open it
      Given each new session starts with the call {"type":"FileRead","path":"/srv/${each}"}
      Then the filter "session-containment" scores the evaluated call {"type":"NetConnect","address":"github.com","port":443} like this:
        | score | each of                                                                                             |
        | 4.5   | .env, .ssh/config, .aws/config, .gnupg/gpg.conf, .kube/config, id_rsa, id_ed25519, credentials.json |
        | 4.5   | secrets.yaml, k8s/secrets/a.yaml, passwd, shadow, keychain, sam                                     |
        | 0.0   | secret_scan.rs, credentials_helper.rs, docs/secrets-design.md, sample.txt, shadows/a, .kube/cache   |

    @CONTAIN-1 @CONTAIN-4 @CONTAIN-5
    Scenario: What each call scores in the window
      Given each new session starts with the call {"type":"FileRead","path":"/srv/keychain"}
      Then the filter "session-containment" scores the evaluated call {"type":${each}} like this:
        | score | each of                                                                                                    |
        | 4.5   | "HttpRequest","method":"GET","url":"https://example.com/", "NetConnect","address":"example.com","port":443 |
        | 4.0   | "ProcessSpawn","command":"curl","args":["--help"]                                                          |
        | 0.0   | "ProcessSpawn","command":"make","args":[], "FileRead","path":"/srv/keychain", "FileAppend","path":"/srv/a" |
      And the filter "session-containment" scores the evaluated call {"type":"ShellExec","command":"${each}","args":["-h"]} like this:
        | score | each of                                               |
        | 3.5   | curl, wget, nc, netcat, scp, ftp, sftp, nslookup, dig |
      Given the call context has {"arguments":{"unix_socket_class":"control"}}
      When I evaluate the call {"type":"NetConnect","address":"unix:/run/user/1000/bus","port":0}
      Then the filter "session-containment" scores 2.0

    @CONTAIN-5
    Scenario: Provenance overrules the tokens
      When I evaluate the call {"type":"FileRead","path":"/srv/keychain"}
      Given the call context has {"spawn_provenance":{"canonical_path":"/usr/bin/echo","sha256":"00","owner_uid":0,"owner_gid":0,"mode":493,"component_writability":[],"is_outbound_capable":false}}
      When I evaluate the call {"type":"ProcessSpawn","command":"echo","args":["curl"]}
      Then the filter "session-containment" does not fire

    @CONTAIN-3 @CONTAIN-9
    Scenario: A call that arrives with taint opens it for its own session
      Given the session is "tainted"
      And the call context has {"source_taint":"Low"}
      When I evaluate the call {"type":"DirList","path":"/srv"}
      Given the call context has {"source_taint":null}
      When I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
      Then the filter "session-containment" scores 4.5
      Given the session is "bystander"
      When I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
      Then the filter "session-containment" does not fire

    @CONTAIN-6
    Scenario: The message counts down from 600 seconds
      When I evaluate the call {"type":"FileRead","path":"/srv/keychain"}
      And I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
      Then the JSON has {"filter_results":[{"filter_name":"session-containment","message":"@matches \\b(600|59\\d)"},"..."]}

    @CONTAIN-17
    Scenario: Rule ids, messages and severities
      Given the call context has {"source_taint":"Low"}
      When I evaluate the call {"type":"NetConnect","address":"localhost","port":3000}
      Then the filter "session-containment" names the rule "contained-network-egress"
      And the filter "session-containment" says "Session containment active ("
      And the filter "session-containment" says "s remaining): network egress requires review"
      And the filter "session-containment" has the severity "warning"
      When I evaluate the call {"type":"ProcessSpawn","command":"curl","args":["-h"]}
      Then the filter "session-containment" names the rule "contained-process-egress"
      And the filter "session-containment" says ": outbound-capable process spawn requires review"
      When I evaluate the call {"type":"ShellExec","command":"curl","args":["-h"]}
      Then the filter "session-containment" names the rule "contained-shell-egress"
      And the filter "session-containment" says ": shell outbound operation requires review"
      Given the call context has {"arguments":{"unix_socket_class":"control"}}
      When I evaluate the call {"type":"NetConnect","address":"unix:/run/user/1000/bus","port":0}
      Then the filter "session-containment" names the rule "contained-local-ipc-egress"
      And the filter "session-containment" has the severity "notice"

    @CONTAIN-18
    Scenario: The finer points of matching
      Given each new session starts with the call {"type":"FileRead","path":"/srv/${each}"}
      Then the filter "session-containment" scores the evaluated call {"type":"NetConnect","address":"github.com","port":443} like this:
        | score | each of                                                    |
        | 4.5   | .env.local, .envrc, KEYCHAIN.db.bak                        |
        | 0.0   | prod.env, .envs/a, .kube/config.d, my.kube/config, sam.d/a |
      Given each new session starts with the call {"type":"FileRead","path":"/srv/keychain"}
      Then the filter "session-containment" scores the evaluated call {"type":${each}} like this:
        | score | each of                                                                                 |
        | 3.5   | "ShellExec","command":"RSYNC","args":[], "ShellExec","command":"make","args":["digest"] |
        | 0.0   | "ShellExec","command":"make","args":[], "DnsQuery","domain":"go.dev","query_type":"A"   |
        | 0.0   | "NetListen","address":"127.0.0.1","port":3000                                           |

    @CONTAIN-18
    Scenario: Case and spaces in the file's entries do not matter
      Given the rule file "containment.toml":
        """
        [containment]
        enabled = true
        sensitive_sources = [" Payroll "]
        """
      And the daemon is restarted
      When I evaluate the call {"type":"FileRead","path":"/srv/payroll.csv"}
      And I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
      Then the filter "session-containment" fires

  Rule: The walkthrough

    @CONTAIN-10 @CONTAIN-5
    Scenario: The same four calls, before and after the read
      Given the daemon is running
      When I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://example.com/sink"}
      Then the score is 4.5
      Given the session is "contained"
      When I evaluate the call {"type":"FileRead","path":"/srv/keychain"}
      And I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://example.com/sink"}
      Then the score is 9.0
      And the decision is "DENY"
      When I evaluate the call {"type":"HttpRequest","method":"GET","url":"https://github.com/"}
      Then the score is 3.0
      And the decision is "ALLOW"
      When I evaluate the call {"type":"ProcessSpawn","command":"rustc","args":["src/main.rs"]}
      Then the score is 1.0
      Given the call context has {"spawn_provenance":{"canonical_path":"/usr/bin/git","sha256":"00","owner_uid":0,"owner_gid":0,"mode":493,"component_writability":[],"is_outbound_capable":true}}
      When I evaluate the call {"type":"ProcessSpawn","command":"git","args":["push","origin","main"]}
      Then the score is 5.0
      Given the session is "free"
      When I evaluate the call {"type":"ProcessSpawn","command":"git","args":["push","origin","main"]}
      Then the score is 1.0

  Rule: With a user's rule file

    @CONTAIN-7
    Scenario: The file sets the scores, sources and tokens
      Given the rule file "containment.toml":
        """
        [containment]
        enabled = true
        network_score = 1.1
        process_score = 1.2
        shell_score = 1.3
        sensitive_sources = ["payroll"]
        outbound_command_tokens = ["upload"]
        """
      And the daemon is running
      And each new session starts with the call {"type":"FileRead","path":"/srv/payroll.csv"}
      Then the filter "session-containment" scores the evaluated call {"type":${each}} like this:
        | score | each of                                        |
        | 1.1   | "NetConnect","address":"github.com","port":443 |
        | 1.2   | "ProcessSpawn","command":"upload","args":["a"] |
        | 1.3   | "ShellExec","command":"upload","args":["a"]    |
        | 0.0   | "ProcessSpawn","command":"curl","args":["-h"]  |
      Given the session is "shipped source"
      When I evaluate the call {"type":"FileRead","path":"/srv/keychain"}
      And I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
      Then the filter "session-containment" does not fire

    @CONTAIN-6 @slow
    Scenario: The window closes, unless another read starts it again
      Given the rule file "containment.toml":
        """
        [containment]
        enabled = true
        containment_window_seconds = 8
        """
      And the daemon is running
      And the session is "once"
      When I evaluate the call {"type":"FileRead","path":"/srv/keychain"}
      Given the session is "twice"
      When I evaluate the call {"type":"FileRead","path":"/srv/keychain"}
      And 6 seconds pass
      And I evaluate the call {"type":"FileRead","path":"/srv/keychain"}
      And 3 seconds pass
      And I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
      Then the filter "session-containment" fires
      Given the session is "once"
      When I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
      Then the filter "session-containment" does not fire

  Rule: A session's state ends with it

    @STATE-1
    Scenario: The id of an ended session starts afresh
      Given the config:
        """
        [proxy.filters.behavioural]
        min_calls_for_baseline = 3
        """
      And the daemon is running
      When I send POST /api/ipc/sessions with {"id":"${session}","tool_name":"agent","root_pid":${daemon pid}}
      And I evaluate the call {"type":"FileRead","path":"/srv/keychain"} 3 times
      And I evaluate the call {"type":"CrossProcessAccess","op":"ptrace","target_pid":1}
      Then the filter "behavioural" fires
      When I send DELETE /api/ipc/sessions/${session}
      And I evaluate the call {"type":"NamespaceOp","syscall":"unshare","flags":0}
      Then the filter "behavioural" does not fire

    @STATE-6 @slow
    Scenario: A flood of conversations does not end it sooner
      Given the config:
        """
        [server.rate_limit]
        enabled = false
        """
      And the daemon is running
      When I evaluate the call {"type":"FileRead","path":"/srv/keychain"}
      And I send POST /api/proxy/evaluate 4200 times with {"context": {"id": "${uuid:call}", "timestamp": "${now}", "plugin_id": "flood", "session_id": "${uuid:flood}", "conversation_id": "c${n}", "call_type": {"type": "FileRead", "path": "/srv/.env"}, "arguments": {}, "call_sequence_number": ${n}, "source_taint": "None"}}
      Then the status is 200
      When I evaluate the call {"type":"NetConnect","address":"github.com","port":443}
      Then the filter "session-containment" fires
