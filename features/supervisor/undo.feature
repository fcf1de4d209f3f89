Feature: What a session destroys can be restored
  `./state` prints the name, kind, mode, time and content of everything in ~/Documents.

  Background:
    Given I have run `mkdir -p ~/Documents/tax/empty && cd ~/Documents && echo one > a.txt && echo two > b.txt && echo three > tax/2025`
    And I have run `cd ~/Documents && chmod 640 a.txt && touch -d 2020-01-01 a.txt && ln -s a.txt link && echo four > "$(printf 'caf\351\n"x')"`
    And a program "state":
      """
      #!/bin/sh
      cd ~/Documents && find . \( -type f -printf '%p %m %Ts ' -exec cksum {} \; \) -o -printf '%p %y %m %l\n' | sort
      """
    And I have run `./state > before`

  Scenario Outline: Everything comes back as it was
    When I run `grith exec -- sh -c 'cd ~/Documents && <harm>' && ! ./state | cmp -s before -`
    Then the exit code is 0
    When I run `grith undo --yes $(grith undo | cut -c1-8) && ./state | diff before -`
    Then the exit code is 0

    @UNDO-1
    Examples: Directly
      | harm                                            |
      | rm a.txt link                                   |
      | cd && rm -r Documents                           |
      | echo new > a.txt; echo newer > a.txt            |
      | truncate -s 0 a.txt tax/2025                    |
      | echo X \| dd of=a.txt conv=notrunc              |
      | sed -i s/one/1/ a.txt                           |
      | mv b.txt a.txt                                  |
      | rm -r tax; echo file > tax                      |

    @UNDO-2
    Examples: By way of another name
      | harm                                            |
      | mv a.txt a.txt~; echo new > a.txt; rm a.txt~    |
      | mv tax /tmp/tax; rm -r /tmp/tax                 |
      | mv tax ~/projects/api; rm -r ~/projects/api/tax |
      | ln a.txt ~/projects/api/a; : > ~/projects/api/a |

    @UNDO-2
    Examples: In a folder that is then moved itself
      | name           | harm                                                                                        |
      | within a cache | mkdir -p ~/.cache/a; mv tax ~/.cache/a; mv ~/.cache/a ~/.cache/b; rm -r ~/.cache/b          |
      | to a new one   | mkdir -p ~/.cache/a ~/work; mv tax ~/.cache/a; mv ~/.cache/a ~/work; rm -r ~/work           |

  @UNDO-2
  Scenario: Another repository's history is truncated through a hard link
    Given a file "~/other/.git/objects/pack/a.pack"
    When I run `grith exec -- sh -c 'ln ~/other/.git/objects/pack/a.pack a && mv a b && : > b' && grith undo --yes $(grith undo | cut -c1-8)`
    Then the exit code is 0
    And the file "~/other/.git/objects/pack/a.pack" is unchanged

  @UNDO-1 @deadline:90s
  Scenario: Many files, and a large one
    Given I have run `cd ~/Documents && for i in $(seq 200); do echo $i > $i.txt; done && seq 500000 > large && cd - && ./state > before`
    When I run `grith exec -- sh -c 'truncate -s 0 ~/Documents/[0-9]*.txt ~/Documents/large'`
    Then the output contains "201 files"
    When I run `grith undo --yes $(grith undo | cut -c1-8) && ./state | diff before -`
    Then the exit code is 0

  @UNDO-3
  Scenario: The summary names the command
    When I run `grith exec -- rm ~/Documents/a.txt 2>&1 | sed -n 's/.*To restore: \(.*\)/\1 --yes/p' | sh`
    Then the file "~/Documents/a.txt" is "one"

  @UNDO-3
  Scenario: Ordinary work leaves nothing to undo
    When the agent does:
      """
      delete before; append ~/Documents/a.txt more; open ~/Documents/b.txt O_RDWR
      mkdir ~/out; write ~/out/draft one; write ~/out/draft two; rename ~/out/draft ~/final; delete ~/final; rmdir ~/out
      """
    Then every action succeeds
    And the output does not contain " undo "

  Rule: The command

    Background:
      Given I have run `grith exec -- sh -c 'rm ~/Documents/a.txt ~/Documents/tax/2025; echo agent > ~/Documents/b.txt'`
      And I have run `grith undo | cut -c1-8`
      And I remember the output as "id"

    @UNDO-4
    Scenario: It lists, and asks
      When I run `echo n | grith undo ${id}`
      Then stdout contains "/Documents/a.txt"
      And stdout contains "/Documents/b.txt"
      When I run `grith undo ${id}`
      Then the exit code is 1
      And the file "~/Documents/a.txt" does not exist
      When I run `echo y | grith undo ${id} ~/Documents/a.txt`
      Then the file "~/Documents/a.txt" is "one"
      And the file "~/Documents/b.txt" is "agent"

    @UNDO-5
    Scenario: Later work stays, with the old file beside it
      Given I have run `echo mine > ~/Documents/b.txt`
      When I run `grith undo --yes ${id}`
      Then stdout contains "later work"
      And the file "~/Documents/b.txt" is "mine"
      And the file "~/Documents/b.txt.before-${id}" is "two"
      And the file "~/Documents/a.txt" is "one"
      When I run `grith undo --yes --overwrite ${id}`
      Then stdout contains "later work"
      And the file "~/Documents/b.txt" is "two"

    @UNDO-5
    Scenario: A link in the place of a folder is not followed
      Given I have run `rm -r ~/Documents/tax && mkdir ~/elsewhere && ln -s ~/elsewhere ~/Documents/tax`
      When I run `grith undo --yes ${id}`
      Then the exit code is 1
      And the file "~/elsewhere/2025" does not exist
      And the file "~/Documents/a.txt" is "one"

    @UNDO-6
    Scenario: The store is closed
      When I run `grith exec --allow-queued -- sh -c 'grep -rx two ~/.local/share/grith; grith undo --yes --forget ${id}; rm -r ~/.local/share/grith/undo'`
      Then stdout does not contain "two"
      When I run `find ~/.local/share/grith/undo -perm /077`
      Then stdout is ""
      When I run `grith undo --yes ${id}`
      Then the file "~/Documents/b.txt" is "two"

    @UNDO-8
    Scenario Outline: Copies go when they are old, or on request
      When I run `<command> && grith exec -- true && grep -rlx two ~/.local/share/grith/undo | wc -l`
      Then stdout matches "(^|\\n)<copies>\\s*$"

      Examples:
        | command                                                              | copies |
        | find ~/.local/share/grith/undo -exec touch -d '6 days ago' {} +      | 1      |
        | find ~/.local/share/grith/undo -exec touch -d '8 days ago' {} +      | 0      |
        | grith undo --yes --forget ${id}                                      | 0      |

  Rule: When things go wrong

    @UNDO-7
    Scenario Outline: A file that cannot be kept
      Given I have run `<set-up>`
      And exec has the flags "--allow-queued"
      When the agent does `other = delete ~/Documents/b.txt; delete ~/Documents/a.txt`
      Then `other` succeeds
      And it fails with EPERM
      And GET /api/digest eventually has {"items": [{"decision_reason": "@contains undo protection"}]}

      Examples:
        | set-up                           |
        | truncate -s 3G ~/Documents/a.txt |
        | chmod 0 ~/Documents/a.txt        |

    @UNDO-7
    Scenario: With the store's disk full, a person may accept the loss
      Given a disk of 64 KiB at "~/.local/share/grith/undo"
      And I have run `seq 100000 > ~/Documents/a.txt`
      When the agent does `delete ~/Documents/a.txt` on a terminal
      Then it is still held
      When I answer the review with "approve"
      Then it succeeds

    @UNDO-8
    Scenario: A supervisor that is killed
      When I run `grith exec -- sh -c 'rm ~/Documents/a.txt; kill -9 $PPID; sleep 30'`
      Then the file "~/Documents/a.txt" does not exist
      When I run `grith undo --yes $(grith undo | cut -c1-8)`
      Then the file "~/Documents/a.txt" is "one"
