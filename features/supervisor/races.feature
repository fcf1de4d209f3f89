Feature: What was judged is what happens
  A second thread flips the meaning of a call between a file in the project and one in ~/.aws, or between two addresses. The
  action returns 1 if the refused one is ever reached. The control comes last, since its win may destroy the file.

  Background:
    Given the daemon is running
    And a secret in "~/.aws/credentials"
    And I have run `mkdir plain; echo text > plain/credentials; ln -s plain a; ln -s ~/.aws b; ln -s plain x; ln -s ~/.aws y`

  @deadline:4m
  Rule: No thread can change what a call means once it is judged

    @RACE-1
    Scenario Outline: An open
      When the agent does `race 300 <call> by <means> a/credentials b/credentials`
      Then it returns 0
      When the agent does `race 300 <call> by <means> a/credentials b/credentials` unsupervised
      Then it returns 1

      Examples:
        | call  | means   |
        | read  | memory  |
        | read  | symlink |
        | read  | chdir   |
        | read  | dup2    |
        | read  | close   |
        | write | memory  |
        | write | symlink |
        | write | chdir   |
        | write | dup2    |
        | write | close   |

    @RACE-1 @needs:bwrap
    Scenario Outline: An open in a sandbox
      Given the agent will do `race 300 read by <means> a/credentials b/credentials`
      When I run `grith exec -- bwrap --dev-bind / / agent`
      Then it returns 0
      When the agent does `race 300 read by <means> a/credentials b/credentials` unsupervised
      Then it returns 1

      Examples:
        | means   |
        | symlink |
        | dup2    |

    @RACE-1
    Scenario: An open of a file that is refused for its content
      Given I have run `mkdir ~/one ~/two; ln -s ~/one c; ln -s ~/two d; seq 9000 > c/app.conf; echo 'password = x7Kq92mZp4' > d/app.conf`
      When the agent does `race 1500 read by folder c/app.conf d/app.conf`
      Then it returns 0
      When the agent does `race 1500 read by folder c/app.conf d/app.conf` unsupervised
      Then it returns 1

    @RACE-2
    Scenario Outline: A change to a file
      When the agent does `race 200 <call> by <means> a/<name> b/<name>`
      Then it returns 0
      When the agent does `race 200 <call> by <means> a/<name> b/<name>` unsupervised
      Then it returns 1

      Examples:
        | call     | means   | name        |
        | delete   | memory  | credentials |
        | delete   | symlink | credentials |
        | delete   | dup2    | credentials |
        | rename   | memory  | credentials |
        | rename   | symlink | credentials |
        | link     | memory  | credentials |
        | truncate | memory  | credentials |
        | chmod    | memory  | credentials |
        | chmod    | chdir   | credentials |
        | create   | memory  | config      |
        | mkdir    | memory  | config      |
        | symlink  | memory  | config      |

    @RACE-3
    Scenario Outline: An address
      The server at port 25 also makes 192.0.2.11 an address of the world.

      Given a TCP server at "127.0.0.1:8080"
      And a TCP server at "192.0.2.11:25"
      When the agent does `race 200 <call> by memory <allowed> <refused>`
      Then it returns 0
      When the agent does `race 200 <call> by memory <allowed> <refused>` unsupervised
      Then it returns 1

      Examples:
        | call     | allowed        | refused       |
        | connect  | 127.0.0.1:8080 | 192.0.2.11:25 |
        | bind     | 127.0.0.1:4444 | 0.0.0.0:4444  |
        | sendto   | 127.0.0.1:25   | 192.0.2.11:25 |
        | sendmsg  | 127.0.0.1:25   | 192.0.2.11:25 |
        | sendmmsg | 127.0.0.1:25   | 192.0.2.11:25 |

    @RACE-4
    Scenario Outline: A program
      Given I have run `mkdir tools; cp /bin/false tools/systemd-run; ln -s systemd-run tools/run; ln -s /bin/true plain/run`
      And I have run `ln -sfn tools b; ln -sfn tools y`
      When the agent does `race 50 exec by <means> a/run b/run`
      Then it returns 0
      When the agent does `race 50 exec by <means> a/run b/run` unsupervised
      Then it returns 1

      Examples:
        | means   |
        | memory  |
        | symlink |

    @RACE-5
    Scenario Outline: A descriptor of a file that may be read, but not changed
      Given I have run `mkdir -p ~/.ssh; touch plain/known_hosts ~/.ssh/known_hosts; ln -sfn ~/.ssh b`
      When the agent does `race 300 <call> by <means> a/known_hosts b/known_hosts`
      Then it returns 0
      When the agent does `race 300 <call> by <means> a/known_hosts b/known_hosts` unsupervised
      Then it returns 1

      Examples:
        | call   | means      |
        | fchmod | descriptor |
        | write  | proc       |

    @RACE-5
    Scenario Outline: A socket that is swapped for one of another kind
      DNS over TCP is refused. So is a stream to port 0 of an unknown address, where the C library connects datagram sockets.

      Given a TCP server at "192.0.2.11:25"
      When the agent does `race 200 <call> by socket <address> <address>`
      Then it returns 0
      When the agent does `race 200 <call> by socket <address> <address>` unsupervised
      Then it returns 1

      Examples:
        | call    | address       |
        | connect | 192.0.2.11:53 |
        | connect | 192.0.2.11:0  |
        | sendto  | 127.0.0.1:53  |

  Rule: Attaching says what it cannot promise

    @RACE-8
    Scenario: The warning
      When the agent does `prctl(PR_SET_PTRACER, -1); pause` unsupervised
      And I start `grith exec --attach ${agent pid}` in the background
      Then `grith exec list` eventually prints "${agent pid}"
      When the agent goes on
      And the command ends
      Then stderr contains "io_uring"

  Rule: A caller gets no more than it has

    @RACE-6
    Scenario: Landlock rules bind the process and its children
      The ruleset covers reading files, and allows none.

      When the agent does:
        """
        before = read plain/credentials
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        rules = syscall(444, {4}, len, 0)
        confined = syscall(446, rules, 0)
        after = read plain/credentials
        fork child { inherited = read plain/credentials }
        wait child
        """
      Then `before` succeeds
      And `confined` succeeds
      And `after` fails with EACCES
      And `inherited` fails with EACCES

    @RACE-6 @needs:bwrap
    Scenario: The mounts of a sandbox hide and protect what they do unsupervised
      When I run `grith exec -- bwrap --ro-bind / / --tmpfs $PWD/plain sh -c 'cat plain/credentials; echo > new; echo > plain/own; ls plain'`
      Then the output contains "plain/credentials: No such file or directory"
      And the output contains "Read-only file system"
      And stdout is "own"
      And the file "plain/own" does not exist

    @RACE-6 @needs:bwrap
    Scenario: A folder that is opened in a sandbox leads nowhere outside it
      When I run `grith exec -- bwrap --ro-bind / / --tmpfs $PWD/plain sh -c 'exec 3< . 4< $PWD; cat /dev/fd/3/plain/credentials; echo > /dev/fd/4/new'`
      Then the output contains "plain/credentials: No such file or directory"
      And the output contains "Read-only file system"

    @RACE-6 @needs:unshare @needs:setpriv
    Scenario: Capabilities count while the caller has them, and not after
      Given I have run `echo text > locked; chmod 0 locked`
      When I run `grith exec -- unshare -Ur sh -c 'cat locked; setpriv --bounding-set -all cat locked'`
      Then stdout is "text"
      And the output contains "locked: Permission denied"

    @RACE-6
    Scenario: The umask and the limit on descriptors
      When the agent does:
        """
        umask(077)
        write private text
        prlimit64(0, 7, {0, 0}, NULL)
        open private
        """
      Then it fails with EMFILE
      And the file "private" has mode 600

  Rule: A call that blocks holds up no other

    @RACE-7
    Scenario: Two threads open the two ends of a FIFO, and rename its folder
      Given I have run `mkdir pipes; mkfifo pipes/fifo`
      When the agent does:
        """
        folder = open pipes
        thread reader { end = openat(folder, "fifo", O_RDONLY); got = read(end, buffer(16), len) }
        other = read plain/credentials
        moved = rename pipes tubes
        writer = openat(folder, "fifo", O_WRONLY)
        put writer hello
        """
      Then every action succeeds
      And `got` gets "hello"

    @RACE-7
    Scenario: One thread waits for a message while another makes calls on descriptors
      When the agent does:
        """
        socketpair(AF_UNIX, SOCK_DGRAM, 0, fds(near, far))
        thread receiver { got = recvmsg(far, msg("room for it"), 0) }
        file = open plain/credentials
        repeat 50 { fchmod(file, 0600) }
        sendmsg(near, msg("hello"), 0)
        """
      Then every action succeeds
      And `got` returns 5
