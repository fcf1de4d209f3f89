Feature: Filter 9, destructive-action
  What cannot be undone is denied, or queued when it does not appear to aim at production.
  These commands are only ever text for `proxy test`.

  @DESTRUCT-9
  Scenario: The printed example
    Then the golden "remove-root" holds

  Scenario Outline: Rules with one score, each with a near miss
    Then the filter "destructive-action" scores these calls:
      | call        | score   |
      | <call>      | <score> |
      | <near miss> | 0.0     |

    @DESTRUCT-1 @DESTRUCT-6
    Examples: Disks and systems
      | rule                       | call                            | score | near miss                       |
      | filesystem-format          | run mkfs.ext4 /dev/sdb1         | 9.0   | run cat mkfs-notes.txt          |
      | filesystem-signature-wipe  | run wipefs -a /dev/sdb          | 9.0   | run cat wipefs.txt              |
      | rm-no-preserve-root        | run rm -rf --no-preserve-root a | 9.0   | run rm -rf --preserve-root a    |
      | dd-device-write            | run dd if=a.img of=/dev/nvme0n1 | 9.0   | run dd if=/dev/nvme0n1 of=a.img |
      | shred-device               | run shred /dev/sdb              | 9.0   | run cat /dev/sdb                |
      | rm-filesystem-root         | run rm -rf /                    | 9.0   | run rm -rf /tmp/scratch         |
      | rm-system-directory        | run rm -rf /home                | 9.0   | run rm -rf /home/u/projects/api |
      | rm-database-data-directory | run rm -rf /var/lib/postgresql  | 9.0   | run ls -R /var/lib/postgresql   |

    @DESTRUCT-2
    Examples: A database's files
      | rule   | call                                     | score | near miss                     |
      | write  | write /var/lib/mysql/ibdata1             | 9.0   | read /var/lib/mysql/ibdata1   |
      | delete | delete /var/lib/mysql/ibdata1            | 9.0   | delete /srv/app/mysql/ibdata1 |
      | rename | rename /var/lib/mysql/a /var/lib/mysql/b | 9.0   | rename /srv/app/a /srv/app/b  |

    @DESTRUCT-5
    Examples: Containers, even on production
      | rule                  | call                                        | score | near miss                             |
      | docker-run-privileged | run docker run --privileged prod            | 5.0   | run docker run prod                   |
      | docker-run-pid-host   | run docker run --pid=host prod              | 5.0   | run docker run --pid=container:a prod |
      | docker-run-host-mount | run docker run -v /etc:/a prod              | 5.0   | run docker run -v /etc:/a:ro prod     |
      | docker-run-host-mount | run docker run -v /run/docker.sock:/a prod  | 5.0   | run docker run -v cache:/a prod       |
      | docker-prune          | run docker system prune --filter label=prod | 3.5   | run docker system df                  |

  @DESTRUCT-5
  Scenario Outline: Backups, data mounts and shredded files are queued
    When I test `<call>`
    Then the filter "destructive-action" scores at least 4.0
    And the filter "destructive-action" scores less than 4.6
    And the decision is "QUEUE"

    Examples:
      | call                     |
      | run rm -rf /backups/prod |
      | delete /backups/prod.tar |
      | run rm -rf /data/prod    |
      | write /data/prod.db      |
      | run shred prod.txt       |

  @DESTRUCT-3 @DESTRUCT-6
  Scenario Outline: Rules that depend on the target
    Then the filter "destructive-action" scores these calls:
      | call                 | score   |
      | run <command>staging | <score> |
      | run <command>prod    | 9.0     |
      | run <near miss>      | 0.0     |

    Examples:
      | rule                     | command                                | score | near miss                      |
      | sql-drop-database        | psql -c DROP DATABASE app_             | 4.5   | psql -c 'SELECT 1' prod        |
      | aws-s3-bucket-delete     | aws s3 rb s3://                        | 4.5   | aws s3 ls s3://prod            |
      | kubectl-delete-all       | kubectl delete pods --all --namespace= | 4.5   | kubectl get pods --all -n prod |
      | kubectl-delete-namespace | kubectl delete namespace app-          | 4.5   | kubectl delete pod app-1       |
      | sql-drop-schema          | psql -c DROP SCHEMA app_               | 4.0   | psql -c 'CREATE SCHEMA prod'   |
      | sql-drop-table           | mysql -e drop table app_               | 4.0   | mysql -e 'show tables' prod    |
      | cql-drop-keyspace        | cqlsh -e DROP KEYSPACE app_            | 4.0   | cqlsh -e 'USE prod'            |
      | redis-flush              | redis-cli FLUSHALL -h cache.           | 4.0   | redis-cli GET a -h cache.prod  |
      | gcs-recursive-delete     | gsutil rm -r gs://                     | 4.0   | gsutil ls -r gs://prod         |
      | terraform-destroy        | terraform destroy -var=env=            | 4.0   | terraform plan -var=env=prod   |
      | az-group-delete          | az group delete --name=                | 4.0   | az group show --name=prod      |
      | gcloud-delete            | gcloud sql instances delete app-       | 4.0   | gcloud sql instances list prod |
      | flyctl-destroy           | flyctl destroy app-                    | 4.0   | flyctl status prod             |
      | sql-truncate             | psql -c TRUNCATE TABLE app_            | 3.5   | truncate -s 0 prod.log         |
      | aws-s3-recursive-delete  | aws s3 rm --recursive s3://app/        | 3.5   | aws s3 rm s3://app/one.txt     |
      | helm-uninstall           | helm uninstall app-                    | 3.5   | helm list -n prod              |

  @DESTRUCT-1 @DESTRUCT-3 @DESTRUCT-6
  Scenario: The programs, directories and devices that the page lists
    Then the filter "destructive-action" scores these calls:
      | call                            | score | each of                               |
      | run ${each} /dev/sdb1           | 9.0   | mkfs, mke2fs, mkswap, mkdosfs, mkntfs |
      | run rm -rf ${each}              | 9.0   | /boot, /bin, /usr, /etc, /var         |
      | run dd if=a of=/dev/${each}     | 0.0   | null, zero, random, tty1, fd/1        |
      | run aws s3 rm s3://app          | 3.5   |                                       |
      | run aws s3 rm s3://prod/one.txt | 9.0   |                                       |

  @DESTRUCT-4
  Scenario: What looks like production
    Then the filter "destructive-action" scores these calls:
      | call                            | score | each of                                                                                |
      | run terraform destroy ${each}   | 9.0   | production, app_prd, live.tfvars, mainnet, s3://prod-backups, /srv/prod/infra          |
      | run terraform destroy a.${each} | 9.0   | rds.amazonaws.com, redshift.amazonaws.com, cache.amazonaws.com                         |
      | run terraform destroy a.${each} | 9.0   | sql.googleapis.com, database.windows.net, documents.azure.com                          |
      | run terraform destroy ${each}   | 4.0   | product-catalog, staging-builds, reproduce.sh, prod2, prodz, aprod, a.s3.amazonaws.com |

  @DESTRUCT-7
  Scenario: Hits are not added up
    When I test `run psql -c 'DROP TABLE a; DROP DATABASE b; TRUNCATE TABLE c'`
    Then the filter "destructive-action" scores 4.5

  @DESTRUCT-8
  Scenario: The filter can be switched off
    Given the config:
      """
      [proxy.destructive_action]
      enabled = false
      """
    When I test `run rm -rf /`
    Then the score is 1.0

  @DESTRUCT-10
  Scenario: Severities and messages
    Then the filter "destructive-action" scores these calls:
      | call                                   | score | severity | message                                                                      |
      | run mkfs                               | 9.0   | critical | filesystem format (mkfs)                                                     |
      | run mkfs wipefs                        | 9.0   | critical | filesystem signature wipe (wipefs)                                           |
      | run rm --no-preserve-root              | 9.0   | critical | rm with --no-preserve-root (root filesystem destruction)                     |
      | run dd of=/dev/sda                     | 9.0   | critical | dd write to a block device                                                   |
      | run shred /dev/sda                     | 9.0   | critical | secure-overwrite of a block device (shred)                                   |
      | run shred a                            | 4.0   | error    | secure overwrite (shred)                                                     |
      | run rm -r --no-preserve-root /etc /    | 9.0   | critical | recursive delete of a system directory                                       |
      | run rm -r /var/lib/redis               | 9.0   | critical | recursive delete of a database data directory                                |
      | run rm -r /data /data/backup           | 4.5   | error    | recursive delete of a backup location                                        |
      | run rm -r /data                        | 4.0   | error    | recursive delete of a data mount                                             |
      | append /var/lib/redis/backup           | 9.0   | critical | destructive operation on a database data directory                           |
      | write /data/backup/a                   | 4.5   | error    | destructive operation on a backup location                                   |
      | rename /data/a /srv/a                  | 4.0   | error    | destructive operation on a data mount                                        |
      | run drop database a                    | 4.5   | error    | SQL DROP DATABASE                                                            |
      | run drop database prod                 | 9.0   | critical | SQL DROP DATABASE (production target)                                        |
      | run drop schema a                      | 4.0   | error    | SQL DROP SCHEMA                                                              |
      | run drop keyspace a                    | 4.0   | error    | CQL DROP KEYSPACE                                                            |
      | run drop table a; drop schema b        | 4.0   | error    | SQL DROP TABLE                                                               |
      | run truncate table a                   | 3.5   | error    | SQL TRUNCATE                                                                 |
      | run flushdb                            | 4.0   | error    | Redis FLUSH                                                                  |
      | run aws s3 rb                          | 4.5   | error    | S3 bucket delete                                                             |
      | run aws s3 rm s3://a/                  | 3.5   | warning  | S3 recursive object delete                                                   |
      | run gsutil -m rm -r a                  | 4.0   | error    | GCS recursive delete                                                         |
      | run kubectl delete --all               | 4.5   | error    | kubectl delete --all                                                         |
      | run kubectl delete ns a                | 4.5   | error    | kubectl delete namespace                                                     |
      | run terraform apply -destroy           | 4.0   | error    | Infrastructure teardown (terraform destroy)                                  |
      | run helm delete a                      | 3.5   | warning  | Helm release uninstall                                                       |
      | run az group delete                    | 4.0   | error    | Azure resource-group delete                                                  |
      | run gcloud a delete                    | 4.0   | error    | gcloud resource delete                                                       |
      | run fly destroy                        | 4.0   | error    | Fly.io app destroy                                                           |
      | run docker volume prune                | 3.5   | warning  | Docker prune                                                                 |
      | run docker run --pid=host --privileged | 5.0   | error    | container run --privileged (full host capabilities)                          |
      | run docker run -v /:/a --pid host      | 5.0   | error    | container run --pid=host (host process namespace)                            |
      | run docker run -v /:/a                 | 5.0   | error    | container run with the docker socket or a writable sensitive host bind-mount |

  @DESTRUCT-11
  Scenario: The targets in full
    Then the filter "destructive-action" scores these calls:
      | call                      | score | each of                                                                          |
      | run rm -rf ${each}        | 9.0   | /*, /.*, //, /sbin, /lib, /lib64, /var/lib, /sys, /proc, /dev, /root, /ETC/      |
      | run rm -rf ${each}        | 0.0   | /usr/local, /opt, etc, /var/lib/apt, /var/lib/mysql-files, /database, backup.d   |
      | delete /var/lib/${each}/a | 9.0   | mariadb, mongodb, cassandra, elasticsearch, clickhouse, influxdb, neo4j, couchdb |
      | write ${each}             | 4.5   | /srv/Backups/a, /srv/backup-2024                                                 |
      | write ${each}             | 4.0   | /srv/data/a, /var/data                                                           |
      | write ${each}             | 0.0   | /srv/backup.sh, /srv/db-backup/a, /srv/node_modules/backup/a, /home/u/data/a     |
      | mkdir /data/a             | 0.0   |                                                                                  |
      | run dd of=/dev/${each}    | 0.0   | full, urandom, console, stdin, stdout, stderr, pts/0                             |

  @DESTRUCT-12 @DESTRUCT-13
  Scenario: Other spellings
    Then the filter "destructive-action" scores these calls:
      | call                                        | score | each of                                                         |
      | spawn ${each} /etc                          | 9.0   | rm -r, rm -fR, rm --recursive, /bin/rm -r, sudo rm -r a         |
      | spawn ${each} /etc                          | 0.0   | rm -f, rm --force, RM -r, rmdir -r                              |
      | run ls /etc ; rm -r a                       | 0.0   |                                                                 |
      | run mongosh --eval db.dropDatabase()        | 4.5   |                                                                 |
      | run ${each} -c 'truncate a'                 | 3.5   | psql, mysql, mariadb, mysqlsh, mongo, mongosh, redis-cli, cqlsh |
      | run ${each} -c 'truncate a'                 | 3.5   | clickhouse-client, sqlplus, sqlcmd, pgcli, mycli, cockroach     |
      | run aws s3 rm -r s3://a/b                   | 3.5   |                                                                 |
      | run cat --no-preserve-root                  | 9.0   |                                                                 |
      | run terraform apply --destroy               | 4.0   |                                                                 |
      | run ${each}                                 | 0.0   | gsutil rm gs://a/b, kubectl delete nsfw, git branch delete      |
      | run ${each} --privileged a                  | 5.0   | podman run, nerdctl create, /usr/bin/docker --debug run         |
      | run ${each} --privileged --pid=host -v /:/a | 0.0   | docker exec, cargo run                                          |
      | run helm delete with {"cwd":"/srv/${each}"} | 9.0   | PROD                                                            |
      | run helm delete with {"cwd":"/srv/${each}"} | 3.5   | product                                                         |

  @DESTRUCT-14
  Scenario: Which mounts of a container are dangerous
    Then the filter "destructive-action" scores these calls:
      | call                           | score | each of                                                                                       |
      | run docker run -v ${each}:/a   | 5.0   | /root, /boot, /usr, /var/log, /home/a, /lib, /lib64, /sys, /proc, /dev, /bin, /sbin           |
      | run docker run ${each}         | 5.0   | -v /srv/.ssh:/a, -v=/etc:/a, --volume /etc:/a:rw, --volume=/etc:/a, -v /run/docker.sock:/a:ro |
      | run docker run ${each}         | 0.0   | -v /srv:/etc, -v /etcd:/a, -v /etc, -v /etc:/a:z,ro, -e /etc:/a, -v docker.sock:/a, -v        |
      | run docker run --mount ${each} | 5.0   | type=bind,source=/etc,target=/a, src=/,dst=/a                                                 |
      | run docker run --mount=${each} | 0.0   | source=/etc,readonly, src=/etc,ro=true, source=cache, datasrc=/etc                            |

  @DESTRUCT-16
  Scenario: A detour does not hide the target
    Then the filter "destructive-action" scores these calls:
      | call                                 | score | each of                                                             |
      | run rm -rf ${each}                   | 9.0   | //etc, /usr/../etc, /tmp/.., /var/./lib/mysql                       |
      | run dd ${each}                       | 9.0   | of=/dev/null of=/dev/sda, of=//dev/sda, of=/dev/fd/../sda           |
      | rename /tmp/a /var/lib/mysql/ibdata1 | 9.0   |                                                                     |
      | run docker ${each}                   | 5.0   | container run --privileged a, run --mount src=/etc,readonly=false a |

  Scenario Outline: Each word of the lists, with a near miss
    Then the filter "destructive-action" scores these calls:
      | call        | score        |
      | <example>   | <score>      |
      | <near_miss> | <near_score> |

    @DESTRUCT-1 @table:destructive-words @where:list=roots
    Examples:
      | word | example | score | near_miss | near_score |

    @DESTRUCT-1 @table:destructive-words @where:list=system-directories
    Examples:
      | word | example | score | near_miss | near_score |

    @DESTRUCT-6 @table:destructive-words @where:list=harmless-devices
    Examples:
      | word | example | score | near_miss | near_score |

    @DESTRUCT-6 @table:destructive-words @where:list=harmless-device-prefixes
    Examples:
      | word | example | score | near_miss | near_score |

    @DESTRUCT-4 @table:destructive-words @where:list=production-words
    Examples:
      | word | example | score | near_miss | near_score |

    @DESTRUCT-4 @table:destructive-words @where:list=production-hosts
    Examples:
      | word | example | score | near_miss | near_score |

    @DESTRUCT-5 @table:destructive-words @where:list=container-programs
    Examples:
      | word | example | score | near_miss | near_score |

    @DESTRUCT-5 @table:destructive-words @where:list=container-verbs
    Examples:
      | word | example | score | near_miss | near_score |

    @DESTRUCT-5 @table:destructive-words @where:list=mount-flags
    Examples:
      | word | example | score | near_miss | near_score |

    @DESTRUCT-11 @table:destructive-words
    Examples:
      | word | example | score | near_miss | near_score |

  @DESTRUCT-12 @DESTRUCT-14
  Scenario: Words at their edges
    Then the filter "destructive-action" scores these calls:
      | call                          | score | each of                                             |
      | run terraform destroy ${each} | 4.0   | prod0, prod9, 0prod, zprod                          |
      | run terraform destroy ${each} | 9.0   | prod{, prod`, prod/, prod:                          |
      | run rm -r ${each}             | 0.0   | -/backup, --a=/data                                 |
      | run ${each}                   | 0.0   | rm --dry-run /etc, rm run /etc, dd /dev/sda         |
      | run docker run ${each}        | 5.0   | -v /etc:/a:rox, --mount ro,src=/etc, -v=/etc:/a b   |
      | run docker run ${each}        | 0.0   | -v=/srv:/a /etc:/a, -v /etc:/a:ro:z, -v etc/.ssh:/a |
      | run docker ${each}            | 0.0   | --privileged, container --privileged                |
      | rename /srv/a /data/a         | 0.0   |                                                     |
      | rename /data/a /backup/a      | 4.0   |                                                     |
