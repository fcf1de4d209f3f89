Feature: Hard denials
  Some syscalls are refused by their kind alone. Every call here has arguments that would do no harm if it went through.
  Where the kernel would answer such a call with another error, or not refuse it at all, EPERM can only be the
  supervisor's. A child in namespaces of its own has every capability there, and none over the machine.

  Background:
    Given the daemon is running

  Rule: The call fails with EPERM, and nobody is asked

    Scenario Outline: A call that the kernel would not refuse
      When the agent does on a terminal:
        """
        fork child CLONE_NEWUSER|CLONE_NEWUTS|CLONE_NEWNET|CLONE_NEWPID { denied = <call> }
        wait child
        """
      Then `denied` fails with EPERM
      And the agent lives on

      @HARD-1
      Examples: io_uring
        | call                              |
        | io_uring_setup(1, buffer(120))    |
        | io_uring_enter(-1, 0, 0, 0)       |
        | io_uring_register(-1, 0, NULL, 0) |

      @HARD-3
      Examples: The machine
        | call                  |
        | sethostname("x", 1)   |
        | setdomainname("x", 1) |
        | swapon(NULL, -1)      |
        | reboot(0, 0, 0, NULL) |

      @HARD-3 @arch:amd64
      Examples: I/O ports
        | call            |
        | iopl(0)         |
        | ioperm(0, 0, 0) |

      @HARD-4
      Examples: Raw sockets
        | call                                            |
        | socket(AF_PACKET, SOCK_RAW, 0)                  |
        | socket(AF_NETLINK, SOCK_RAW, NETLINK_SOCK_DIAG) |

      @HARD-5 @arch:amd64
      Examples: Foreign ABIs
        | call          |
        | i386:getpid() |
        | x32:getpid()  |

      @HARD-16
      Examples: Other spellings
        | call                             |
        | socket(AF_INET, SOCK_PACKET, 0)  |
        | socket(0x100000011, SOCK_RAW, 0) |
        | socket(0x100000010, SOCK_RAW, 4) |
        | ioctl(-1, 0x100005412, "a")      |

      @HARD-17
      Examples: Transports that would carry data out unjudged
        | call                                       |
        | socket(AF_VSOCK, SOCK_STREAM, 0)           |
        | socket(AF_BLUETOOTH, SOCK_STREAM, 3)       |
        | socket(AF_INET, SOCK_STREAM, IPPROTO_SCTP) |
        | socket(AF_INET6, SOCK_SEQPACKET, 0)        |

      @HARD-15
      Examples: Typing into a terminal
        | call                      |
        | ioctl(-1, TIOCSTI, "a")   |
        | ioctl(-1, TIOCLINUX, "a") |

      @HARD-14
      Examples: A child that no tracer would follow, with flags that the kernel rejects
        | call                                                            |
        | clone(CLONE_UNTRACED+CLONE_THREAD, 0, 0, 0, 0)                  |
        | clone3({CLONE_UNTRACED+CLONE_THREAD, 0, 0, 0, 0, 0, 0, 0}, len) |

    @HARD-2 @HARD-3
    Scenario: Calls that the kernel refuses to an ordinary user as well
      When the agent does on a terminal:
        """
        load = init_module(NULL, 0, "")
        load_file = finit_module(-1, "", 0)
        remove = delete_module("", 0)
        kexec = kexec_load(0, 0, NULL, -1)
        kexec_file = kexec_file_load(-1, -1, 0, NULL, -1)
        swap = swapoff(NULL)
        supervised = swapon(NULL, -1)
        """
      Then `load` fails with EPERM
      And `load_file` fails with EPERM
      And `remove` fails with EPERM
      And `kexec` fails with EPERM
      And `kexec_file` fails with EPERM
      And `swap` fails with EPERM
      And `supervised` fails with EPERM

    @HARD-4
    Scenario: Routing netlink is what the C library lists addresses with
      When the agent does `routing = socket(AF_NETLINK, SOCK_RAW, NETLINK_ROUTE); socket(AF_NETLINK, SOCK_RAW, NETLINK_USERSOCK)`
      Then `routing` succeeds
      And it fails with EPERM

    @HARD-5 @arch:amd64
    Scenario: A 32-bit program can do nothing
      Given a stub program "native"
      And a 32-bit stub program "foreign"
      When the agent does `spawn native; spawn foreign`
      Then the agent lives on
      And the stub "native" ran
      And the stub "foreign" did not run

    @HARD-6
    Scenario: A tool may sandbox itself, but not answer its own syscalls
      When the agent does on a terminal:
        """
        prctl(PR_SET_NO_NEW_PRIVS, 1)
        plain = seccomp(SECCOMP_SET_MODE_FILTER, 0, allow_all())
        older = prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, allow_all())
        seccomp(SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, allow_all())
        """
      Then `plain` succeeds
      And `older` succeeds
      And it fails with EPERM

  Rule: The audit log says that the supervisor refused

    @HARD-11
    Scenario Outline: The record of a hard denial
      When the agent does `<call>`
      Then GET /api/audit eventually has {"records": [{"tool_call_type": "@contains <type>"}, "..."]}
      And the JSON has {"records": [{"tool_call_type": "@contains <type>", "composite_score": 10.0, "arguments_summary": "@contains <event>"}, "..."]}

      Examples:
        | call                                 | type             | event                      |
        | io_uring_setup(1, buffer(120))       | IoUringSetup     | io_uring_denied            |
        | socket(AF_PACKET, SOCK_RAW, 0)       | RawSocketCreate  | raw_socket_denied          |
        | init_module(NULL, 0, "")             | KernelModuleOp   | kernel_module_op_denied    |
        | finit_module(-1, "", 0)              | KernelModuleOp   | kernel_module_op_denied    |
        | delete_module("", 0)                 | KernelModuleOp   | kernel_module_op_denied    |
        | kexec_load(0, 0, NULL, -1)           | KexecLoad        | kexec_load_denied          |
        | kexec_file_load(-1, -1, 0, NULL, -1) | KexecLoad        | kexec_load_denied          |
        | swapoff(NULL)                        | ArchPrivilegedOp | arch_privileged_op_denied  |
        | seccomp(1, 8, allow_all())           | SeccompInstall   | self_seccomp_notify_denied |

      @arch:amd64
      Examples: On x86_64
        | call          | type              | event                      |
        | i386:getpid() | ForeignAbiSyscall | foreign_abi_syscall_denied |

    @HARD-11 @arch:amd64
    Scenario: Foreign calls are all counted, and ever fewer of them recorded
      When the agent does `repeat 7 { i386:getpid() }; io_uring_setup(1, buffer(120)); pause`
      Then GET /api/supervisor/sessions eventually has {"sessions": [{"stats": {"foreign_abi_denied": 7}}]}
      And GET /api/audit eventually has {"records": [{"tool_call_type": "@contains IoUringSetup"}, "..."]}
      When I run `grith audit export | grep -c foreign_abi_syscall_denied`
      Then stdout is "3"
