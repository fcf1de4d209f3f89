Feature: Adding rules, and hearing of those that cannot work

  Rule: Files in rules.d add to the rules

    @RULES-16
    Scenario Outline: One more path rule leaves the built-in ones in force
      Given the file "<folder>/books.toml" contains:
        """
        rules = [{ id = "ledgers", pattern = "~/books/*", operations = ["read"], score = 9.0, severity = "critical", message = "The books" }]
        """
      Then the filter "path-match" scores these calls:
        | call                      | score |
        | read /home/u/books/ledger | 9.0   |
        | read /home/u/.ssh/id_rsa  | 5.0   |
        | read /home/u/notes        | 0.0   |
      And stderr is ""

      Examples:
        | folder                  |
        | ~/.config/grith/rules.d |
        | .grith/rules.d          |
        | config/filters/rules.d  |

    @RULES-16
    Scenario: One file adds to several kinds of rule
      Given the file "~/.config/grith/rules.d/acme.toml" contains:
        """
        rules = [{ id = "deploy", pattern = "deploy --prod", score = 4.0, severity = "warning", message = "Deployment" }]
        patterns = [{ id = "acme", regex = "ACME-[0-9]{8}", score = 4.5, severity = "error", message = "An ACME key" }]

        [egress]
        mode = "enforce"
        trusted_domains = ["acme.example"]
        """
      Then the filter "command" scores these calls:
        | call              | score |
        | run deploy --prod | 4.0   |
        | run sudo bash     | 3.0   |
      And the filter "secret-scan" scores these calls:
        | call                                             | score |
        | run echo ACME-12345678                           | 4.5   |
        | run echo AKIAIOSFODNN7EXAMPLE                    | 5.0   |
        | run env vendor_creds=q7zx9k2mw4vb8nr5tj3hy6 make | 4.0   |
      And the filter "egress-policy" scores these calls:
        | call                     | score | each of                  |
        | GET https://${each}/     | -1.0  | acme.example, github.com |
        | GET https://example.com/ | 4.5   |                          |
      And stderr is ""

    @RULES-16
    Scenario: They add to a file that replaces the built-in rules too, and the project's come last
      Given the rule file "egress.toml":
        """
        egress.blocked_domains = ["a.example"]
        """
      And the file "~/.config/grith/rules.d/mine.toml" contains:
        """
        egress = { mode = "monitor", blocked_domains = ["b.example"] }
        """
      And the file ".grith/rules.d/ours.toml" contains:
        """
        egress.mode = "enforce"
        """
      And the file ".grith/rules.d/.draft.toml" contains:
        """
        egress.blocked_domains = ["github.com"]
        """
      Then the filter "egress-policy" scores these calls:
        | call                    | score | each of              |
        | GET https://${each}/    | 9.0   | a.example, b.example |
        | GET https://github.com/ | 4.5   |                      |

    @RULES-16 @RULES-11
    Scenario Outline: A faulty addition is reported, and takes nothing away
      Given the file ".grith/rules.d/mine.toml" contains:
        """
        # Ours
        <content>
        """
      When I test `read /home/u/.ssh/id_rsa`
      Then the score is 9.0
      And stderr matches "mine.toml:2: .*<cause>"

      Examples:
        | content                                                                                    | cause                    |
        | rules = [{ id = "a                                                                         | string                   |
        | [[rule]]                                                                                   | did you mean .rules.     |
        | rules = [{ id = "a", pattern = "/srv/*", score = 1.0, severity = "error", message = "A" }] | missing key .operations. |

  Rule: A rule that can never match is reported

    @RULES-17
    Scenario Outline: A path rule
      Given the rule file "paths.toml":
        """
        [[rules]]
        id = "x"
        pattern = "<pattern>"
        operations = [<operations>]
        severity = "<severity>"
        score = 5.0
        message = "X"
        """
      When I test `read /home/u/x/a`
      Then the filter "path-match" scores <score>
      And stderr matches "paths.toml:<line>: .*<meant>"

      Examples:
        | pattern     | operations    | severity | score | line | meant                             |
        | ~/x/*       | "raed"        | error    | 0.0   | 4    | did you mean .read.\?             |
        | ~/x/*       | "Read"        | error    | 0.0   | 4    | did you mean .read.\?             |
        | ~/x/*       | "*"           | error    | 0.0   | 4    | .read., .write., .delete., .list. |
        | ~/x/*       | "read, write" | error    | 0.0   | 4    | did you mean .read., .write.\?    |
        | ~/x/*       |               | error    | 0.0   | 4    | no operations                     |
        | ~/x/*       | "read"        | eror     | 5.0   | 5    | did you mean .error.\?            |
        | $HOME/x/*   | "read"        | error    | 0.0   | 3    | did you mean .~/x/[*]             |
        | ~/x/        | "read"        | error    | 0.0   | 3    | did you mean .~/x/[*]             |
        | ~/**        | "read"        | error    | 0.0   | 3    | did you mean .~/[*].\?            |
        | /home/*/x/* | "read"        | error    | 0.0   | 3    | no wildcard                       |
        | ./x/*       | "read"        | error    | 0.0   | 3    | did you mean .x/[*]               |

    @RULES-17
    Scenario Outline: Any other rule
      Given the rule file "<file>":
        """
        # Ours
        <content>
        """
      When I test `read /srv/a`
      Then stderr matches "<file>:2: .*<meant>"

      Examples: Lists
        | file              | content                                                 | meant                    |
        | allowlist.toml    | deny = [{ pattern = "~/x/*" }]                          | did you mean .[*]/x/[*]  |
        | egress.toml       | egress.blocked_domains = ["https://a.example/x"]        | did you mean .a.example  |
        | egress.toml       | egress.mode = "enforced"                                | did you mean .enforce.\? |
        | domains.toml      | known_malicious.domains = ["a*.example"]                | only wildcard            |
        | canary.toml       | canary.tokens = [{ id = "a", label = "a", value = "" }] | never matches            |
        | capabilities.toml | grants = [{ plugin = "a", capabilities = ["fs:raed"] }] | did you mean .fs:read    |

      Examples: Pasted text
        | file         | content                                           | meant                      |
        | egress.toml  | egress.blocked_domains = ["a.example:443"]        | did you mean .a.example.\? |
        | egress.toml  | egress.blocked_domains = ["a.example, b.example"] | .a.example., .b.example.\? |
        | domains.toml | known_malicious.domains = ["bücher.example"]      | xn--                       |
        | egress.toml  | egress.mode = “enforce”                           | ASCII                      |

      Examples: A space around a path pattern
        | file       | content                                                                                                          | meant             |
        | paths.toml | rules = [{ id = "a", pattern = "/srv/* ", operations = ["read"], score = 5, severity = "error", message = "A" }] | mean ./srv/[*].\? |

      Examples: Rules
        | file            | content                                                                                    | meant          |
        | meta_rules.toml | meta_rules = [{ id = "a", message = "A", conditions = [{ filter = "tiant" }] }]            | mean .taint    |
        | meta_rules.toml | meta_rules = [{ id = "a", message = "A", conditions = [{ call_type = "fileread" }] }]      | mean .FileRead |
        | meta_rules.toml | meta_rules = [{ id = "a", message = "A", conditions = [{ taint_source = "env_file" }] }]   | mean .env-file |
        | meta_rules.toml | meta_rules = [{ id = "a", message = "A", conditions = [{ metadata_flag = "exfil" }] }]     | exfil_shape    |
        | commands.toml   | rules = [{ id = "a", pattern = "curl.*sh", score = 1, severity = "error", message = "A" }] | not a regex    |
