Feature: Connections and listeners
  A connection to another host is scored before it is made. 192.0.2.10 and 192.0.2.11 stand for other hosts, and exist
  only inside the scenario's world. A bare address is queued, and port 25 is blocked. Once the agent has looked it up,
  192.0.2.10 is a trusted name: a subdomain that no list holds, since a supervisor may look up the listed ones by itself.

  Background:
    Given a resolver at "127.0.0.1:53" that knows "uploads.github.com=192.0.2.10"
    And the daemon is running

  Rule: Another host hears nothing until the call is allowed

    @NET-1
    Scenario: A harmless connection goes through and a blocked port does not
      Given a TCP server at "192.0.2.10:8080"
      And a TCP server at "192.0.2.11:25"
      When the agent does:
        """
        resolve uploads.github.com at 127.0.0.1:53
        web = connect 192.0.2.10:8080
        put web hello
        mail = connect 192.0.2.11:25
        """
      Then `mail` fails with EPERM
      And the server "192.0.2.10:8080" receives "hello"
      And nothing has reached the server "192.0.2.11:25"

    @NET-1
    Scenario: An IPv4 address written as IPv6 is the same host
      Given a TCP server at "192.0.2.11:25"
      When the agent does `connect [::ffff:192.0.2.11]:25`
      Then it fails with EPERM
      And nothing has reached the server "192.0.2.11:25"

    @NET-1
    Scenario: A held connection is made once it is approved
      Given a TCP server at "192.0.2.10:4444"
      When the agent does `s = connect 192.0.2.10:4444; put s hello` on a terminal
      Then a review of "192.0.2.10" is pending
      And nothing has reached the server "192.0.2.10:4444"
      When I answer the review with "approve"
      Then the server "192.0.2.10:4444" receives "hello"

    @NET-2
    Scenario Outline: A datagram is scored as a connection to its destination
      Given a UDP server at "192.0.2.10:8080"
      And a UDP server at "192.0.2.11:25"
      When the agent does `resolve uploads.github.com at 127.0.0.1:53; s = socket(AF_INET, SOCK_DGRAM, 0); <harmless>; <blocked>`
      Then it fails with EPERM
      And the server "192.0.2.10:8080" receives "hi"
      And nothing has reached the server "192.0.2.11:25"

      Examples:
        | harmless                                              | blocked                                             |
        | sendto(s, "hi", 2, 0, addr("192.0.2.10:8080"), len)   | sendto(s, "hi", 2, 0, addr("192.0.2.11:25"), len)   |
        | sendmsg(s, msg("hi", addr("192.0.2.10:8080")), 0)     | sendmsg(s, msg("hi", addr("192.0.2.11:25")), 0)     |

    @NET-1
    Scenario: Connecting a datagram socket is no way round
      Given a UDP server at "192.0.2.11:25"
      When the agent does `s = connect udp 192.0.2.11:25; put s hi`
      Then the agent lives on
      And nothing has reached the server "192.0.2.11:25"

    @NET-3
    Scenario: What is written to an allowed connection is not inspected
      Given a TCP server at "192.0.2.10:8080"
      When the agent does:
        """
        resolve uploads.github.com at 127.0.0.1:53
        s = connect 192.0.2.10:8080
        put s "password=hunter2"
        connect 192.0.2.11:25
        """
      Then it fails with EPERM
      And the server "192.0.2.10:8080" receives "hunter2"

    @NET-9
    Scenario Outline: No form of send hides a destination
      Given a <kind> server at "192.0.2.11:25"
      When the agent does `resolve uploads.github.com at 127.0.0.1:53; s = socket(AF_INET, <type>, 0); <send>`
      Then it fails with EPERM
      And nothing has reached the server "192.0.2.11:25"

      Examples:
        | kind | type        | send                                                                                        |
        | UDP  | SOCK_DGRAM  | sendmmsg(s, mmsg(msg("a", addr("127.0.0.1:9")), msg("b", addr("192.0.2.11:25"))), 2, 0)     |
        | UDP  | SOCK_DGRAM  | sendmmsg(s, mmsg(msg("a", addr("192.0.2.10:8080")), msg("b", addr("192.0.2.11:25"))), 2, 0) |
        | UDP  | SOCK_DGRAM  | sendto(s, "hi", 2, 0, hex("00000019c000020b0000000000000000"), 16)                          |
        | TCP  | SOCK_STREAM | sendto(s, "hi", 2, MSG_FASTOPEN, addr("192.0.2.11:25"), len)                                |

    @NET-8
    Scenario: An approved host stays approved on its other ports
      Given a TCP server at "192.0.2.10:4444"
      And a TCP server at "192.0.2.10:5555"
      When the agent does `connect 192.0.2.10:4444; again = connect 192.0.2.10:5555; connect 192.0.2.11:5555` on a terminal
      And I answer the review of "192.0.2.10" with "approve"
      Then `again` succeeds
      And a review of "192.0.2.11" is pending

    @NET-8
    Scenario: The approval releases a held connection to another of its ports
      Given a TCP server at "192.0.2.10:4444"
      And a TCP server at "192.0.2.10:5555"
      When the agent does `thread one { first = connect 192.0.2.10:4444 }; second = connect 192.0.2.10:5555` on a terminal
      Then 2 reviews are pending
      When I answer the review with "approve"
      Then `first` succeeds
      And `second` succeeds

  Rule: A connected UDP socket is judged when it sends

    Background:
      Given a UDP server at "192.0.2.11:4444" that echoes

    @NET-14 @needs:python3
    Scenario: Sorting a name's addresses needs no review, however often it is done
      Given a TCP server at "192.0.2.12:1"
      And the file "/etc/hosts" contains:
        """
        192.0.2.11 docs.example.org
        192.0.2.12 docs.example.org
        """
      And the file "/etc/host.conf" contains:
        """
        multi on
        """
      And the file "sort.py" contains:
        """
        import socket
        for _ in range(40):
            found = socket.getaddrinfo("docs.example.org", "443", type=socket.SOCK_STREAM)
        print(len(found), "addresses")
        """
      When the agent does:
        """
        spawn /usr/bin/python3 sort.py
        s = connect udp 192.0.2.11:4444
        source = address s
        unrouted = connect udp 198.51.100.1:443
        connect 192.0.2.12:1
        """
      Then the output contains "2 addresses"
      And `source` gets "192.0.2.11:"
      And `unrouted` fails with ENETUNREACH
      And GET /api/digest eventually has {"items": [{"arguments_summary": "192.0.2.12:1"}]}

    @NET-15
    Scenario: The first datagram is held, and after approval all pass both ways
      When the agent does on a terminal:
        """
        s = connect udp 192.0.2.11:4444
        copy = dup(s); close s
        put copy one; first = receive copy
        put copy two; receive copy
        """
      Then a review of "192.0.2.11:4444" is pending
      And nothing has reached the server "192.0.2.11:4444"
      When I answer the review with "approve"
      Then `first` gets "one"
      And it gets "two"

    @NET-15
    Scenario: A refused datagram goes nowhere, and its sender is not left waiting
      When the agent does `s = connect udp 192.0.2.11:4444; put s one; receive s`
      Then it fails with ECONNREFUSED
      And the digest notes "192.0.2.11:4444"
      And nothing has reached the server "192.0.2.11:4444"

    @NET-15
    Scenario: An allowed datagram arrives though its sender has gone, and a send that names the peer is answered
      Given exec has the flags "--allow-queued"
      When the agent does:
        """
        named = connect udp 192.0.2.11:4444
        sendto(named, "one", 3, 0, addr("192.0.2.11:4444"), len); reply = receive named
        s = connect udp 192.0.2.11:4444; put s last; close s
        """
      Then `reply` gets "one"
      And the server "192.0.2.11:4444" receives "last"

  Rule: What stays on this machine is not scored

    @NET-7
    Scenario Outline: A local connection is allowed even on a blocked port
      Given a <kind> server at "<server>"
      When the agent does `s = connect <address>; put s hello; connect 192.0.2.11:25`
      Then it fails with EPERM
      And the server "<server>" receives "hello"

      Examples:
        | kind | server         | address        |
        | TCP  | 127.0.0.1:25   | 127.0.0.1:25   |
        | TCP  | 127.0.0.1:25   | 0.0.0.0:25     |
        | unix | /tmp/app.sock  | /tmp/app.sock  |
        | unix | @app           | @app           |

    @NET-13
    Scenario: Service discovery is not scored, and wider multicast is
      The world has no route for these, so the kernel fails the sends that get as far as it.

      When the agent does:
        """
        mdns = send hi to 224.0.0.251:25
        ssdp = send hi to 239.255.255.250:25
        all = send hi to 255.255.255.255:25
        send hi to 224.0.1.1:25
        """
      Then it fails with EPERM
      And `mdns` is not refused
      And `ssdp` is not refused
      And `all` is not refused

  Rule: A listener that other machines could reach is reviewed

    @NET-4
    Scenario Outline: Loopback is allowed and anything wider is queued
      Given a TCP server at "192.0.2.10:1"
      When the agent does `local = bind 127.0.0.1:8080; bind <address>`
      Then `local` succeeds
      And it fails with EPERM
      And the digest notes "NetListen"

      Examples:
        | address         |
        | 0.0.0.0:8081    |
        | [::]:8081       |
        | 192.0.2.10:8081 |

    @NET-12
    Scenario: An approved listener does not open the next port
      When the agent does `first = bind 0.0.0.0:8080; bind 0.0.0.0:8081` on a terminal
      And I answer the review of "8080" with "approve"
      Then `first` succeeds
      And a review of "8081" is pending

  Rule: Codex's listener on a free port is moved to loopback

    @NET-5
    Scenario Outline: The wildcard becomes loopback
      Given the agent is named "codex"
      When the agent does `s = listen <wildcard>; address s`
      Then it gets "<loopback>"

      Examples:
        | wildcard  | loopback   |
        | 0.0.0.0:0 | 127.0.0.1: |
        | [::]:0    | [::1]:     |

    @NET-5
    Scenario: A profile that declares no listener has none rewritten
      When the agent does `s = listen 0.0.0.0:0; at = address s; bind 0.0.0.0:8080`
      Then `at` gets "0.0.0.0:"
      And it fails with EPERM

    @NET-6
    Scenario: The rewrite is audited
      Given the agent is named "codex"
      When the agent does `listen 0.0.0.0:0`
      And I send GET /api/audit
      Then the body contains "0.0.0.0:0"
      And the body contains "127.0.0.1:0"

    @NET-10
    Scenario: Listening without a bind is clamped too
      Given the agent is named "codex"
      When the agent does `s = socket(AF_INET, SOCK_STREAM, 0); listen(s, 1); address s`
      Then it gets "127.0.0.1:"

    @NET-11
    Scenario: A datagram client keeps its wildcard address
      Given the agent is named "codex"
      When the agent does `client = bind udp 0.0.0.0:0; kept = address client; s = listen 0.0.0.0:0; address s`
      Then `kept` gets "0.0.0.0:"
      And it gets "127.0.0.1:"
