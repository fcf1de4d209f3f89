Feature: The guard on every route
  Each route is tried with no token, a wrong one, the daemon's other token, and its own. With its own it may still
  complain of the empty request, but no longer of the caller.

  Background:
    Given the daemon is running

  @AUTH-3
  Scenario Outline: An IPC route takes the daemon token as a bearer
    When I use no token
    And I send <method> <path>
    Then the status is 401
    When I use a wrong token
    And I send <method> <path>
    Then the status is 403
    When I use the dashboard token
    And I send <method> <path>
    Then the status is 401
    When the request header "Authorization" is "Bearer ${dashboard token}"
    And I send <method> <path>
    Then the status is 403
    When the request header "Authorization" is "Bearer ${daemon token}"
    And I send <method> <path>
    Then the status is not 401
    And the status is not 403

    Examples:
      | method | path                                             |
      | POST   | /api/proxy/evaluate                              |
      | GET    | /api/proxy/status/full                           |
      | GET    | /api/reputation/table                            |
      | POST   | /api/reputation/observe                          |
      | POST   | /api/reputation/reset                            |
      | POST   | /api/reputation/save                             |
      | POST   | /api/ipc/audit/ingest                            |
      | POST   | /api/ipc/audit/ingest-batch                      |
      | POST   | /api/ipc/inventory/install                       |
      | POST   | /api/ipc/digest/items                            |
      | GET    | /api/ipc/digest/items/${uuid:x}                  |
      | POST   | /api/ipc/digest/items/${uuid:x}/status           |
      | POST   | /api/ipc/digest/expire                           |
      | GET    | /api/ipc/sessions                                |
      | POST   | /api/ipc/sessions                                |
      | GET    | /api/ipc/sessions/${uuid:x}                      |
      | PUT    | /api/ipc/sessions/${uuid:x}                      |
      | DELETE | /api/ipc/sessions/${uuid:x}                      |
      | POST   | /api/ipc/sessions/${uuid:x}/kill                 |
      | POST   | /api/ipc/sessions-prune                          |
      | POST   | /api/ipc/session-reservations                    |
      | POST   | /api/ipc/session-reservations/${uuid:x}/activate |
      | DELETE | /api/ipc/session-reservations/${uuid:x}          |
      | POST   | /api/ipc/events                                  |
      | POST   | /api/ipc/dashboard/pair-code                     |
      | POST   | /api/server/shutdown                             |

  @AUTH-4
  Scenario Outline: A sensitive read takes the dashboard token
    When I use no token
    And I send <method> <path>
    Then the status is 401
    And the JSON has {"code": "DASHBOARD_AUTH_REQUIRED"}
    When I use a wrong token
    And I send <method> <path>
    Then the status is 401
    And the JSON has {"code": "DASHBOARD_AUTH_REQUIRED"}
    When I use the daemon token
    And I send <method> <path>
    Then the status is 401
    And the JSON has {"code": "DASHBOARD_AUTH_REQUIRED"}
    When the request header "x-grith-csrf" is "${daemon token}"
    And I send <method> <path>
    Then the status is 401
    And the JSON has {"code": "DASHBOARD_AUTH_REQUIRED"}
    When the request header "x-grith-csrf" is "${dashboard token}"
    And I send <method> <path>
    Then the status is not 401

    Examples:
      | method | path                                      |
      | GET    | /api/digest                               |
      | GET    | /api/canaries                             |
      | GET    | /api/audit                                |
      | GET    | /api/audit/${uuid:x}                      |
      | GET    | /api/audit/summary                        |
      | GET    | /api/audit/export                         |
      | GET    | /api/audit/exfil-stats                    |
      | GET    | /api/config                               |
      | GET    | /api/analytics/v2/free                    |
      | GET    | /api/analytics/v2/pro                     |
      | GET    | /api/policies                             |
      | GET    | /api/sync/configs                         |
      | GET    | /api/inventory/${uuid:x}                  |
      | GET    | /api/sessions/${uuid:x}/listener-rewrites |
      | GET    | /api/supervisor/sessions                  |
      | GET    | /api/supervisor/sessions/${uuid:x}        |

  @AUTH-5
  Scenario Outline: A write takes the dashboard token
    When I use no token
    And I send <method> <path>
    Then the status is 403
    And the JSON has {"code": "CSRF_REQUIRED"}
    When I use a wrong token
    And I send <method> <path>
    Then the status is 403
    And the JSON has {"code": "CSRF_REQUIRED"}
    When I use the daemon token
    And I send <method> <path>
    Then the status is 403
    And the JSON has {"code": "CSRF_REQUIRED"}
    When the request header "x-grith-csrf" is "${daemon token}"
    And I send <method> <path>
    Then the status is 403
    And the JSON has {"code": "CSRF_REQUIRED"}
    When the request header "x-grith-csrf" is "${dashboard token}"
    And I send <method> <path>
    Then the status is not 401
    And the status is not 403

    Examples:
      | method | path                                 |
      | POST   | /api/proxy/test                      |
      | PUT    | /api/config                          |
      | POST   | /api/canaries                        |
      | POST   | /api/canaries/${uuid:x}/rotate       |
      | DELETE | /api/canaries/${uuid:x}              |
      | POST   | /api/digest/clear-all                |
      | POST   | /api/digest/${uuid:x}/approve        |
      | POST   | /api/digest/${uuid:x}/deny           |
      | POST   | /api/digest/${uuid:x}/learn          |
      | POST   | /api/digest/${uuid:x}/escalate       |
      | POST   | /api/digest/${uuid:x}/unlock-egress  |
      | POST   | /api/digest/${uuid:x}/deny-terminate |
      | POST   | /api/digest/${uuid:x}/allow-always   |

  @AUTH-5
  Scenario Outline: A change to a session has both guards, and either may answer
    When I use no token
    And I send <method> <path>
    Then the JSON has {"code": "@matches ^(CSRF_REQUIRED|DASHBOARD_AUTH_REQUIRED)$"}
    When I use a wrong token
    And I send <method> <path>
    Then the JSON has {"code": "@matches ^(CSRF_REQUIRED|DASHBOARD_AUTH_REQUIRED)$"}
    When I use the daemon token
    And I send <method> <path>
    Then the JSON has {"code": "@matches ^(CSRF_REQUIRED|DASHBOARD_AUTH_REQUIRED)$"}
    When the request header "x-grith-csrf" is "${daemon token}"
    And I send <method> <path>
    Then the JSON has {"code": "@matches ^(CSRF_REQUIRED|DASHBOARD_AUTH_REQUIRED)$"}
    When the request header "x-grith-csrf" is "${dashboard token}"
    And I send <method> <path>
    Then the status is not 401
    And the status is not 403

    Examples:
      | method | path                                    |
      | POST   | /api/supervisor/sessions                |
      | POST   | /api/supervisor/sessions/${uuid:x}/kill |
      | DELETE | /api/supervisor/sessions/${uuid:x}      |

  @AUTH-15
  Scenario Outline: A route beyond those that the docs put in scope
    When I use no token
    And I send <request>
    Then the body contains "<refusal>"
    When I use the right token
    And I send <request>
    Then the status is <answer>
    And the body does not contain "<refusal>"

    @table:api-routes
    Examples:
      | request | refusal | answer |

  @AUTH-6
  Scenario: The open reads
    Given I use no token
    When I send GET /api/health
    Then the status is 200
    When I send GET /api/tier
    Then the status is 200
    When I send GET /api/license/status
    Then the status is 200
    When I send GET /api/proxy/status
    Then the status is 200
    When I send GET /api/onboarding/status
    Then the status is 200
