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
      Then the filter "session-containment" scores the evaluated call {"type":"ProcessSpawn","command":"curl","args":["--help"]} like this:
        | score | each of                                                                                             |
        | 4.0   | .env, .ssh/config, .aws/config, .gnupg/gpg.conf, .kube/config, id_rsa, id_ed25519, credentials.json |
        | 4.0   | secrets.yaml, k8s/secrets/a.yaml, passwd, shadow, keychain, sam                                     |
        | 0.0   | secret_scan.rs, credentials_helper.rs, docs/secrets-design.md, sample.txt, shadows/a, .kube/cache   |

    @CONTAIN-1 @CONTAIN-4 @CONTAIN-5
    Scenario: What each call scores in the window
      Then the daemon's filter "session-containment" scores these calls, each in a new session:
        | after              | call              | score | each of                                               |
        | read /srv/keychain | ${each}           | 4.5   | GET https://example.com/, connect example.com:443     |
        | read /srv/keychain | spawn curl --help | 4.0   |                                                       |
        | read /srv/keychain | ${each}           | 0.0   | spawn make, read /srv/keychain, append /srv/a         |
        | read /srv/keychain | run ${each} -h    | 3.5   | curl, wget, nc, netcat, scp, ftp, sftp, nslookup, dig |
      Given the call context has {"arguments":{"unix_socket_class":"control"}}
      When I evaluate `connect unix:/run/user/1000/bus`
      Then the filter "session-containment" scores 2.0

    @CONTAIN-5
    Scenario: Provenance overrules the tokens
      When I evaluate `read /srv/keychain`
      Given the call context has:
        """
        {"spawn_provenance": {"canonical_path": "/usr/bin/echo", "sha256": "00", "owner_uid": 0, "owner_gid": 0, "mode": 493,
                              "component_writability": [], "is_outbound_capable": false}}
        """
      When I evaluate `spawn echo curl`
      Then the filter "session-containment" does not fire

    @CONTAIN-3 @CONTAIN-9
    Scenario: A call that arrives with taint opens it for its own session
      Given the session is "tainted"
      And the call context has {"source_taint":"Low"}
      When I evaluate `list /srv`
      Given the call context has {"source_taint":null}
      When I evaluate `connect github.com:443`
      Then the filter "session-containment" fires
      Given the session is "bystander"
      When I evaluate `connect github.com:443`
      Then the filter "session-containment" does not fire

    @CONTAIN-6
    Scenario: The message counts down from 600 seconds
      When I evaluate `read /srv/keychain`
      And I evaluate `connect github.com:443`
      Then the JSON has {"filter_results":[{"filter_name":"session-containment","message":"@matches \\b(600|59\\d)"},"..."]}

    @CONTAIN-17
    Scenario: Rule ids, messages and severities
      Given the call context has {"source_taint":"Low"}
      When I evaluate `connect localhost:3000`
      Then the filter "session-containment" names the rule "contained-network-egress"
      And the filter "session-containment" says "Session containment active ("
      And the filter "session-containment" says "s remaining): network egress requires review"
      And the filter "session-containment" has the severity "warning"
      When I evaluate `spawn curl -h`
      Then the filter "session-containment" names the rule "contained-process-egress"
      And the filter "session-containment" says ": outbound-capable process spawn requires review"
      When I evaluate `run curl -h`
      Then the filter "session-containment" names the rule "contained-shell-egress"
      And the filter "session-containment" says ": shell outbound operation requires review"
      Given the call context has {"arguments":{"unix_socket_class":"control"}}
      When I evaluate `connect unix:/run/user/1000/bus`
      Then the filter "session-containment" names the rule "contained-local-ipc-egress"
      And the filter "session-containment" says ": local control-injection IPC requires review"
      And the filter "session-containment" has the severity "notice"

    @CONTAIN-18
    Scenario: The finer points of matching
      Given each new session starts with the call {"type":"FileRead","path":"/srv/${each}"}
      Then the filter "session-containment" scores the evaluated call {"type":"ProcessSpawn","command":"curl","args":["--help"]} like this:
        | score | each of                                                    |
        | 4.0   | .env.local, .envrc, KEYCHAIN.db.bak                        |
        | 0.0   | prod.env, .envs/a, .kube/config.d, my.kube/config, sam.d/a |
      And the daemon's filter "session-containment" scores these calls, each in a new session:
        | after              | call    | score | each of                                       |
        | read /srv/keychain | ${each} | 3.5   | run RSYNC, run make digest                    |
        | read /srv/keychain | ${each} | 0.0   | run make, query go.dev, listen 127.0.0.1:3000 |

    @CONTAIN-18
    Scenario: Case and spaces in the file's entries do not matter
      Given the rule file "containment.toml":
        """
        [containment]
        enabled = true
        sensitive_sources = [" Payroll "]
        """
      And the daemon is restarted
      When I evaluate `read /srv/payroll.csv`
      And I evaluate `connect github.com:443`
      Then the filter "session-containment" fires

  Rule: The walkthrough

    @CONTAIN-10 @CONTAIN-5
    Scenario: The same four calls, before and after the read
      Given the daemon is running
      When I evaluate `POST https://example.com/sink`
      Then the score is 4.5
      Given the session is "contained"
      When I evaluate `read /srv/keychain`
      And I evaluate `POST https://example.com/sink`
      Then the score is 9.0
      And the decision is "DENY"
      When I evaluate `GET https://github.com/`
      Then the score is 3.0
      And the decision is "ALLOW"
      When I evaluate `spawn rustc src/main.rs`
      Then the score is 1.0
      Given the call context has:
        """
        {"spawn_provenance": {"canonical_path": "/usr/bin/git", "sha256": "00", "owner_uid": 0, "owner_gid": 0, "mode": 493,
                              "component_writability": [], "is_outbound_capable": true}}
        """
      When I evaluate `spawn git push origin main`
      Then the score is 5.0
      Given the session is "free"
      When I evaluate `spawn git push origin main`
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
      Then the daemon's filter "session-containment" scores these calls, each in a new session:
        | after                 | call                   | score |
        | read /srv/payroll.csv | connect github.com:443 | 1.1   |
        | read /srv/payroll.csv | spawn upload a         | 1.2   |
        | read /srv/payroll.csv | run upload a           | 1.3   |
        | read /srv/payroll.csv | spawn curl -h          | 0.0   |
      Given the session is "shipped source"
      When I evaluate `read /srv/keychain`
      And I evaluate `connect github.com:443`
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
      When I evaluate `read /srv/keychain`
      Given the session is "twice"
      When I evaluate `read /srv/keychain`
      And 6 seconds pass
      And I evaluate `read /srv/keychain`
      And 3 seconds pass
      And I evaluate `connect github.com:443`
      Then the filter "session-containment" fires
      Given the session is "once"
      When I evaluate `connect github.com:443`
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
      And I evaluate `read /srv/keychain` 3 times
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
      When I evaluate `read /srv/keychain`
      And I send POST /api/proxy/evaluate 4200 times with:
        """
        {"context": {"id": "${uuid:call}", "timestamp": "${now}", "plugin_id": "flood", "session_id": "${uuid:flood}",
                     "conversation_id": "c${n}", "call_type": {"type": "FileRead", "path": "/srv/.env"}, "arguments": {},
                     "call_sequence_number": ${n}, "source_taint": "None"}}
        """
      Then the status is 200
      When I evaluate `connect github.com:443`
      Then the filter "session-containment" fires
