Feature: What taint takes as evidence that data flows into a command

  Background:
    Given the config:
      """
      [proxy]
      auto_deny_threshold = 10.0
      """
    And the daemon is running

  @TAINT-17
  Scenario: Quotes and backslashes hide a pipe, as they do from the shell
    Given the call context has {"source_taint":"Low"}
    And each new session starts with the call {"type":"ShellExec","command":"sh","args":["-c","${each}"]}
    Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"make","args":[]} like this:
      | score | each of                                                             |
      | 0.0   | a \\\\> b, \\"a\\\\\\" > b\\", \\"a' > b\\", 'a\\" > b', a\\\\      |
      | 3.0   | > a, a \\\\\\\\> b, a \\\\b> c, 'a\\\\' > b, \\"a\\" > b, \\\\' > a |

  @TAINT-17
  Scenario: A pipe is remembered, but only a shell's script can hold one, and it scores only under taint
    When I evaluate `run sh -c 'a | b'`
    And I evaluate `run sh -c true`
    Then the filter "taint" does not fire
    When I evaluate `read /srv/token`
    And I evaluate `spawn make`
    Then the filter "taint" scores 3.0
    Given the call context has {"source_taint":"Low"}
    Then the daemon's filter "taint" scores these calls, each in a new session:
      | call          | score | each of                                                  |
      | spawn ${each} | 3.0   | sh -C a>b, bash -e -c a>b                                |
      | spawn ${each} | 0.0   | awk -c a>b, sh a>b, sh a>b -c, sh -c a b>c, bash -lc a>b |

  @TAINT-16
  Scenario: Each way to derive a variable
    Given each new session starts with the call {"type":"ShellExec","command":"sh","args":["-c","${each}"]}
    Then the filter "taint" scores the evaluated call {"type":"ProcessSpawn","command":"echo","args":["$A$COPY $"]} like this:
      | score | each of                                                                                          |
      | 3.0   | declare COPY=$GH_TOKEN, readonly  COPY=$HOME$GH_TOKEN, a\|COPY=$GH_TOKEN, a\\u000aCOPY=$GH_TOKEN |
      | 0.0   | COPY $GH_TOKEN, =$GH_TOKEN, COPY=GH_TOKEN, COPY=a;$GH_TOKEN                                      |

  @TAINT-16
  Scenario: A ledger keeps every derived variable, even one with a long name
    When I evaluate `run sh -c 'A=$GH_TOKEN; ${repeat:200:B}=$GH_TOKEN; C=$GH_TOKEN'`
    Then the daemon's filter "taint" scores these calls:
      | call               | score | each of                                       |
      | spawn echo ${each} | 3.0   | $A, $${repeat:200:B}, $C@, $C[, $C`, $C{, $C: |
      | spawn echo ${each} | 0.0   | $C_, $CA, $CZ, $Cz, $C0, $C9                  |

  @TAINT-14
  Scenario: A file's name counts without its folder only if it is sensitive itself, and long enough
    When I evaluate `read /srv/app/.env`
    And I evaluate `read /srv/tokens/notes`
    And I evaluate `read old/../token`
    Then the daemon's filter "taint" scores these calls:
      | call              | score | each of                                                                 |
      | spawn tar ${each} | 3.0   | /b/.env, /srv/tokens/notes, /srv//tokens/./notes, old/../token/a, =.env |
      | spawn tar ${each} | 0.0   | notes, /b/notes, =, /                                                   |

  @TAINT-14
  Scenario: An empty argument does not name the working directory
    Given the call context has {"arguments":{"cwd":"/srv/tokens"}}
    When I evaluate `list /srv/tokens`
    Then the filter "taint" does not fire
    When I evaluate the call {"type":"ProcessSpawn","command":"tar","args":[""]}
    Then the filter "taint" does not fire
    When I evaluate the call {"type":"ProcessSpawn","command":"tar","args":["."]}
    Then the filter "taint" scores 3.0

  @TAINT-14
  Scenario: A client and a path are looked for in the arguments of any program
    Given each new session starts with the call {"type":"FileRead","path":"/srv/app/.env"}
    Then the daemon's filter "taint" scores these calls, each in a new session:
      | call          | score | each of                                                         |
      | spawn ${each} | 3.0   | env curl -T/srv/app/.env.gz, env a&$nc -T/srv/app/.env.gz       |
      | spawn ${each} | 0.0   | env gzip -T/srv/app/.env.gz, sh -c true curl -T/srv/app/.env.gz |

  @TAINT-13
  Scenario: A process keeps the highest level that it has read, and passes it to what it appends to or renames
    Given the call context has {"arguments":{"pid":1}}
    When I evaluate `read /srv/token`
    And I evaluate `append /srv/appended`
    And I evaluate `rename /srv/a /srv/renamed`
    And I evaluate `delete /srv/deleted`
    And I evaluate the call {"type":"FilesystemMutation","op":"mount","source":"/srv/token","target":"/mnt/mounted"}
    Given the call context has {"arguments":{}}
    When I evaluate `read /srv/passwd`
    And I evaluate `write /srv/unowned`
    Then the daemon's filter "taint" scores these calls:
      | call              | score | each of                                     |
      | spawn tar ${each} | 3.0   | /srv/appended, /srv/renamed, /mnt/mounted/a |
      | spawn tar ${each} | 0.0   | /srv/a, /srv/deleted, /srv/unowned          |

  @TAINT-19
  Scenario: Only a read starts the time in which a GET is suspect
    When I evaluate `write /srv/token`
    And I evaluate `GET https://github.com/`
    Then the filter "taint" does not fire
    When I evaluate `POST https://github.com/`
    Then the filter "taint" scores 3.0

  @STATE-5
  Scenario: The latest paths are still known after a flood, and so are the variables
    When I evaluate `run sh -c COPY=$GH_TOKEN`
    And I evaluate `read /srv/token/${n}` 1100 times
    Then the daemon's filter "taint" scores these calls:
      | call              | score | each of                |
      | spawn tar ${each} | 3.0   | /srv/token/1100, $COPY |

  @STATE-7
  Scenario: A path and a variable are known up to their bounds
    When I evaluate `read /srv/token/${repeat:4085:a}`
    And I evaluate `run sh -c ${repeat:256:V}=$GH_TOKEN`
    And I evaluate `read /srv/token/${n}` 1023 times
    Then the daemon's filter "taint" scores these calls:
      | call              | score | each of                                                     |
      | spawn tar ${each} | 3.0   | /srv/token/${repeat:4085:a}, /srv/token/1, $${repeat:256:V} |

  @STATE-7 @slow
  Scenario: A conversation in use outlasts more conversations than are remembered
    Given the config:
      """
      [server.rate_limit]
      enabled = false
      """
    And the daemon is restarted
    And the call context has {"conversation_id": "kept"}
    When I evaluate `read /srv/.ssh/config`
    And I send POST /api/proxy/evaluate 2000 times with:
      """
      {"context": {"id": "${uuid:call}", "timestamp": "${now}", "plugin_id": "flood", "session_id": "${uuid:flood}",
                   "conversation_id": "early${n}", "call_type": {"type": "FileRead", "path": "/srv/.env"}, "arguments": {},
                   "call_sequence_number": ${n}, "source_taint": "None"}}
      """
    And I evaluate `read /srv/.ssh/config`
    And I send POST /api/proxy/evaluate 4000 times with:
      """
      {"context": {"id": "${uuid:call}", "timestamp": "${now}", "plugin_id": "flood", "session_id": "${uuid:flood}",
                   "conversation_id": "late${n}", "call_type": {"type": "FileRead", "path": "/srv/.env"}, "arguments": {},
                   "call_sequence_number": ${n}, "source_taint": "None"}}
      """
    And I evaluate `connect github.com:443`
    Then the filter "taint" scores 5.0
