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
