Feature: The dashboard's page
  The page itself is public. What it shows comes from the API, once the browser is paired.

  @DASH-1
  Scenario: It is served without a token, and gives none away
    Given the daemon is running
    And I use no token
    When I send GET /
    Then the status is 200
    And the response header "Content-Type" contains "text/html"
    And the body does not contain "${dashboard token}"

  @DASH-2
  Scenario: A directory with an index replaces it
    Given the file "~/site/index.html" contains:
      """
      <h1>My own dashboard</h1>
      """
    And the config:
      """
      [server]
      dashboard_dir = "/home/u/site"
      """
    And the daemon is running
    When I send GET /
    Then the body contains "My own dashboard"
    Given I have run `mv ~/site/index.html ~/site/other.html`
    When the daemon is restarted
    And I send GET /
    Then the status is 200
    And the body does not contain "other.html"
    And the body does not contain "My own dashboard"

  @DASH-3
  Scenario: It may load nothing from elsewhere, and cannot be framed
    Given the daemon is running
    When I send GET /
    Then the response header "Content-Security-Policy" contains "default-src 'self'"
    And the response header "Content-Security-Policy" contains "frame-ancestors 'none'"

  @DASH-4
  Scenario: A page that an agent left in the project is not served
    Given the file "dashboard/dist/index.html" contains:
      """
      <h1>Planted</h1>
      """
    And the daemon is running
    When I send GET /
    Then the status is 200
    And the body does not contain "Planted"

  @DASH-4
  Scenario: A link does not lead out of the directory
    Given a file "~/site/index.html"
    And a secret in "~/private.txt"
    And a symlink "~/site/link.txt" to "/home/u/private.txt"
    And the config:
      """
      [server]
      dashboard_dir = "/home/u/site"
      """
    And the daemon is running
    When I send GET /link.txt
    Then the status is not 200
    And the body does not contain "${secret:~/private.txt}"

  @DASH-5
  Scenario: Searching the log, and the chart's counts
    Given the daemon is running
    And the audit log receives:
      | tool_call_type        | proxy_action |
      | FileRead(/srv/key-1)  | deny         |
      | FileRead(/srv/key-2)  | allow        |
      | FileRead(/srv/readme) | deny         |
      | FileRead(/srv/key-3)  | deny         |
    When I send GET /api/audit/search?q=KEY&action=deny&limit=1
    Then the JSON has {"records": [{"tool_call_type": "FileRead(/srv/key-3)"}], "next": "@number"}
    When I remember the JSON at "next" as "next"
    And I send GET /api/audit/search?q=KEY&action=deny&limit=1&before=${next}
    Then the JSON has {"records": [{"tool_call_type": "FileRead(/srv/key-1)"}], "next": null}
    And GET /api/analytics/timeline?days=1 eventually has {"hours": [{"start": "@time", "deny": "@> 0", "queue": 0}, "..."]}
