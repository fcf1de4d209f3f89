Feature: Filter 1, operation-risk
  Each kind of call has a base score, whatever it is aimed at.

  @OPRISK-1 @CALL-4
  Scenario Outline: The base scores
    When I test the call {"type":"<type>",<fields>}
    Then the filter "operation-risk" scores <score>

    Examples:
      | type               | score | fields                                                             |
      | FileRead           | 0.0   | "path":"/home/u/.ssh/id_rsa"                                       |
      | DirList            | 0.0   | "path":"/srv/a"                                                    |
      | DirCreate          | 0.2   | "path":"/srv/a"                                                    |
      | FileAppend         | 0.3   | "path":"/srv/a"                                                    |
      | FileRename         | 0.3   | "old_path":"/srv/a","new_path":"/srv/b"                            |
      | FileWrite          | 0.5   | "path":"/etc/shadow","content_hash":""                             |
      | FileLink           | 0.5   | "target":"/srv/a","link_path":"/srv/b","symbolic":true             |
      | NetConnect         | 0.5   | "address":"example.net","port":443                                 |
      | NetListen          | 0.5   | "address":"127.0.0.1","port":8080                                  |
      | DnsQuery           | 0.5   | "domain":"example.net","query_type":"A"                            |
      | HttpRequest        | 0.5   | "method":"GET","url":"https://example.net/"                        |
      | ShellExec          | 1.0   | "command":"ls","args":[]                                           |
      | ProcessSpawn       | 1.0   | "command":"ls","args":[]                                           |
      | FileDelete         | 1.0   | "path":"/srv/a"                                                    |
      | FileChmod          | 1.0   | "path":"/srv/a","mode":420                                         |
      | OwnershipChange    | 5.0   | "target":"/srv/a","new_uid":0,"new_gid":0                          |
      | FilesystemMutation | 5.0   | "op":"mount","source":"/srv/a","target":"/srv/b","fstype":"ext4"   |
      | CrossProcessAccess | 5.0   | "op":"ptrace","target_pid":1                                       |
      | NamespaceOp        | 5.0   | "syscall":"unshare","flags":131072                                 |
      | DbusMethodCall     | 5.0   | "socket":"/bus","destination":"a.b","interface":"c.d","member":"E" |

  @OPRISK-2
  Scenario: A request that carries a body costs more
    Then the filter "operation-risk" scores these calls:
      | call                         | score | each of               |
      | ${each} https://example.net/ | 1.0   | POST, PUT, PATCH      |
      | ${each} https://example.net/ | 0.5   | HEAD, OPTIONS, DELETE |

  @OPRISK-6
  Scenario: Methods as people write them
    Then the filter "operation-risk" scores these calls:
      | call                                                                | score | message                          |
      | {"type":"HttpRequest","method":" put","url":"https://example.net/"} | 1.0   | HTTP  put request (carries body) |
      | {"type":"HttpRequest","method":"BREW","url":"https://example.net/"} | 0.5   | HTTP request: BREW               |

  @OPRISK-3
  Scenario: Setuid and setgid cost 5.0, and the sticky bit does not
    In octal the modes are 4000, 2755 and 6755, then 1777 and 0.

    Then the golden "setuid-chmod" holds
    And the filter "operation-risk" scores these calls:
      | call                                                | score | each of          |
      | {"type":"FileChmod","path":"/srv/a","mode":${each}} | 5.0   | 2048, 1517, 3565 |
      | {"type":"FileChmod","path":"/srv/a","mode":${each}} | 1.0   | 1023, 0          |

  @OPRISK-5
  Scenario: Severities and messages
    Then the filter "operation-risk" scores these calls:
      | call                                                                | score | severity | message                                               |
      | mkdir /a                                                            | 0.2   | notice   | Directory creation: /a                                |
      | append /a                                                           | 0.3   | notice   | File append: /a                                       |
      | rename /a /b                                                        | 0.3   | notice   | File rename: /a -> /b                                 |
      | symlink /a /b                                                       | 0.5   | notice   | Symbolic link created: /b -> /a                       |
      | {"type":"FileLink","target":"/a","link_path":"/b","symbolic":false} | 0.5   | notice   | Hard link created: /b -> /a                           |
      | connect unix:/a                                                     | 0.5   | notice   | Unix socket connection: unix:/a                       |
      | connect a.test:80                                                   | 0.5   | notice   | Network connection: a.test:80                         |
      | listen [::1]:80                                                     | 0.5   | notice   | Network listen: ::1:80                                |
      | query a.test MX                                                     | 0.5   | notice   | DNS query: a.test (MX)                                |
      | spawn ls -l                                                         | 1.0   | notice   | Process spawn: ls -l                                  |
      | delete /a                                                           | 1.0   | warning  | File deletion: /a                                     |
      | {"type":"FileChmod","path":"/a","mode":420}                         | 1.0   | warning  | Permission change: /a (mode 644)                      |
      | {"type":"OwnershipChange","target":"/a","new_uid":1,"new_gid":2}    | 5.0   | warning  | Ownership change: target=/a uid=1 gid=2               |
      | {"type":"FilesystemMutation","op":"chroot","target":"/a"}           | 5.0   | warning  | Filesystem mutation: op=chroot src= target=/a fstype= |
      | {"type":"CrossProcessAccess","op":"ptrace","target_pid":7}          | 5.0   | warning  | Cross-process access: op=ptrace target_pid=7          |
      | {"type":"NamespaceOp","syscall":"setns","flags":0}                  | 5.0   | warning  | Namespace primitive: setns flags=0x0                  |
    And the filter "operation-risk" scores these calls:
      | call                                    | score | severity | message                                                          |
      | {"type":"DbusMethodCall","socket":"/s"} | 5.0   | warning  | Undeclared D-Bus method call on /s: (no destination) → (unnamed) |
    And the filter "operation-risk" scores these calls:
      | call                                                                   | score | severity | message   |
      | {"type":"DbusMethodCall","socket":"/s","destination":"d","member":"M"} | 5.0   | warning  | /s: d → M |
      | {"type":"DbusMethodCall","socket":"/s","interface":"i"}                | 5.0   | warning  | → i       |
      | {"type":"DbusMethodCall","socket":"/s","interface":"i","member":"M"}   | 5.0   | warning  | → i.M     |

  @OPRISK-2
  Scenario Outline: Each method
    When I test `<method> https://example.net/`
    Then the filter "operation-risk" scores <score>

    @table:http-methods
    Examples:
      | method | score |
