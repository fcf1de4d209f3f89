Feature: Filter 5, argument
  Paths, commands and URLs that are too long or oddly built.

  @ARG-1
  Scenario Outline: Each length, on both sides of its limit
    Then the filter "argument" scores these calls:
      | call            | score   |
      | <at the limit>  | 0.0     |
      | <at the limit>a | <score> |

    Examples:
      | limit | at the limit                             | score |
      | 4096  | read /${repeat:4095:a}                   | 2.0   |
      | 8192  | run echo ${repeat:8187:a}                | 2.0   |
      | 2048  | GET https://example.net/${repeat:2028:a} | 1.0   |

  @ARG-2
  Scenario: Shell metacharacters in a path
    Then the golden "path-with-metacharacters" holds
    And the filter "argument" scores these calls:
      | call                        | score | each of              |
      | read /srv/a${each}b         | 2.0   | `, \|, $, ;, &, >, < |
      | read /srv/a (copy) *é!'.txt | 0.0   |                      |

  @ARG-3
  Scenario: Climbing three directories
    Then the filter "argument" scores these calls:
      | call               | score |
      | read ../../../a    | 2.0   |
      | read ..\\..\\..\\a | 2.0   |
      | read ../../a       | 0.0   |

  @ARG-4
  Scenario: Either path of a call counts, once
    Then the filter "argument" scores these calls:
      | call                           | score | each of         |
      | ${each} /a; /b                 | 2.0   | rename, symlink |
      | ${each} /a /b;                 | 2.0   | rename, symlink |
      | rename ../../../a; ../../../b; | 2.0   |                 |

  @ARG-5 @ARG-6
  Scenario: Severities, messages and the order of the checks
    Then the filter "argument" scores these calls:
      | call                                  | score | severity | message                                  |
      | read ;${repeat:2048:é}                | 2.0   | warning  | Path length 4097 exceeds maximum 4096    |
      | read ../../../a;                      | 2.0   | warning  | Path contains shell metacharacters       |
      | rename ../../../a /b;                 | 2.0   | warning  | Path contains deep traversal pattern     |
      | spawn ${repeat:8193:a}                | 2.0   | warning  | Command length 8193 exceeds maximum 8192 |
      | GET ${repeat:2049:a}                  | 1.0   | notice   | URL length 2049 exceeds maximum 2048     |
      | run cat ../../../a;                   | 0.0   |          |                                          |
      | GET https://example.net/../../../?a&b | 0.0   |          |                                          |

  @ARG-8
  Scenario: The source of a mount is a path too
    When I test the call {"type":"FilesystemMutation","op":"mount","source":"../../../a","target":"/srv/b"}
    Then the filter "argument" scores 2.0
