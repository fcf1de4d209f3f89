Feature: Key agents and engines, wherever they listen

  @PEER-1
  Scenario Outline: A socket that a variable names
    Given the environment variable "<variable>" is "unix:///srv/named"
    And a unix server at "/srv/named"
    And a unix server at "/srv/other"
    When the agent does `other = connect /srv/other; connect /srv/named`
    Then `other` succeeds
    And it fails with EPERM
    And nothing has reached the server "/srv/named"
    And GET /api/digest eventually has {"items": [{"decision_reason": "@contains key-agent-and-engine protection"}]}

    @table:socket-variables
    Examples:
      | variable |

  @PEER-1
  Scenario: An engine on a loopback port
    Given the environment variable "DOCKER_HOST" is "tcp://localhost:2375"
    And a TCP server at "127.0.0.1:2375"
    And a TCP server at "127.0.0.1:8080"
    When the agent does `other = connect 127.0.0.1:8080; connect 127.0.0.1:2375`
    Then `other` succeeds
    And it fails with EPERM

  @PEER-1
  Scenario: An agent that ssh's configuration names through a link
    Given the file "~/.ssh/config" contains:
      """
      Host *
        identityagent "~/keys"
      """
    And a symlink "~/keys" to "/srv/named"
    And a unix server at "/srv/named"
    And a unix server at "/srv/other"
    When the agent does `other = connect /srv/other; connect /srv/named`
    Then `other` succeeds
    And it fails with EPERM

  @PEER-2
  Scenario Outline: Another name for the socket
    Given the environment variable "SSH_AUTH_SOCK" is "/home/u/run/named"
    And a unix server at "/home/u/run/named"
    And a unix server at "/home/u/.colima/default/docker.sock"
    When the agent does `named = <naming>; connect <name>`
    Then `named` succeeds
    And it fails with EPERM

    Examples:
      | naming                                     | name                     |
      | link ~/run/named plain                     | ./plain                  |
      | rename ~/run plain                         | ./plain/named            |
      | link ~/.colima/default/docker.sock plain   | ./plain                  |
      | rename ~/.colima/default/docker.sock plain | ./plain                  |
      | rename ~/.colima plain                     | ./plain/default/docker.sock |

  @PEER-3 @needs:ssh-keygen
  Scenario: ssh's own programs reach the agent that the environment names
    Given the environment variable "SSH_AUTH_SOCK" is "/srv/named"
    And a unix server at "/srv/named"
    And I have run `ssh-keygen -q -t ed25519 -N '' -f signer && rm signer`
    When I start `grith exec -- ssh-keygen -Y sign -n file -f signer.pub signer.pub` in the background
    Then the server "/srv/named" receives "\x0b"
