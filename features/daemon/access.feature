Feature: Who can reach the daemon
  Two tokens guard the API, and only the daemon's own machine is answered.

  Rule: The tokens

    @AUTH-1 @AUTH-2
    Scenario: A restart changes the daemon token and keeps the dashboard token
      Given the daemon is running
      Then the file "~/.config/grith/daemon.token" has mode 0600
      And the file "~/.config/grith/dashboard.token" has mode 0600
      Given I run `echo ${daemon token}`
      And I remember the output as "old daemon token"
      And I run `echo ${dashboard token}`
      And I remember the output as "old dashboard token"
      When the daemon is restarted
      Then "${daemon token}" differs from "${old daemon token}"
      And "${dashboard token}" equals "${old dashboard token}"
      When I send GET /api/proxy/status/full
      Then the status is 200
      Given the request header "Authorization" is "Bearer ${old daemon token}"
      When I send GET /api/proxy/status/full
      Then the status is 403

    @AUTH-1
    Scenario: The token that a crash left behind is not used again
      Given the daemon is running
      And I run `echo ${daemon token}`
      And I remember the output as "old"
      When the daemon is killed
      And the daemon is running
      Then "${daemon token}" differs from "${old}"

    @AUTH-2
    Scenario: Deleting the dashboard token rotates it
      Given the daemon is running
      And I run `echo ${dashboard token}; rm ~/.config/grith/dashboard.token`
      And I remember the output as "old"
      When the daemon is restarted
      And I send GET /api/config
      Then the status is 200
      Given the request header "x-grith-csrf" is "${old}"
      When I send GET /api/config
      Then the status is 401

    @AUTH-3 @AUTH-5
    Scenario: Near misses
      Given the daemon is running
      And the request header "Authorization" is "${daemon token}"
      When I send GET /api/proxy/status/full
      Then the status is 401
      Given the request header "Authorization" is "Bearer ${daemon token}0"
      When I send GET /api/proxy/status/full
      Then the status is 403
      Given the request header "x-grith-csrf" is "grith-dashboard"
      When I send POST /api/proxy/test with {"tool_call": {"type": "FileRead", "path": "/a"}}
      Then the status is 403

    @AUTH-12
    Scenario: Upstream's formats and words
      Given the daemon is running
      Then the file "~/.config/grith/daemon.token" matches "^[0-9a-f]{64}$"
      And the file "~/.config/grith/dashboard.token" matches "^[0-9a-f]{64}$"
      Given I use no token
      When I send GET /api/ipc/sessions
      Then the body is "Missing Authorization header"
      When I send GET /api/config
      Then the JSON has {"error": "missing or invalid x-grith-csrf header; this dashboard resource requires the per-server dashboard token"}
      When I send PUT /api/config
      Then the JSON has {"error": "missing or invalid x-grith-csrf header; browser-facing dashboard mutations must carry it"}
      Given the request header "Authorization" is "bearer ${daemon token}"
      When I send GET /api/ipc/sessions
      Then the body is "Invalid Authorization format"
      Given the request header "Authorization" is "Bearer wrong"
      When I send GET /api/ipc/sessions
      Then the body is "Invalid IPC token"

    @AUTH-14
    Scenario Outline: A dashboard token that someone has edited
      Given the file "~/.config/grith/dashboard.token" contains:
        """
        <content>
        """
      And the file "~/.config/grith/dashboard.token" is saved with CRLF line ends
      And the daemon is running
      Then the file "~/.config/grith/dashboard.token" matches "^<token>$"
      And the file "~/.config/grith/dashboard.token" has mode 0600
      When I send GET /api/config
      Then the status is 200
      When I use no token
      And I send GET /api/config
      Then the status is 401

      Examples:
        | content        | token          |
        |                | [0-9a-f]{64}   |
        | chosen-by-hand | chosen-by-hand |

  Rule: Browsers

    Background:
      Given the daemon is running

    @AUTH-9
    Scenario: Only the dashboard's own origin passes a preflight
      Given I use no token
      And the request header "Access-Control-Request-Method" is "PUT"
      And the request header "Access-Control-Request-Headers" is "x-grith-csrf"
      And the request header "Origin" is "http://127.0.0.1:${port}"
      When I send OPTIONS /api/config
      Then the response header "Access-Control-Allow-Origin" is "http://127.0.0.1:${port}"
      And the response header "Access-Control-Allow-Headers" contains "content-type"
      And the response header "Access-Control-Allow-Headers" contains "authorization"
      And the response header "Access-Control-Allow-Headers" contains "x-grith-api-key"
      And the response header "Access-Control-Allow-Headers" contains "x-grith-csrf"
      Given the request header "Origin" is "http://elsewhere.example"
      When I send OPTIONS /api/config
      Then the response header "Access-Control-Allow-Origin" does not contain "elsewhere"
      And the response header "Access-Control-Allow-Origin" does not contain "*"

    @AUTH-11
    Scenario: Behind a reverse proxy
      Given the request header "Host" is "grith.internal.example"
      And the request header "Origin" is "https://grith.internal.example"
      When I send GET /api/config
      Then the status is 200
      When I open the WebSocket /ws/live?token=${dashboard token}
      Then the status is 101

  Rule: Other machines

    @AUTH-10 @world
    Scenario: Listening on every address gives no remote access
      Given the config:
        """
        server.host = "0.0.0.0"
        """
      And the daemon is running
      And the request header "X-Forwarded-For" is "127.0.0.1"
      When I send GET /api/config from another machine
      Then the status is 403
      And the JSON has {"code": "LOCALHOST_ONLY"}
      When I send GET /api/config
      Then the status is 200

    @AUTH-13 @world
    Scenario: Remote access needs an API key
      Given the config:
        """
        server = { host = "0.0.0.0", localhost_only = false }
        """
      When I run `grith daemon start`
      Then stderr contains "require_api_key"
      And the daemon does not answer
      Given the config:
        """
        server = { require_api_key = true, api_key = "made-up-key" }
        """
      And the daemon is running
      When I send GET /api/health from another machine
      Then the status is 401
      Given the request header "x-grith-api-key" is "made-up-key"
      When I send GET /api/health from another machine
      Then the status is 200
      When I use no token
      And I send GET /api/config from another machine
      Then the JSON has {"code": "DASHBOARD_AUTH_REQUIRED"}

    @DAEMON-23 @world
    Scenario: Plain text beyond loopback draws a warning
      When I run `grith daemon start`
      Then stderr is ""
      When I run `GRITH_SERVER_HOST=0.0.0.0 grith daemon restart`
      Then stderr contains "plain text"
      And the daemon answers

    @DAEMON-22
    Scenario: The commands find a daemon on another address
      Given I have run `GRITH_SERVER_HOST=127.0.0.2 grith daemon start`
      When I run `grith daemon status`
      Then the output contains "Dashboard is running."

  Rule: TLS

    Background:
      Given a certificate in "~/cert.pem" with its key in "~/key.pem"
      And I have run `printf 'supervisor.default_profile = "generic"\nserver.tls = {cert_path = "%s", key_path = "%s"}\n' ~/cert.pem ~/key.pem > tls.toml`

    @DAEMON-14
    Scenario: The daemon serves HTTPS
      When I start `grith --config tls.toml daemon start` in the background
      And I send GET /api/health over TLS
      Then the JSON has {"status": "healthy"}
      And the daemon does not answer

    @DAEMON-22
    Scenario: The commands speak HTTPS too
      Given I have run `grith --config tls.toml daemon start`
      When I run `grith daemon pair`
      Then the output contains "https://127.0.0.1:${port}/#pair="
      When I run `grith daemon stop`
      Then the output contains "is shutting down"

    @DAEMON-19
    Scenario: A key that cannot be read stops the start
      When I run `rm ~/key.pem; grith --config tls.toml daemon start`
      Then the exit code is 1
      And stderr contains "key.pem"
