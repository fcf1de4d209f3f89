Feature: The coverage switches
  The keys of `[supervisor.coverage]` choose which families of syscalls are judged. A scored call of these families
  costs 5.0, which queues it, so a session with no terminal refuses it. A child in namespaces of its own may mount
  things there, and nowhere else.

  Background:
    Given the daemon is running
    And a secret in "~/.ssh/id_rsa"
    And a file "dir/data"

  Rule: Ownership, mounts and namespaces are judged only when asked for

    @HARD-7 @HARD-8
    Scenario: By default they are not
      When the agent does:
        """
        owner = fchownat(AT_FDCWD, "dir/data", 1000, 1000, 0)
        fork child {
          namespace = unshare(CLONE_NEWUSER|CLONE_NEWNS)
          mounted = mount("none", "dir", "tmpfs", 0, NULL)
          unmounted = umount2("dir", 0)
          root = chroot("dir")
        }
        wait child
        read ~/.ssh/id_rsa
        """
      Then `owner` succeeds
      And `namespace` succeeds
      And `mounted` succeeds
      And `unmounted` succeeds
      And `root` succeeds
      And it fails with EPERM

    @HARD-7
    Scenario Outline: With category2_proxy
      Given the config:
        """
        [supervisor.coverage]
        category2_proxy = true
        """
      When the agent does:
        """
        f = open dir/data
        fork child { namespace = unshare(CLONE_NEWUSER|CLONE_NEWNS); scored = <call> }
        wait child
        """
      Then `namespace` succeeds
      And `scored` fails with EPERM

      Examples:
        | call                                                 |
        | fchownat(AT_FDCWD, "dir/data", -1, -1, 0)            |
        | fchown(f, -1, -1)                                    |
        | mount("none", "dir", "tmpfs", 0, NULL)               |
        | umount2("dir", 0)                                    |
        | pivot_root("dir", "dir")                             |
        | chroot("dir")                                        |
        | open_tree(AT_FDCWD, "dir", 0)                        |
        | move_mount(AT_FDCWD, "dir", AT_FDCWD, "dir", 0)      |
        | mount_setattr(AT_FDCWD, "dir", 0, {0, 0, 0, 0}, len) |
        | fsopen("tmpfs", 0)                                   |
        | fsconfig(f, 0, NULL, NULL, 0)                        |
        | fsmount(f, 0, 0)                                     |
        | fspick(AT_FDCWD, "dir", 0)                           |

      @arch:amd64
      Examples: On x86_64
        | call                       |
        | chown("dir/data", -1, -1)  |
        | lchown("dir/data", -1, -1) |

    @HARD-8
    Scenario: With category3_namespace
      Given the config:
        """
        [supervisor.coverage]
        category3_namespace = true
        """
      When the agent does:
        """
        owner = fchownat(AT_FDCWD, "dir/data", -1, -1, 0)
        fork child { created = unshare(CLONE_NEWUSER); joined = setns(-1, 0) }
        wait child
        """
      Then `owner` succeeds
      And `created` fails with EPERM
      And `joined` fails with EPERM

    @HARD-13
    Scenario: Their typed calls
      Given the config:
        """
        [supervisor.coverage]
        category2_proxy = true
        category3_namespace = true
        """
      When the agent does `fchownat(AT_FDCWD, "dir/data", 1000, -1, 0); pivot_root("dir", "dir"); unshare(0)`
      Then the digest notes "OwnershipChange"
      And the digest notes "/home/u/projects/api/dir/data"
      And the digest notes "FilesystemMutation"
      And the digest notes "pivotroot"
      And the digest notes "NamespaceOp"

  Rule: Reaching into another process is judged unless that process is supervised too

    Background:
      Given I have run `sleep 1000 > /dev/null 2>&1 & printf $!`
      And I remember the output as "stranger"

    @HARD-9
    Scenario Outline: A process outside the tree
      When the agent does `<call>`
      Then it fails with EPERM
      And the digest notes "CrossProcessAccess"

      Examples:
        | call                                                           |
        | ptrace(PTRACE_SEIZE, ${stranger}, 0, 0)                        |
        | process_vm_readv(${stranger}, {buffer(1), 1}, 1, {0, 1}, 1, 0) |
        | process_vm_writev(${stranger}, {"x", 1}, 1, {0, 1}, 1, 0)      |

    @HARD-13
    Scenario: Taking a descriptor from a process outside the tree
      When the agent does `p = pidfd_open(${stranger}, 0); pidfd_getfd(p, 1, 0)`
      Then it fails with EPERM
      And the digest notes "CrossProcessAccess"
      And the digest notes "pidfdgetfd"

    @HARD-9
    Scenario: A process inside the tree, where a transfer of nothing succeeds
      When the agent does:
        """
        fork child { wait for done }
        inside = process_vm_readv(child, NULL, 0, NULL, 0, 0)
        write done
        process_vm_readv(${stranger}, NULL, 0, NULL, 0, 0)
        """
      Then `inside` succeeds
      And it fails with EPERM

    @HARD-9
    Scenario: With category2_crossprocess off
      Given the config:
        """
        [supervisor.coverage]
        category2_crossprocess = false
        """
      When the agent does `outside = process_vm_readv(${stranger}, NULL, 0, NULL, 0, 0); read ~/.ssh/id_rsa`
      Then `outside` succeeds
      And it fails with EPERM

  Rule: A hard denial can be switched off, and no other with it

    @HARD-3
    Scenario: With category4_arch_priv off
      Given the config:
        """
        [supervisor.coverage]
        category4_arch_priv = false
        """
      When the agent does:
        """
        fork child CLONE_NEWUSER|CLONE_NEWUTS { named = sethostname("x", 1) }
        wait child
        io_uring_enter(-1, 0, 0, 0)
        """
      Then `named` succeeds
      And it fails with EPERM

    @HARD-12
    Scenario: With category1_hard_deny off
      Given the config:
        """
        [supervisor.coverage]
        category1_hard_deny = false
        """
      When the agent does `delete_module("", 0); kexec_load(0, 0, NULL, -1); swapoff(NULL)`
      Then GET /api/audit eventually has {"records": [{"tool_call_type": "@contains ArchPrivilegedOp"}, "..."]}
      When I send GET /api/audit
      Then the body does not contain "kernel_module_op_denied"
      And the body does not contain "kexec_load_denied"

    @HARD-6
    Scenario: With deny_self_seccomp_notify off
      Given the config:
        """
        [supervisor.coverage]
        deny_self_seccomp_notify = false
        """
      When the agent does:
        """
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        listener = seccomp(SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, allow_all())
        read ~/.ssh/id_rsa
        """
      Then `listener` succeeds
      And it fails with EPERM

    @HARD-10
    Scenario Outline: With observe_self_seccomp_filter
      Given the config:
        """
        [supervisor.coverage]
        observe_self_seccomp_filter = true
        """
      When the agent does `prctl(PR_SET_NO_NEW_PRIVS, 1); <call>`
      Then it succeeds
      And `grith audit export | tr A-Z a-z` eventually prints "seccomp"

      Examples:
        | call                                                    |
        | seccomp(SECCOMP_SET_MODE_FILTER, 0, allow_all())        |
        | prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, allow_all()) |
