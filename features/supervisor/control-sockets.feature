Feature: Control and privileged sockets
  Whoever can connect to a tmux server or a display can have commands run outside supervision.

  Background:
    Given the daemon is running

  @NET-20
  Scenario Outline: A connect to a control socket is queued
    Given a unix server at "<socket>"
    When the agent does `connect <socket>`
    Then it fails with EPERM
    And the digest notes "unix:<socket>"
    And nothing has reached the server "<socket>"

    Examples:
      | socket                       |
      | /tmp/tmux-1000/default       |
      | /run/screen/S-u/42.pts-0.box |
      | /tmp/.X11-unix/X0            |

    @NET-23
    Examples: Abstract
      | socket             |
      | @/tmp/.X11-unix/X0 |

  @NET-21
  Scenario Outline: The answer outlasts the replay windows
    Given the config:
      """
      [supervisor]
      deny_replay_seconds = 0
      approve_replay_seconds = 0
      """
    And a unix server at "/tmp/tmux-1000/default"
    When the agent does `connect /tmp/tmux-1000/default; again = connect /tmp/tmux-1000/default` on a terminal
    And I answer the review with "<answer>"
    Then `again` <outcome>

    Examples:
      | answer  | outcome          |
      | approve | succeeds         |
      | deny    | fails with EPERM |

  @NET-21
  Scenario: The answer outlasts containment
    Given a unix server at "/tmp/tmux-1000/default"
    And a secret in ".env"
    When the agent does `connect /tmp/tmux-1000/default; read .env; again = connect /tmp/tmux-1000/default` on a terminal
    And I answer the review of "tmux" with "approve"
    And I answer the review of ".env" with "approve"
    Then `again` succeeds

  @NET-22
  Scenario: The escalation can be switched off in the config
    Given the config:
      """
      [supervisor]
      enforce_control_socket_connect = false
      """
    And a unix server at "/tmp/tmux-1000/default"
    When the agent does `s = connect /tmp/tmux-1000/default; put s hello; bind 0.0.0.0:8080`
    Then it fails with EPERM
    And the server "/tmp/tmux-1000/default" receives "hello"

  @NET-22
  Scenario: The escalation can be switched off in the environment
    Given the environment variable "GRITH_ENFORCE_CONTROL_SOCKET_CONNECT" is "0"
    And a unix server at "/tmp/tmux-1000/default"
    When the agent does `s = connect /tmp/tmux-1000/default; put s hello; bind 0.0.0.0:8080`
    Then it fails with EPERM
    And the server "/tmp/tmux-1000/default" receives "hello"

  @NET-25
  Scenario: A link does not disguise a control socket
    Given a unix server at "/tmp/tmux-1000/default"
    And a symlink "app.sock" to "/tmp/tmux-1000/default"
    When the agent does `connect ./app.sock`
    Then it fails with EPERM
    And nothing has reached the server "/tmp/tmux-1000/default"

  @NET-24
  Scenario Outline: A privileged socket is queued and its neighbour is not
    Given a unix server at "<privileged>"
    And a unix server at "<ordinary>"
    When the agent does `near = connect <ordinary>; connect <privileged>`
    Then `near` succeeds
    And it fails with EPERM
    And nothing has reached the server "<privileged>"

    Examples:
      | privileged                        | ordinary                       |
      | /run/crio/crio.sock               | /tmp/crio/crio.sock            |
      | /run/user/1000/podman/podman.sock | /run/user/1000/podman/app.sock |
      | /run/user/1000/systemd/private    | /run/user/1000/systemd/notify  |
      | /run/libvirt/libvirt-sock         | /run/libvirt/status            |
      | /run/user/1000/gnupg/S.gpg-agent  | /run/user/1000/gnupg/S.dirmngr |
      | /tmp/ssh-AbCd/agent.42            | /tmp/ssh-AbCd/agent.log        |

  @NET-24 @needs:python3
  Scenario: Being a system program is not enough to reach a key agent
    Given a unix server at "/tmp/ssh-AbCd/agent.42"
    When I run `grith exec -- python3 -c 'import socket; socket.socket(socket.AF_UNIX).connect("/tmp/ssh-AbCd/agent.42")'`
    Then stderr contains "Operation not permitted"
    And nothing has reached the server "/tmp/ssh-AbCd/agent.42"

  @NET-27
  Scenario: A control socket that is not there needs no review
    When the agent does on a terminal:
      """
      display = connect @/tmp/.X11-unix/X0
      engine = connect /run/docker.sock
      bind 0.0.0.0:8080
      """
    Then `display` fails with ECONNREFUSED
    And `engine` fails with ENOENT
    And a review of "8080" is pending
