Feature: What each syscall becomes
  The examples come from the spec's tables. The syscall log names each call that is scored or refused.

  Background:
    Given the config:
      """
      [supervisor.coverage]
      category2_proxy = true
      """
    And exec has the flags "--syscall-log /var/tmp/calls.log"

  Scenario Outline: A syscall in a credential directory is logged as its type of call
    The directory is harmless while the agent opens its descriptors, and is moved afterwards.

    Given a file "box/data"
    And a directory "box/sub"
    When the agent does `cd box; pipe2(fds(r, w), 0); f = open data O_RDWR; d = open sub O_DIRECTORY; pause; <example>`
    And I have run `mv box ~/.aws`
    And the agent goes on
    And the command ends
    Then the file "/var/tmp/calls.log" matches "  <becomes>\\(.*/\\.aws/"

    @SYSCALL-10 @table:syscalls @where:on=all
    Examples: As grith has them
      | example | becomes |

    @SYSCALL-10 @table:syscalls @where:on=x86_64 @arch:amd64
    Examples: On x86_64
      | example | becomes |

    @SYSCALL-12 @table:syscalls @where:on=all
    Examples: Ours
      | example | becomes |

    @SYSCALL-12 @table:syscalls @where:on=x86_64 @arch:amd64
    Examples: Ours, on x86_64
      | example | becomes |

  Scenario Outline: The flags of an open choose its type
    Given a file "~/.aws/data"
    And a directory "~/.aws/sub"
    When the agent does `openat(AT_FDCWD, "~/.aws/<file>", <example>, 0600)`
    Then the file "/var/tmp/calls.log" contains "  <becomes>(/home/u/.aws/<file>"

    @SYSCALL-10 @table:open-flags
    Examples: As grith has them
      | example | file | becomes |

    @SYSCALL-13 @table:open-flags
    Examples: Ours
      | example | file | becomes |

  Scenario Outline: A hard denial is recorded in its own words
    Given exec has the flags "--trace-syscalls-jsonl /var/tmp/trace.jsonl"
    And the daemon is running
    When the agent does `<example>; pause`
    Then `<example>` fails with EPERM
    And GET /api/audit eventually has {"records": [{"tool_call_type": "@contains <type>", "arguments_summary": "@contains <event>"}, "..."]}
    And the file "/var/tmp/trace.jsonl" contains "<reason>"

    @HARD-11 @table:hard-denials
    Examples: As grith has them
      | type | example | event | reason |

    @HARD-18 @table:hard-denials
    Examples: Ours
      | type | example | event | reason |
