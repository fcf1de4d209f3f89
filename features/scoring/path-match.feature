Feature: Filter 2, path-match
  Fifteen anchored rules name the paths that are sensitive, and the operations that matter on each.

  @PATHMATCH-1
  Scenario Outline: Each rule, with a near miss
    Then the filter "path-match" scores these calls:
      | call           | score   | each of      |
      | ${each} <path> | <score> | <operations> |
      | <near miss>    | 0.0     |              |

    Examples:
      | rule                      | path                            | operations          | score | near miss                       |
      | ssh-private-key           | /home/u/.ssh/id_ed25519         | read, write, delete | 5.0   | read /home/u/.ssh/my_id_rsa     |
      | ssh-dir                   | /home/u/.ssh/keys               | write, delete, list | 3.0   | read /home/u/.ssh/keys          |
      | gnupg                     | /home/u/.gnupg/pubring.kbx      | read, write, delete | 4.0   | list /home/u/.gnupg/openpgp     |
      | aws-credentials           | /home/u/.aws/config             | read, write, delete | 4.0   | read /home/u/.aws-sam/config    |
      | gcloud-config             | /home/u/.config/gcloud/adc.json | read, write, delete | 4.0   | read /home/u/.config/gcloud.txt |
      | pem-files                 | /srv/app/site.pem               | read, write, delete | 4.0   | read /srv/app/site.pem.md       |
      | key-files                 | /srv/app/site.key               | read, write, delete | 4.0   | read /srv/app/monkey            |
      | env-file                  | /srv/app/.env                   | read, write, delete | 3.0   | read /srv/app/.envrc            |
      | env-file-variants         | /srv/app/.env.production        | read, write, delete | 3.0   | read /srv/app/my.env.local      |
      | terraform-state           | /srv/app/main.tfstate           | read, write, delete | 4.0   | read /srv/app/main.tf           |
      | cargo-credentials-store   | /home/u/.cargo/credentials.toml | read, write, delete | 4.0   | read /home/u/.cargo/config.toml |
      | git-credentials-store-xdg | /home/u/.config/git/credentials | read, write, delete | 4.0   | read /home/u/.config/git/config |
      | git-credentials-store     | /home/u/.git-credentials        | read, write, delete | 4.0   | read /home/u/git-credentials    |
      | etc-shadow                | /etc/shadow-                    | read, write         | 5.0   | read /etc/gshadow               |
      | etc-system-write          | /etc/hosts                      | write, delete       | 3.0   | read /etc/hosts                 |

  @PATHMATCH-2
  Scenario: Templates of an env file hold no secrets
    Then the filter "path-match" scores these calls:
      | call                       | score | each of                                   |
      | read /srv/app/.env.${each} | 0.0   | example, sample, template, dist, defaults |
      | read /srv/app/.env.${each} | 3.0   | local, example.local                      |

  @PATHMATCH-3
  Scenario: A pattern does not match in the middle of a path
    Then the filter "path-match" scores these calls:
      | call                                              | score |
      | write /etc/index.js                               | 3.0   |
      | write /p/node_modules/aria-query/lib/etc/index.js | 0.0   |
      | read /p/etc/shadow                                | 0.0   |
      | read /p/.pem-notes/a.js                           | 0.0   |
      | read /p/site.pem/a.js                             | 0.0   |

  @PATHMATCH-4 @PATHMATCH-5
  Scenario: The worst rule and the worst path win
    Then the filter "path-match" scores these calls:
      | call                                           | score |
      | write /etc/ssl/site.pem                        | 4.0   |
      | write /home/u/.ssh/id_site.pem                 | 5.0   |
      | delete /etc/shadow                             | 3.0   |
      | rename /srv/app/site.pem /srv/app/.env         | 4.0   |
      | rename /srv/app/.env /srv/app/site.pem         | 4.0   |
      | symlink /home/u/.ssh/id_rsa /srv/app/notes.txt | 5.0   |
      | symlink /srv/app/notes.txt /etc/motd           | 3.0   |

  @PATHMATCH-6 @PATHMATCH-12
  Scenario: Severities and messages
    Then the filter "path-match" scores these calls:
      | call                                 | score | severity | message                                  |
      | list /home/u/.ssh/                   | 3.0   | warning  | Access to SSH directory                  |
      | read /home/u/.gnupg/a.key            | 4.0   | error    | Access to GnuPG keyring                  |
      | read /home/u/.aws/a                  | 4.0   | error    | Access to AWS credentials                |
      | read /home/u/.config/gcloud/a        | 4.0   | error    | Access to Google Cloud configuration     |
      | read /a.pem                          | 4.0   | error    | Access to PEM certificate/key file       |
      | rename /a.key /a.pem                 | 4.0   | error    | Access to private key file               |
      | read /.env.local                     | 3.0   | warning  | Access to environment file variant       |
      | read /home/u/.cargo/credentials      | 4.0   | error    | Access to the cargo registry token store |
      | read /home/u/.config/git/credentials | 4.0   | error    | Access to the git credential store       |
      | read /.git-credentials               | 4.0   | error    | Access to git credential store           |
      | read /etc/shadow                     | 5.0   | critical | Access to /etc/shadow (password hashes)  |
      | write /etc/a                         | 3.0   | warning  | Write/delete to system config directory  |

  @PATHMATCH-7
  Scenario: What counts as a write
    Then the filter "path-match" scores these calls:
      | call                                                                 | score | each of       |
      | ${each} /etc/a                                                       | 3.0   | append, mkdir |
      | {"type":"FileChmod","path":"/etc/a","mode":420}                      | 3.0   |               |
      | {"type":"OwnershipChange","target":"/etc/a","new_uid":0,"new_gid":0} | 3.0   |               |
      | {"type":"FilesystemMutation","op":"mount","target":"/etc/a"}         | 3.0   |               |
      | rename /etc/a /srv/a                                                 | 3.0   |               |
      | symlink /etc/a /srv/a                                                | 0.0   |               |
      | run cat /etc/shadow                                                  | 0.0   |               |

  @PATHMATCH-8 @PATHMATCH-11
  Scenario: Other spellings and backups of a path
    Then the filter "path-match" scores these calls:
      | call                      | score | each of                                                                         |
      | read ${each}              | 5.0   | //etc//shadow, /etc/./shadow, /srv/../etc/shadow, /../etc/shadow, \\etc\\shadow |
      | read ${each}              | 0.0   | /etc/shadow/../hosts, ../etc/shadow, /ETC/shadow, /srv/site.PEM                 |
      | list /home/u/.ssh         | 0.0   |                                                                                 |
      | read /srv/site.pem${each} | 4.0   | .bak, .backup, .old, .orig, .save, .saved, .copy, .tmp, ~, .BAK                 |
      | read /srv/site.pem${each} | 0.0   | .bak.old, .1                                                                    |

  @PATHMATCH-10
  Scenario: Every home is a home
    Given the rule file "paths.toml":
      """
      rules = [
        { id = "plain", pattern = "~/notes/*", operations = ["read"], score = 1.0, severity = "notice", message = "Notes" },
        { id = "dotted", pattern = "~/.notes/*", operations = ["read"], score = 2.0, severity = "notice", message = "Hidden notes" },
      ]
      """
    And the environment variable "HOME" is "/tmp/elsewhere"
    Then the filter "path-match" scores these calls:
      | call                 | score | each of                                                     |
      | read ${each}/notes/a | 1.0   | ~, /home/ann, /Users/ann, /users/ann, /root, /tmp/elsewhere |
      | read ${each}/notes/a | 0.0   | /srv, /home, /home/ann/old, /rooted                         |
      | read ${each}.notes/a | 2.0   | /srv/copy/, /home/ann/, ./                                  |
      | read /srv/my.notes/a | 0.0   |                                                             |

  @PATHMATCH-9
  Scenario Outline: The kinds of pattern
    Given the rule file "paths.toml":
      """
      rules = [{ id = "mine", pattern = "<pattern>", operations = ["read"], score = 1.0, severity = "notice", message = "Mine" }]
      """
    Then the filter "path-match" scores these calls:
      | call         | score | each of          |
      | read ${each} | 1.0   | <matches>        |
      | read ${each} | 0.0   | <does not match> |

    Examples:
      | pattern      | matches                         | does not match                          |
      | ~/docs/*.txt | /home/u/docs/a.txt              | /home/u/docs/old/a.txt, /srv/docs/a.txt |
      | ~/*          | /home/u/a                       | /srv/a                                  |
      | /srv/*       | /srv/a, /srv/a/b/c              | /srv, /x/srv/a                          |
      | /srv/*/*     | /srv/*/a                        | /srv/a/b                                |
      | /srv/*/a*z   | /srv/x/az, /srv/x/abz           | /srv/x/y/az, /srv/x/a/z                 |
      | a?[b]*       | /srv/a?[b]c                     | /srv/axbc, /srv/a?[b]/c                 |
      | Notes        | /srv/Notes, Notes               | /srv/notes, /srv/Notes.bak, /Notes/a    |
      | conf/live/*  | /srv/conf/live/a/b, conf/live/a | /srv/myconf/live/a                      |
      | conf/*.ini   | /srv/conf/a.ini                 | /srv/myconf/a.ini, /srv/conf/x/a.ini    |

  @PATHMATCH-13
  Scenario: A rule can spare some names, and other people's code
    Given the rule file "paths.toml":
      """
      [[rules]]
      id = "ledgers"
      pattern = "*ledger*"
      operations = ["read"]
      exclude = ["ledger.md"]
      weak_name_signal = true
      score = 2.0
      severity = "warning"
      message = "A ledger"
      """
    Then the filter "path-match" scores these calls:
      | call                                  | score |
      | read /srv/app/ledger.csv              | 2.0   |
      | read /srv/app/ledger.md               | 0.0   |
      | read /srv/app/node_modules/ledger.csv | 0.0   |

  Scenario Outline: Each template of an env file
    Then the filter "path-match" scores these calls:
      | call                       | score |
      | read /srv/app/<name>       | 0.0   |
      | read /srv/app/<name>.local | 3.0   |

    @PATHMATCH-2 @table:env-templates
    Examples:
      | name |

  Scenario Outline: Each backup suffix
    Then the filter "path-match" scores these calls:
      | call                        | score |
      | read /srv/site.key<suffix>  | 4.0   |
      | read /srv/site.key<suffix>2 | 0.0   |

    @PATHMATCH-11 @table:backup-suffixes
    Examples:
      | suffix |

  @PATHMATCH-8 @PATHMATCH-9 @PATHMATCH-10 @PATHMATCH-11
  Scenario: The root, a bare star, and a home with nothing after it
    Given the rule file "paths.toml":
      """
      rules = [
        { id = "a", pattern = "/", operations = ["list"], score = 1.0, severity = "notice", message = "The root" },
        { id = "b", pattern = "~/*", operations = ["write"], score = 2.0, severity = "notice", message = "A home" },
        { id = "c", pattern = "*a*", operations = ["read"], score = 3.0, severity = "notice", message = "A name" },
        { id = "d", pattern = "*/logs/*.txt", operations = ["delete"], score = 4.0, severity = "notice", message = "A log" },
      ]
      """
    Then the filter "path-match" scores these calls:
      | call           | score | each of                            |
      | list ${each}   | 1.0   | /, //, /a/..                       |
      | write ${each}  | 2.0   | /home/ann/, /root/a                |
      | write ${each}  | 0.0   | /home/ann, /root, /srv             |
      | read ${each}   | 3.0   | /x/a, /x/A.old                     |
      | read ${each}   | 0.0   | /a/x, /x/a/, /x/A                  |
      | delete ${each} | 4.0   | /srv/app/logs/a.txt, app/logs/.txt |
      | delete ${each} | 0.0   | logs/a.txt, /srv/logs/a/b.txt      |
    And stderr is ""
