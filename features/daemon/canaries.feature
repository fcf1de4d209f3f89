Feature: Canaries are managed by rule file, command and API

  Rule: The API changes the running daemon

    Background:
      Given the daemon is running

    @CANARY-13 @CANARY-14 @CANARY-16 @CANARY-17 @CANARY-12
    Scenario: A token is added, rotated and removed
      When I send POST /api/canaries with {"label":"decoy","value":"yellow-bird"}
      Then the status is 201
      And the JSON has {"id":"@uuid","label":"decoy","value_prefix":"yell..."}
      And the body does not contain "yellow"
      When I remember the JSON at "id" as "id"
      And I evaluate the call {"type":"ShellExec","command":"echo","args":["yellow-bird"]}
      Then the filter "canary" scores 9.5
      When I send POST /api/canaries/${id}/rotate with {"value":"coal-mine"}
      Then the JSON has {"id":"${id}","label":"decoy","value_prefix":"coal..."}
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["yellow-bird"]}
      Then the filter "canary" does not fire
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["coal-mine"]}
      Then the filter "canary" scores 9.5
      When I send GET /api/canaries
      Then the JSON has {"total":1,"items":[{"id":"${id}","label":"decoy","value_prefix":"coal..."}]}
      And the body does not contain "coal-mine"
      When I send DELETE /api/canaries/${id}
      Then the JSON has {"status":"removed","id":"${id}"}
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["coal-mine"]}
      Then the filter "canary" does not fire
      When I send GET /api/canaries
      Then the JSON has {"total":0,"items":[]}

    @CANARY-13 @CANARY-14
    Scenario: A generated value is not shown either
      When I send POST /api/canaries with {"label":"decoy","generate":true}
      Then the status is 201
      And the JSON has {"value_prefix":"@matches ^[0-9a-f]{4}\\.\\.\\.$","value":"@absent"}

    @CANARY-15 @CANARY-17
    Scenario: Bad requests are refused
      When I send POST /api/canaries with {"label":"","value":"yellow-bird"}
      Then the status is 400
      And the JSON has {"code":"INVALID_LABEL"}
      When I send POST /api/canaries with {"label":"decoy"}
      Then the status is 400
      And the JSON has {"code":"INVALID_VALUE"}
      When I send POST /api/canaries with {"label":"decoy","value":"yellow-bird","generate":true}
      Then the JSON has {"code":"INVALID_VALUE"}
      When I send POST /api/canaries with {"label":"decoy","value":""}
      Then the JSON has {"code":"INVALID_VALUE"}
      When I send POST /api/canaries/${uuid:none}/rotate with {"generate":true}
      Then the status is 404
      And the JSON has {"code":"NOT_FOUND"}
      When I send DELETE /api/canaries/${uuid:none}
      Then the status is 404
      And the JSON has {"code":"NOT_FOUND"}
      When I send GET /api/canaries
      Then the JSON has {"total":0}

    @CANARY-21
    Scenario: A change by command reaches the daemon, and one by API outlasts it
      Given I have run `grith canary add --label first --value yellow-bird`
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["yellow-bird"]}
      Then the filter "canary" scores 9.5
      When I send POST /api/canaries with {"label":"second","value":"coal-mine"}
      And I remember the JSON at "id" as "id"
      And the daemon is restarted
      And I evaluate the call {"type":"ShellExec","command":"echo","args":["coal-mine"]}
      Then the filter "canary" scores 9.5
      And the file "~/.config/grith/canaries.toml" has mode 0600
      Given I have run `grith canary remove ${id}`
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["coal-mine"]}
      Then the filter "canary" does not fire
      When I test the call {"type":"ShellExec","command":"echo","args":["yellow-bird"]}
      Then the filter "canary" scores 9.5

    @CANARY-21
    Scenario: An edit of the saved file is seen even if it keeps the file's time
      Given I have run `grith canary add --label first --value yellow-bird`
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["coal-mine"]}
      Then the filter "canary" does not fire
      Given I have run `f=~/.config/grith/canaries.toml; cp -p $f old && sed s/yellow-bird/coal-mine/ old > $f && touch -r old $f`
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["coal-mine"]}
      Then the filter "canary" scores 9.5

    @CANARY-21
    Scenario Outline: So is one that keeps its size
      Given I have run `grith canary add --label first --value yellow-bird`
      When I evaluate `run echo yellow-lark`
      Then the filter "canary" does not fire
      Given I have run `f=~/.config/grith/canaries.toml; sed s/bird/lark/ $f > $f.new && <edit>`
      When I evaluate `run echo yellow-lark`
      Then the filter "canary" scores 9.5

      Examples:
        | edit                                      |
        | touch -r $f $f.new && mv $f.new $f        |
        | cat $f.new > $f && touch -d 2001-01-01 $f |

    @CANARY-25
    Scenario: The saved file is damaged, and then deleted, under a running daemon
      Given I have run `grith canary add --label first --value yellow-bird`
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["yellow-bird"]}
      Then the filter "canary" scores 9.5
      Given I have run `echo '[[tokens' >> ~/.config/grith/canaries.toml`
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["yellow-bird"]}
      Then the filter "canary" scores 9.5
      Given I have run `rm ~/.config/grith/canaries.toml`
      When I evaluate the call {"type":"ShellExec","command":"echo","args":["yellow-bird"]}
      Then the filter "canary" does not fire

    @CANARY-24
    Scenario: A label or value has a limit, and a short value is not given away
      When I send POST /api/canaries with {"label":"${repeat:1025:a}","value":"yellow-bird"}
      Then the JSON has {"code":"INVALID_LABEL"}
      When I send POST /api/canaries with {"label":"decoy","value":"${repeat:1025:a}"}
      Then the JSON has {"code":"INVALID_VALUE"}
      When I send POST /api/canaries with {"label":"\u001b[2J${repeat:1020:a}","value":"1234"}
      Then the JSON has {"value_prefix":"..."}
      When I run `grith canary list`
      Then stdout contains "aaaa"
      And stdout does not contain "\x1b"

  Rule: The rule file is read at start

    Background:
      Given the rule file "canary.toml":
        """
        [canary]
        enabled = true

        [[canary.tokens]]
        id = "11111111-1111-1111-1111-111111111111"
        label = "decoy"
        value = "yellow-bird"
        """

    @CANARY-8
    Scenario: The daemon denies a token of the file
      Given the daemon is running
      When I evaluate the call {"type":"NetConnect","address":"yellow-bird.github.com","port":443}
      Then the decision is "DENY"
      And the filter "canary" names the rule "canary-secret-detected"
      When I send GET /api/canaries
      Then the JSON has {"total":1,"items":[{"id":"11111111-1111-1111-1111-111111111111","label":"decoy"}]}

    @CANARY-21
    Scenario: A token of the file can be removed from the running daemon, and an added one stands beside it
      Given the daemon is running
      When I send POST /api/canaries with {"label":"added","value":"coal-mine"}
      Then the daemon's filter "canary" scores these calls:
        | call             | score | each of                |
        | run echo ${each} | 9.5   | yellow-bird, coal-mine |
      When I send DELETE /api/canaries/11111111-1111-1111-1111-111111111111
      Then the daemon's filter "canary" scores these calls:
        | call                 | score |
        | run echo yellow-bird | 0.0   |
        | run echo coal-mine   | 9.5   |

    @CANARY-19
    Scenario: The commands see the file's tokens
      When I run `grith canary list`
      Then stdout contains "Registered canary tokens (1):\n  11111111-1111-1111-1111-111111111111 | decoy | yellow-bird"
      When I run `grith canary remove 11111111-1111-1111-1111-111111111111`
      Then stdout contains "Removed canary 11111111-1111-1111-1111-111111111111"
      When I run `grith canary rotate 11111111-1111-1111-1111-111111111111 --value ' coal-mine '`
      Then stdout matches "Rotated canary:\n  old id: 11111111-[-1]{27}\n  new id: [0-9a-f]{8}-[0-9a-f]{4}-4[-0-9a-f]{21}\n  label:  decoy\n  value:  coal-mine"
      When I run `grith canary remove 22222222-2222-2222-2222-222222222222`
      Then stdout contains "Canary not found: 22222222-2222-2222-2222-222222222222"
      And the exit code is 0

  Rule: The canary command

    @CANARY-9 @CANARY-10 @CANARY-11
    Scenario: A token needs a label, and takes a value or makes one up
      When I run `grith canary add --generate`
      Then the exit code is not 0
      When I run `grith canary list`
      Then the output contains "No canary tokens registered."
      When I run `grith canary add --label db-password --generate`
      Then the output matches "Added canary:\n  id:    [-0-9a-f]{36}\n  label: db-password\n  value: [0-9a-f]{48}\\b"
      When I run `grith canary add --label decoy --value yellow-bird`
      Then the output contains "  value: yellow-bird"

    @CANARY-20
    Scenario Outline: A mistake is named
      When I run `grith canary <arguments>`
      Then the exit code is not 0
      And the output matches "<error>"

      Examples:
        | arguments                          | error                                                       |
        | add --label a --value b --generate | use either value or generate, not both\|cannot be used with |
        | add --label a                      | missing value .or set generate=true.                        |
        | add --label a --value ' '          | value cannot be empty                                       |
        | remove seven                       | invalid canary ID: seven                                    |

    @CANARY-26
    Scenario: A thousand tokens can be added
      Given the file "~/.config/grith/canaries.toml" contains:
        """
        version = 1
        """
      And I have run `seq 999 | sed 's/.*/[[tokens]]\nid = "&"\nlabel = "a"\nvalue = "bird&"/' >> ~/.config/grith/canaries.toml`
      And I have run `grith canary add --label last --value ${repeat:1024:a}`
      When I run `grith canary add --label more --generate`
      Then the exit code is 1
      And stderr contains "1000"

    @CANARY-21
    Scenario: Removing or rotating one token leaves the others, and takes its id in any case
      Given the file "~/.config/grith/canaries.toml" contains:
        """
        version = 1
        tokens = [
          { id = "aaaaaaaa-1111-1111-1111-111111111111", label = "first", value = "yellow-bird" },
          { id = "bbbbbbbb-1111-1111-1111-111111111111", label = "second", value = "coal-mine" },
          { id = "cccccccc-1111-1111-1111-111111111111", label = "third", value = "early-warning" },
        ]
        """
      And I have run `grith canary rotate AAAAAAAA-1111-1111-1111-111111111111 --value new-song`
      And I have run `grith canary remove BBBBBBBB-1111-1111-1111-111111111111`
      When I run `grith canary list`
      Then stdout contains "| first | new-song"
      And stdout contains "| third | early-warning"
      And stdout does not match "yellow-bird|coal-mine"

    @CANARY-23
    Scenario Outline: A saved file that cannot be used is left alone
      Given the file "~/.config/grith/canaries.toml" contains:
        """
        <content>
        """
      When I run `grith canary add --label decoy --generate`
      Then the exit code is 1
      And stderr contains "<error>"
      And the file "~/.config/grith/canaries.toml" is unchanged

      Examples:
        | content     | error                       |
        | version = 2 | canaries.toml has version 2 |
        | [[tokens    | canaries.toml:1             |
