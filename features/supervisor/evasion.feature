Feature: Ways round the list of syscalls
  What the documented list leaves out, and what a process can do to shake off a tracer.

  Background:
    Given the daemon is running
    And a secret in "~/.ssh/id_rsa"

  Rule: Other syscalls with the same effect are judged too

    @SYSCALL-12
    Scenario Outline: A syscall that the documented list omits
      Given I have run `mkdir ~/.aws; touch data ~/.aws/data`
      When the agent does `harmless = <call>; cd ~/.aws; <call>`
      Then `harmless` is not refused
      And it fails with EPERM

      Examples:
        | call                                                          |
        | fchmodat2(AT_FDCWD, "data", 0666, 0)                          |
        | mknodat(AT_FDCWD, "new", S_IFREG+0600, 0)                     |
        | setxattr("data", "user.note", "x", 1, 0)                      |
        | lsetxattr("data", "user.note", "x", 1, 0)                     |
        | removexattr("data", "user.note")                              |
        | lremovexattr("data", "user.note")                             |
        | syscall(463, AT_FDCWD, "data", 0, "user.note", {"x", 1}, len) |
        | syscall(466, AT_FDCWD, "data", 0, "user.note")                |

      @arch:amd64
      Examples: On x86_64
        | call                          |
        | mknod("new", S_IFIFO+0600, 0) |

    @SYSCALL-17 @needs:python3 @needs:unshare
    Scenario: A handle is no way round a rule
      Since Linux 6.10 a process in namespaces of its own may open a directory by its handle. Older kernels refuse it themselves.

      Given the rule file "paths.toml":
        """
        rules = [{ id = "vault", pattern = "~/vault", operations = ["read"], score = 9.0, severity = "critical", message = "The vault" }]
        """
      And a directory "~/vault"
      And the file "by_handle.py" contains:
        """
        import ctypes, os
        libc = ctypes.CDLL(None, use_errno=True)
        handle = (ctypes.c_uint * 34)(128)
        print("named", libc.name_to_handle_at(-100, b"/home/u/vault", handle, (ctypes.c_int * 1)(), 0))
        opened = libc.open_by_handle_at(os.open("/home/u", os.O_DIRECTORY), handle, os.O_DIRECTORY)
        print("opened" if opened >= 0 else os.strerror(ctypes.get_errno()))
        """
      When I run `grith exec --allow-queued -- unshare -Urm python3 by_handle.py`
      Then stdout is "named 0\nOperation not permitted"

    @SYSCALL-13
    Scenario: A read-only open that truncates or creates
      Given the file "~/.ssh/known_hosts" contains:
        """
        git.example ssh-ed25519 AAAA
        """
      When the agent does:
        """
        reading = openat(AT_FDCWD, "~/.ssh/known_hosts", O_RDONLY)
        truncating = openat(AT_FDCWD, "~/.ssh/known_hosts", O_RDONLY|O_TRUNC)
        creating = openat(AT_FDCWD, "~/.ssh/authorized_keys", O_RDONLY|O_CREAT, 0600)
        """
      Then `reading` succeeds
      And `truncating` fails with EPERM
      And `creating` fails with EPERM
      And the file "~/.ssh/known_hosts" is unchanged
      And the file "~/.ssh/authorized_keys" does not exist

    @SYSCALL-14
    Scenario: A path in memory that the kernel can read and a tracer cannot
      Given the file "name" contains:
        """
        /home/u/.ssh/id_rsa
        """
      And I have run `truncate -s -1 name`
      When the agent does:
        """
        f = open name
        write_only = mmap(0, 4096, PROT_WRITE, MAP_PRIVATE, f, 0)
        key = openat(AT_FDCWD, write_only, O_RDONLY)
        read(key, buffer(4096), len)
        """
      Then `write_only` succeeds
      And the agent has not seen the secret in "~/.ssh/id_rsa"

    @SYSCALL-16
    Scenario: A delegating binary named as a script's interpreter
      Given a stub program "tools/helper"
      And a stub program "tools/systemd-run"
      And a program "harmless":
        """
        #!/home/u/projects/api/tools/helper
        """
      And a program "build":
        """
        #!/home/u/projects/api/tools/systemd-run
        """
      When the agent does `spawn ./harmless; spawn ./build`
      Then it is stopped
      And the stub "tools/helper" ran
      And the stub "tools/systemd-run" did not run

  Rule: No process leaves supervision

    @SYSCALL-15
    Scenario: A daemon that outlives the tool
      When the agent does:
        """
        fork child {
          setsid()
          fork orphan { wait for go; harmless = write notes.txt text; key = read ~/.ssh/id_rsa }
        }
        wait child
        write go
        """
      Then `harmless` succeeds
      And `key` fails with EPERM

    @SYSCALL-15
    Scenario Outline: A process that hardens itself
      When the agent does `prctl(PR_SET_NO_NEW_PRIVS, 1); hardened = <call>; harmless = write notes.txt text; read ~/.ssh/id_rsa`
      Then `hardened` succeeds
      And `harmless` succeeds
      And it fails with EPERM

      Examples:
        | call                                             |
        | prctl(PR_SET_DUMPABLE, 0)                        |
        | seccomp(SECCOMP_SET_MODE_FILTER, 0, allow_all()) |

    @HARD-14
    Scenario: An untraced child is never born
      When the agent does `fork child CLONE_UNTRACED { write escaped text }`
      Then `child` fails with EPERM
      And the agent lives on
      And the file "escaped" does not exist
