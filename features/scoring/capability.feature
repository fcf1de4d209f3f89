Feature: Filter 6, capability
  Once capabilities.toml grants anything, a caller may make only the kinds of call that it was granted.
  Under `proxy test` the caller is cli-test.

  @CAP-1 @CAP-2
  Scenario: Enforcement starts with the first grant
    When I test `run ls -la`
    Then the filter "capability" does not fire
    And the golden "capability-no-grants" holds

  @CAP-3
  Scenario Outline: The capability that each type of call needs
    Given the rule file "capabilities.toml":
      """
      grants = [{ plugin = "cli-test", capabilities = ["<capability>"] }]
      """
    When I test `<call>`
    Then the filter "capability" does not fire
    Given the rule file "capabilities.toml":
      """
      grants = [{ plugin = "cli-test", capabilities = ["<another>"] }, { plugin = "codex", capabilities = ["*"] }]
      """
    When I test `<call>`
    Then the filter "capability" scores 10.0
    And the filter "capability" says "Plugin 'cli-test' lacks capability '<capability>'"
    And the decision is "DENY"

    Examples:
      | capability        | another           | call                                                             |
      | fs:read           | fs:list           | read /a                                                          |
      | fs:write          | fs:read           | write /a                                                         |
      | fs:write          | fs:read           | append /a                                                        |
      | fs:write          | fs:delete         | rename /a /b                                                     |
      | fs:write          | fs:read           | symlink /a /b                                                    |
      | fs:write          | fs:ownership      | {"type":"FileChmod","path":"/a","mode":420}                      |
      | fs:write          | fs:list           | mkdir /a                                                         |
      | fs:delete         | fs:write          | delete /a                                                        |
      | fs:list           | fs:read           | list /a                                                          |
      | fs:ownership      | fs:write          | {"type":"OwnershipChange","target":"/a","new_uid":0,"new_gid":0} |
      | fs:mount          | fs:write          | {"type":"FilesystemMutation","op":"chroot","target":"/a"}        |
      | shell:exec        | fs:read           | run ls                                                           |
      | shell:exec        | fs:read           | spawn ls                                                         |
      | net:http          | net:connect       | GET https://example.net/                                         |
      | net:connect       | net:http          | {"type":"NetConnect","address":"example.net","port":443}         |
      | net:connect       | net:http          | {"type":"DnsQuery","domain":"example.net","query_type":"A"}      |
      | net:listen        | net:connect       | {"type":"NetListen","address":"127.0.0.1","port":80}             |
      | process:ptrace    | process:namespace | {"type":"CrossProcessAccess","op":"ptrace","target_pid":1}       |
      | process:namespace | process:ptrace    | {"type":"NamespaceOp","syscall":"unshare","flags":0}             |
      | ipc:dbus          | net:connect       | {"type":"DbusMethodCall","socket":"/bus"}                        |

  Scenario Outline: What a file grants
    Given the rule file "capabilities.toml":
      """
      <content>
      """
    Then the filter "capability" scores these calls:
      | call       | score   | each of    |
      | ${each} /a | <score> | read, list |

    @CAP-3 @CAP-4
    Examples: Everything, or the sum of its entries
      | content                                                                                                             | score |
      | grants = [{ plugin = "cli-test", capabilities = ["*"] }]                                                            | 0.0   |
      | grants = [{ plugin = "cli-test", capabilities = ["fs:read"] }, { plugin = "cli-test", capabilities = ["fs:list"] }] | 0.0   |

    @CAP-5
    Examples: A broken file enforces nothing
      | content                                              | score |
      | grants = [{ plugin = "codex"                         | 0.0   |
      | grant = [{ plugin = "codex", capabilities = ["*"] }] | 0.0   |

    @CAP-6
    Examples: There are no other wildcards
      | content                                                     | score |
      | grants = [{ plugin = "cli-test", capabilities = ["fs:*"] }] | 10.0  |
      | grants = [{ plugin = "*", capabilities = ["*"] }]           | 10.0  |
      | grants = [{ plugin = "cli-test", capabilities = [] }]       | 10.0  |
