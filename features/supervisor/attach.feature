Feature: Attaching to a running process
  `PR_SET_PTRACER` lets the supervisor attach where Yama allows tracing only by ancestors.

  Background:
    Given the daemon is running
    And a secret in "~/.ssh/id_rsa"

  @SYSCALL-9
  Scenario: A thread and a child from before are supervised too
    When the agent does unsupervised:
      """
      prctl(PR_SET_PTRACER, -1)
      fork child { allowed = prctl(PR_SET_PTRACER, -1); wait for go; in_child = read ~/.ssh/id_rsa }
      thread t { wait for go; in_thread = read ~/.ssh/id_rsa }
      wait allowed
      pause
      write go
      wait child
      """
    And I start `grith exec --attach ${agent pid}` in the background
    Then `grith exec list` eventually prints "${agent pid}"
    When the agent goes on
    Then `in_child` fails with EPERM
    And `in_thread` fails with EPERM

  @EXEC-42
  Scenario: A supervisor that is told to stop lets go
    When the agent does `prctl(PR_SET_PTRACER, -1); pause; held = read ~/.ssh/id_rsa; pause; read ~/.ssh/id_rsa` unsupervised
    And I start `echo $$ > supervisor.pid; exec grith exec --attach ${agent pid}` in the background
    Then `grith exec list` eventually prints "${agent pid}"
    When the agent goes on
    Then `held` fails with EPERM
    When I run `kill -TERM $(cat supervisor.pid)`
    And the command ends
    And the agent goes on
    Then it succeeds

  @EXEC-45
  Scenario: A process whose own filter refuses unknown syscalls still gets EPERM
    The filter loads the syscall's number, answers ENOSYS to one above 4096, and allows the rest.

    When the agent does unsupervised:
      """
      prctl(PR_SET_PTRACER, -1); prctl(PR_SET_NO_NEW_PRIVS, 1)
      filter = seccomp(SECCOMP_SET_MODE_FILTER, 0, {u16(4), hex("200000000000000025000001001000000600000026000500060000000000ff7f")})
      pause
      read ~/.ssh/id_rsa
      """
    Then `filter` succeeds
    When I start `grith exec --attach ${agent pid}` in the background
    Then `grith exec list` eventually prints "${agent pid}"
    When the agent goes on
    Then it fails with EPERM

  @TRANSPARENT-2
  Scenario: A signal ends a held process that was attached to, and its review
    Given a file "main.tfstate"
    When the agent does unsupervised:
      """
      fork child { allowed = prctl(PR_SET_PTRACER, -1); wait for go; read main.tfstate }
      wait allowed
      prctl(PR_SET_PTRACER, -1)
      pause
      write go
      pause
      kill(child, SIGTERM)
      ended = wait child
      """
    And I start `grith exec --attach ${agent pid}` on a terminal
    Then `grith exec list` eventually prints "${agent pid}"
    When the agent goes on
    Then a review of "main.tfstate" is pending
    When the agent goes on
    Then `ended` is killed by SIGTERM
    And no review is pending
