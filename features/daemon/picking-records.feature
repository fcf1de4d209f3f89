Feature: Picking records by time and outcome

  Background:
    Given the daemon is running
    And the audit log receives:
      | tool_call_type     | timestamp  | proxy_action | enforcement_outcome | record_type |
      | FileRead(/old)     | ${now-50h} | deny         | auto-deny           | full        |
      | FileRead(/plain)   | ${now-3h}  | allow        | auto-allow          | full        |
      | FileRead(/yes)     | ${now-2h}  | queue        | manual-allow        | full        |
      | FileRead(/no)      | ${now-1h}  | queue        | manual-deny         | full        |
      | FileRead(/routine) | ${now}     | allow        | auto-allow          | compact     |

  Scenario Outline: Both commands pick the same records
    When I run `grith log <flags> | grep -o '(/[a-z]*' | tr -d '(/' | xargs`
    Then stdout is "<records>"
    When I run `grith audit export --format csv <flags> | grep -o '(/[a-z]*' | tr -d '(/' | tac | xargs`
    Then stdout is "<records>"

    @STORY-6
    Examples: By time and outcome
      | flags                        | records          |
      | --since 2d                   | plain yes no     |
      | --since 90m                  | no               |
      | --since 2020-01-02           | old plain yes no |
      | --outcome allowed            | plain yes        |
      | --outcome DENIED             | old no           |
      | --outcome refused            | no               |
      | --outcome denied --limit 1   | no               |
      | --outcome denied --since 24h | no               |

    @STORY-7
    Examples: Routine activity
      | flags            | records    |
      | --all --since 90m | no routine |

  @STORY-6
  Scenario: What is not understood is refused
    When I run `grith log --since soon`
    Then the exit code is 2
    And stderr contains "12h"
    When I run `grith audit export --outcome fine`
    Then the exit code is 2
    And stderr contains "timed-out"

  @STORY-8
  Scenario: An approved and a refused call are different rows
    When I run `grith audit export --format csv --outcome any`
    Then stdout matches "(?s)^timestamp,.*,score,outcome,.*/no\\),queue,[0-9.]+,refused,.*/yes\\),queue,[0-9.]+,approved,"
    When I send GET /api/audit/export?format=csv&outcome=
    Then the body contains ",refused,\n"
    And the body contains ",approved,\n"

  @STORY-15
  Scenario: An hour's calls are counted by outcome
    Given I send GET /api/audit/outcomes?hours=168
    And the audit log receives:
      | tool_call_type | timestamp            | proxy_action | enforcement_outcome |
      | session_start  | 2020-01-02T10:00:00Z | allow        | null                |
      | FileRead(/a)   | 2020-01-02T10:01:00Z | allow        | auto-allow          |
      | FileRead(/b)   | 2020-01-02T10:02:00Z | queue        | manual-allow        |
      | FileRead(/c)   | 2020-01-02T10:03:00Z | queue        | auto-deny-headless  |
      | FileRead(/d)   | 2020-01-02T10:04:00Z | deny         | auto-deny           |
      | session_end    | 2020-01-02T10:05:00Z | allow        | null                |
    When I send GET /api/audit/outcomes?hours=800000
    Then the JSON has {"hours": [{"start": "2020-01-02T10:00:00Z", "allowed": 1, "passed": 1, "queued": 2, "denied": 2}, "..."]}

  @STORY-11
  Scenario: The program has another name
    When I run:
      """
      ln -s "$(readlink /proc/${daemon pid}/exe)" ~/warden
      PATH=/usr/bin:/bin; ~/warden daemon status; ~/warden log --help; ~/warden audit compact --yes
      """
    Then the output matches "(?s)warden dashboard pair.*warden log --limit.*warden daemon stop"
    And the output does not match "grith (dashboard|daemon|log)"

  @STORY-13
  Scenario Outline: How much routine activity is recorded can be set
    Given I have run `grith config set <key> <text>`
    Then the file "~/.config/grith/config.toml" has the TOML `<key> = <saved>`

    @table:config-settable
    Examples:
      | key | text | saved |
