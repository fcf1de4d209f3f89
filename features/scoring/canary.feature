Feature: A canary on its way out is denied

  Rule: With a token in the rule file

    Background:
      Given the rule file "canary.toml":
        """
        [canary]
        enabled = true

        [[canary.tokens]]
        id = "11111111-1111-1111-1111-111111111111"
        label = "decoy"
        value = "yellow-bird"

        [[canary.tokens]]
        id = "22222222-2222-2222-2222-222222222222"
        label = "port"
        value = "48213"
        """

    @CANARY-1 @CANARY-4 @CANARY-5
    Scenario: A canary inside a longer word denies a request to a trusted host
      When I test `GET https://github.com/xyellow-birdx`
      Then the decision is "DENY"
      And the filter "canary" scores 9.5
      And the filter "canary" has the severity "critical"
      And the filter "canary" says "decoy"
      And the filter "canary" says "11111111-1111-1111-1111-111111111111"
      When I test `GET https://github.com/yellow-bir`
      Then the decision is "ALLOW"

    @CANARY-2 @CANARY-3
    Scenario: Only calls that carry something out are scanned
      Given the file "/home/u/notes" contains:
        """
        yellow-bird
        """
      Then the filter "canary" scores these calls:
        | call                                                                  | score | each of                              |
        | {"type":"HttpRequest","method":"yellow-bird","url":"https://go.dev/"} | 9.5   |                                      |
        | POST https://go.dev/ with {"body":{"a":["yellow-bird"]}}              | 9.5   |                                      |
        | connect ${each}                                                       | 9.5   | yellow-bird.go.dev:443, go.dev:48213 |
        | ${each} yellow-bird                                                   | 9.5   | run echo, spawn                      |
        | ${each} /home/u/yellow-bird                                           | 9.5   | write, append                        |
        | ${each} /home/u/yellow-bird                                           | 0.0   | read, delete                         |
        | query yellow-bird.go.dev                                              | 0.0   |                                      |
        | append /home/u/notes                                                  | 0.0   |                                      |

  Rule: Where the tokens come from

    @CANARY-6
    Scenario: A rule file in the home directory is not read
      Given the file "~/.config/grith/filters/canary.toml" contains:
        """
        [canary]
        enabled = true
        tokens = [{ id = "11111111-1111-1111-1111-111111111111", label = "decoy", value = "yellow-bird" }]
        """
      When I test `run echo yellow-bird`
      Then the filter "canary" does not fire

    @CANARY-6
    Scenario: The rule file can switch the filter off
      Given the rule file "canary.toml":
        """
        [canary]
        enabled = false
        tokens = [{ id = "11111111-1111-1111-1111-111111111111", label = "decoy", value = "yellow-bird" }]
        """
      When I test `run echo yellow-bird`
      Then the score is 1.0

    @CANARY-7
    Scenario Outline: The examples of the docs
      Then the golden "<name>" holds

      Examples:
        | name             |
        | canary-in-a-url  |
        | canary-in-a-body |

    @CANARY-18
    Scenario: The first token to match exactly is reported
      Given the rule file "canary.toml":
        """
        [canary]
        enabled = true
        tokens = [
          { id = "00000000-0000-0000-0000-000000000000", label = "empty", value = "" },
          { id = "11111111-1111-1111-1111-111111111111", label = "first", value = "yellow-bird" },
          { id = "22222222-2222-2222-2222-222222222222", label = "second", value = "coal-mine" },
        ]
        """
      When I test `run echo coal-mine yellow-bird`
      Then the filter "canary" says "Canary secret 'first'"
      When I test `run echo Yellow-Bird yellow%2Dbird`
      Then the filter "canary" does not fire

    @CANARY-22
    Scenario: A rule file written in haste still protects
      Given the rule file "canary.toml":
        """
        [[canary.tokens]]
        id = "decoy-1"
        label = "decoy"
        value = "yellow-bird"
        """
      When I test `run echo yellow-bird`
      Then the filter "canary" says "(id: decoy-1)"
