Feature: What later releases changed in a session

  @RELEASE-6
  Scenario: A UDP client may pick its own port
    When the agent does `client = bind udp 0.0.0.0:40123; bind 0.0.0.0:40123`
    Then `client` succeeds
    And it fails with EPERM

  @RELEASE-13
  Scenario Outline: Only connections that ran make a burst
    The audit log holds each filter's result. Port 4444 queues the connect, which a session with no terminal refuses.

    Given a TCP server at "192.0.2.10:4444"
    And exec has the flags "<flags>"
    And the daemon is running
    When the agent does `repeat 10 { connect 192.0.2.10:4444 }; write ~/last`
    Then GET /api/audit eventually has {"records": [{"tool_call_type": "@contains FileWrite"}, "..."]}
    And the body contains "NetConnect"
    And the body <burst> "egress-burst"

    Examples:
      | flags          | burst            |
      |                | does not contain |
      | --allow-queued | contains         |

  @RELEASE-14
  Scenario: Lookups go on after a restart of the daemon
    Given a resolver at "127.0.0.1:53" that knows "before.example=192.0.2.10, after.example=192.0.2.11"
    And the daemon is running
    When the agent does `resolve before.example at 127.0.0.1:53; pause; resolve after.example at 127.0.0.1:53`
    And the daemon is restarted
    And the agent goes on
    Then it succeeds
    And the resolver "127.0.0.1:53" receives "after.example"

  @needs:dbus-daemon @needs:dbus-send
  Rule: An answer to a D-Bus call does not last
    `./client` is `dbus-send` with a byte added, so that running it is not itself a delegating spawn.

    Background:
      Given a session bus with the service "org.example.Runner"
      And the environment variable "DBUS_SESSION_BUS_ADDRESS" is "unix:path=/run/user/1000/bus"
      And I have run `cp "$(command -v dbus-send)" client && echo >> client`
      And the config:
        """
        supervisor.approve_replay_seconds = 0
        """
      And the daemon is running

    @RELEASE-15
    Scenario: The same call is asked about twice
      Given every review is answered with "approve"
      When the agent does `repeat 2 { spawn ./client --print-reply --dest=org.example.Runner / org.example.Runner.Run }` on a terminal
      Then every action succeeds
      And 2 reviews were answered

    @RELEASE-16
    Scenario: l does not answer
      When the agent does `spawn ./client --print-reply --dest=org.example.Runner / org.example.Runner.Run` on a terminal
      Then the screen contains "org.example.Runner.Run"
      When I type "ld"
      Then it exits with 1
      And nothing has reached the service "org.example.Runner"

  @RELEASE-18 @needs:bash
  Rule: ssh asks
    The ssh here is a copy of bash, which reads a key and connects.

    Background:
      Given a file "/usr/local/bin/ssh"
      And I have run `cp "$(command -v bash)" /usr/local/bin/ssh && chmod 755 /usr/local/bin/ssh`
      And a secret in "~/.ssh/deploy"
      And a TCP server at "192.0.2.10:22"
      And the file "visit" contains:
        """
        read key < ~/.ssh/deploy
        for word in first second; do echo $word > /dev/tcp/192.0.2.10/22; done
        """
      And the daemon is running
      And every review is answered with "approve"

    Scenario: One approval covers the host and port
      When I start `grith exec -- /usr/local/bin/ssh visit` on a terminal
      Then the server "192.0.2.10:22" receives "second"
      And 2 reviews were answered

    Scenario: Another program is still denied
      When I start `grith exec -- bash visit` on a terminal
      Then 1 review was answered
      And nothing has reached the server "192.0.2.10:22"

  Rule: A walk passes credential directories

    @RELEASE-20
    Scenario Outline: The folder can be listed, and its file cannot be read
      Given a secret in "~/<store>/cache/data"
      When the agent does `names = list ~/<store>/cache; read ~/<store>/cache/data`
      Then `names` gets "data"
      And it fails with EPERM

      Examples:
        | store   |
        | .aws    |
        | .gnupg  |
        | .pki    |
        | .docker |

  Rule: A session that nobody attends stops waiting

    Background:
      Given I have run `touch 1.tfstate 2.tfstate 3.tfstate 4.tfstate`

    @RELEASE-22 @HOLD-6 @HOLD-13
    Scenario: An unanswered call expires, and its retry is denied
      Given the config:
        """
        supervisor.freeze_timeout_seconds = 2
        """
      When the agent does `first = read 1.tfstate; pause; read 1.tfstate` on a terminal
      Then a review is pending
      And `first` fails with EPERM
      And GET /api/ipc/digest/items/${review} eventually has {"status": "expired", "review_action": "auto_deny_timeout"}
      Given every review is answered with "approve"
      When the agent goes on
      Then it fails with EPERM

    @RELEASE-22 @slow
    Scenario: After two prompts have expired, the third waits only briefly
      Given the config:
        """
        supervisor.freeze_timeout_seconds = 14
        """
      When the agent does `read 1.tfstate; read 2.tfstate; third = read 3.tfstate; pause` on a terminal
      Then a review of "3.tfstate" is pending
      When 10 seconds pass
      And every review is answered with "approve"
      Then `third` fails with EPERM

    @RELEASE-23
    Scenario: The other wait applies after the streak, until a call is answered
      That wait is the longer one here, so that a call which is still held shows which applies.

      Given the config:
        """
        [supervisor]
        freeze_timeout_seconds = 1
        unattended_review_streak = 1
        unattended_review_timeout_seconds = 100
        """
      When the agent does `read 1.tfstate; second = read 2.tfstate; read 3.tfstate` on a terminal
      Then a review of "2.tfstate" is pending
      When 1.5 seconds pass
      And I answer the review of "2.tfstate" with "approve"
      Then `second` succeeds
      And it fails with EPERM

    @RELEASE-23
    Scenario: A streak of 0 switches that off
      Given the config:
        """
        [supervisor]
        freeze_timeout_seconds = 1
        unattended_review_streak = 0
        unattended_review_timeout_seconds = 100
        """
      When the agent does `read 1.tfstate; read 2.tfstate` on a terminal
      Then it fails with EPERM

  @needs:python3
  Rule: A forwarded port is recognised
    The daemon of another home stands for one on another machine.

    Background:
      Given the file "forward.py" contains:
        """
        import os, socket, threading
        def carry(source, sink):
            while data := source.recv(65536):
                sink.sendall(data)
            sink.shutdown(socket.SHUT_WR)
        server = socket.create_server(("127.0.0.1", ${port}))
        print(os.getpid(), file=open("holder", "w"), flush=True)
        while True:
            near, far = server.accept()[0], socket.create_connection(("127.0.0.1", 3999))
            threading.Thread(target=carry, args=(near, far)).start()
            threading.Thread(target=carry, args=(far, near)).start()
        """
      And I have run `mkdir ~/remote && HOME=~/remote GRITH_SERVER_PORT=3999 grith daemon start`
      And I start `python3 forward.py` in the background
      And the daemon answers
      And I have run `cat holder`
      And I remember the output as "holder"

    @RELEASE-24
    Scenario Outline: The command names the holder, and the daemon stays
      When I run `grith <command>`
      Then the output matches "(?i)forwarded"
      And the output matches "python3|\\b${holder}\\b"
      And the file "marker" does not exist
      When I send GET /api/health
      Then the status is 200

      Examples:
        | command              |
        | exec -- touch marker |
        | daemon status        |
        | daemon stop          |
        | daemon restart       |

    @RELEASE-26
    Scenario Outline: Its words and exit code
      When I run `grith <command>`
      Then the exit code is <code>
      And <stream> contains "<before>A Grith daemon answers on 127.0.0.1:${port}, but the port is held by `python3` (pid ${holder})"
      And <stream> contains " — it is forwarded from another machine, not served by a daemon on this one.\n<after>"
      And <stream> contains "<also>"

      Examples:
        | command        | code | stream | before                                      | after                 | also                              |
        | exec -- true   | 1    | stderr |                                             | Its IPC token lives   | daemon not ready (port_forwarded) |
        | daemon status  | 0    | stdout | Dashboard is not running on this machine.\n | Stop the port forward | its own daemon                    |
        | daemon stop    | 0    | stdout |                                             | Stop the port forward | its own daemon                    |
        | daemon restart | 1    | stderr | Error:\x20                                  | Stop the port forward | its own daemon                    |
