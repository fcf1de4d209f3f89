Feature: Limits on requests
  The daemon limits how many requests it takes in a second, and how large and slow each may be.

  Rule: Rates

    @API-1
    Scenario Outline: The default rates
      Given the daemon is running
      Then the daemon admits <rate> requests a second to <request>
      And the JSON has {"code": "RATE_LIMITED", "error": "@string"}
      And the response header "Retry-After" contains "1"

      Examples:
        | rate | request                                                                   |
        | 100  | GET /api/tier                                                             |
        | 10   | POST /api/supervisor/sessions/${uuid:none}/kill                           |
        | 20   | POST /api/proxy/test with {"tool_call": {"type": "DirList", "path": "/"}} |

    @API-1 @API-2
    Scenario: Configured rates, each with a count of its own
      Given the config:
        """
        server.rate_limit = { general_rps = 5, write_rps = 2, proxy_test_rps = 3 }
        """
      And the daemon is running
      Then the daemon admits 2 requests a second to POST /api/supervisor/sessions/${uuid:none}/kill
      When I send POST /api/proxy/test with {"tool_call": {"type": "DirList", "path": "/"}}
      Then the status is 200
      When I send GET /api/tier
      Then the status is 200
      And the daemon admits 3 requests a second to POST /api/proxy/test with {"tool_call": {"type": "DirList", "path": "/"}}
      And the daemon admits 5 requests a second to GET /api/supervisor/sessions
      When I send GET /api/ipc/sessions 10 times
      Then the status is 200

    @API-2
    Scenario: A stranger cannot use up the quota
      Given the daemon is running
      And I use a wrong token
      When I send POST /api/proxy/test 30 times
      Then the status is 403
      Given I use the right token
      When I send POST /api/proxy/test with {"tool_call": {"type": "DirList", "path": "/"}}
      Then the status is 200

    @API-3
    Scenario: The limits can be switched off
      Given the config:
        """
        server.rate_limit = { enabled = false, general_rps = 1 }
        """
      And the daemon is running
      When I send GET /api/tier 5 times
      Then the status is 200

    @API-4
    Scenario: The IPC rate is a setting too
      Given the config:
        """
        server.rate_limit.ipc_rps = 4
        """
      And the daemon is running
      Then the daemon admits 4 requests a second to GET /api/ipc/sessions
      And the JSON has {"error": "rate limit exceeded", "retry_after_seconds": "@> 0"}

    @API-24
    Scenario: A busy daemon is still recognised
      Given the config:
        """
        server.rate_limit.general_rps = 3
        """
      And the daemon is running
      When I send GET /api/tier 20 times
      Then some response has the status 429
      When I run `grith daemon status`
      Then the output contains "Dashboard is running."

  Rule: Bodies

    Background:
      Given the daemon is running

    @API-5
    Scenario: A body that does not fit its route
      When I send POST /api/ipc/session-reservations with {"tool_name": "codex", "from_the_future": true}
      Then the status is 201
      When I send POST /api/ipc/session-reservations with {"tool_name": "codex",}
      Then the status is 400
      When I send POST /api/ipc/session-reservations with {"tool_name": 5}
      Then the status is 422
      When I send POST /api/ipc/session-reservations with {}
      Then the status is 422
      When I send POST /api/proxy/evaluate with {}
      Then the status is 422
      When I send POST /api/proxy/evaluate with {"context": {}}
      Then the status is 422
      Given the request header "Content-Type" is "text/plain"
      When I send POST /api/ipc/session-reservations with {"tool_name": "codex"}
      Then the status is 415
      Given the request header "Content-Type" is "application/json; charset=utf-8"
      When I send POST /api/ipc/session-reservations with {"tool_name": "codex"}
      Then the status is 201

    @API-6
    Scenario: A large call is scored, and a huge one is refused before it is sent
      When I send POST /api/proxy/test with {"tool_call": {"type": "DirList", "path": "/", "note": "${repeat:100000:a few words }"}}
      Then the status is 200
      When 1 client sends "POST /api/dashboard/pair HTTP/1.1\r\nHost: a\r\nContent-Type: application/json\r\nContent-Length: 1000000000\r\n\r\n" and stalls
      Then the stalled client gets the status 413

    @API-6
    Scenario: Deep nesting
      When I send POST /api/ipc/session-reservations with {"tool_name": "${repeat:200:[}", "extra": ${repeat:100:[}${repeat:100:]}}
      Then the status is 201
      When I send POST /api/ipc/session-reservations with {"tool_name": "codex", "extra": ${repeat:5000:[}${repeat:5000:]}}
      Then the status is 400
      When I send POST /api/ipc/events with {"type": "deep", "extra": ${repeat:5000:[}${repeat:5000:]}}
      Then the status is 400

    @API-5
    Scenario: An inventory must name its session
      When I send POST /api/ipc/inventory/install with {"entries": [], "total_scanned": 0, "truncated": false}
      Then the status is 422

    @API-5
    Scenario: An evaluation must be declared as JSON too
      Given the request header "Content-Type" is "text/plain"
      When I send POST /api/proxy/evaluate with {}
      Then the status is 415

    @API-6
    Scenario: Oversized headers
      When 1 client sends "GET /api/health HTTP/1.1\r\nHost: a\r\nPadding: ${repeat:80000:a}\r\n\r\n" and stalls
      Then the stalled client gets the status 431

    @API-6
    Scenario: Clients that stall hold up nobody, and are dropped
      When 50 clients send "" and stall
      And 50 clients send "GET /api/health HTTP/1.1\r\nHost:" and stall
      And 50 clients send "POST /api/proxy/evaluate HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ${daemon token}\r\nContent-Length: 99\r\n\r\n{" and stall
      And I evaluate the call {"type":"FileRead","path":"/home/u/projects/api/README.md"}
      Then the decision is "ALLOW"
      And the stalled client gets the status 408
      And the daemon hangs up on them

    @API-6
    Scenario: Many arrays side by side are not deep
      When I send POST /api/ipc/session-reservations with {"tool_name": "codex", "extra": [${repeat:5000:[],}[]]}
      Then the status is 201

    @API-26 @slow @deadline:120s
    Scenario: A client that does not read its export is dropped
      The export is larger than what the kernel buffers.

      Given the audit log receives 2000 records like {"tool_call_type": "ProcessSpawn(ls)", "arguments_summary": "${repeat:2000:. }"}
      When 1 client sends "GET /api/audit/export?limit=2000 HTTP/1.1\r\nHost: a\r\nX-Grith-Csrf: ${dashboard token}\r\n\r\n" and stalls
      And 45 seconds pass
      Then the stalled client gets the status 200
      And the daemon hangs up on them

    @API-7
    Scenario: Paths and methods that do not exist
      When I send GET /api/nothing-here
      Then the status is 404
      When I send DELETE /api/health
      Then the status is 405
      When I send GET /api/config
      Then the response header "Cache-Control" is "no-store"
      And the response header "X-Content-Type-Options" is "nosniff"
