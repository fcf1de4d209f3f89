Feature: Live streams
  Two WebSockets carry what happens: /ws/live everything, and /ws/supervisor/{id} one session.

  Background:
    Given the daemon is running

  @WS-1
  Scenario: The handshake needs the dashboard token in the query
    When I open the WebSocket /ws/live
    Then the status is 401
    And the JSON has {"code": "WS_TOKEN_REQUIRED"}
    When I open the WebSocket /ws/live?token=${daemon token}
    Then the status is 401
    When I open the WebSocket /ws/supervisor/${uuid:a}?token=wrong
    Then the status is 401
    When I open the WebSocket /ws/live?token=${dashboard token}
    Then the status is 101

  @WS-1
  Scenario Outline: The origin is checked first
    Given the request header "Origin" is "<origin>"
    When I open the WebSocket /ws/live?token=${dashboard token}
    Then the status is 403
    When I open the WebSocket /ws/live
    Then the JSON has {"code": "WS_ORIGIN_FORBIDDEN"}
    Given the request header "Origin" is "http://127.0.0.1:${port}"
    When I open the WebSocket /ws/live?token=${dashboard token}
    Then the status is 101

    Examples:
      | origin                   |
      | http://elsewhere.example |
      | http://127.0.0.1:1       |
      | null                     |

  @WS-2 @WS-5
  Scenario: Frames arrive in order, with no replay
    Given I send POST /api/ipc/events with {"type": "before"}
    And I open the WebSocket /ws/live?token=${dashboard token}
    When I send POST /api/ipc/events with {"type": "first", "detail": {"a": [1, 2]}}
    Then the status is 202
    When I send POST /api/ipc/events with {"type": "second", "session_id": "${uuid:a}"}
    Then the next frame has {"type": "first", "detail": {"a": [1, 2]}}
    And the next frame has {"type": "second"}

  @WS-3
  Scenario: One session's stream
    When I open the WebSocket /ws/supervisor/nonsense?token=${dashboard token}
    Then the status is 400
    And the JSON has {"code": "INVALID_ID"}
    When I open the WebSocket /ws/supervisor/${uuid:mine}?token=${dashboard token}
    Then the status is 404
    And the JSON has {"code": "SESSION_NOT_FOUND"}
    Given I send POST /api/ipc/sessions with {"id": "${uuid:mine}", "tool_name": "codex", "root_pid": 5000000}
    And I open the WebSocket /ws/supervisor/${uuid:mine}?token=${dashboard token}
    When I send POST /api/ipc/events with {"type": "theirs", "session_id": "${uuid:theirs}"}
    And I send POST /api/ipc/events with {"type": "nobody's"}
    And I send POST /api/ipc/events with {"type": "mine", "session_id": "${uuid:mine}"}
    Then the next frame has {"type": "mine"}

  @WS-4
  Scenario: What a client sends is ignored, except a ping
    Given I open the WebSocket /ws/live?token=${dashboard token}
    When I send a text frame
    And I send a binary frame
    And I send POST /api/ipc/events with {"type": "still_here"}
    Then the next frame has {"type": "still_here"}
    And a ping gets its pong

  @WS-5
  Scenario: Events that are refused
    Given I open the WebSocket /ws/live?token=${dashboard token}
    When I send POST /api/ipc/events with [{"type": "in_a_list"}]
    Then the status is 400
    And the JSON has {"code": "INVALID_EVENT"}
    When I send POST /api/ipc/events with {"kind": "untyped"}
    Then the status is 400
    And the JSON has {"code": "MISSING_TYPE"}
    # 65,537 bytes, and then 65,535.
    When I send POST /api/ipc/events with {"type":"big","a":"${repeat:65516:a}"}
    Then the status is 413
    And the JSON has {"code": "PAYLOAD_TOO_LARGE"}
    When I send POST /api/ipc/events with {"type":"fit","a":"${repeat:65514:a}"}
    Then the next frame has {"type": "fit"}

  @WS-6
  Scenario: A shutdown is announced
    Given I open the WebSocket /ws/live?token=${dashboard token}
    When I send POST /api/server/shutdown
    Then a frame arrives with {"type": "server_shutdown", "message": "Dashboard server is shutting down"}
    And the daemon closes the WebSocket
    And the daemon does not answer

  @WS-7
  Scenario: A client that falls behind stays connected
    Given I open the WebSocket /ws/live?token=${dashboard token}
    When I send POST /api/ipc/events 2000 times with {"type": "flood", "padding": "${repeat:4000:a}"}
    Then the status is 202
    And a ping gets its pong
