Feature: Two switches widen what counts as a tainted spawn

  Rule: taint_data_flow_only = false

    Background:
      Given the config:
        """
        [proxy.spawn]
        taint_data_flow_only = false
        """
      And the daemon is running
      And each new session starts with the call {"type":"FileRead","path":"/home/u/${each}"}

    @TAINT-4
    Scenario: Any spawn under taint scores
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"npm","args":["install"]} like this:
        | score | each of      |
        | 3.0   | .npmrc, .env |
        | 0.0   | notes.txt    |

    @TAINT-18
    Scenario: High taint scores more
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"npm","args":["install"]} like this:
        | score | each of     |
        | 5.0   | .ssh/config |
      And the filter "taint" says "Highly tainted data flowing to shell: npm install"
      And the filter "taint" has the severity "critical"
      And the filter "taint" names the rule "high-taint-shell-sink"
      And the daemon's filter "taint" scores these calls, each in a new session:
        | after             | call     | score | severity | rule               | message                             |
        | read /home/u/.env | run make | 3.0   | warning  | tainted-shell-sink | Tainted data flowing to shell: make |

  Rule: taint_outbound_requires_data_flow = false

    Background:
      Given the config:
        """
        [proxy.spawn]
        taint_outbound_requires_data_flow = false
        """
      And the daemon is running
      And each new session starts with the call {"type":"FileRead","path":"/home/u/.npmrc"}

    @TAINT-5 @needs:git
    Scenario: An outbound program scores although it names no tainted data
      Then the daemon's filter "taint" scores these calls, each in a new session:
        | call                                           | score |
        | spawn /usr/bin/git push git@github.com:u/r.git | 3.0   |
        | spawn /bin/true                                | 0.0   |

    @TAINT-18
    Scenario: A shell is outbound by its script, and a program that cannot be found is suspect
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"/bin/sh","args":["-c","${each}"]} like this:
        | score | each of                                                                      |
        | 0.0   | make, base64 a, ls /dev/tcp                                                  |
        | 3.0   | cat /dev/udp/localhost/9, base64 a; wget b                                   |
        | 3.0   | cat /dev/tcp/localhost/9, echo 'exec 3<>', echo 'exec 5<>', base64 a; curl b |
      And the filter "taint" names the rule "tainted-shell-sink-outbound-binary"
      And the filter "taint" says "Spawn under taint of outbound-capable binary: /bin/sh ["
      When I evaluate `spawn /no/such/program`
      Then the filter "taint" names the rule "tainted-shell-sink-unknown-binary"
      And the filter "taint" says "Spawn under taint, canonicalisation failed: /no/such/program []"

    @TAINT-18 @needs:git
    Scenario: A link to an outbound program is outbound
      Given a symlink "/srv/helper" to "/usr/bin/git"
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"/srv/helper","args":["${each}"]} like this:
        | score | each of |
        | 3.0   | push    |
        | 0.0   | status  |

    @TAINT-21
    Scenario: The outbound programs, wherever they lie
      Given the call context has:
        """
        {"spawn_provenance": {"canonical_path": "/opt/x", "sha256": "00", "owner_uid": 0, "owner_gid": 0, "mode": 493,
                              "component_writability": [], "is_outbound_capable": false}}
        """
      Then the daemon's filter "taint" scores these calls, each in a new session:
        | call                          | score | each of                                                                                       |
        | spawn /opt/${each} host:path  | 3.0   | curl, wget, wget2, nc, ncat, socat, aria2c, lftp, http, httpie, rclone, kafkacat, kcat        |
        | spawn /opt/${each} host:path  | 3.0   | mc, ssh, scp, rsync, mosh, host, drill, kdig, bzr, cqlsh, tftp, ftp, sftp, nslookup, dig      |
        | spawn /opt/${each} host:path  | 3.0   | nc.openbsd, nc.traditional, socat1                                                            |
        | spawn ssh ${each}             | 3.0   | me@host, git+x, mongodb+srv://x                                                               |
        | spawn ssh ${each}             | 0.0   | -V, @file, -oa@b, host, :path, a_b:path                                                       |
        | spawn cp host:path            | 0.0   |                                                                                               |
        | spawn /opt/${each}            | 3.0   | glab, bb, tea, aws, gcloud, gsutil, bq, az, oci, doctl, s3cmd, b2, helm, mail, mailx, s-nail  |
        | spawn /opt/${each}            | 3.0   | sendmail, msmtp, mutt, swaks, slack-cli, firefox, chromium, google-chrome, chrome, playwright |
        | spawn /opt/${each}            | 0.0   | ssh, git, gh, awsx                                                                            |
        | spawn ${each} -h db           | 3.0   | psql, mysql, mysqldump, redis-cli, mongo, mongosh, clickhouse-client, influx                  |
        | spawn mongosh ${each}         | 3.0   | --host, -host, --host=db, mongodb://x, mongodb+srv://x                                        |
        | spawn ${each}                 | 0.0   | sqlite3 -h db, psql db, psql --hostile                                                        |
        | spawn ${each} -e 1            | 3.0   | python, python3, python3.12, ruby, perl, node, deno, bun, php, Rscript, lua, julia, osascript |
        | spawn node ${each}            | 3.0   | -c, --eval, --exec, eval                                                                      |
        | spawn ${each}                 | 0.0   | sed -e 1, node a.js                                                                           |
        | spawn ${each} -c /dev/tcp/a/9 | 3.0   | bash, sh, zsh, dash, ksh, fish                                                                |
        | spawn ${each}                 | 0.0   | csh -c /dev/tcp/a/9, sh /dev/tcp/a/9                                                          |
        | spawn git ${each}             | 3.0   | push, fetch, clone, ls-remote, remote-https, remote-http, send-pack, git push                 |
        | spawn git ${each}             | 3.0   | archive --remote=x, config --get-remote                                                       |
        | spawn git ${each} r push      | 3.0   | -C, -c, --git-dir, --work-tree, --namespace                                                   |
        | spawn git ${each}             | 0.0   | status, archive, config, --bare r push, -C push, -C                                           |
        | spawn hg ${each}              | 3.0   | push, pull, clone, outgoing                                                                   |
        | spawn svn ${each}             | 3.0   | commit, checkout, co, update, up, export                                                      |
        | spawn gh ${each}              | 3.0   | api, gist create, gist edit, release upload, release create                                   |
        | spawn gh ${each}              | 3.0   | pr create, pr edit, pr comment, issue create, issue edit, issue comment                       |
        | spawn ${each}                 | 0.0   | hg log, svn diff, gh pr view, gh pr                                                           |
        | spawn ${each}                 | 3.0   | docker push, docker pull, podman push, podman pull, buildah push, buildah pull                |
        | spawn skopeo ${each}          | 3.0   | copy, inspect, sync, login, delete, list-tags                                                 |
        | spawn kubectl ${each}         | 3.0   | cp, exec, attach, port-forward, proxy                                                         |
        | spawn kubectl ${each}         | 3.0   | apply -f x, create --filename=x, replace http://x, delete https://x                           |
        | spawn ${each}                 | 0.0   | docker ps, skopeo help, kubectl get, kubectl delete pod                                       |
        | spawn ${each} publish         | 3.0   | npm, pnpm, yarn, cargo, composer                                                              |
        | spawn npm ${each}             | 3.0   | install --registry=x, i --index-url, add http://x, i https://x, i git+x                       |
        | spawn ${each} add github:a/b  | 3.0   | pnpm, yarn                                                                                    |
        | spawn pip install ${each}     | 3.0   | --index-url x, --extra-index-url x, http://x, https://x                                       |
        | spawn ${each}                 | 3.0   | pip3 install git+x, gem push, gem install --source x, go install, go get, go mod              |
        | spawn cargo ${each}           | 3.0   | yank, owner, install --git x, install http://x                                                |
        | spawn composer ${each}        | 3.0   | install, update, require, remove, create-project, global, outdated, self-update               |
        | spawn ${each}                 | 0.0   | npm install, pip install x, cargo install x, gem install x, go build, composer show           |
