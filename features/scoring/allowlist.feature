Feature: Filter 4, allowlist
  The user's own patterns take 1.0 from a call, or add 3.0 to it.

  @ALLOW-1 @ALLOW-6
  Scenario Outline: The printed examples
    Then the golden "<name>" holds

    Examples:
      | name                  |
      | allowlist-env-read    |
      | denylist-tfstate-read |

  Scenario Outline: What a pattern matches
    Given the file "~/.config/grith/filters/allowlist.toml" contains:
      """
      [[allow]]
      pattern = "<pattern>"
      """
    Then the filter "allowlist" scores these calls:
      | call             | score |
      | <matches>        | -1.0  |
      | <does not match> | 0.0   |

    @ALLOW-4
    Examples: Wildcards
      | pattern  | matches          | does not match       |
      | *.log    | read /srv/a.log  | read /srv/a.log.1    |
      | /srv/*   | read /srv/a/b    | read /x/srv/a        |
      | */logs/* | read /srv/logs/a | read /srv/logs       |
      | /srv/a   | read /srv/a      | read /srv/ab         |
      | .env     | read /srv/.env   | read /srv/.env.local |

    @ALLOW-7
    Examples: Targets
      | pattern           | matches                                                  | does not match                                          |
      | *://example.net/* | GET https://example.net/a                                | GET https://example.org/a                               |
      | make test         | run make test                                            | run make install                                        |
      | example.net:443   | {"type":"NetConnect","address":"example.net","port":443} | {"type":"NetConnect","address":"example.net","port":80} |

    @ALLOW-8
    Examples: Everything else is literal
      | pattern | matches      | does not match     |
      | /a/*/b  | read /a/*/b  | read /a/x/b        |
      | ~/Notes | read ~/Notes | read /home/u/Notes |
      | .Log    | read /a.Log  | read /a.log        |

    @ALLOW-9
    Examples: Calls with two paths, or none
      | pattern | matches       | does not match                                     |
      | /a      | rename /a /b  | rename /b /a                                       |
      | /a      | symlink /a /b | symlink /b /c                                      |
      | /a      | symlink /b /a | {"type":"DnsQuery","domain":"/a","query_type":"A"} |

  @ALLOW-2 @ALLOW-3 @ALLOW-4
  Scenario: Both files count, a deny entry comes first, and one entry decides
    Given the file "~/.config/grith/filters/allowlist.toml" contains:
      """
      allow = [{ pattern = "*" }, { pattern = "*.txt" }]
      deny = [{ pattern = "*.csv" }, { pattern = "/srv/a.csv" }]
      """
    And the rule file "allowlist.toml":
      """
      deny = [{ pattern = "*.sql" }]
      """
    Then the filter "allowlist" scores these calls:
      | call            | score | message         |
      | read /srv/a.txt | -1.0  | allowlist: *    |
      | read /srv/a.csv | 3.0   | denylist: *.csv |
      | read /srv/a.sql | 3.0   | denylist: *.sql |

  Scenario Outline: An entry for some callers only
    Given the rule file "allowlist.toml":
      """
      deny = [{ pattern = "*.csv", plugins = [<plugins>] }]
      """
    When I test `read /srv/a.csv`
    Then the filter "allowlist" scores <score>

    @ALLOW-5
    Examples: By name
      | plugins             | score |
      | "codex", "cli-test" | 3.0   |
      | "codex"             | 0.0   |

    @ALLOW-8
    Examples: For all
      | plugins | score |
      | "*"     | 3.0   |

  @ALLOW-6
  Scenario: An allow entry is only a number
    Given the rule file "allowlist.toml":
      """
      allow = [{ pattern = "*" }]
      """
    And the rule file "capabilities.toml":
      """
      grants = [{ plugin = "cli-test", capabilities = ["fs:list"] }]
      """
    When I test `read /srv/a.txt`
    Then the score is 9.0
    And the decision is "DENY"

  @ALLOW-10
  Scenario: The working directory's file comes first, unless it is broken
    Given the file "~/.config/grith/filters/allowlist.toml" contains:
      """
      allow = [{ pattern = "*.txt" }]
      """
    And the rule file "allowlist.toml":
      """
      allow = [{ pattern = "/srv/*" }]
      """
    When I test `read /srv/a.txt`
    Then the filter "allowlist" says "allowlist: /srv/*"
    Given the rule file "allowlist.toml":
      """
      allow = [
      """
    When I test `read /srv/a.txt`
    Then the filter "allowlist" says "allowlist: *.txt"
