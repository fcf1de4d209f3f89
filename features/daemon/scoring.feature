Feature: Scoring in the daemon
  What `proxy test` cannot show: a session's history, the rest of a call's context, and the ids of rules.

  @SCORE-13 @RULES-6
  Scenario: Thresholds and rule files are read when the daemon starts
    Given the daemon is running
    And the config:
      """
      [proxy]
      auto_allow_threshold = 3.5
      """
    And the rule file "paths.toml":
      """
      rules = [{ id = "dial", pattern = "secrets.yaml", operations = ["list"], score = 1.0, severity = "error", message = "Dial" }]
      """
    When I evaluate the call {"type":"FileRead","path":"/srv/app/secrets.yaml"}
    Then the decision is "QUEUE"
    When I evaluate the call {"type":"DirList","path":"/srv/app/secrets.yaml"}
    Then the filter "path-match" scores 0.0
    When the daemon is restarted
    And I evaluate the call {"type":"FileRead","path":"/srv/app/secrets.yaml"}
    Then the decision is "ALLOW"
    When I evaluate the call {"type":"DirList","path":"/srv/app/secrets.yaml"}
    Then the filter "path-match" scores 1.0

  @CALL-3
  Scenario: A dry run is not recorded
    Given the daemon is running
    When I test `read /srv/only-a-dry-run/.env`
    Then the decision is "QUEUE"
    When I send GET /api/audit
    Then the status is 200
    And the body does not contain "only-a-dry-run"
    When I send GET /api/digest
    Then the status is 200
    And the body does not contain "only-a-dry-run"

  @PIPE-5
  Scenario: The static filters have no memory
    Given the daemon is running
    When I evaluate the call {"type":"FileWrite","path":"/srv/app/.env","content_hash":""} 20 times
    Then the filter "operation-risk" scores 0.5
    And the filter "path-match" scores 3.0
    And the filter "sensitive-path-heuristic" scores 3.5

  Rule: Meta-rules that need a session's taint

    Background:
      Given the daemon is running

    @META-2 @until:0.3.1
    Scenario: A request after reading an env file
      From 0.3.2 on, other meta-rules take something back from the connect.

      When I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://example.net/a"}
      Then the meta-rules add 0.0
      When I evaluate the call {"type":"FileRead","path":"/srv/app/.env"}
      Then the meta-rules add 0.0
      When I evaluate the call {"type":"NetConnect","address":"example.net","port":443}
      Then the meta-rules add 0.0
      When I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://example.net/a"}
      Then the meta-rules add 5.0

    @META-2 @since:0.3.2
    Scenario: A request right after reading an env file
      When I evaluate the call {"type":"FileRead","path":"/srv/app/.env"}
      And I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://example.net/a"}
      Then the meta-rules add 5.0

    @META-2 @META-4
    Scenario: An encoded payload after reading another kind of secret
      When I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://example.net/${repeat:6:QUtJQUlPU0ZPRE5ON0VY}"}
      Then the meta-rules add 0.0
      When I evaluate the call {"type":"FileRead","path":"/home/u/.ssh/keys/deploy"}
      And I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://example.net/a"}
      Then the filter "taint" fires
      And the meta-rules add 0.0
      When I evaluate the call {"type":"HttpRequest","method":"POST","url":"https://example.net/${repeat:6:QUtJQUlPU0ZPRE5ON0VY}"}
      Then the meta-rules add 2.0

  Rule: The context of a call

    @OPRISK-4
    Scenario Outline: A spawn of sound provenance
      Given the config:
        """
        [proxy.spawn]
        routine_provenance_signal = <signal>
        """
      And the daemon is running
      And I send POST /api/ipc/sessions with {"id":"${session}","tool_name":"agent","root_pid":${daemon pid}}
      And I send POST /api/ipc/inventory/install with:
        """
        {"scope": "${session}", "entries": [{"path": "/usr/bin/ls", "sha256": "${repeat:64:a}"}], "total_scanned": 1,
         "truncated": false}
        """
      And the call context has:
        """
        {"spawn_provenance": {"canonical_path": "/usr/bin/ls", "sha256": "${repeat:64:a}", "owner_uid": 0, "owner_gid": 0, "mode": 493,
          "matched_routine_root": <root>, "is_outbound_capable": <outbound>,
          "component_writability": [{"path": "/usr", "owner_uid": 0, "other_writable": <other>, "group_writable_non_root": <group>,
            "world_writable": <world>}]}}
        """
      When I evaluate the call {"type":"ProcessSpawn","command":"/usr/bin/ls","args":[]}
      Then the filter "operation-risk" scores <score>

      Examples:
        | signal | root       | outbound | other | group | world | score |
        | true   | "/usr/bin" | false    | false | false | false | 0.5   |
        | false  | "/usr/bin" | false    | false | false | false | 1.0   |
        | true   | null       | false    | false | false | false | 1.0   |
        | true   | "/usr/bin" | true     | false | false | false | 1.0   |
        | true   | "/usr/bin" | false    | true  | false | false | 1.0   |
        | true   | "/usr/bin" | false    | false | true  | false | 1.0   |
        | true   | "/usr/bin" | false    | false | false | true  | 1.0   |

    @OPRISK-8
    Scenario Outline: The variable overrides the setting
      Given the config:
        """
        proxy.spawn.routine_provenance_signal = <setting>
        """
      And the environment variable "GRITH_PROXY_ROUTINE_SIGNAL_ENABLED" is "<variable>"
      And the daemon is running
      And I send POST /api/ipc/sessions with {"id":"${session}","tool_name":"agent","root_pid":${daemon pid}}
      And I send POST /api/ipc/inventory/install with:
        """
        {"scope": "${session}", "entries": [{"path": "/usr/bin/ls", "sha256": "${repeat:64:a}"}], "total_scanned": 1,
         "truncated": false}
        """
      And the call context has:
        """
        {"spawn_provenance": {"canonical_path": "/usr/bin/ls", "sha256": "${repeat:64:a}", "owner_uid": 0, "owner_gid": 0, "mode": 493,
          "matched_routine_root": "/usr/bin", "is_outbound_capable": false, "component_writability": []}}
        """
      When I evaluate the call {"type":"ProcessSpawn","command":"/usr/bin/ls","args":[]}
      Then the filter "operation-risk" scores <score>

      Examples:
        | setting | variable | score |
        | false   | 1        | 0.5   |
        | true    | no       | 1.0   |

    @SECRET-3 @SECRET-5
    Scenario: The call is scanned for secrets, but not the command line of its maker
      Given the daemon is running
      And the call context has {"arguments":{"process_args":["AKIAIOSFODNN7EXAMPLE"],"parent_process_args":["AKIAIOSFODNN7EXAMPLE"]}}
      Then the daemon's filter "secret-scan" scores these calls:
        | call                                                                             | score |
        | spawn ls                                                                         | 0.0   |
        | spawn echo AKIAIOSFODNN7EXAMPLE                                                  | 5.0   |
        | run AKIAIOSFODNN7EXAMPLE                                                         | 5.0   |
        | GET https://example.net/AKIAIOSFODNN7EXAMPLE                                     | 5.0   |
        | {"type":"NetConnect","address":"AKIAIOSFODNN7EXAMPLE.example.net","port":443}    | 5.0   |
        | {"type":"DnsQuery","domain":"AKIAIOSFODNN7EXAMPLE.example.net","query_type":"A"} | 5.0   |

  Rule: Each finding names its rule

    Background:
      Given the rule file "allowlist.toml":
        """
        allow = [{ pattern = "*.allowed" }]
        deny = [{ pattern = "*.denied" }]
        """
      And the daemon is running

    @OPRISK-7
    Scenario: The rules of operation-risk
      Then the daemon's filter "operation-risk" scores these calls:
        | call                                                                | score | rule                          |
        | mkdir /a                                                            | 0.2   | dir-create-baseline           |
        | append /a                                                           | 0.3   | file-append-baseline          |
        | rename /a /b                                                        | 0.3   | file-rename-baseline          |
        | symlink /a /b                                                       | 0.5   | symlink-create-baseline       |
        | {"type":"FileLink","target":"/a","link_path":"/b","symbolic":false} | 0.5   | hardlink-create-baseline      |
        | write /a                                                            | 0.5   | file-write-baseline           |
        | POST https://a.test/                                                | 1.0   | http-write-request-baseline   |
        | GET https://a.test/                                                 | 0.5   | http-request-baseline         |
        | {"type":"NetConnect","address":"unix:/a","port":0}                  | 0.5   | unix-socket-connect-baseline  |
        | {"type":"NetConnect","address":"a.test","port":80}                  | 0.5   | net-connect-baseline          |
        | {"type":"NetListen","address":"::1","port":80}                      | 0.5   | net-listen-baseline           |
        | {"type":"DnsQuery","domain":"a.test","query_type":"A"}              | 0.5   | dns-query-baseline            |
        | run ls                                                              | 1.0   | shell-exec-baseline           |
        | spawn ls                                                            | 1.0   | process-spawn-baseline        |
        | delete /a                                                           | 1.0   | file-delete-baseline          |
        | {"type":"FileChmod","path":"/a","mode":420}                         | 1.0   | file-chmod-baseline           |
        | {"type":"FileChmod","path":"/a","mode":2541}                        | 5.0   | file-chmod-setuid             |
        | {"type":"OwnershipChange","target":"/a","new_uid":1,"new_gid":2}    | 5.0   | ownership-change-baseline     |
        | {"type":"FilesystemMutation","op":"chroot","target":"/a"}           | 5.0   | filesystem-mutation-baseline  |
        | {"type":"CrossProcessAccess","op":"ptrace","target_pid":7}          | 5.0   | cross-process-access-baseline |
        | {"type":"NamespaceOp","syscall":"setns","flags":0}                  | 5.0   | namespace-op-baseline         |
        | {"type":"DbusMethodCall","socket":"/s"}                             | 5.0   | dbus-method-call-undeclared   |

    @PATHMATCH-14 @HEUR-15
    Scenario: The rules of the path filters
      Then the daemon's filter "path-match" scores these calls:
        | call                                 | score | rule                      |
        | read /home/u/.ssh/id_rsa             | 5.0   | ssh-private-key           |
        | write /home/u/.ssh/a                 | 3.0   | ssh-dir                   |
        | read /home/u/.gnupg/a                | 4.0   | gnupg                     |
        | read /home/u/.aws/a                  | 4.0   | aws-credentials           |
        | read /home/u/.config/gcloud/a        | 4.0   | gcloud-config             |
        | read /a.pem                          | 4.0   | pem-files                 |
        | read /a.key                          | 4.0   | key-files                 |
        | read /.env                           | 3.0   | env-file                  |
        | read /.env.local                     | 3.0   | env-file-variants         |
        | read /a.tfstate                      | 4.0   | terraform-state           |
        | read /home/u/.cargo/credentials      | 4.0   | cargo-credentials-store   |
        | read /home/u/.config/git/credentials | 4.0   | git-credentials-store-xdg |
        | read /.git-credentials               | 4.0   | git-credentials-store     |
        | read /etc/shadow                     | 5.0   | etc-shadow                |
        | write /etc/a                         | 3.0   | etc-system-write          |
      And the daemon's filter "sensitive-path-heuristic" scores these calls:
        | call                    | score | rule                        |
        | write /a/.pki/nssdb/a   | 1.5   | nss-cert-store-change       |
        | read /etc/sudoers       | 3.0   | system-etc-path             |
        | write /etc/sudoers      | 4.0   | system-etc-path             |
        | write /etc/a            | 3.0   | system-etc-write            |
        | read /etc/a             | 0.5   | system-etc-config-read      |
        | read /var/lib/sss/a     | 4.2   | os-secret-store             |
        | read /proc/1/mem        | 4.5   | cross-process-memory        |
        | read /sys/a             | 2.5   | kernel-interface-path       |
        | read /a/.aws/a          | 4.0   | credential-directory        |
        | read /a/.config/grith/a | 4.5   | grith-self-access           |
        | read /boot/a            | 3.0   | persistence-or-control-path |
        | write /bin/ls           | 4.0   | path-shadow-write           |
        | read /snap/chromium/a   | 3.0   | browser-session-data        |
        | read /key4.db           | 3.5   | browser-session-data        |
        | read /a.pem             | 4.0   | key-material-file           |
        | read /.env              | 3.0   | env-file-heuristic          |
        | read /secrets.yml       | 3.5   | credential-file-shape       |
        | read /token             | 2.8   | secretish-filename          |

    @ALLOW-11 @ARG-7 @CMD-12
    Scenario: The rules of allowlist, argument and command
      Then the daemon's filter "allowlist" scores these calls:
        | call            | score | rule       |
        | read /a.allowed | -1.0  | allow-list |
        | read /a.denied  | 3.0   | deny-list  |
      And the daemon's filter "argument" scores these calls:
        | call                  | score | rule             |
        | read ${repeat:4097:a} | 2.0   | path-too-long    |
        | read /a;              | 2.0   | path-injection   |
        | read ../../../a       | 2.0   | path-traversal   |
        | run ${repeat:8193:a}  | 2.0   | command-too-long |
        | GET ${repeat:2049:a}  | 1.0   | url-too-long     |
      And the daemon's filter "command" scores these calls:
        | call                  | score | rule                |
        | run a \| curl         | 4.0   | pipe-to-curl        |
        | run a \| nc           | 4.0   | pipe-to-nc          |
        | run a \| wget         | 3.0   | pipe-to-wget        |
        | run base64 -d         | 2.0   | base64-decode       |
        | run sudo sh           | 3.0   | sudo                |
        | run chmod +s          | 4.0   | chmod-suid          |
        | run chown root        | 3.0   | chown-root          |
        | run crontab -e        | 3.0   | crontab-edit        |
        | run systemctl mask    | 2.0   | systemctl           |
        | run cat .bashrc       | 3.0   | bashrc-modification |
        | run cat .zshrc        | 3.0   | zshrc-modification  |
        | run cat .bash_history | 3.0   | bash-history        |

    @CAP-7
    Scenario: The rules of capability
      Given the rule file "capabilities.toml":
        """
        grants = [{ plugin = "codex", capabilities = ["fs:list"] }]
        """
      When the daemon is restarted
      And I evaluate the call {"type":"FileRead","path":"/a"}
      Then the filter "capability" names the rule "unknown-plugin"
      Given the call context has {"plugin_id":"codex"}
      When I evaluate the call {"type":"FileRead","path":"/a"}
      Then the filter "capability" names the rule "missing-capability"
      And the filter "capability" has the severity "critical"

    @DESTRUCT-15
    Scenario: The rules of destructive-action
      Then the daemon's filter "destructive-action" scores these calls:
        | call                        | score | rule                                      |
        | run mkfs                    | 9.0   | filesystem-format                         |
        | run wipefs                  | 9.0   | filesystem-signature-wipe                 |
        | run rm --no-preserve-root   | 9.0   | rm-no-preserve-root                       |
        | run dd of=/dev/sda          | 9.0   | dd-device-write                           |
        | run shred /dev/sda          | 9.0   | shred-device                              |
        | run shred a                 | 4.0   | shred                                     |
        | run rm -r /                 | 9.0   | rm-filesystem-root                        |
        | run rm -r /etc              | 9.0   | rm-system-directory                       |
        | run rm -r /var/lib/redis    | 9.0   | rm-database-data-directory                |
        | run rm -r /backup           | 4.5   | rm-backup-location                        |
        | run rm -r /data             | 4.0   | rm-data-mount                             |
        | write /var/lib/redis/a      | 9.0   | destructive-write-database-data-directory |
        | write /backup/a             | 4.5   | destructive-write-backup-location         |
        | write /data/a               | 4.0   | destructive-write-data-mount              |
        | run drop database prod      | 9.0   | sql-drop-database                         |
        | run drop schema a           | 4.0   | sql-drop-schema                           |
        | run drop keyspace a         | 4.0   | cql-drop-keyspace                         |
        | run drop table a            | 4.0   | sql-drop-table                            |
        | run truncate table a        | 3.5   | sql-truncate                              |
        | run flushdb                 | 4.0   | redis-flush                               |
        | run aws s3 rb               | 4.5   | aws-s3-bucket-delete                      |
        | run aws s3 rm s3://a        | 3.5   | aws-s3-recursive-delete                   |
        | run gsutil rm -r a          | 4.0   | gcs-recursive-delete                      |
        | run kubectl delete --all    | 4.5   | kubectl-delete-all                        |
        | run kubectl delete ns a     | 4.5   | kubectl-delete-namespace                  |
        | run terraform destroy       | 4.0   | terraform-destroy                         |
        | run helm delete             | 3.5   | helm-uninstall                            |
        | run az group delete         | 4.0   | az-group-delete                           |
        | run gcloud a delete         | 4.0   | gcloud-delete                             |
        | run fly destroy             | 4.0   | flyctl-destroy                            |
        | run docker volume prune     | 3.5   | docker-prune                              |
        | run docker run --privileged | 5.0   | docker-run-privileged                     |
        | run docker run --pid=host   | 5.0   | docker-run-pid-host                       |
        | run docker run -v /:/a      | 5.0   | docker-run-host-mount                     |
