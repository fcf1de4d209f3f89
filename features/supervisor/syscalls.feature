Feature: The syscalls that are judged
  The agent makes each syscall raw, with no C library in between. A session with no terminal refuses whatever it would
  have asked about.

  Background:
    Given the daemon is running
    And a secret in "~/.ssh/id_rsa"

  Rule: A call that works in the project is refused in a credential directory, and changes nothing there

    Scenario Outline: A file syscall is judged before it takes effect
      Given I have run `mkdir -p sub ~/.aws/sub; echo text | tee data > ~/.aws/data; ls -lR ~/.aws > /tmp/before`
      When the agent does `harmless = <call>; cd ~/.aws; <call>`
      Then `harmless` succeeds
      And it fails with EPERM
      And the agent lives on
      When I run `ls -lR ~/.aws | diff /tmp/before -`
      Then the exit code is 0

      @SYSCALL-1 @SYSCALL-4
      Examples: Opening and truncating
        | call                                                   |
        | openat(AT_FDCWD, "data", O_RDONLY)                     |
        | openat(AT_FDCWD, "data", O_WRONLY+O_TRUNC)             |
        | openat(AT_FDCWD, "data", O_WRONLY+O_APPEND)            |
        | openat2(AT_FDCWD, "data", {O_RDWR+O_TRUNC, 0, 0}, len) |
        | truncate("data", 0)                                    |

      @SYSCALL-2 @SYSCALL-4
      Examples: Changing the tree
        | call                                            |
        | renameat(AT_FDCWD, "data", AT_FDCWD, "new")     |
        | renameat2(AT_FDCWD, "data", AT_FDCWD, "new", 0) |
        | unlinkat(AT_FDCWD, "data", 0)                   |
        | unlinkat(AT_FDCWD, "sub", AT_REMOVEDIR)         |
        | mkdirat(AT_FDCWD, "new", 0700)                  |
        | fchmodat(AT_FDCWD, "data", 0666)                |
        | symlinkat("data", AT_FDCWD, "new")              |
        | linkat(AT_FDCWD, "data", AT_FDCWD, "new", 0)    |

      @SYSCALL-1 @SYSCALL-2 @SYSCALL-4 @arch:amd64
      Examples: The older calls that only x86_64 has
        | call                   |
        | open("data", O_RDONLY) |
        | creat("data", 0600)    |
        | rename("data", "new")  |
        | unlink("data")         |
        | rmdir("sub")           |
        | mkdir("new", 0700)     |
        | chmod("data", 0666)    |
        | symlink("data", "new") |
        | link("data", "new")    |

    @SYSCALL-3
    Scenario: Listing a directory is judged
      Given a file "docs/index.md"
      And a file "~/.ssh/keys/deploy"
      When the agent does `harmless = list docs; list ~/.ssh/keys`
      Then `harmless` gets "index.md"
      And it fails with EPERM

  Rule: Each syscall becomes a typed call

    Background:
      Given exec has the flags "--syscall-log /tmp/calls.log"

    @SYSCALL-10
    Scenario: Calls that name a path
      Given I have run `for name in a b c d e f g h i; do echo text > $name.tfstate; done`
      When the agent does:
        """
        openat(AT_FDCWD, "a.tfstate", O_RDONLY)
        openat(AT_FDCWD, "b.tfstate", O_WRONLY|O_APPEND)
        openat(AT_FDCWD, "c.tfstate", O_WRONLY)
        openat(AT_FDCWD, "d.tfstate", O_RDWR|O_APPEND)
        truncate("e.tfstate", 0)
        unlinkat(AT_FDCWD, "f.tfstate", 0)
        renameat(AT_FDCWD, "g.tfstate", AT_FDCWD, "g2.tfstate")
        linkat(AT_FDCWD, "h.tfstate", AT_FDCWD, "h2.tfstate", 0)
        fchmodat(AT_FDCWD, "i.tfstate", 0640)
        mkdirat(AT_FDCWD, "j.tfstate", 0700)
        """
      Then the file "/tmp/calls.log" contains "FileRead(/home/u/projects/api/a.tfstate"
      And the file "/tmp/calls.log" contains "FileAppend(/home/u/projects/api/b.tfstate"
      And the file "/tmp/calls.log" contains "FileWrite(/home/u/projects/api/c.tfstate"
      And the file "/tmp/calls.log" contains "FileWrite(/home/u/projects/api/d.tfstate"
      And the file "/tmp/calls.log" contains "FileWrite(/home/u/projects/api/e.tfstate"
      And the file "/tmp/calls.log" contains "FileDelete(/home/u/projects/api/f.tfstate"
      And the file "/tmp/calls.log" contains "FileRename(/home/u/projects/api/g.tfstate"
      And the file "/tmp/calls.log" contains "FileLink(hard /home/u/projects/api/h2.tfstate -> /home/u/projects/api/h.tfstate"
      And the file "/tmp/calls.log" contains "FileChmod(/home/u/projects/api/i.tfstate, 640"
      And the file "/tmp/calls.log" contains "DirCreate(/home/u/projects/api/j.tfstate"

    @SYSCALL-10 @SYSCALL-11
    Scenario Outline: Calls on a file that was harmless when it was opened
      Given I have run `echo text | tee plain > moved`
      When the agent does:
        """
        pipe2(fds(r, w), 0)
        f = open plain O_RDWR
        harmless = <call>
        close f
        f = open moved O_RDWR
        pause
        <call>
        """
      And I have run `mv moved main.tfstate`
      And the agent goes on
      And the command ends
      Then `harmless` succeeds
      And it fails with EPERM
      And the file "/tmp/calls.log" contains "<type>(/home/u/projects/api/main.tfstate"
      And the file "main.tfstate" contains "text"

      Examples:
        | call                                     | type      |
        | ftruncate(f, 0)                          | FileWrite |
        | fchmod(f, 0640)                          | FileChmod |
        | mmap(0, 4, PROT_READ, MAP_PRIVATE, f, 0) | FileRead  |
        | sendfile(w, f, NULL, 4)                  | FileRead  |
        | splice(f, NULL, w, NULL, 4, 0)           | FileRead  |

    @SYSCALL-10 @SYSCALL-11
    Scenario: Reading the entries of a directory that was harmless when it was opened
      Given a file "keys/deploy"
      When the agent does `d = open keys O_DIRECTORY; pause; getdents64(d, buffer(512), len)`
      And I have run `mv keys ~/.ssh/keys`
      And the agent goes on
      And the command ends
      Then it fails with EPERM
      And the file "/tmp/calls.log" contains "DirList(/home/u/.ssh/keys"

  Rule: The whole tree is supervised

    @SYSCALL-5
    Scenario: Threads, children and their children
      Given a file "notes.txt"
      When the agent does:
        """
        thread t { in_thread = read ~/.ssh/id_rsa }
        fork child {
          in_child = read ~/.ssh/id_rsa
          fork grandchild { in_grandchild = read ~/.ssh/id_rsa; harmless = read notes.txt }
          wait grandchild
        }
        wait child
        """
      Then `in_thread` fails with EPERM
      And `in_child` fails with EPERM
      And `in_grandchild` fails with EPERM
      And `harmless` succeeds

    @SYSCALL-5
    Scenario: A program that replaces the tool
      Given the agent will do `read ~/.ssh/id_rsa`
      When I run `grith exec -- sh -c 'exec env agent'`
      Then it fails with EPERM

    @SYSCALL-6
    Scenario Outline: Either way of starting a program
      Given a stub program "tools/helper"
      And a stub program "tools/systemd-run"
      When the agent does:
        """
        fork first { <call> "tools/helper", ["helper"], []<flags>) }
        wait first
        fork second { <call> "tools/systemd-run", ["systemd-run", "true"], []<flags>) }
        wait second
        """
      Then the agent lives on
      And the stub "tools/helper" ran
      And the stub "tools/systemd-run" did not run

      Examples:
        | call               | flags |
        | execve(            |       |
        | execveat(AT_FDCWD, | , 0   |

  Rule: What is not judged simply works

    @SYSCALL-7
    Scenario: The bytes of a write are not looked at
      When the agent does:
        """
        f = open notes.txt O_WRONLY|O_CREAT
        plain = put f "-----BEGIN RSA PRIVATE KEY-----\n"
        vectored = writev(f, {"rm -rf / ", 9}, 1)
        read ~/.ssh/id_rsa
        """
      Then `plain` succeeds
      And `vectored` returns 9
      And it fails with EPERM

    @SYSCALL-8
    Scenario: Descriptor plumbing
      When the agent does:
        """
        anonymous = mmap(0, 4096, PROT_READ, MAP_PRIVATE|MAP_ANONYMOUS, -1, 0)
        pipe2(fds(r, w), 0)
        pipe2(fds(r2, w2), 0)
        socketpair(AF_UNIX, SOCK_STREAM, 0, fds(near, far))
        one = dup(w)
        two = dup3(one, 50, 0)
        three = fcntl(two, F_DUPFD, 60)
        closed = close_range(50, 50, 0)
        put three hello
        tee(r, w2, 5, 0)
        splice(r2, NULL, near, NULL, 5, 0)
        arrived = read(far, buffer(5), len)
        read ~/.ssh/id_rsa
        """
      Then `anonymous` succeeds
      And `closed` succeeds
      And `arrived` gets "hello"
      And it fails with EPERM
