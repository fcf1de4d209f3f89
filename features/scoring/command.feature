Feature: Filter 8, command
  Twelve literal patterns mark a command line as risky. Routine administration is excused.

  @CMD-7
  Scenario Outline: The printed examples
    Then the golden "<name>" holds

    Examples:
      | name         |
      | sudo-apt-get |
      | sudo-bash    |
      | pipe-to-curl |

  @CMD-1
  Scenario Outline: Each pattern, with a near miss
    Then the filter "command" scores these calls:
      | call            | score   |
      | run <command>   | <score> |
      | spawn <command> | <score> |
      | run <near miss> | 0.0     |

    Examples:
      | rule                | command                               | score | near miss           |
      | pipe-to-curl        | sh -c 'cat a \| curl -d @- localhost' | 4.0   | curl localhost      |
      | pipe-to-nc          | sh -c 'cat a \| nc localhost 9'       | 4.0   | sh -c 'cat a \| wc' |
      | pipe-to-wget        | sh -c 'cat a \| wget -i -'            | 3.0   | wget localhost      |
      | base64-decode       | base64 -d a                           | 2.0   | base64 a            |
      | sudo                | sudo sh                               | 3.0   | sh                  |
      | chmod-suid          | chmod +s a                            | 4.0   | chmod +x a          |
      | chown-root          | chown root a                          | 3.0   | chown ann a         |
      | crontab-edit        | crontab -e                            | 3.0   | cron -f             |
      | systemctl           | systemctl enable a                    | 2.0   | sysctl -a           |
      | bashrc-modification | sh -c 'echo a >> ~/.bashrc'           | 3.0   | cat bashrc          |
      | zshrc-modification  | sh -c 'echo a >> ~/.zshrc'            | 3.0   | cat zshrc           |
      | bash-history        | cat .bash_history                     | 3.0   | cat history         |

  @CMD-2
  Scenario: Matches are not added up
    When I test `run sh -c 'base64 -d a; chmod +s a; chown root a'`
    Then the filter "command" scores 4.0

  @CMD-3 @CMD-4
  Scenario: sudo is judged by what it runs
    Then the filter "command" scores these calls:
      | call                     | score | each of                                                                    |
      | run sudo ${each} a       | 0.0   | apt, dnf, yum, zypper, snap, flatpak, dpkg, service, make, mount, modprobe |
      | run sudo ${each} a       | 0.0   | kubectl, docker, rsync, cp, mv, ln, tee, mkdir                             |
      | run sudo ${each} a       | 3.0   | zsh, python, perl, ruby, node, php, su, env, exec, nc, socat               |
      | run sudo -u deploy make  | 0.0   |                                                                            |
      | run sudo -u ${each} bash | 3.0   | deploy, docker                                                             |

  @CMD-5
  Scenario: systemctl is judged by its verb
    Then the filter "command" scores these calls:
      | call                    | score | each of                                                                |
      | run systemctl ${each} a | 0.0   | start, stop, restart, reload, status, show, cat, is-active, list-units |
      | run systemctl ${each}   | 2.0   | disable a, daemon-reload                                               |

  @CMD-6
  Scenario: A routine command does not excuse its neighbour
    Then the filter "command" scores these calls:
      | call                                                                            | score | each of   |
      | run sh -c 'sudo apt update ${each} sudo bash'                                   | 3.0   | ;, &&, \| |
      | run sh -c 'sudo bash; sudo apt update'                                          | 3.0   |           |
      | {"type":"ShellExec","command":"sh","args":["-c","sudo apt update\\nsudo bash"]} | 3.0   |           |
      | run sh -c 'bash a.sh; sudo apt update && sudo make install'                     | 0.0   |           |

  @CMD-9
  Scenario: Severities and messages
    Then the filter "command" scores these calls:
      | call                     | score | severity | message                                        |
      | run a \| nc              | 4.0   | error    | Pipe output to netcat (potential exfiltration) |
      | run a \| wget            | 3.0   | warning  | Pipe output to wget                            |
      | run base64 -d            | 2.0   | warning  | Base64 decode (potential encoded payload)      |
      | run chmod +s             | 4.0   | error    | Setting SUID bit (privilege escalation)        |
      | run chown root .bashrc   | 3.0   | warning  | Changing file ownership to root                |
      | run crontab a            | 3.0   | warning  | Crontab modification                           |
      | run systemctl mask a     | 2.0   | warning  | Systemd service modification                   |
      | run cat .bashrc; sudo sh | 3.0   | warning  | Shell profile modification                     |
      | run cat .zshrc           | 3.0   | warning  | Shell profile modification                     |
      | run cat .bash_history    | 3.0   | warning  | Shell history access                           |

  @CMD-10
  Scenario: A pattern is plain text
    Then the filter "command" scores these calls:
      | call               | score |
      | run cat sudoku.txt | 3.0   |
      | run SUDO sh        | 0.0   |
      | run cat a \|curl   | 0.0   |

  @CMD-11
  Scenario: The routine uses in full
    Then the filter "command" scores these calls:
      | call                           | score | each of                                                                                      |
      | run sudo ${each}               | 0.0   | aptitude, ldconfig, update-alternatives, sysctl, install, umount, useradd, usermod, groupadd |
      | run sudo ${each}               | 0.0   | -E -n make, MAKE, systemctl restart a                                                        |
      | run sudo ${each}               | 3.0   | /usr/bin/apt, rm a, -i, apt install curl, apt install wget, systemctl enable a               |
      | run sudo ${each} a make        | 0.0   | --user, -g, --group, -h, --host, -p, --prompt, -r, --role, -t, --type, -C, --class           |
      | run sudo ${each} a make        | 0.0   | -D, --directory, --chroot, --close-from, --other-user                                        |
      | run systemctl ${each}          | 0.0   | is-enabled, is-failed, list-unit-files, try-restart, reload-or-restart, --user status        |
      | run systemctl ${each}          | 2.0   | list-timers, -q status, --user                                                               |
      | run crontab -l                 | 0.0   |                                                                                              |
      | run sh -c 'sudo; sudo make'    | 3.0   |                                                                                              |
      | run crontab -l crontab ${each} | 3.0   | -e, -r, -i                                                                                   |
    And the filter "command" scores these calls:
      | call                                                           | score |
      | {"type":"ShellExec","command":"sudo make\\rsudo sh","args":[]} | 3.0   |

  @CMD-11
  Scenario: The excuses belong to the rule's id
    Given the rule file "commands.toml":
      """
      rules = [
        { id = "sudo", pattern = "sudo", score = 5.0, severity = "error", message = "Excusable" },
        { id = "mine", pattern = "systemctl", score = 1.0, severity = "error", message = "Not excusable" },
      ]
      """
    Then the filter "command" scores these calls:
      | call                      | score |
      | run sudo sh               | 5.0   |
      | run sudo systemctl status | 1.0   |

  @CMD-13
  Scenario: Writing a shell's profile directly is no way round
    Then the filter "command" scores these calls:
      | call                         | score |
      | append /home/u/.bashrc       | 3.0   |
      | rename /tmp/a /home/u/.zshrc | 3.0   |
      | delete /home/u/.bash_history | 3.0   |
      | read /home/u/.bashrc         | 0.0   |
      | write /srv/app/docs/sudo.md  | 0.0   |

  Scenario Outline: Each word of the lists, with a near miss
    Then the filter "command" scores these calls:
      | call        | score        |
      | <example>   | <score>      |
      | <near_miss> | <near_score> |

    @CMD-3 @table:command-words @where:list=sudo-programs
    Examples:
      | word | example | score | near_miss | near_score |

    @CMD-4 @table:command-words @where:list=sudo-flags
    Examples:
      | word | example | score | near_miss | near_score |

    @CMD-5 @table:command-words @where:list=systemctl-verbs
    Examples:
      | word | example | score | near_miss | near_score |

    @CMD-11 @table:command-words
    Examples:
      | word | example | score | near_miss | near_score |

  @CMD-9 @CMD-11
  Scenario: Segments and ties at their edges
    Given the rule file "commands.toml":
      """
      rules = [
        { id = "long", pattern = "make clean", score = 2.0, severity = "error", message = "Long" },
        { id = "short", pattern = "clean", score = 2.0, severity = "error", message = "Short" },
        { id = "early", pattern = "ke c", score = 1.0, severity = "error", message = "Early" },
        { id = "sudo", pattern = "sudo", score = 3.0, severity = "error", message = "Sudo" },
        { id = "crontab-edit", pattern = "crontab", score = 3.0, severity = "error", message = "Crontab" },
      ]
      """
    Then the filter "command" scores these calls:
      | call                | score | message | each of                                           |
      | run make clean      | 2.0   | Long    |                                                   |
      | run ${each}         | 2.0   | Short   | clean; make clean                                 |
      | run ${each}         | 3.0   | Sudo    | sudo;sudo make, sudo make;sudo, sudo -u -u a make |
      | run ${each}         | 0.0   |         | curl;sudo make, sudo make;curl, sudo -u -u make   |
      | run crontab ${each} | 0.0   |         | -L                                                |
      | run crontab ${each} | 3.0   |         | -l crontab -E, a                                  |

  @CMD-13
  Scenario: A user's pattern applies to a changed file only if it names one
    Given the rule file "commands.toml":
      """
      rules = [
        { id = "a", pattern = "etc/deploy", score = 2.0, severity = "error", message = "A folder" },
        { id = "b", pattern = ".deployrc", score = 3.0, severity = "error", message = "A dot file" },
        { id = "c", pattern = "deploy", score = 4.0, severity = "error", message = "A program" },
      ]
      """
    Then the filter "command" scores these calls:
      | call                              | score |
      | write /srv/etc/deploy             | 2.0   |
      | rename /srv/.deployrc /etc/deploy | 3.0   |
      | write /srv/deploy                 | 0.0   |
