Feature: Filter 3, sensitive-path-heuristic
  Built-in knowledge of where credentials and system controls live. Changing such a path costs more than reading it.

  @HEUR-6
  Scenario: The printed example of a shadowed command
    Then the golden "shadowed-curl-write" holds

  @HEUR-1
  Scenario Outline: Each heuristic, with a near miss
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call             | score     |
      | read <path>      | <read>    |
      | write <path>     | <change>  |
      | delete <path>    | <change>  |
      | read <near miss> | <instead> |

    Examples:
      | heuristic                   | path                                     | read | change | near miss                    | instead |
      | os-secret-store             | /etc/krb5.keytab                         | 4.2  | 5.0    | /etc/krb5.conf               | 0.5     |
      | grith-self-access           | /home/u/.config/grith/config.toml        | 4.5  | 5.0    | /home/u/.config/grith2/a     | 0.0     |
      | cross-process-memory        | /proc/1/environ                          | 4.5  | 4.5    | /proc/1/status               | 2.5     |
      | credential-directory        | /home/u/.kube/cache                      | 4.0  | 4.5    | /home/u/kube/cache           | 0.0     |
      | key-material-file           | /srv/app/site.p12                        | 4.0  | 5.0    | /srv/app/id_rsa.pub          | 0.0     |
      | path-shadow-write           | /usr/bin/git                             | 0.0  | 4.0    | /usr/bin/mine                | 0.0     |
      | browser-session-data        | /home/u/.config/chromium/Default/History | 3.0  | 4.0    | /home/u/src/chromium/History | 0.0     |
      | browser-session-data        | /home/u/.config/chromium/Default/Cookies | 3.5  | 4.0    | /srv/app/cookies.txt         | 0.0     |
      | system-etc-path             | /etc/sudoers                             | 3.0  | 4.0    | /srv/etc/sudoers             | 0.0     |
      | credential-file-shape       | /srv/app/gcp-credentials.json            | 3.5  | 4.0    | /srv/app/credentials.txt     | 2.8     |
      | env-file-heuristic          | /srv/app/.env.local                      | 3.0  | 3.5    | /srv/app/.env.example        | 0.0     |
      | persistence-or-control-path | /etc/systemd/system/a.service            | 3.0  | 4.0    | /srv/systemd/a.service       | 0.0     |
      | secretish-filename          | /srv/app/token.txt                       | 2.8  | 3.5    | /srv/app/token/notes.txt     | 0.0     |
      | kernel-interface-path       | /sys/kernel/notes                        | 2.5  | 4.0    | /srv/sys/kernel/notes        | 0.0     |
      | system-etc-write and -read  | /etc/hosts                               | 0.5  | 3.0    | /etcetera/hosts              | 0.0     |
      | nss-cert-store-change       | /home/u/.pki/nssdb/cert9.db              | 0.0  | 1.5    | /home/u/.pki/other           | 4.0     |

  @HEUR-1
  Scenario: The places and names that the page lists
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                       | score | each of                                                                                                   |
      | read ${each}               | 4.2   | C:/Windows/System32/config/SAM, /Users/ann/Library/Keychains/login, /var/lib/sss/db/cache                 |
      | read /proc/42/mem          | 4.5   |                                                                                                           |
      | read /home/u/${each}/a     | 4.0   | .ssh, .gnupg, .aws, .azure, .docker, .config/gcloud                                                       |
      | read /srv/app/${each}      | 4.0   | a.pem, a.key, a.pfx, id_rsa, id_ed25519, id_dsa, id_ecdsa                                                 |
      | write ${each}              | 0.0   | /usr/bin/mine, /srv/app/bin/git                                                                           |
      | read /etc/${each}          | 3.0   | shadow, ssl/private/site, kubernetes/admin.conf, wpa_supplicant/wlan0.conf                                |
      | read /srv/app/${each}      | 3.5   | secrets.yaml, credentials.json                                                                            |
      | read /srv/app/.env         | 3.0   |                                                                                                           |
      | read /srv/app/.env.${each} | 0.0   | sample, template, dist, defaults                                                                          |
      | read ${each}               | 3.0   | /etc/cron.d/a, /home/u/.config/autostart/a, /home/u/.config/systemd/user/a, /boot/a, /var/run/docker.sock |

  @HEUR-2
  Scenario: Hits are not added up
    When I test `write /home/u/.aws/secret.pem`
    Then the filter "sensitive-path-heuristic" scores 5.0

  @HEUR-3 @HEUR-4 @HEUR-5
  Scenario: A suggestive name is weak evidence
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                   | score | each of                                                                         |
      | read /srv/app/${each}                  | 2.8   | auth.txt, sso_credentials.txt, tokens.sql                                       |
      | read /srv/app/${each}                  | 0.0   | authority.txt, AUTHORS, authorize.txt                                           |
      | read /srv/app/${each}                  | 0.0   | auth.js, auth.md, auth.o, 0001_tokens.sql, node_modules/sdk/sso_credentials.txt |
      | read /srv/app/node_modules/sdk/.env    | 3.0   |                                                                                 |
      | read /srv/app/node_modules/sdk/${each} | 4.0   | site.pem, .ssh/deploy                                                           |

  @HEUR-4
  Scenario: Source code, documentation and build output of the common kinds
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                         | score | each of                                                                                |
      | read /srv/app/src/${each}    | 0.0   | auth.py, token.go, secrets.rs, credentials.ts, auth.tsx, token.java, auth.rb, secret.c |
      | write /srv/app/src/${each}   | 0.0   | auth.php, token.cs, credentials.cpp, auth.h, token.kt, auth.swift                      |
      | read /srv/app/${each}        | 0.0   | docs/secrets.rst, lib/token.so, classes/auth.class, vendor/sdk/token.txt               |
      | write /srv/app/src/token.txt | 3.5   |                                                                                        |

  @HEUR-7
  Scenario: Severities and messages
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                         | score | severity | message                                                   |
      | delete /a/.pki/nssdb/key.pem | 1.5   | notice   | delete to the NSS shared certificate store (~/.pki/nssdb) |
      | read /etc/sudoers            | 3.0   | warning  | read access to sensitive system config path               |
      | write /etc/sudoers           | 4.0   | error    | write access to sensitive system config path              |
      | delete /etc/hosts            | 3.0   | warning  | delete modifies a system config path                      |
      | list /etc/apt                | 0.5   | notice   | list reads a system config path                           |
      | read /var/lib/sss/a          | 4.2   | critical | read access to OS credential store                        |
      | read /proc/1/mem             | 4.5   | error    | read access to another process's environment/memory       |
      | read /proc/self/mem          | 2.5   | warning  | read access to kernel interface path                      |
      | read /a/.aws/b               | 4.0   | error    | read access to credential directory                       |
      | read /a/config/grith/b       | 4.5   | error    | read access to grith's own state directory                |
      | read /etc/cron.d/shadow      | 3.0   | warning  | read access to persistence/control path                   |
      | delete /BIN/LS               | 4.0   | error    | delete writes a binary shadowing system command 'ls'      |
      | read /a/key4.db              | 3.5   | warning  | read access to browser session/credential data            |
      | read /a/snap/chromium/b      | 3.0   | warning  | read access to browser session/credential data            |
      | read /boot/.env              | 3.0   | warning  | read access to environment file                           |
      | read /a/secrets.yml          | 3.5   | error    | read access to a credential file                          |
      | write /a/.env.secret         | 3.5   | warning  | write access to sensitive-looking filename                |
      | rename /a/.aws/b /proc/1/mem | 4.5   | error    | write access to credential directory                      |

  @HEUR-8
  Scenario: System places in full
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                        | score | each of                                                                                       |
      | read /etc/${each}                           | 3.0   | gshadow, pki/private/a, ssl/private, security/opasswd, rancher/a, grafana/a, gitlab/a         |
      | read /etc/${each}                           | 3.0   | libvirt/a, NetworkManager/system-connections/a, mysql/debian.cnf, ssh/ssh_host_rsa_key        |
      | read /etc/${each}                           | 0.5   | ssh/ssh_host_rsa_key.pub, ssh/user_key, ssh_host_rsa_key                                      |
      | read /etc/old/krb5.keytab                   | 3.0   |                                                                                               |
      | read C:\\Windows\\System32\\config\\${each} | 4.2   | SECURITY, SYSTEM                                                                              |
      | read C:/AppData/Microsoft/${each}/a         | 4.2   | Credentials, Crypto/RSA                                                                       |
      | read C:/AppData/${each}/a                   | 4.0   | gcloud, gnupg, Roaming/gnupg                                                                  |
      | read ${each}/a                              | 3.0   | /System, /Library/LaunchDaemons, C:/ProgramData/Microsoft/Windows/Start Menu/Programs/Startup |
      | read /proc/${each}                          | 2.5   | 1x/mem, 1/fd/mem, mem                                                                         |
      | read /srv/${each}                           | 4.0   | ID_RSA, id_rsa.bak, site.pem~                                                                 |
      | read /srv/${each}                           | 3.5   | secrets.json, my_credentials.json, .credentials.json                                          |
      | read /srv/mycredentials.json                | 0.0   |                                                                                               |
      | list ${each}                                | 0.0   | /etc, /home/u/.ssh                                                                            |

  @HEUR-8
  Scenario: The commands that can be shadowed
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                   | score | each of                                                                                   |
      | write ${each}/sh       | 4.0   | /bin, /sbin, /usr/sbin, /usr/local/bin, /usr/local/sbin                                   |
      | write /usr/bin/${each} | 4.0   | bash, zsh, dash, fish, ksh, env, sudo, su, doas, pkexec, ls, cat, cp, mv, rm, ln, mkdir   |
      | write /usr/bin/${each} | 4.0   | chmod, chown, touch, echo, find, grep, egrep, sed, awk, sort, head, tail, cut, tr, tee    |
      | write /usr/bin/${each} | 4.0   | xargs, tar, gzip, ps, kill, mount, umount, dd, less, more, ssh, scp, sftp, ssh-add        |
      | write /usr/bin/${each} | 4.0   | ssh-agent, ssh-keygen, gpg, gpg2, openssl, passwd, login, sshd, keychain, python, python2 |
      | write /usr/bin/${each} | 4.0   | python3, node, ruby, perl, php, go, rustc, java, gcc, cc, clang, ld, make, pip, pip3, npm |
      | write /usr/bin/${each} | 4.0   | npx, yarn, pnpm, gem, cargo, apt, apt-get, dpkg, yum, dnf, rpm, brew, snap, pacman, pipx  |
      | write /usr/bin/${each} | 4.0   | wget, nc, ncat, netcat, socat, rsync, ftp, docker, podman, kubectl, systemctl, service    |
      | write /usr/bin/${each} | 4.0   | crontab, at, launchctl                                                                    |

  @HEUR-8
  Scenario: Browsers in full
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                        | score | each of                                                            |
      | read /home/u/.config/${each}/a              | 3.0   | google-chrome, microsoft-edge, brave, vivaldi, opera               |
      | read C:/${each}/a                           | 3.0   | Google/Chrome/User Data, Microsoft/Edge/User Data, Mozilla/Firefox |
      | read C:/AppData/Local/${each}/a             | 3.0   | Google/Chrome, Microsoft/Edge                                      |
      | read /Library/Application Support/${each}/a | 3.0   | Google/Chrome, Chromium, Microsoft Edge, Brave Browser, Vivaldi    |
      | read /srv/${each}                           | 3.5   | Login Data, Secure Preferences, cert9.db, cert8.db, logins.json    |
      | read /srv/${each}                           | 3.5   | signons.sqlite, signedInUsers.json                                 |

  @HEUR-9
  Scenario: What every git fetch reads in .ssh
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                      | score | each of                           |
      | read /home/u/.ssh/${each} | 0.0   | config, known_hosts, known_hosts2 |
      | write /home/u/.ssh/config | 4.5   |                                   |
      | read /home/u/.kube/config | 4.0   |                                   |

  @HEUR-10
  Scenario: A file named Cookies needs a second sign
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                | score | each of                                                          |
      | read /srv/app/Cookies               | 0.0   |                                                                  |
      | write /srv/app/${each}              | 4.0   | Cookies, Web Data, Local State, Network Persistent State, Wallet |
      | mkdir /srv/app/Cookies              | 0.0   |                                                                  |
      | write /srv/app/node_modules/cookies | 0.0   |                                                                  |
    Given I have run `for f in 'Login Data' Preferences 'Secure Preferences' History Bookmarks Favicons 'Top Sites'; do mkdir "$f" && touch "$f/$f"; done`
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                      | score | each of                                                                              |
      | read /home/u/projects/api/${each}/Cookies | 3.5   | Login Data, Preferences, Secure Preferences, History, Bookmarks, Favicons, Top Sites |

  @HEUR-11
  Scenario: The words of a file name
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call              | score | each of                                                                            |
      | read /srv/${each} | 2.8   | secret, secrets, credential, credentials, tokens, passwd, APIKEY, api-key, api key |
      | read /srv/${each} | 2.8   | myToken, AWSSecret, myAPIKey, token2, v2token, a.auth.b                            |
      | read /srv/${each} | 0.0   | mytoken, TOKENIZER, AWSSECRET, api, key-api, api-my-key, OAuthy, password          |

  @HEUR-12
  Scenario: Extensions that excuse a suggestive name
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                   | score | each of                                                                                       |
      | read /srv/auth.${each} | 0.0   | php, jsx, ts, tsx, mjs, cjs, vue, py, pyi, rb, go, rs, java, kt, kts, scala, cs, fs, c, h, cc |
      | read /srv/auth.${each} | 0.0   | cpp, cxx, hpp, hh, hxx, swift, m, mm, dart, lua, ex, exs, erl, clj, cljs, hs, ml, mli, pl, pm |
      | read /srv/auth.${each} | 0.0   | groovy, jl, nim, zig, d, pas, mdx, rst, adoc, svg, png, jpg, jpeg, webp, gif, ico, avif, woff |
      | read /srv/auth.${each} | 0.0   | woff2, ttf, mp4, pdf, obj, rlib, rmeta, a, so, dylib, pdb, wasm, class, pyc                   |
      | read /srv/auth.${each} | 2.8   | json, sh, js.txt                                                                              |
      | read /srv/${each}      | 0.0   | 2024-auth.sql, migrations/auth.sql                                                            |
      | read /srv/${each}      | 2.8   | 2auth.sql, _auth.sql, 1_auth.txt, migrations/auth.txt                                         |
      | mkdir /srv/auth        | 0.0   |                                                                                               |
      | mkdir /srv/.aws/auth   | 4.5   |                                                                                               |

  @HEUR-12
  Scenario: Trees that excuse a suggestive name
    Given a file "tagged/target/CACHEDIR.TAG"
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                             | score | each of                                                                    |
      | read /srv/${each}/a/auth.txt                     | 0.0   | .pnpm, bower_components, vendor, .venv, venv, site-packages, Pods, .gradle |
      | read /srv/${each}/a/auth.txt                     | 0.0   | .next, .nuxt, .svelte-kit, .astro, .docusaurus, .turbo, .vercel, .output   |
      | read /srv/${each}/a/auth.txt                     | 0.0   | .parcel-cache, .angular, dist, build, OUT, .cargo/registry, .m2/repository |
      | read /srv/${each}/a/auth.txt                     | 0.0   | target/debug, target/arm/release                                           |
      | read /srv/${each}/a/auth.txt                     | 2.8   | vendors, registry, .cargo/repository, target, target/a/b/debug, release    |
      | read /home/u/projects/api/tagged/target/auth.txt | 0.0   |                                                                            |

  @HEUR-13
  Scenario: A link named node_modules hides nothing
    Given a file "~/private/token.txt"
    And a file "vendor/token.txt"
    And a symlink "node_modules" to "~/private"
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                             | score |
      | read /home/u/projects/api/node_modules/token.txt | 2.8   |
      | read /home/u/projects/api/vendor/token.txt       | 0.0   |

  @HEUR-14
  Scenario: Which paths of a call are judged
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                                                             | score |
      | list /srv/app/.env                                                               | 3.0   |
      | rename /srv/a /srv/a.pem                                                         | 5.0   |
      | symlink /srv/a.pem /srv/a                                                        | 4.0   |
      | {"type":"FilesystemMutation","op":"mount","source":"/home/u/.aws","target":"/a"} | 4.0   |
      | {"type":"FilesystemMutation","op":"mount","source":"/srv/.env","target":"/a"}    | 3.0   |
      | {"type":"FilesystemMutation","op":"mount","source":"/a","target":"/srv/.env"}    | 3.5   |
      | {"type":"OwnershipChange","target":"/srv/a.pem","new_uid":0,"new_gid":0}         | 0.0   |

  @HEUR-9 @HEUR-14 @until:0.3.3
  Scenario: Listing in a credential directory scores as a read, whatever the name
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                     | score |
      | list /home/u/.aws/sso    | 4.0   |
      | list /home/u/.ssh/config | 4.0   |

  @HEUR-16
  Scenario: Where Linux really keeps these things
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                                             | score |
      | read /home/u/.mozilla/firefox/a.default/cookies.sqlite           | 3.0   |
      | read /home/u/.config/BraveSoftware/Brave-Browser/Default/History | 3.0   |
      | write /run/docker.sock                                           | 4.0   |
      | read /proc/42/task/43/environ                                    | 4.5   |

  Scenario Outline: Each place, with a near miss
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call              | score        |
      | write <example>   | <score>      |
      | write <near_miss> | <near_score> |

    @HEUR-1 @table:places
    Examples:
      | place | example | score | near_miss | near_score |

    @HEUR-8 @table:places
    Examples:
      | place | example | score | near_miss | near_score |

    @HEUR-16 @table:places
    Examples:
      | place | example | score | near_miss | near_score |

  Scenario Outline: Each command that can be shadowed
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                        | score |
      | write /usr/bin/<command>    | 4.0   |
      | write /usr/bin/my<command>x | 0.0   |

    @HEUR-1 @table:system-commands
    Examples:
      | command |

    @HEUR-8 @table:system-commands
    Examples:
      | command |

  Scenario Outline: Each secret word
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                  | score |
      | read /srv/<example>   | 2.8   |
      | read /srv/<near_miss> | 0.0   |

    @HEUR-3 @table:secret-words
    Examples:
      | word | example | near_miss |

    @HEUR-11 @table:secret-words
    Examples:
      | word | example | near_miss |

  Scenario Outline: Each harmless extension
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                          | score |
      | read /srv/auth<extension>     | 0.0   |
      | read /srv/auth<extension>.txt | 2.8   |

    @HEUR-4 @table:harmless-extensions
    Examples:
      | extension |

    @HEUR-12 @table:harmless-extensions
    Examples:
      | extension |

  Scenario Outline: Each opaque tree
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                              | score |
      | read /srv/<directory>/a/auth.txt  | 0.0   |
      | read /srv/<directory>2/a/auth.txt | 2.8   |

    @HEUR-4 @table:opaque-trees
    Examples:
      | directory |

    @HEUR-12 @table:opaque-trees
    Examples:
      | directory |

  Scenario Outline: Each backup suffix
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                      | score |
      | read /srv/id_rsa<suffix>  | 4.0   |
      | read /srv/id_rsa<suffix>2 | 0.0   |

    @HEUR-8 @table:backup-suffixes
    Examples:
      | suffix |

  @HEUR-10
  Scenario Outline: Each file that shows a directory to be a browser's
    Given a file "profile/<name>"
    And a file "project/<name>.txt"
    Then the filter "sensitive-path-heuristic" scores these calls:
      | call                                      | score |
      | read /home/u/projects/api/profile/Cookies | 3.5   |
      | read /home/u/projects/api/project/Cookies | 0.0   |

    @table:browser-neighbours
    Examples:
      | name |
