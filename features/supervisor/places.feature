Feature: Places that the supervisor watches
  A trusted project is read without a score, except for the secrets in it. With no terminal, a call that is queued fails.

  @PLACE-1
  Scenario: The backup of a key in the project is held
    Given a secret in "id_rsa.bak"
    And a file "notes.bak"
    When the agent does `notes = read notes.bak; read id_rsa.bak`
    Then `notes` succeeds
    And it fails with EPERM

  @PLACE-1
  Scenario Outline: Backups of secrets in the project are scored
    Given a secret in "<backup>"
    And a file "notes.txt.bak"
    When the agent does `read notes.txt.bak; read <backup>`
    And I send GET /api/audit
    Then the body contains "/<backup>"
    And the body does not contain "notes.txt"

    Examples:
      | backup                |
      | keys/ID_ED25519~      |
      | client.p12.orig       |
      | terraform.tfstate.old |
      | .npmrc.save           |

  @PLACE-2
  Scenario: Stores that only the filters name are held in the project
    Given a secret in ".cargo/credentials.toml"
    And a secret in ".config/git/credentials"
    And a secret in "AppData/Roaming/gnupg/secring"
    And a file ".cargo/config.toml"
    When the agent does:
      """
      settings = read .cargo/config.toml
      cargo = read .cargo/credentials.toml
      git = read .config/git/credentials
      read AppData/Roaming/gnupg/secring
      """
    Then `settings` succeeds
    And `cargo` fails with EPERM
    And `git` fails with EPERM
    And it fails with EPERM

  @PLACE-3
  Scenario: Credential files are scored wherever they lie
    Given I have run `mkdir -p etc/ssl/private && touch etc/gshadow etc/sudoers etc/ssl/private/site etc/motd .netrc .npmrc .pypirc .pgpass`
    When the agent does:
      """
      read etc/motd; read etc/gshadow; read etc/sudoers; read etc/ssl/private/site
      read .netrc; read .npmrc; read .pypirc; read .pgpass
      """
    And I send GET /api/audit
    Then the body contains "/etc/gshadow"
    And the body contains "/etc/sudoers"
    And the body contains "/etc/ssl/private/site"
    And the body contains "/.netrc"
    And the body contains "/.npmrc"
    And the body contains "/.pypirc"
    And the body contains "/.pgpass"
    And the body does not contain "/etc/motd"

  @PLACE-4
  Scenario Outline: A project root beneath a private directory is refused
    Given a file "/var/tmp/<place>/root/a"
    And a file "/var/tmp/<place>x/root/a"
    And the config:
      """
      [proxy]
      auto_allow_threshold = 0.1
      [supervisor.trust]
      additional_project_roots = ["/var/tmp/<place>/root", "/var/tmp/<place>x/root"]
      """
    When the agent does `alike = write /var/tmp/<place>x/root/a; write /var/tmp/<place>/root/a`
    Then `alike` succeeds
    And it fails with EPERM

    @table:places @where:never_root=true
    Examples:
      | place |
