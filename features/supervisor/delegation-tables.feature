Feature: Every delegating program, and every word of their command lines
  The examples come from the spec's tables. The thresholds are so high that no score stops anything, so whatever is
  stopped was escalated. The programs are stubs that only note that they ran.

  Background:
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 9.9
      auto_deny_threshold = 10.0
      [proxy.filters.rate_limit]
      enabled = false
      """
    And a program "each":
      """
      #!/bin/sh
      # Runs a command for each word of a list, and notes the words for which it succeeds.
      touch passed
      for word in $(echo "$1" | tr -d ,); do eval "$2" && printf '%s\n' "$word" >> passed; done
      """

  Scenario Outline: The program is killed, and one with a longer name is not
    Given a stub program "<program>"
    And a stub program "<program>x"
    When the agent does `other = spawn <program>x <example>; spawn <program> <example>`
    Then `other` succeeds
    And it is killed by SIGKILL

    @DELEGATE-1 @table:delegating-programs
    Examples: Named in the docs
      | program | example |

    @DELEGATE-9 @table:delegating-programs
    Examples: The others
      | program | example |

  @DELEGATE-10
  Scenario Outline: Each query runs, and an unknown verb does not
    Given a stub program "<grammar>"
    When I run `grith exec -- ./each '<words>, unknown' '<grammar> $word'`
    And I run `paste -s -d , passed | sed 's/,/, /g'`
    Then stdout is "<words>"

    @table:delegation-words @where:role=query
    Examples:
      | grammar | words |

  @DELEGATE-10
  Scenario Outline: An action anywhere spoils a query
    Given a stub program "<grammar>"
    When I run `grith exec -- ./each '<words>, app' '<grammar> <query> $word'`
    Then the file "passed" is "app"

    @table:delegation-words @where:role=action
    Examples:
      | grammar | query | words |

  @DELEGATE-10
  Scenario Outline: The value of an option is not the verb
    Given a stub program "<grammar>"
    When I run `grith exec -- ./each '<words>, --plain' '<grammar> $word value <query>'`
    And I run `paste -s -d , passed | sed 's/,/, /g'`
    Then stdout is "<words>"

    @table:delegation-words @where:role=valued
    Examples:
      | grammar | query | words |

  @DELEGATE-11
  Scenario Outline: Each verb that sends input is queued, and another is not
    Given a stub program "<program>"
    And the daemon is running
    When I run `grith exec -- ./each 'version, <verbs>' '<program> $word'`
    And I run `echo <verbs> | wc -w`
    And I remember the output as "count"
    Then GET /api/digest eventually has {"total": ${count}}

    @table:input-programs
    Examples:
      | program | verbs |

  Scenario Outline: A multicall program is not pinned
    Given a stub program "tools/<program>"
    And a symlink "tools/at" to "<program>"
    And a symlink "tools/tidy" to "<program>"
    And the agent will do `applet = spawn tidy; spawn at now`
    When I run `PATH="$PWD/tools:$PATH" grith exec -- agent`
    Then `applet` succeeds
    And it is killed by SIGKILL

    @DELEGATE-8 @table:multicall-programs
    Examples: Named in the docs
      | program |

    @DELEGATE-17 @table:multicall-programs
    Examples: The others
      | program |
