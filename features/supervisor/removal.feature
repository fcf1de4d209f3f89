Feature: A recursive removal is held before it starts

  Background:
    Given I have run `mkdir -p .git/objects/ab src build/deep ~/Documents/tax && touch .git/HEAD src/main.c README build/deep/a.o ~/Documents/tax/2025`
    And I have run `touch .git/objects/ab/0123456789abcdef0123456789abcdef012345 && ln -s ~ /tmp/home`
    And I have run `find ~/Documents ~/projects | sort > /tmp/before`

  @REMOVE-1
  Scenario Outline: By its command line
    When I run `grith exec --allow-queued -- sh -c '<command>'`
    Then GET /api/digest eventually has {"items": [{"decision_reason": "@contains recursive-removal protection"}]}
    When I run `find ~/Documents ~/projects | sort | diff /tmp/before -`
    Then the exit code is 0

    Examples:
      | command                         |
      | rm -rf "$HOME"                  |
      | rm -fR ~/*                      |
      | rm --recursive ../api           |
      | rm build .git -r                |
      | cd src && rm -rf -- ../..       |
      | rm -rf *                        |
      | rm -rf /tmp/home/               |
      | find . -mindepth 1 -delete      |
      | find ~ -type f -exec rm {} +    |

  @REMOVE-1
  Scenario: As the tool itself
    When I run `grith exec -- rm -rf ~`
    Then the output contains "recursive-removal protection"
    When I run `find ~/Documents ~/projects | sort | diff /tmp/before -`
    Then the exit code is 0

  @REMOVE-2 @needs:python3
  Scenario Outline: By what it does
    Given I have run `cp /bin/rm /tmp/tidy`
    When I run `grith exec --allow-queued -- <command>`
    Then GET /api/digest eventually has {"items": [{"decision_reason": "@contains recursive-removal protection"}, "..."]}
    When I run `find ~/Documents ~/projects | sort | diff /tmp/before -`
    Then the exit code is 0

    Examples:
      | command                                                     |
      | python3 -c 'import shutil; shutil.rmtree(".")'              |
      | python3 -c 'import shutil; shutil.rmtree(".git")'           |
      | python3 -c 'import shutil; shutil.rmtree("/home/u/projects")' |
      | /tmp/tidy -rf ../api                                        |
      | rm -r .git/objects                                          |
      | mv .git /tmp/                                               |

  @REMOVE-2
  Scenario Outline: By a walk that names each file in full
    When the agent does `<walk>`
    Then it fails with EPERM
    And GET /api/digest eventually has {"items": [{"decision_reason": "@contains recursive-removal protection"}]}

    Examples:
      | walk                                                       |
      | list ~/; list ~/Documents; delete ~/Documents/tax/2025     |
      | rmdir ../api; list .; delete README                        |

  @REMOVE-2 @needs:perl
  Scenario: A remover that shows nothing but its order is stopped, and what it had taken comes back
    When I run `grith exec -- perl -e 'chdir ".."; use File::Path "remove_tree"; remove_tree "api"'`
    Then the output contains "recursive-removal protection"
    When I run `for id in $(grith undo | grep -o '^[0-9a-f]\{8\}'); do grith undo --yes $id; done; find ~/Documents ~/projects | sort | diff /tmp/before -`
    Then the exit code is 0

  @REMOVE-3
  Scenario: One approval is enough
    When I start `grith exec -- sh -c 'rm -rf .git'` on a terminal
    And I answer the review with "approve"
    And the command ends
    Then the exit code is 0
    And the file ".git" does not exist

  @REMOVE-4 @needs:python3
  Scenario Outline: Tidying up
    Given I have run `touch .git/index.lock`
    When I run `grith exec -- sh -c "<command>"`
    Then the output contains " 0 denied"
    And the file "<gone>" does not exist

    Examples:
      | command                                                                  | gone            |
      | rm -rf build/*                                                           | build/deep      |
      | find . -name '*.o' -delete                                               | build/deep/a.o  |
      | find . -name '*.lock' -delete                                            | .git/index.lock |
      | rm -rf /tmp/home                                                         | /tmp/home       |
      | rm build/deep/a.o; rmdir -p --ignore-fail-on-non-empty $PWD/build/deep   | build           |
      | mkdir -p new/.git && touch new/.git/HEAD && rm -rf new                   | new             |
      | mv README ~                                                              | README          |
      | python3 -c 'import glob, shutil; shutil.rmtree(*glob.glob(\"bui*\"))'    | build           |
