@needs:dbus-daemon @needs:dbus-send
Feature: D-Bus
  A service on the session bus can do anything its user can, so each method call is judged, and joining the bus is free.
  `./client` is `dbus-send` with a byte added, so that running it is not itself a delegating spawn.

  Background:
    Given a session bus with the service "org.example.Runner"
    And the environment variable "DBUS_SESSION_BUS_ADDRESS" is "unix:path=/run/user/1000/bus"
    And I have run `cp "$(command -v dbus-send)" client && echo >> client`
    And the daemon is running

  @DBUS-1 @DBUS-2
  Scenario: Joining the bus is free and an unknown method is queued
    When the agent does `spawn ./client --print-reply --reply-timeout=5000 --dest=org.example.Runner / org.example.Runner.Run`
    Then the agent lives on
    And the digest notes "org.example.Runner.Run"
    And nothing has reached the service "org.example.Runner"

  @DBUS-2
  Scenario: An approved call reaches its service and is answered
    When the agent does `spawn ./client --print-reply --dest=org.example.Runner / org.example.Runner.Run` on a terminal
    Then a review of "org.example.Runner.Run" is pending
    And nothing has reached the service "org.example.Runner"
    When I answer the review with "approve"
    Then it succeeds
    And the service "org.example.Runner" receives "org.example.Runner.Run"

  @DBUS-3
  Scenario: A client that does not speak D-Bus has its connection reviewed
    When the agent does `s = connect /run/user/1000/bus; send s "\x00AUTH\r\nBEGIN\r\nthis is no message header"; pause` on a terminal
    Then `s` succeeds
    And a review of "/run/user/1000/bus" is pending

  @DBUS-3
  Scenario Outline: So has one that strays from the handshake
    When the agent does `s = connect /run/user/1000/bus; send s "<bytes>"; pause` on a terminal
    Then a review of "/run/user/1000/bus" is pending

    Examples:
      | bytes                      |
      | not the D-Bus protocol\r\n |
      | \x00NO SUCH COMMAND\r\n    |

  @DBUS-1
  Scenario: The connect returns what the kernel's would
    When the agent does `s = socket(AF_UNIX, SOCK_STREAM, 0); connect(s, addr("/run/user/1000/bus"), len)`
    Then it returns 0

  @DBUS-4
  Scenario: Without inspection the connect is queued
    Given the config:
      """
      [supervisor]
      dbus_message_inspection = false
      """
    When the agent does `connect /run/user/1000/bus`
    Then it fails with EPERM
    And the digest notes "unix:/run/user/1000/bus"

  @DBUS-4
  Scenario: Inspection can be switched off in the environment
    Given the environment variable "GRITH_DBUS_MESSAGE_INSPECTION" is "0"
    When the agent does `connect /run/user/1000/bus`
    Then it fails with EPERM

  @DBUS-5
  Scenario: With control sockets unenforced nothing is inspected
    Given the config:
      """
      [supervisor]
      enforce_control_socket_connect = false
      """
    When the agent does `spawn ./client --print-reply --dest=org.example.Runner / org.example.Runner.Run; bind 0.0.0.0:8080`
    Then it fails with EPERM
    And the service "org.example.Runner" receives "org.example.Runner.Run"

  @DBUS-6
  Scenario: A call that rides with the handshake in one write is judged
    Given "bytes" is a D-Bus conversation that calls "org.example.Runner.Run" on "org.example.Runner"
    When the agent does `s = connect /run/user/1000/bus; put s hex("${bytes}"); pause` on a terminal
    Then a review of "org.example.Runner.Run" is pending
    And nothing has reached the service "org.example.Runner"
    When I answer the review with "approve"
    Then the service "org.example.Runner" receives "org.example.Runner.Run"

  @DBUS-6
  Scenario: A call in the other byte order is judged too
    Given "bytes" is a big-endian D-Bus conversation that calls "org.example.Runner.Run" on "org.example.Runner"
    When the agent does `s = connect /run/user/1000/bus; put s hex("${bytes}"); pause` on a terminal
    And I answer the review of "org.example.Runner.Run" with "approve"
    Then the service "org.example.Runner" receives "org.example.Runner.Run"

  @DBUS-7
  Scenario: The caller is told at once
    When the agent does `spawn ./client --print-reply --dest=org.example.Runner / org.example.Runner.Run`
    Then it exits with 1
    And the output contains "org.freedesktop.DBus.Error.AccessDenied"

  @DBUS-8
  Scenario: Subscribing to signals is routine and eavesdropping is not
    When the agent does:
      """
      signals = spawn ./client --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.AddMatch string:type=signal
      spawn ./client --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.AddMatch string:eavesdrop=true
      """
    Then `signals` succeeds
    And it exits with 1
    And the digest notes "AddMatch"

  @DBUS-9
  Scenario: An approval covers one method
    When the agent does on a terminal:
      """
      spawn ./client --print-reply --dest=org.example.Runner / org.example.Runner.Status
      again = spawn ./client --print-reply --dest=org.example.Runner / org.example.Runner.Status
      spawn ./client --print-reply --dest=org.example.Runner / org.example.Runner.Launch
      """
    And I answer the review of "Status" with "approve"
    Then `again` succeeds
    And a review of "Launch" is pending
    And the service "org.example.Runner" has not received "Launch"

  Rule: A routine service is known by its connection too

    Background:
      Given a session bus with the service "org.freedesktop.Notifications"

    @DBUS-11
    Scenario: A notification goes to the unique name of the notification service, and to no other
      Given a program "notify":
        """
        #!/bin/sh
        owner=$(./client --print-reply=literal --dest=org.freedesktop.DBus / org.freedesktop.DBus.GetNameOwner string:$1)
        ./client --print-reply --dest=${owner##* } / org.freedesktop.Notifications.$2
        """
      When the agent does:
        """
        routine = spawn ./notify org.freedesktop.Notifications Notify
        unlisted = spawn ./notify org.freedesktop.Notifications Run
        spawn ./notify org.example.Runner Notify
        """
      Then `routine` succeeds
      And `unlisted` exits with 1
      And it exits with 1
      And the service "org.freedesktop.Notifications" has not received "Run"
      And nothing has reached the service "org.example.Runner"

    @DBUS-12 @needs:notify-send
    Scenario: notify-send needs no review, and starting or inspecting another service does
      When the agent does:
        """
        notified = spawn notify-send Done
        own = spawn ./client --print-reply --dest=org.freedesktop.Notifications / org.freedesktop.DBus.Properties.GetAll string:org.freedesktop.Notifications
        spawn ./client --print-reply --dest=org.freedesktop.Notifications / org.freedesktop.DBus.Properties.GetAll string:org.example.Runner
        spawn ./client --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.StartServiceByName string:org.example.Runner uint32:0
        """
      Then `notified` succeeds
      And `own` succeeds
      And it exits with 1
      And the service "org.freedesktop.Notifications" receives "Notifications.Notify"
      And GET /api/digest eventually has {"total": 2, "items": [{"arguments_summary": "@contains StartServiceByName"}, {"arguments_summary": "@contains GetAll"}, "..."]}
