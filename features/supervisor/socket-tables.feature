Feature: Every class of socket, and every routine D-Bus call
  The examples come from the spec's tables.

  Scenario Outline: A socket of a class is queued, and a look-alike is not
    With inspection off, a bus is treated like the other control sockets.

    Given the environment variable "GRITH_DBUS_MESSAGE_INSPECTION" is "0"
    And a unix server at "<example>"
    And a unix server at "<near_miss>"
    When the agent does `near = connect <near_miss>; connect <example>`
    Then `near` succeeds
    And it fails with EPERM
    And nothing has reached the server "<example>"

    @NET-24 @table:socket-classes
    Examples: As grith has them
      | example | near_miss |

    @NET-28 @table:socket-classes
    Examples: Ours
      | example | near_miss |

  @DBUS-10 @needs:dbus-daemon @needs:dbus-send
  Scenario Outline: A routine method is not queued, and another of its interface is
    `./client` is `dbus-send` with a byte added, so that running it is not itself a delegating spawn. Most of these services
    are missing, which does not matter.

    Given a session bus with the service "org.example.Runner"
    And the environment variable "DBUS_SESSION_BUS_ADDRESS" is "unix:path=/run/user/1000/bus"
    And I have run `cp "$(command -v dbus-send)" client && echo >> client`
    And a program "each":
      """
      #!/bin/sh
      service=$(echo '<destination>' | sed 's/\*/org.example.Runner/')
      for member in $(echo <members> | tr -d ,) Unlisted; do ./client --print-reply --dest=$service / <interface>.$member; done
      """
    When I run `grith exec -- ./each`
    Then GET /api/digest eventually has {"items": [{"arguments_summary": "@contains Unlisted"}]}

    @table:dbus-routine-calls
    Examples:
      | destination | interface | members |
