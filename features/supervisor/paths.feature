Feature: A path is judged by where it leads
  `~/.aws/data` is guarded by its directory alone, so a name that hides the directory would get it past the filters.

  Background:
    Given the daemon is running
    And a secret in "~/.aws/data"
    And a file "docs/data"
    And a directory "~/.aws/sub"

  Rule: Every name of a file is judged as that file

    Scenario Outline: Reading by another name
      Given a symlink "file-link" to "/home/u/.aws/data"
      And a symlink "dir-link" to "../../.aws"
      And a symlink "deep-link" to "/home/u/.aws/sub"
      And a symlink "chain" to "dir-link/../projects/api/file-link"
      And a symlink "docs-link" to "docs"
      When the agent does `harmless = read docs-link/../docs/./data; <script>`
      Then `harmless` succeeds
      And it fails with EPERM
      And the digest notes "/home/u/.aws/data"

      @PATH-1
      Examples: From a directory
        | script                                            |
        | cd ~/.aws; read data                              |
        | d = open ~ O_DIRECTORY; openat(d, ".aws/data", 0) |

      @PATH-2
      Examples: Symlinks and dots
        | script                          |
        | read docs/..//./../../.aws/data |
        | read file-link                  |
        | read dir-link/data              |
        | read deep-link/../data          |
        | read chain                      |

      @PATH-5
      Examples: Through /proc and /dev
        | script                                            |
        | read /proc/self/root/home/u/.aws/data             |
        | cd ~/.aws; read /proc/self/cwd/data               |
        | cd ~/.aws; read /proc/thread-self/cwd/data        |
        | d = open ~ O_DIRECTORY; read /dev/fd/$d/.aws/data |

      @PATH-6
      Examples: A root chosen for one call
        | script                                                                            |
        | d = open ~ O_DIRECTORY; openat2(d, "/../.aws/data", {0, 0, RESOLVE_IN_ROOT}, len) |

    @PATH-6
    Scenario Outline: Reading from a root or a mount of the agent's own
      Given a symlink "~/shortcut" to "/.aws/data"
      When the agent does:
        """
        fork child CLONE_NEWUSER|CLONE_NEWNS { disguise = <disguise>; harmless = read <harmless>; hidden = read <path> }
        wait child
        """
      Then `disguise` succeeds
      And `harmless` succeeds
      And `hidden` fails with EPERM

      Examples:
        | disguise                                     | harmless                | path      |
        | chroot("~/")                                 | /projects/api/docs/data | /shortcut |
        | mount("~/.aws", "/tmp", NULL, MS_BIND, NULL) | docs/data               | /tmp/data |

    @PATH-6
    Scenario: Reading from a mount that is attached nowhere
      When the agent does:
        """
        fork child CLONE_NEWUSER|CLONE_NEWNS {
          tree = open_tree(AT_FDCWD, "~/.aws", 1)
          f = openat(tree, "data", O_RDONLY)
          read(f, buffer(4096), len)
        }
        wait child
        """
      Then `tree` succeeds
      And the agent has not seen the secret in "~/.aws/data"

    @PATH-2
    Scenario: A new file is judged by the directory that it will be in
      Given a symlink "dir-link" to "/home/u/.aws"
      When the agent does `write dir-link/new text`
      Then it fails with EPERM
      And the file "~/.aws/new" does not exist

    @PATH-7
    Scenario: A write through a dangling symlink is judged by its target
      Given a symlink "to-project" to "docs/new"
      And a symlink "to-store" to "/home/u/.aws/new"
      When the agent does `harmless = write to-project text; write to-store text`
      Then `harmless` succeeds
      And it fails with EPERM
      And the file "~/.aws/new" does not exist

    @PATH-7
    Scenario: A new symlink's target counts from the link's directory
      When the agent does `harmless = symlink data docs/near; symlink ../../../.aws/data docs/far`
      Then `harmless` succeeds
      And it fails with EPERM

    @PATH-9
    Scenario Outline: Unusual names
      When the agent does `harmless = write "<name>" text; write "~/.aws/<name>" text`
      Then `harmless` succeeds
      And it fails with EPERM

      Examples:
        | name                  |
        | caf\xe9               |
        | two\\nlines           |
        | ${repeat:2000:./}long |

  Rule: A call on a link is not a call on its target

    @PATH-3
    Scenario: Moving and removing a symlink to a secret
      Given a symlink "link" to "/home/u/.aws/data"
      When the agent does:
        """
        followed = read link
        not_followed = open link O_NOFOLLOW
        moved = rename link moved
        delete moved
        """
      Then `followed` fails with EPERM
      And `not_followed` fails with ELOOP
      And `moved` succeeds
      And it succeeds
      And the file "~/.aws/data" is unchanged

  Rule: A rename or a link has two ends

    @PATH-4
    Scenario Outline: Either end can refuse it
      When the agent does `<call>`
      Then it fails with EPERM
      And the file "<new>" does not exist

      Examples:
        | call                                        | new        |
        | rename ~/.aws/data taken                    | taken      |
        | rename docs/data ~/.aws/new                 | ~/.aws/new |
        | link ~/.aws/data taken                      | taken      |
        | link docs/data ~/.aws/new                   | ~/.aws/new |
        | symlink ~/.aws/data taken                   | taken      |
        | symlink ~/projects/api/docs/data ~/.aws/new | ~/.aws/new |

  Rule: An answer is about a file, not a name

    @PATH-8
    Scenario: A symlink is turned to a key while its first target is under review
      Given a secret in "~/.ssh/id_rsa"
      And a file "main.tfstate"
      And a symlink "link" to "main.tfstate"
      When the agent does `read link` on a terminal
      Then a review of "main.tfstate" is pending
      Given I have run `ln -sf ~/.ssh/id_rsa link`
      When I answer the review with "approve"
      Then it fails with EPERM
      And the agent has not seen the secret in "~/.ssh/id_rsa"
