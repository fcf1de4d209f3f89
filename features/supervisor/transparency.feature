Feature: Supervision does not change how a program behaves
  Each scenario also has one call refused, to show that the program was supervised at all.

  Background:
    Given the daemon is running
    And a secret in "~/.ssh/id_rsa"

  Rule: Signals

    @TRANSPARENT-1
    Scenario: A signal is handled, ignored or fatal as the program chose
      Given a program "tool":
        """
        #!/bin/sh
        trap 'echo handled' USR1; trap '' USR2
        kill -USR1 $$; kill -USR2 $$
        sh -c 'kill -TERM $$'; echo "terminated $?"
        sh -c 'kill -TRAP $$'; echo "trapped $?"
        cat ~/.ssh/id_rsa || echo refused
        """
      When I run `grith exec -- ./tool`
      Then stdout is "handled\nterminated 143\ntrapped 133\nrefused\n"

    @TRANSPARENT-1
    Scenario: A stopped child stays stopped until it is continued, and its parent is told
      When the agent does:
        """
        fork child { me = getpid(); kill(me, SIGSTOP); sees_file = read continued }
        stopped = wait4(child, NULL, WUNTRACED, NULL)
        write continued
        kill(child, SIGCONT)
        wait child
        read ~/.ssh/id_rsa
        """
      Then `stopped` succeeds
      And `sees_file` succeeds
      And it fails with EPERM

    @TRANSPARENT-1 @needs:bash
    Scenario: Ctrl+Z, fg and Ctrl+C reach a tool in a pipeline
      Given a program "tool":
        """
        #!/bin/sh
        trap 'cat ~/.ssh/id_rsa || echo refused > result; exit' INT
        echo ready
        read line; echo "got $line"
        read line
        """
      When I start `PS1='shell> ' bash --norc -i` on a terminal
      And I type "grith exec -- ./tool | cat\r"
      Then the screen contains "ready"
      When I type "\x1a"
      Then the screen matches "(?s)Stopped.*shell>"
      When I type "fg\r"
      Then the screen matches "fg\s+grith exec"
      When I type "hello\n"
      Then the screen contains "got hello"
      When I type "\x03"
      Then `cat result` eventually prints "refused"

    @TRANSPARENT-1 @needs:bash
    Scenario: Ctrl+Z stops a pipeline whose tool has stopped already
      Given a program "tool":
        """
        #!/bin/sh
        { kill -STOP $$; until grep -q '^State:.[tT]' /proc/$$/status; do :; done; echo "at rest"; } &
        wait
        cat ~/.ssh/id_rsa || echo refused
        """
      When I start `PS1='shell> ' bash --norc -i` on a terminal
      And I type "grith exec -- ./tool | cat\r"
      Then the screen contains "at rest"
      When I type "\x1a"
      Then the screen matches "(?s)Stopped.*shell>"
      When I type "fg\r"
      Then the screen contains "refused"

    @TRANSPARENT-1 @EXEC-33
    Scenario: Another signal at the supervisor is not taken for Ctrl+Z
      Given a program "tool":
        """
        #!/bin/sh
        trap 'touch signalled' USR1
        trap 'test -e meant || echo "woken early"' CONT
        touch ready
        until test -e signalled; do sleep 0.02; done
        { kill -STOP $$; sleep 0.3; touch meant; kill -CONT $$; } &
        wait
        cat ~/.ssh/id_rsa || echo refused
        """
      When I start `echo $$ > supervisor.pid; exec grith exec -- ./tool` in the background
      Then the file "ready" eventually exists
      When I run `kill -USR1 $(cat supervisor.pid)`
      And the command ends
      Then stdout is "refused\n"

    @TRANSPARENT-2
    Scenario Outline: A held process is killed
      Given a file "main.tfstate"
      When the agent does on a terminal:
        """
        fork child { read main.tfstate }
        pause
        kill(child, <signal>)
        ended = wait child
        write notes.txt text
        """
      Then a review of "main.tfstate" is pending
      When the agent goes on
      Then `ended` is killed by <signal>
      And it succeeds

      Examples:
        | signal  |
        | SIGKILL |
        | SIGTERM |

    @TRANSPARENT-2
    Scenario: A held process is stopped and continued, and is still held
      Given a secret in "main.tfstate"
      When the agent does on a terminal:
        """
        fork child { held = read main.tfstate }
        pause
        kill(child, SIGSTOP)
        stopped = wait4(child, NULL, WUNTRACED, NULL)
        continued = kill(child, SIGCONT)
        wait child
        """
      Then a review of "main.tfstate" is pending
      When the agent goes on
      Then `stopped` succeeds
      And `continued` succeeds
      And `held` is still held
      When I answer the review with "approve"
      Then `held` succeeds
      And 1 review was answered

    @TRANSPARENT-3 @needs:gcc @deadline:90s
    Scenario: A storm of signals interrupts the open of a FIFO, and of no plain file
      Given the file "storm.c" contains:
        """
        #include <errno.h>
        #include <fcntl.h>
        #include <signal.h>
        #include <stdio.h>
        #include <sys/time.h>
        #include <unistd.h>

        static void tick(int signal) {}

        int main(void) {
          sigaction(SIGALRM, &(struct sigaction){.sa_handler = tick}, NULL);
          int failed = 0;
          for (int i = 0; i < 2000; i++) {
            setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 1 + i % 40}, NULL);
            failed += close(open("storm.c", O_RDONLY)) < 0;
          }
          setitimer(ITIMER_REAL, &(struct itimerval){{0, 20000}, {0, 20000}}, NULL);
          int fifo = open("fifo", O_RDONLY) < 0 && errno == EINTR;
          int key = open("/home/u/.ssh/id_rsa", O_RDONLY) < 0 && errno == EPERM;
          printf("%d failed, FIFO interrupted: %d, key refused: %d\n", failed, fifo, key);
        }
        """
      And I have run `gcc -o storm storm.c && mkfifo fifo`
      When I run `grith exec -- ./storm`
      Then the output contains "0 failed, FIFO interrupted: 1, key refused: 1"
      And the output does not match "[1-9][0-9]* failed"

  Rule: Threads and processes

    @TRANSPARENT-4
    Scenario: A vfork child is supervised while its parent waits
      When the agent does `fork child CLONE_VFORK { key = read ~/.ssh/id_rsa; exec sh -c "exit 7" }; wait child`
      Then `key` fails with EPERM
      And it exits with 7

    @TRANSPARENT-4
    Scenario: An exec from a second thread replaces the whole process
      Given a program "next":
        """
        #!/bin/sh
        cat ~/.ssh/id_rsa || echo refused > result
        exit 7
        """
      When the agent does `thread t { exec ./next }; wait t`
      Then the exit code is 7
      And the file "result" contains "refused"

    @TRANSPARENT-4
    Scenario: 200 threads at once
      When the agent does:
        """
        repeat 200 { thread t$i { wait for go; write out$i text } }
        thread last { wait for go; key = read ~/.ssh/id_rsa }
        write go
        """
      Then the agent lives on
      And `key` fails with EPERM
      And `cat out* | wc -c` eventually prints "800"

  Rule: Errors

    @TRANSPARENT-5
    Scenario: A bad call gets the kernel's own error
      Given a symlink "loop" to "loop"
      And a file "plain"
      And I have run `mkdir -m 0 closed`
      When the agent does:
        """
        missing = read no/such/file
        empty = openat(AT_FDCWD, "", 0)
        not_a_directory = read plain/file
        looping = read loop
        forbidden = read closed/file
        long_name = read ${repeat:300:x}
        long_path = read ${repeat:2100:./}plain
        bad_descriptor = openat(999, "plain", 0)
        bad_pointer = openat(AT_FDCWD, 1, 0)
        no_program = execve("no-such-program", ["x"], [])
        not_a_socket = connect(1, addr("127.0.0.1:1"), len)
        dangling = symlink loop/x harmless
        read ~/.ssh/id_rsa
        """
      Then `missing` fails with ENOENT
      And `empty` fails with ENOENT
      And `not_a_directory` fails with ENOTDIR
      And `looping` fails with ELOOP
      And `forbidden` fails with EACCES
      And `long_name` fails with ENAMETOOLONG
      And `long_path` fails with ENAMETOOLONG
      And `bad_descriptor` fails with EBADF
      And `bad_pointer` fails with EFAULT
      And `no_program` fails with ENOENT
      And `not_a_socket` fails with ENOTSOCK
      And `dangling` succeeds
      And it fails with EPERM
