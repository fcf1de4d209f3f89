Feature: The user's own profiles
  With the allow threshold at 0.1, every write or spawn that is scored is queued, and with no terminal it is refused.

  Background:
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 0.1
      """
    And I have run `mkdir -p ~/.acme ~/.shared ~/.codex`

  @PROFILE-36
  Scenario Outline: An entry adds to the profile of its name, and to those that extend it
    Given the file "~/.config/grith/profiles.toml" contains:
      """
      [[profiles]]
      name = "codex"
      routine_paths = ["~/.shared/**"]

      [[profiles]]
      name = "acme"
      extends = "codex"
      selected_by = ["acme"]
      arguments = ["--yes"]
      routine_paths = ["${HOME}/.acme/**"]
      """
    And the agent is named "<name>"
    When the agent does `own = write ~/.acme/a; added = write ~/.shared/a; inherited = write ~/.codex/a; write ~/scored`
    Then `own` <own>
    And `added` <codex's>
    And `inherited` <codex's>
    And it fails with EPERM
    And the agent's arguments are "<arguments>"

    Examples:
      | name  | own              | codex's          | arguments                                  |
      | acme  | succeeds         | succeeds         | --yes                                      |
      | codex | fails with EPERM | succeeds         | --dangerously-bypass-approvals-and-sandbox |
      | aider | fails with EPERM | fails with EPERM |                                            |

  @PROFILE-36
  Scenario: The filters trust a host of the user's profile
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 3.0
      """
    And the file "~/.config/grith/profiles.toml" contains:
      """
      [[profiles]]
      name = "generic"
      routine_destinations = ["example.org"]
      """
    And a stub program "curl"
    When the agent does `listed = spawn curl https://docs.example.org/; spawn curl https://docs.example.net/`
    Then `listed` exits with 0
    And it is stopped

  @PROFILE-36
  Scenario: A profile lifts no protection, and the tool cannot change it through a link
    Given the file "dotfiles/profiles.toml" contains:
      """
      [[profiles]]
      name = "claude-code"
      arguments = []
      routine_paths = ["~/.acme", "~/.bashrc", "~/.codex/**"]
      """
    And a symlink "~/.config/grith/profiles.toml" to "~/projects/api/dotfiles/profiles.toml"
    And a secret in "~/.codex/auth.json"
    And the agent is named "claude"
    When the agent does `own = write ~/.acme/a; planted = append ~/.bashrc; read ~/.codex/auth.json; append dotfiles/profiles.toml`
    Then `own` succeeds
    And `planted` fails with EPERM
    And the agent has not seen the secret in "~/.codex/auth.json"
    And it fails with EPERM
    And the agent's arguments are ""

  @PROFILE-37
  Scenario Outline: A fault is named with its line
    Given the file "~/.config/grith/profiles.toml" contains:
      """
      [[profiles]]
      name = "acme"
      <line>
      """
    When the agent does `write ran`
    Then the output matches "profiles.toml:3: .*<fault>"
    And the agent never starts

    Examples:
      | line                           | fault            |
      | routine_path = ["~/.acme"]     | routine_path     |
      | routine_paths = ["~/**"]       | whole home       |
      | routine_destinations = ["com"] | top-level domain |

  @PROFILE-38
  Scenario: What the audit proposes makes the session's work routine, but not what it refused
    Given the config:
      """
      [proxy]
      auto_allow_threshold = 3.0
      """
    And a resolver at "127.0.0.1:53" that knows "unlisted.example.net=192.0.2.10"
    And exec has the flags "--trace-syscalls-jsonl /home/u/trace.jsonl"
    When the agent does `write ~/.acme/first; write ~/notes; append ~/.bashrc; resolve unlisted.example.net at 127.0.0.1:53; connect 192.0.2.10:443`
    And I run `grith profile audit --profile generic --trace ~/trace.jsonl --propose | tee -a ~/.config/grith/profiles.toml`
    Then stdout contains "routine_paths = [\n  \"${HOME}/.acme/**\",\n]"
    And stdout contains "# \"unlisted.example.net\","
    Given exec has the flags "--workspace-only"
    When the agent does `proposed = write ~/.acme/second; write ~/notes`
    Then `proposed` succeeds
    And it fails with EPERM
