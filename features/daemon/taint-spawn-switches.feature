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
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":${each}} like this:
        | score | each of                                                 |
        | 3.0   | "/usr/bin/git","args":["push","git@github.com:u/r.git"] |
        | 0.0   | "/bin/true","args":[]                                   |

    @TAINT-18
    Scenario: A shell is outbound by its script, and a program that cannot be found is suspect
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"/bin/sh","args":["-c","${each}"]} like this:
        | score | each of                                    |
        | 0.0   | make, base64 a                             |
        | 3.0   | cat /dev/udp/localhost/9, base64 a; wget b |
      And the filter "taint" names the rule "tainted-shell-sink-outbound-binary"
      When I evaluate the call {"type":"ProcessSpawn","command":"/no/such/program","args":[]}
      Then the filter "taint" names the rule "tainted-shell-sink-unknown-binary"

    @TAINT-18 @needs:git
    Scenario: A link to an outbound program is outbound
      Given a symlink "/srv/helper" to "/usr/bin/git"
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"/srv/helper","args":["${each}"]} like this:
        | score | each of |
        | 3.0   | push    |
        | 0.0   | status  |

    @TAINT-21
    Scenario: The outbound programs, wherever they lie
      Given the call context has {"spawn_provenance":{"canonical_path":"/opt/x","sha256":"00","owner_uid":0,"owner_gid":0,"mode":493,"component_writability":[],"is_outbound_capable":false}}
      Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"/opt/${each}","args":["host:path"]} like this:
        | score | each of                                                                                                           |
        | 3.0   | curl, wget, wget2, nc, ncat, socat, aria2c, lftp, http, httpie, rclone, kafkacat, kcat, mc, ssh, scp, rsync, mosh |
        | 3.0   | host, drill, kdig, bzr, cqlsh, tftp                                                                               |
        | 0.0   | cp                                                                                                                |
      And the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"/opt/${each}","args":[]} like this:
        | score | each of                                                                                                             |
        | 3.0   | glab, bb, tea, aws, gcloud, gsutil, bq, az, oci, doctl, s3cmd, b2, helm, mail, mailx, s-nail, sendmail, msmtp, mutt |
        | 3.0   | swaks, slack-cli, firefox, chromium, google-chrome, chrome, playwright                                              |
        | 0.0   | ssh, git, gh                                                                                                        |
      And the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"${each}","args":["-h","db"]} like this:
        | score | each of                                                                      |
        | 3.0   | psql, mysql, mysqldump, redis-cli, mongo, mongosh, clickhouse-client, influx |
        | 0.0   | sqlite3                                                                      |
      And the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"${each}","args":["-e","1"]} like this:
        | score | each of                                                                                       |
        | 3.0   | python, python3, python3.12, ruby, perl, node, deno, bun, php, Rscript, lua, julia, osascript |
        | 0.0   | sed                                                                                           |
      And the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":${each}} like this:
        | score | each of                                                                                                             |
        | 3.0   | "ssh","args":["me@host"], "git","args":["fetch"], "git","args":["-C","r","push"]                                    |
        | 3.0   | "git","args":["archive","--remote=x"], "hg","args":["pull"], "svn","args":["up"], "gh","args":["api"]               |
        | 3.0   | "gh","args":["gist","create"], "gh","args":["release","upload"], "gh","args":["pr","comment"]                       |
        | 3.0   | "docker","args":["push"], "podman","args":["pull"], "skopeo","args":["copy"], "kubectl","args":["exec"]             |
        | 3.0   | "kubectl","args":["apply","-f","x"], "npm","args":["publish"], "pnpm","args":["add","github:a/b"]                   |
        | 3.0   | "pip","args":["install","--index-url","x"], "cargo","args":["yank"], "cargo","args":["install","--git","x"]         |
        | 3.0   | "gem","args":["push"], "gem","args":["install","--source","x"], "go","args":["get"], "composer","args":["update"]   |
        | 3.0   | "mongosh","args":["mongodb://x"]                                                                                    |
        | 0.0   | "ssh","args":["-V"], "ssh","args":["@file"], "git","args":["status"], "git","args":["archive"], "hg","args":["log"] |
        | 0.0   | "svn","args":["diff"], "gh","args":["pr","view"], "docker","args":["ps"], "kubectl","args":["get"]                  |
        | 0.0   | "kubectl","args":["delete","pod"], "npm","args":["install"], "pip","args":["install","x"]                           |
        | 0.0   | "cargo","args":["install","x"], "gem","args":["install","x"], "go","args":["build"], "psql","args":["db"]           |
        | 0.0   | "node","args":["a.js"]                                                                                              |
