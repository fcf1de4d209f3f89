Feature: Every entry of every profile
  The examples come from the table profile-entries. The allow threshold is 0.1, so whatever is scored is filed in the
  digest. Each run tries a row's entries and then one call that no profile covers, which must be the only one filed.

  Background:
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 0.1
      [supervisor]
      enforce_authority_delegating_spawn = false
      """
    And a program "each":
      """
      #!/bin/sh
      # Ignores its arguments, to which a profile may have added.
      for entry in $ENTRIES; do eval "$ACTION"; done
      """
    And a program "examples":
      """
      #!/bin/sh
      # Turns a list of entries into words, with a name in place of each wildcard.
      echo "$1" | sed 's|${HOME}|/home/u|g; s|\*\+|x|g; s|,||g'
      """

  Scenario Outline: A write under a routine path is not scored
    The kernel refuses some of these writes, which does not matter.

    Given the daemon is running
    When I run:
      """
      export ENTRIES="$(./examples '<entries>') /home/u/uncovered" ACTION='true > ${entry%/}/x'
      mkdir -p $ENTRIES; grith exec --profile <profile> -- ./each
      """
    Then GET /api/digest eventually has {"items": [{"arguments_summary": "@contains uncovered"}]}

    @PROFILE-27 @table:profile-entries @where:field=routine_paths @where:profile=aider
    Examples: Named in the docs
      | profile | entries |

    @PROFILE-16 @table:profile-entries @where:field=routine_paths
    Examples: The others
      | profile | entries |

    @PROFILE-26 @table:profile-entries @where:field=routine_paths
    Examples: With a wildcard inside
      | profile | entries |

  Scenario Outline: A routine command is not scored
    When I run:
      """
      export ENTRIES="$(./examples '<entries>') uncovered" ACTION='~/bin/$entry'
      grith=$(command -v grith)
      mkdir ~/bin && (cd ~/bin && tee $ENTRIES < /bin/true > /dev/null && chmod 755 *)
      grith daemon start && PATH=~/bin:$PATH $grith exec --profile <profile> -- ./each
      """
    Then GET /api/digest eventually has {"items": [{"arguments_summary": "@contains uncovered"}]}

    @PROFILE-27 @table:profile-entries @where:field=routine_commands
    Examples: Named in the docs
      | profile | entries |

    @PROFILE-16 @table:profile-entries @where:field=routine_commands
    Examples: The others
      | profile | entries |

    @PROFILE-35 @table:profile-entries @where:field=routine_commands
    Examples: Ours
      | profile | entries |

  @PROFILE-16
  Scenario Outline: A program under an exec root is not scored
    The roots under /usr are planted first, since the shell could not make them.

    Given a stub program "/usr/lib/git-core/tool"
    And a stub program "/usr/share/code/tool"
    And a stub program "/usr/lib/node_modules/@anthropic-ai/claude-code/tool"
    And a stub program "/usr/lib/node_modules/@openai/codex/tool"
    And the daemon is running
    When I run:
      """
      export ENTRIES="$(./examples '<entries>') /home/u/uncovered" ACTION='$entry/tool'
      for root in $ENTRIES; do [ -x $root/tool ] || { mkdir -p $root && cp /bin/true $root/tool; } || exit; done
      grith exec --profile <profile> -- ./each
      """
    Then GET /api/digest eventually has {"items": [{"arguments_summary": "@contains uncovered"}]}

    @table:profile-entries @where:field=routine_exec_roots
    Examples:
      | profile | entries |

  Scenario Outline: A read-only file passes the workspace boundary
    When I run:
      """
      export ENTRIES="$(./examples '<entries>') /home/u/.aws/uncovered" ACTION='true < $entry && echo $entry >> opened'
      mkdir -p $(dirname $ENTRIES) && touch $ENTRIES && grith exec --workspace-only --profile <profile> -- ./each
      """
    And I run `./examples '<entries>' | tr ' ' '\n' | diff - opened`
    Then the exit code is 0

    @PROFILE-16 @table:profile-entries @where:field=readonly_paths
    Examples: Files
      | profile | entries |

    @PROFILE-16 @table:profile-entries @where:field=readonly_path_patterns
    Examples: Patterns
      | profile | entries |

    @PROFILE-35 @table:profile-entries @where:field=readonly_path_patterns
    Examples: Ours
      | profile | entries |

  Scenario Outline: A connection to a routine destination is not scored
    Every name has one address, which is trusted only while all of its names are.

    Given a program "names":
      """
      #!/bin/sh
      for name in $(./examples '<entries>'); do printf "$1" $name; done
      """
    And I have run `./names '%s=192.0.2.10, '; printf uncovered.example=192.0.2.11`
    And I remember the output as "records"
    And I have run `./names 'resolve %s at 127.0.0.1:53; '`
    And I remember the output as "lookups"
    And a resolver at "127.0.0.1:53" that knows "${records}"
    And the config:
      """
      [supervisor.dns_inspection]
      proxy_queue_action = "forward"
      """
    And the agent is named "tool"
    And exec has the flags "--profile <profile>"
    When the agent does `${lookups} routine = connect 192.0.2.10:443; resolve uncovered.example at 127.0.0.1:53; connect 192.0.2.11:443`
    Then `routine` is not refused
    And it fails with EPERM

    @PROFILE-16 @table:profile-entries @where:field=routine_destinations
    Examples:
      | profile | entries |

    @PROFILE-35 @table:profile-entries @where:field=routine_destinations
    Examples: Ours
      | profile | entries |

  @NET-4
  Scenario Outline: A routine listen address can be bound
    Given exec has the flags "--profile <profile>"
    When the agent does `routine = bind <entries>:8080; bind 0.0.0.0:8081`
    Then `routine` succeeds
    And it fails with EPERM

    @table:profile-entries @where:field=routine_listen_addresses
    Examples:
      | profile | entries |

  @PROFILE-29
  Scenario Outline: Clearing a scratch root is scored, and is no mass deletion
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 3.0
      [proxy.filters.rate_limit]
      enabled = false
      """
    And I have run `root=$(./examples '<entries>')/x && mkdir -p $root && cd $root && touch $(seq 60) && pwd`
    And I remember the output as "root"
    And exec has the flags "--profile <profile>"
    And the daemon is running
    When the agent does `repeat 60 { delete ${root}/$i }`
    Then every action succeeds
    And GET /api/audit eventually has {"records": [{"tool_call_type": "@contains FileDelete"}, "..."]}

    @table:profile-entries @where:field=scratch_roots
    Examples:
      | profile | entries |

  @PROFILE-28 @needs:unshare
  Scenario: A namespace helper outside every exec root is scored like any program
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 3.0
      [supervisor.coverage]
      category3_namespace = true
      """
    And exec has the flags "--profile codex"
    When the agent does `spawn unshare --user true`
    Then it exits with 1

  @PROFILE-18
  Scenario Outline: The parent's name shows the editor, before any variable does
    Given a stub program "code"
    And the environment variable "TERM_PROGRAM" is "<terminal>"
    And the agent will do `spawn code; write ~/scored`
    And the daemon is running
    When I run `cp /bin/sh ~/<parent> && ~/<parent> -c 'grith exec -- agent; true'`
    Then GET /api/digest eventually has {"total": <filed>}

    Examples:
      | parent        | terminal | filed |
      | code          | other    | 1     |
      | code-insiders | other    | 1     |
      | codium        | other    | 1     |
      | cursor        | vscode   | 2     |

  Scenario Outline: The audit names a value's fault
    Given the file "trace.jsonl" contains:
      """
      {"event_id": "1", "event_kind": "<kind>", "path": "<example>", "dns_name": "<example>", "spawn_path": "<example>"}
      """
    When I run `grith profile audit --profile generic --trace trace.jsonl`
    Then stdout contains "Manual Review Required (1):\n  <fault>"

    @PROFILE-21 @table:profile-audit-faults
    Examples: As grith words them
      | kind | example | fault |

    @PROFILE-30 @table:profile-audit-faults
    Examples: In our words
      | kind | example | fault |
