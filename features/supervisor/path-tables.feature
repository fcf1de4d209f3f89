Feature: Every noise path, system tree and unblockable directory
  The examples come from the spec's tables.

  Rule: Noise is not scored

    Background:
      Given a program "each":
        """
        #!/bin/sh
        # Runs an action on each pattern of a list, with a name in place of each wildcard.
        for path in $(echo "$1" | sed 's|, | |g; s|\( \|^\)\*|\1/home/u/x|g; s|\*|x|g'); do eval "$2"; done
        """

    Scenario Outline: A write to a noise path is not filed, and one to another path is
      With the allow threshold at 0.1, each write that is scored is filed in the digest. The kernel refuses most of these
      writes, which does not matter.

      Given the config:
        """
        [proxy]
        auto_allow_threshold = 0.1
        """
      And the daemon is running
      When I run `grith exec -- ./each '<patterns>, /dev/shm/scored' 'true >> $path'`
      Then GET /api/digest eventually has {"items": [{"arguments_summary": "@contains scored"}]}

      @LOCAL-1 @table:noise-paths
      Examples: Named in the docs
        | group | patterns |

      @LOCAL-7 @table:noise-paths @where:group=plumbing
      Examples: Devices and certificates
        | group | patterns |

      @LOCAL-7 @table:noise-paths @where:group=cache
      Examples: Caches
        | group | patterns |

      @LOCAL-7 @table:noise-paths @where:group=bytecode
      Examples: Bytecode
        | group | patterns |

      @LOCAL-16 @table:noise-paths
      Examples: Ours
        | group | patterns |

    @LOCAL-7
    Scenario Outline: A read of a system setting is not scored, and one of another file is
      Given the config:
        """
        [supervisor.noise_reduction]
        ignore_read_only = false
        """
      When I run `grith exec --syscall-log /var/tmp/calls.log -- ./each '<patterns>, /etc/other/x' 'true < $path'`
      And I run `grep -o 'FileRead([^)]*x)' /var/tmp/calls.log`
      Then stdout is "FileRead(/etc/other/x)"

      @table:noise-paths @where:group=settings
      Examples:
        | patterns |

  Rule: What every program needs stays within reach

    @WORKSPACE-4
    Scenario Outline: A system tree can be read from inside the workspace boundary
      Given a file "<example>"
      And a file "/srv<example>"
      And exec has the flags "--workspace-only"
      When the agent does `look = read <example>; read /srv<example>`
      Then `look` succeeds
      And it fails with EPERM

      @table:system-trees
      Examples:
        | example |

    @WORKSPACE-10
    Scenario Outline: An answer that blocks such a directory denies only its own call
      Given a secret in "main.tfstate"
      When the agent does `first = read main.tfstate; list <example>` on a terminal
      And I answer the review by blocking "<example>" for "read"
      Then `first` fails with EPERM
      And it succeeds

      @table:unblockable-directories
      Examples:
        | example |
