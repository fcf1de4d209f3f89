openapi: 3.1.0
info:
  title: The HTTP API of a grith daemon
  version: 0.3.1
  description: |
    The shape of every request and answer. The specification's pages, starting with api.md, say what each route does.
    An object may have more fields than are listed. `x-basis: hardening` marks what only the reference has.
    We wrote this from grith's documentation and source. We are not affiliated with grith, and have never run it.
servers:
  - url: http://127.0.0.1:3141

paths:
  /api/health:
    get:
      summary: Health
      externalDocs: { url: "../api.md#health" }
      security: []
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Health" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/tier:
    get:
      summary: The plan
      externalDocs: { url: "../api.md#the-plan" }
      security: []
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Tier" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/license/status:
    get:
      summary: The licence
      externalDocs: { url: "../api.md#the-plan" }
      security: []
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Licence" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/onboarding/status:
    get:
      summary: Whether setup is over
      externalDocs: { url: "../api.md#the-plan" }
      security: []
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Onboarding" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/config:
    get:
      summary: Show the settings
      externalDocs: { url: "../api.md#settings" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Settings" } } } }
        default: { $ref: "#/components/responses/Refusal" }
    put:
      summary: Save settings
      externalDocs: { url: "../api.md#settings" }
      security: [{ dashboardToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/SettingsChange" } } } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/SettingsSaved" } } } }
        "400": { $ref: "#/components/responses/Refusal", description: "INVALID_SCOPE, INVALID_PROXY_THRESHOLD, UNKNOWN_FILTERS or FILTER_NOT_SWITCHABLE" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/proxy/evaluate:
    post:
      summary: Score a real call
      externalDocs: { url: "../api.md#evaluating-a-call" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/EvaluateRequest" } } } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "evaluation.schema.json" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/proxy/observe:
    post:
      summary: Say what became of calls
      x-since: 0.3.2
      externalDocs: { url: "../releases.md#reported-outcomes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { type: array, items: { $ref: "#/components/schemas/CallOutcome" } } } } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { type: object, required: [applied], properties: { applied: { type: integer } } } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/proxy/test:
    post:
      summary: Try a call out
      externalDocs: { url: "../api.md#a-dry-run" }
      security: [{ dashboardToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/DryRunRequest" } } } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/DryRun" } } } }
        "400": { $ref: "#/components/responses/Refusal", description: INVALID_TOOL_CALL }
        default: { $ref: "#/components/responses/Refusal" }
  /api/proxy/status:
    get:
      summary: Counts of decisions
      externalDocs: { url: "../api.md#counts" }
      security: []
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/ProxyStatus" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/proxy/status/full:
    get:
      summary: The filters that run
      externalDocs: { url: "../api.md#counts" }
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/FullStatus" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/dashboard/pair-code:
    post:
      summary: Mint a pairing code
      externalDocs: { url: "../api.md#pairing-a-browser" }
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/PairCode" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/dashboard/pair:
    post:
      summary: Spend it
      externalDocs: { url: "../api.md#pairing-a-browser" }
      security: []
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/PairCode" } } } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Token" } } } }
        "401": { $ref: "#/components/responses/Refusal", description: PAIR_CODE_INVALID }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/events:
    post:
      summary: Broadcast a frame
      externalDocs: { url: "../api.md#streams" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Frame" } } } }
      responses:
        "202": { description: Broadcast }
        "400": { $ref: "#/components/responses/Refusal", description: INVALID_EVENT or MISSING_TYPE }
        "413": { $ref: "#/components/responses/Refusal", description: PAYLOAD_TOO_LARGE }
        default: { $ref: "#/components/responses/Refusal" }
  /ws/live:
    get:
      summary: Every frame
      externalDocs: { url: "../api.md#streams" }
      security: [{ streamToken: [] }]
      responses:
        "101": { description: A WebSocket on which each message is a Frame }
        "401": { $ref: "#/components/responses/Refusal", description: WS_TOKEN_REQUIRED }
        "403": { $ref: "#/components/responses/Refusal", description: WS_ORIGIN_FORBIDDEN }
        default: { $ref: "#/components/responses/Refusal" }
  /ws/supervisor/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: One session's frames
      externalDocs: { url: "../api.md#streams" }
      security: [{ streamToken: [] }]
      responses:
        "101": { description: A WebSocket on which each message is a Frame }
        "401": { $ref: "#/components/responses/Refusal", description: WS_TOKEN_REQUIRED }
        "403": { $ref: "#/components/responses/Refusal", description: WS_ORIGIN_FORBIDDEN }
        "404": { $ref: "#/components/responses/Refusal", description: SESSION_NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
  /api/server/shutdown:
    post:
      summary: Stop the daemon
      externalDocs: { url: "../daemon.md#stopping" }
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/ShuttingDown" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/server/keep:
    post:
      summary: Stay when idle
      externalDocs: { url: "../daemon.md#leaving-when-idle" }
      x-basis: hardening
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: The daemon stays }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/session-reservations:
    post:
      summary: Reserve a seat
      externalDocs: { url: "../sessions.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/ReservationRequest" } } } }
      responses:
        "201": { description: Reserved, content: { application/json: { schema: { $ref: "#/components/schemas/Reservation" } } } }
        "429": { $ref: "#/components/responses/NoSeat" }
        "503": { $ref: "#/components/responses/AuditUnavailable" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/session-reservations/{id}/activate:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Take the seat
      externalDocs: { url: "../sessions.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Snapshot" } } } }
      responses:
        "201": { description: Registered }
        "429": { $ref: "#/components/responses/NoSeat" }
        "503": { $ref: "#/components/responses/AuditUnavailable" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/session-reservations/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    delete:
      summary: Give it up
      externalDocs: { url: "../sessions.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      responses:
        "204": { description: Released or unknown }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/sessions:
    post:
      summary: Register a session
      externalDocs: { url: "../sessions.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Snapshot" } } } }
      responses:
        "201": { description: Registered }
        "429": { $ref: "#/components/responses/NoSeat" }
        "503": { $ref: "#/components/responses/AuditUnavailable" }
        default: { $ref: "#/components/responses/Refusal" }
    get:
      summary: List the sessions
      externalDocs: { url: "../sessions.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Sessions" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/sessions/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Describe one
      externalDocs: { url: "../sessions.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Session" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: SESSION_NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
    put:
      summary: A heartbeat
      externalDocs: { url: "../sessions.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Snapshot" } } } }
      responses:
        "200": { description: Updated or registered }
        "400": { $ref: "#/components/responses/Refusal", description: The two ids differ (as text) }
        "409":
          description: It is unknown and cannot be admitted
          content:
            application/json: { schema: { $ref: "#/components/schemas/NotTracked" } }
        default: { $ref: "#/components/responses/Refusal" }
    delete:
      summary: Unregister
      externalDocs: { url: "../sessions.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      responses:
        "204": { description: Unregistered }
        "404": { $ref: "#/components/responses/Refusal", description: SESSION_NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/sessions/{id}/kill:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Kill a session
      externalDocs: { url: "../sessions.md#killing-a-session" }
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Termination" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: SESSION_NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/sessions/{id}/policy:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    put:
      summary: Give a session its own rules
      externalDocs: { url: "../projects.md#whose-rules-apply" }
      x-basis: hardening
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Policy" } } } }
      responses:
        "204": { description: Installed }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/sessions-prune:
    post:
      summary: Evict dead sessions
      externalDocs: { url: "../sessions.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Pruned" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/inventory/install:
    post:
      summary: Store pinned binaries
      externalDocs: { url: "../sessions.md#pinned-binaries" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/NewInventory" } } } }
      responses:
        "201": { description: Stored }
        default: { $ref: "#/components/responses/Refusal" }
  /api/inventory/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Show them
      externalDocs: { url: "../sessions.md#pinned-binaries" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Inventory" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
  /api/supervisor/sessions:
    get:
      summary: List the sessions
      externalDocs: { url: "../sessions.md#the-dashboards-routes" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Sessions" } } } }
        default: { $ref: "#/components/responses/Refusal" }
    post:
      summary: Create one
      externalDocs: { url: "../sessions.md#the-dashboards-routes" }
      security: [{ dashboardToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/NewSession" } } } }
      responses:
        "201": { description: Created, content: { application/json: { schema: { $ref: "#/components/schemas/CreatedSession" } } } }
        "400": { $ref: "#/components/responses/Refusal", description: INVALID_REQUEST }
        "429": { $ref: "#/components/responses/Refusal", description: SESSION_LIMIT_REACHED }
        "500": { $ref: "#/components/responses/Refusal", description: INTERCEPTION_FAILED }
        "503": { $ref: "#/components/responses/Refusal", description: AUDIT_QUARANTINED or AUDIT_READ_ONLY }
        default: { $ref: "#/components/responses/Refusal" }
  /api/supervisor/sessions/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Describe one
      externalDocs: { url: "../sessions.md#the-dashboards-routes" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Session" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: SESSION_NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
    delete:
      summary: Kill one
      externalDocs: { url: "../sessions.md#killing-a-session" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Termination" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: SESSION_NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
  /api/supervisor/sessions/{id}/kill:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: The same
      externalDocs: { url: "../sessions.md#killing-a-session" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Termination" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: SESSION_NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/audit/ingest:
    post:
      summary: Append a record
      externalDocs: { url: "../audit.md#ingest" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Ingest" } } } }
      responses:
        "201": { description: Appended }
        "500": { $ref: "#/components/responses/Refusal", description: An id is taken or the write failed (as text) }
        "503": { $ref: "#/components/responses/AuditUnavailable" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/audit/ingest-batch:
    post:
      summary: Append several
      externalDocs: { url: "../audit.md#ingest" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/IngestBatch" } } } }
      responses:
        "201": { description: Appended }
        "500": { $ref: "#/components/responses/Refusal", description: An id is taken or the write failed (as text) }
        "503": { $ref: "#/components/responses/AuditUnavailable" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/audit:
    get:
      summary: A page of records
      externalDocs: { url: "../audit.md#reading-over-http" }
      security: [{ dashboardToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Limit" }
        - { $ref: "#/components/parameters/Offset" }
        - { $ref: "#/components/parameters/Include" }
        - { name: session_id, in: query, schema: { type: string, format: uuid }, description: All records of this session and unpaged. }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/RecordPage" } } } }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/audit/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: One record
      externalDocs: { url: "../audit.md#reading-over-http" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "audit-record.schema.json#/$defs/Stored" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: NOT_FOUND }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/audit/summary:
    get:
      summary: Counts in a window
      externalDocs: { url: "../audit.md#the-summary" }
      security: [{ dashboardToken: [] }]
      parameters:
        - { name: window, in: query, schema: { type: string, default: 7d }, description: "today, 7d, 30d or all" }
        - { $ref: "#/components/parameters/Include" }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Summary" } } } }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/audit/export:
    get:
      summary: An export
      externalDocs: { url: "../audit.md#the-export" }
      security: [{ dashboardToken: [] }]
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 0, default: 1000 } }
        - { name: format, in: query, schema: { enum: [json, csv] } }
        - { name: include_cold, in: query, schema: { type: boolean } }
        - { name: from_date, in: query, schema: { type: string, format: date } }
        - { $ref: "#/components/parameters/Outcome" }
        - { $ref: "#/components/parameters/Session" }
        - { name: q, in: query, schema: { type: string }, x-basis: hardening, description: As in a search. }
        - { name: action, in: query, schema: { enum: [allow, queue, deny] }, x-basis: hardening }
      responses:
        "200":
          description: Newest first
          content:
            application/json: { schema: { $ref: "#/components/schemas/Export" } }
            text/csv: { schema: { type: string } }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/audit/exfil-stats:
    get:
      summary: Attempts to send data out
      externalDocs: { url: "../audit.md#the-exfiltration-rollup" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/ExfilStats" } } } }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/sessions/{id}/listener-rewrites:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Binds moved to loopback
      externalDocs: { url: "../audit.md#listener-rewrites" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Rewrites" } } } }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/digest/items:
    post:
      summary: Queue an item
      externalDocs: { url: "../digest.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/NewItem" } } } }
      responses:
        "201": { description: Queued }
        "500": { $ref: "#/components/responses/Refusal", description: The id is taken (as text) }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/digest/items/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    get:
      summary: Read it
      externalDocs: { url: "../digest.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      parameters:
        - { name: wait, in: query, schema: { type: boolean }, x-basis: hardening, description: Answer when the item is decided or after 3 seconds. }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/StoredItem" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: Unknown (as text) }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/digest/items/{id}/status:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Resolve it
      externalDocs: { url: "../digest.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Resolution" } } } }
      responses:
        "200": { description: Stored }
        "409": { $ref: "#/components/responses/Refusal", description: It is already decided (as text) }
        "500": { $ref: "#/components/responses/Refusal", description: Unknown (as text) }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/digest/expire:
    post:
      summary: Expire old items
      externalDocs: { url: "../digest.md#the-supervisors-routes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Expiry" } } } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Expired" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/digest:
    get:
      summary: List open items
      externalDocs: { url: "../digest.md#the-list" }
      security: [{ dashboardToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Limit" }
        - { $ref: "#/components/parameters/Offset" }
        - { name: actionable, in: query, schema: { type: boolean }, x-basis: hardening, description: Leave out informational items. }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Items" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/digest/clear-all:
    post:
      summary: Expire them all
      externalDocs: { url: "../digest.md#clearing-and-webhooks" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Cleared" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/digest/{id}/approve: { $ref: "#/components/pathItems/Answer" }
  /api/digest/{id}/deny: { $ref: "#/components/pathItems/Answer" }
  /api/digest/{id}/learn: { $ref: "#/components/pathItems/Answer" }
  /api/digest/{id}/escalate: { $ref: "#/components/pathItems/Answer" }
  /api/digest/{id}/unlock-egress: { $ref: "#/components/pathItems/Answer" }
  /api/digest/{id}/deny-terminate: { $ref: "#/components/pathItems/Answer" }
  /api/digest/{id}/allow-always: { $ref: "#/components/pathItems/Answer" }
  /api/digest/{id}/webhook-review:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Answer from a notification
      externalDocs: { url: "../digest.md#clearing-and-webhooks" }
      security: []
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/WebhookReview" } } } }
      responses:
        "403": { $ref: "#/components/responses/Refusal", description: REVIEW_ERROR. No nonce is valid. }
        "400": { $ref: "#/components/responses/Refusal", description: INVALID_ACTION }
        default: { $ref: "#/components/responses/Refusal" }
  /api/analytics/v2/free:
    get:
      summary: The week's report
      externalDocs: { url: "../analytics.md#the-report" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Report" } } } }
        "503": { $ref: "#/components/responses/Refusal", description: ANALYTICS_UNAVAILABLE }
        default: { $ref: "#/components/responses/Refusal" }
  /api/reputation/table:
    get:
      summary: The learned table
      externalDocs: { url: "../learned-reputation.md#routes" }
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/LearnedTable" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/reputation/observe:
    post:
      summary: Teach it
      externalDocs: { url: "../learned-reputation.md#routes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/Observation" } } } }
      responses:
        "200": { description: The word observed, content: { text/plain: { schema: { type: string } } } }
        "400": { $ref: "#/components/responses/Refusal", description: Out of bounds or malformed (as text) }
        default: { $ref: "#/components/responses/Refusal" }
  /api/reputation/reset:
    post:
      summary: Empty it
      externalDocs: { url: "../learned-reputation.md#routes" }
      security: [{ daemonToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/ResetRequest" } } } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Reset" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/reputation/save:
    post:
      summary: Save it
      externalDocs: { url: "../learned-reputation.md#routes" }
      security: [{ daemonToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Saved" } } } }
        default: { $ref: "#/components/responses/Refusal" }
  /api/canaries:
    get:
      summary: List canary tokens
      externalDocs: { url: "../canary.md#the-api" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Canaries" } } } }
        default: { $ref: "#/components/responses/Refusal" }
    post:
      summary: Add one
      externalDocs: { url: "../canary.md#the-api" }
      security: [{ dashboardToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/NewCanary" } } } }
      responses:
        "201": { description: Added, content: { application/json: { schema: { $ref: "#/components/schemas/Canary" } } } }
        "400": { $ref: "#/components/responses/Refusal", description: INVALID_LABEL or INVALID_VALUE }
        "409": { $ref: "#/components/responses/Refusal", description: CANARY_LIMIT }
        default: { $ref: "#/components/responses/Refusal" }
  /api/canaries/{id}/rotate:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    post:
      summary: Change its value
      externalDocs: { url: "../canary.md#the-api" }
      security: [{ dashboardToken: [] }]
      requestBody: { required: true, content: { application/json: { schema: { $ref: "#/components/schemas/CanaryValue" } } } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Canary" } } } }
        "400": { $ref: "#/components/responses/Refusal", description: INVALID_VALUE }
        "404": { $ref: "#/components/responses/Refusal", description: NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
  /api/canaries/{id}:
    parameters: [{ $ref: "#/components/parameters/Id" }]
    delete:
      summary: Remove it
      externalDocs: { url: "../canary.md#the-api" }
      security: [{ dashboardToken: [] }]
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/CanaryRemoved" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: NOT_FOUND }
        default: { $ref: "#/components/responses/Refusal" }
  /api/analytics/v2/pro:
    get:
      summary: "Paid: usage_analytics"
      externalDocs: { url: "../api.md#the-plan" }
      security: [{ dashboardToken: [] }]
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/policies:
    get:
      summary: "Paid: policy_editor"
      externalDocs: { url: "../api.md#the-plan" }
      security: [{ dashboardToken: [] }]
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
    post:
      summary: "Paid: policy_editor"
      externalDocs: { url: "../api.md#the-plan" }
      security: [{ dashboardToken: [] }]
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/sync/configs:
    get:
      summary: "Paid: cloud_sync"
      externalDocs: { url: "../api.md#the-plan" }
      security: [{ dashboardToken: [] }]
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/sync/status:
    get:
      summary: "Paid: cloud_sync"
      externalDocs: { url: "../api.md#the-plan" }
      security: []
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/notifications/channels:
    get:
      summary: "Paid: notification_channels"
      externalDocs: { url: "../api.md#the-plan" }
      security: []
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/notifications/status:
    get:
      summary: "Paid: notification_channels"
      externalDocs: { url: "../api.md#the-plan" }
      security: []
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/sync/apply:
    post:
      summary: "Paid: cloud_sync"
      externalDocs: { url: "../api.md#the-plan" }
      security: [{ dashboardToken: [] }]
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/notifications/test/{channel}:
    parameters: [{ name: channel, in: path, required: true, schema: { type: string } }]
    post:
      summary: "Paid: notification_channels"
      externalDocs: { url: "../api.md#the-plan" }
      security: [{ dashboardToken: [] }]
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/policies/{name}:
    parameters: [{ name: name, in: path, required: true, schema: { type: string } }]
    get:
      summary: "Paid: policy_editor"
      externalDocs: { url: "../api.md#the-plan" }
      security: [{ dashboardToken: [] }]
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
    put:
      summary: "Paid: policy_editor"
      externalDocs: { url: "../api.md#the-plan" }
      security: [{ dashboardToken: [] }]
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
    delete:
      summary: "Paid: policy_editor"
      externalDocs: { url: "../api.md#the-plan" }
      security: [{ dashboardToken: [] }]
      responses:
        "403": { $ref: "#/components/responses/Paid" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/audit/search:
    get:
      summary: Search the log
      externalDocs: { url: "../analytics.md#the-dashboard" }
      x-basis: hardening
      security: [{ dashboardToken: [] }]
      parameters:
        - { $ref: "#/components/parameters/Limit" }
        - { $ref: "#/components/parameters/Include" }
        - { name: q, in: query, schema: { type: string }, description: Words that are each part of the call or its caller in any case. }
        - { $ref: "#/components/parameters/Outcome" }
        - { $ref: "#/components/parameters/Session" }
        - { name: action, in: query, schema: { enum: [allow, queue, deny] } }
        - { name: before, in: query, schema: { type: integer }, description: Only sequence numbers below this. }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/SearchPage" } } } }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/audit/sessions:
    get:
      summary: Past and live sessions
      externalDocs: { url: "../session-history.md#over-http" }
      x-basis: hardening
      security: [{ dashboardToken: [] }]
      parameters:
        - { name: limit, in: query, schema: { type: integer, minimum: 0, maximum: 2000, default: 100 } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/SessionHistory" } } } }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/audit/sessions/{id}:
    get:
      summary: What happened in a session
      externalDocs: { url: "../session-history.md#over-http" }
      x-basis: hardening
      security: [{ dashboardToken: [] }]
      parameters:
        - { name: id, in: path, required: true, schema: { type: string }, description: "An id, the start of one, or a project." }
        - { name: limit, in: query, schema: { type: integer, minimum: 0, maximum: 2000, default: 100 }, description: The most lines of each section. }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Story" } } } }
        "404": { $ref: "#/components/responses/Refusal", description: NOT_FOUND }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/audit/outcomes:
    get:
      summary: Outcomes by the hour
      externalDocs: { url: "../session-history.md#over-http" }
      x-basis: hardening
      security: [{ dashboardToken: [] }]
      parameters:
        - { name: hours, in: query, schema: { type: integer, minimum: 0, default: 24 } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Outcomes" } } } }
        "500": { $ref: "#/components/responses/BrokenChain" }
        default: { $ref: "#/components/responses/Refusal" }
  /api/analytics/timeline:
    get:
      summary: Decisions by the hour
      externalDocs: { url: "../analytics.md#the-dashboard" }
      x-basis: hardening
      security: [{ dashboardToken: [] }]
      parameters:
        - { name: days, in: query, schema: { type: integer, minimum: 0, default: 7 } }
      responses:
        "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Timeline" } } } }
        "503": { $ref: "#/components/responses/Refusal", description: ANALYTICS_UNAVAILABLE }
        default: { $ref: "#/components/responses/Refusal" }
  /api/ipc/digest/items/{id}/approve: { $ref: "#/components/pathItems/CommandAnswer" }
  /api/ipc/digest/items/{id}/deny: { $ref: "#/components/pathItems/CommandAnswer" }
  /api/ipc/digest/items/{id}/learn: { $ref: "#/components/pathItems/CommandAnswer" }
  /api/ipc/digest/items/{id}/escalate: { $ref: "#/components/pathItems/CommandAnswer" }
  /api/ipc/digest/items/{id}/unlock-egress: { $ref: "#/components/pathItems/CommandAnswer" }
  /api/ipc/digest/items/{id}/deny-terminate: { $ref: "#/components/pathItems/CommandAnswer" }
  /api/ipc/digest/items/{id}/allow-always: { $ref: "#/components/pathItems/CommandAnswer" }
  /:
    get:
      summary: The dashboard's page
      externalDocs: { url: "../analytics.md#the-dashboard" }
      security: []
      responses:
        "200": { description: The page, content: { text/html: { schema: { type: string } } } }
        default: { $ref: "#/components/responses/Refusal" }

components:
  securitySchemes:
    daemonToken: { type: http, scheme: bearer, description: The content of ~/.config/grith/daemon.token }
    dashboardToken: { type: apiKey, in: header, name: x-grith-csrf, description: The content of ~/.config/grith/dashboard.token }
    streamToken: { type: apiKey, in: query, name: token, description: The dashboard token }

  parameters:
    Id: { name: id, in: path, required: true, schema: { type: string, format: uuid } }
    Limit: { name: limit, in: query, schema: { type: integer, minimum: 0, default: 20 }, description: More than 100 counts as 100. }
    Offset: { name: offset, in: query, schema: { type: integer, minimum: 0, default: 0 } }
    Include: { name: include, in: query, schema: { type: string, default: full }, description: "`all` takes in compact records, and the reference's `activity` its notes too." }
    Outcome: { name: outcome, in: query, schema: { type: string }, x-basis: hardening, description: Only calls with this outcome. It adds columns to CSV. }
    Session: { name: session, in: query, schema: { type: string }, x-basis: hardening, description: "A session's id, the start of that, or its project." }

  responses:
    Refusal:
      description: A refusal that any route may give, for its peer, its token, its rate, its id or its body; or a failure.
      content:
        application/json: { schema: { $ref: "#/components/schemas/Error" } }
        text/plain: { schema: { type: string } }
    Paid:
      description: The route belongs to a paid plan; or, from its guard, CSRF_REQUIRED.
      content:
        application/json: { schema: { anyOf: [{ $ref: "#/components/schemas/FeatureGated" }, { $ref: "#/components/schemas/Error" }] } }
    NoSeat:
      description: Every seat is taken; or RATE_LIMITED.
      content:
        application/json: { schema: { anyOf: [{ $ref: "#/components/schemas/SessionLimit" }, { $ref: "#/components/schemas/Error" }] } }
        text/plain: { schema: { type: string } }
    AuditUnavailable:
      description: The audit log cannot be written.
      content:
        application/json: { schema: { $ref: "#/components/schemas/AuditUnavailable" } }
    BrokenChain:
      description: AUDIT_CHAIN_BROKEN or AUDIT_CHAIN_ANCHOR_MISMATCH. AUDIT_CHAIN_UNANCHORED comes with 503.
      content:
        application/json: { schema: { $ref: "#/components/schemas/Error" } }

  pathItems:
    Answer:
      parameters: [{ $ref: "#/components/parameters/Id" }]
      post:
        summary: Answer an item
        externalDocs: { url: "../digest.md#answers" }
        security: [{ dashboardToken: [] }]
        requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Notes" } } } }
        responses:
          "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Reviewed" } } } }
          "404": { $ref: "#/components/responses/Refusal", description: NOT_FOUND }
          "409": { $ref: "#/components/responses/Refusal", description: It is decided or informational }
          default: { $ref: "#/components/responses/Refusal" }
    CommandAnswer:
      parameters: [{ $ref: "#/components/parameters/Id" }]
      post:
        summary: Answer from a command
        externalDocs: { url: "../digest.md#answers" }
        x-basis: hardening
        security: [{ daemonToken: [] }]
        requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Notes" } } } }
        responses:
          "200": { description: OK, content: { application/json: { schema: { $ref: "#/components/schemas/Reviewed" } } } }
          "404": { $ref: "#/components/responses/Refusal", description: NOT_FOUND }
          "409": { $ref: "#/components/responses/Refusal", description: It is decided or informational }
          default: { $ref: "#/components/responses/Refusal" }

  schemas:
    Error:
      type: object
      required: [error, code]
      properties:
        error: { type: string, description: A sentence for a person. }
        code: { type: string }
        retry_after_seconds: { type: number, description: Only with RATE_LIMITED. }
    FeatureGated:
      type: object
      required: [error, code, feature, current_tier, required_tier, upgrade_url]
      properties:
        error: { type: string }
        code: { const: FEATURE_GATED }
        feature: { type: string }
        current_tier: { type: string }
        required_tier: { type: string }
        upgrade_url: { type: string }
    Health:
      type: object
      required: [status, version, uptime_seconds, protocol_version, instance_id, subsystems]
      properties:
        status: { enum: [healthy, degraded, unhealthy] }
        version: { type: string }
        uptime_seconds: { type: integer }
        protocol_version: { type: integer }
        instance_id: { type: string, format: uuid }
        subsystems: { $ref: "#/components/schemas/Subsystems" }
        audit_quarantined: { type: string, description: Why the chain failed verification. }
        audit_read_only: { type: string, description: Why the log cannot be written. }
        implementation: { type: string, x-basis: hardening }
        build: { type: string, x-basis: hardening }
        command: { type: string, x-basis: hardening, description: What the user types to run the program. }
    Subsystems:
      type: object
      required: [audit, digest, proxy, supervisor]
      properties:
        audit: { $ref: "#/components/schemas/Subsystem" }
        digest: { $ref: "#/components/schemas/Subsystem" }
        proxy: { $ref: "#/components/schemas/Subsystem" }
        supervisor: { $ref: "#/components/schemas/Subsystem" }
    Subsystem:
      type: object
      required: [status]
      properties:
        status: { enum: [ok, degraded, error] }
        message: { type: string }
    Tier:
      type: object
      required: [tier, seats, renewal_date, billing_portal_url, refresh, max_sessions, session_limit_rejections,
        session_limit_rejection_window_days, features]
      properties:
        tier: { type: string }
        seats: { type: integer }
        renewal_date: { type: [string, "null"] }
        billing_portal_url: { type: [string, "null"] }
        refresh: {}
        max_sessions: { type: integer }
        session_limit_rejections: { type: integer }
        session_limit_rejection_window_days: { type: integer }
        features: { type: object, additionalProperties: { type: boolean } }
    Licence:
      type: object
      required: [tier, seats, renewal_date, billing_portal_url, refresh, air_gapped, hours_since_refresh]
      properties:
        tier: { type: string }
        seats: { type: integer }
        renewal_date: { type: [string, "null"] }
        billing_portal_url: { type: [string, "null"] }
        refresh: {}
        air_gapped: { type: boolean }
        hours_since_refresh: { type: [number, "null"] }
    Onboarding:
      type: object
      required: [onboarded]
      properties:
        onboarded: { type: boolean }
    Settings:
      type: object
      required: [config_scope, proxy, filters]
      properties:
        config_scope: { $ref: "#/components/schemas/Scopes" }
        proxy: { $ref: "#/components/schemas/Thresholds" }
        filters: { type: array, items: { $ref: "#/components/schemas/FilterSetting" } }
    Scopes:
      description: The file of each scope.
      type: object
      required: [local, team]
      properties:
        local: { type: string }
        team: { type: string }
    Thresholds:
      type: object
      required: [auto_allow_threshold, auto_deny_threshold]
      properties:
        auto_allow_threshold: { type: number }
        auto_deny_threshold: { type: number }
    FilterSetting:
      type: object
      required: [id, name, phase, enabled]
      properties:
        id: { type: string }
        name: { type: string }
        phase: { enum: [static, pattern, context] }
        enabled: { type: boolean }
    SettingsChange:
      type: object
      properties:
        scope: { enum: [local, team], default: local }
        proxy: { $ref: "#/components/schemas/ThresholdsChange" }
        filters: { type: array, items: { $ref: "#/components/schemas/FilterChange" } }
        server: { $ref: "#/components/schemas/ServerChange" }
    ThresholdsChange:
      type: object
      properties:
        auto_allow_threshold: { type: number }
        auto_deny_threshold: { type: number }
    FilterChange:
      type: object
      required: [id, enabled]
      properties:
        id: { type: string }
        enabled: { type: boolean }
    ServerChange:
      type: object
      properties:
        auto_open_dashboard: { type: boolean }
    SettingsSaved:
      type: object
      required: [status, scope, filters_updated, proxy_updated, server_updated, message]
      properties:
        status: { type: string }
        scope: { enum: [local, team] }
        filters_updated: { type: integer }
        proxy_updated: { type: boolean }
        server_updated: { type: boolean }
        message: { type: string }
    EvaluateRequest:
      type: object
      required: [context]
      properties:
        context: { $ref: "#/components/schemas/Context" }
        observations: { type: array, x-since: 0.3.2, items: { $ref: "#/components/schemas/CallOutcome" } }
        brief: { type: boolean, x-basis: hardening, description: Leave out the results that say nothing. }
        own_policy: { type: boolean, x-basis: hardening, description: "Score by the policy that the session has installed, or answer 409 NO_POLICY." }
    CallOutcome:
      x-since: 0.3.2
      type: object
      required: [call_id, scope, session_id, call_type, outcome, age_ms]
      properties:
        call_id: { type: string, format: uuid }
        scope: { type: string, format: uuid }
        session_id: { type: string, format: uuid }
        call_type: { $ref: "call.schema.json" }
        outcome: { enum: [executed, observed_only, denied, kernel_refused] }
        age_ms: { type: integer, minimum: 0 }
        profile_name: { type: [string, "null"] }
        arguments: {}
    Policy:
      description: What a session is scored by, beyond the settings that the daemon started with.
      x-basis: hardening
      type: object
      properties:
        user_rules: { type: array, items: { $ref: "#/components/schemas/RuleFile" } }
        project_rules: { type: array, items: { $ref: "#/components/schemas/RuleFile" } }
        settings: { type: string, description: "The project's settings that are in force and bear on a score, as TOML." }
        trusted: { type: boolean }
        destinations:
          description: The routine hosts of the session's profile, by its name. They take the place of the built-in profiles'.
          type: object
          additionalProperties: { type: [array, "null"], items: { type: string } }
    RuleFile:
      x-basis: hardening
      type: object
      properties:
        path: { type: string }
        text: { type: string, contentEncoding: base64 }
        for: { type: array, items: { type: string }, description: "The rule files that it replaces or adds to, such as paths.toml." }
        adds: { type: boolean }
    Context:
      description: "A call, with who made it and when."
      type: object
      required: [call_type, timestamp]
      properties:
        call_type: { $ref: "call.schema.json" }
        timestamp: { type: string, format: date-time }
        arguments: { description: What the filters read beside the call. }
        id: { type: string, format: uuid }
        plugin_id: { type: string }
        session_id: { type: string, format: uuid }
        session_scope: { type: [string, "null"], format: uuid }
        call_sequence_number: { type: integer }
        task_context: { type: [string, "null"] }
        source_taint: { enum: [None, Low, Medium, High] }
        profile_name: { type: [string, "null"] }
        conversation_id: { type: [string, "null"] }
        spawn_provenance: { $ref: "#/components/schemas/SpawnProvenance" }
        listener_policy_match: { $ref: "#/components/schemas/ListenerPolicyMatch" }
        bind_protocol: { enum: [tcp, udp], x-since: 0.3.2 }
    SpawnProvenance:
      type: object
      properties:
        canonical_path: { type: string }
        sha256: { type: string }
        owner_uid: { type: integer }
        owner_gid: { type: integer }
        mode: { type: integer }
        matched_routine_root: { type: [string, "null"] }
        is_outbound_capable: { type: boolean }
        component_writability: { type: array, items: { $ref: "#/components/schemas/ComponentWritability" } }
    ComponentWritability:
      description: Who could replace one component of a program's path.
      type: object
      properties:
        path: { type: string }
        owner_uid: { type: integer }
        other_writable: { type: boolean }
        group_writable_non_root: { type: boolean }
        world_writable: { type: boolean }
    ListenerPolicyMatch:
      type: object
      properties:
        allow_clamp: { type: boolean }
        desc: { type: string }
    DryRunRequest:
      type: object
      required: [tool_call]
      properties:
        tool_call: { $ref: "call.schema.json" }
    DryRun:
      type: object
      required: [composite_score, action, decision_reason, evaluation_time_ms, filters_evaluated, filter_results]
      properties:
        composite_score: { type: number }
        action: { type: string, pattern: "^(allow$|queue[(]|deny[(])" }
        decision_reason: { type: string }
        evaluation_time_ms: { type: number }
        filters_evaluated: { type: integer }
        filter_results: { type: array, items: { $ref: "#/components/schemas/DryRunResult" } }
    DryRunResult:
      type: object
      required: [filter_name, matched, score, severity, message]
      properties:
        filter_name: { type: string }
        matched: { type: boolean }
        score: { type: number }
        severity: { enum: [notice, warning, error, critical] }
        message: { type: string }
    ProxyStatus:
      type: object
      required: [auto_allow_threshold, auto_deny_threshold, total_evaluations, allow_count, queue_count, deny_count, filters]
      properties:
        auto_allow_threshold: { type: number }
        auto_deny_threshold: { type: number }
        total_evaluations: { type: integer }
        allow_count: { type: integer }
        queue_count: { type: integer }
        deny_count: { type: integer }
        filters: { type: array, items: { $ref: "#/components/schemas/FilterStatus" } }
    FilterStatus:
      type: object
      required: [name, phase, enabled, is_ready, evaluation_count, avg_latency_ms]
      properties:
        name: { type: string }
        phase: { enum: [static, pattern, context] }
        enabled: { type: boolean }
        is_ready: { type: boolean }
        evaluation_count: { type: integer }
        avg_latency_ms: { type: number }
    FullStatus:
      type: object
      required: [auto_allow_threshold, auto_deny_threshold, filter_count, call_count, filters]
      properties:
        auto_allow_threshold: { type: number }
        auto_deny_threshold: { type: number }
        filter_count: { type: integer }
        call_count: { type: integer }
        observed_count: { type: integer, x-since: 0.3.2 }
        observed_executed: { type: integer, x-since: 0.3.2 }
        observed_suppressed: { type: integer, x-since: 0.3.2 }
        filters: { type: array, items: { $ref: "#/components/schemas/FilterPhase" } }
    FilterPhase:
      type: object
      required: [name, phase]
      properties:
        name: { type: string }
        phase: { enum: [Static, Pattern, Context] }
    PairCode:
      type: object
      required: [code]
      properties:
        code: { type: string, pattern: "^[0-9a-f]{32}$" }
    Token:
      type: object
      required: [token]
      properties:
        token: { type: string }
    Frame:
      description: A message on a stream. It may have any other fields.
      type: object
      required: [type]
      properties:
        type: {}
        session_id: { description: A UUID here also sends the frame to that session's own stream. }
      additionalProperties: true
    ShuttingDown:
      type: object
      required: [status, message]
      properties:
        status: { const: shutting_down }
        message: { type: string }
    ReservationRequest:
      type: object
      required: [tool_name]
      properties:
        tool_name: { type: string }
        profile_name: { type: [string, "null"] }
    Reservation:
      type: object
      required: [reservation_id, expires_in_seconds]
      properties:
        reservation_id: { type: string, format: uuid }
        expires_in_seconds: { type: integer }
    Snapshot:
      description: What a supervisor says of its session.
      type: object
      required: [id, tool_name, root_pid]
      properties:
        id: { type: string, format: uuid }
        tool_name: { type: string }
        root_pid: { type: integer }
        profile_name: { type: [string, "null"] }
        project_name: { type: [string, "null"] }
        cwd: { type: [string, "null"] }
        tty: { type: [string, "null"] }
        process_tree_pids: { type: array, items: { type: integer } }
        stats: { $ref: "#/components/schemas/Stats" }
        supervisor_pid: { type: integer, x-basis: hardening }
    Stats:
      type: object
      required: [total_intercepted, total_allowed, total_queued, total_denied, total_filtered_noise, foreign_abi_denied]
      properties:
        total_intercepted: { type: integer }
        total_allowed: { type: integer }
        total_queued: { type: integer }
        total_denied: { type: integer }
        total_filtered_noise: { type: integer }
        foreign_abi_denied: { type: integer }
    Session:
      type: object
      required: [id, tool_name, root_pid, uptime_seconds, last_activity_seconds, stats]
      properties:
        id: { type: string, format: uuid }
        tool_name: { type: string }
        project_name: { type: string }
        cwd: { type: string }
        tty: { type: string }
        root_pid: { type: integer }
        uptime_seconds: { type: integer }
        last_activity_seconds: { type: integer }
        stats: { $ref: "#/components/schemas/Stats" }
        containment_remaining_seconds: { type: integer }
        process_tree_pids: { type: array, items: { type: integer }, description: Present for one session. Absent in a list. }
    Sessions:
      type: object
      required: [sessions, total]
      properties:
        sessions: { type: array, items: { $ref: "#/components/schemas/Session" } }
        total: { type: integer }
    Pruned:
      type: object
      required: [reaped, remaining]
      properties:
        reaped: { type: integer }
        remaining: { type: integer }
    SessionLimit:
      type: object
      required: [error, message, remediation, tier, current_limit, active_sessions, upgrade_url]
      properties:
        error: { const: session_limit_reached }
        message: { type: string }
        remediation: { type: array, items: { type: string } }
        tier: { type: string }
        current_limit: { type: integer }
        active_sessions: { type: integer }
        upgrade_url: { type: [string, "null"] }
    AuditUnavailable:
      type: object
      required: [error, message, remediation]
      properties:
        error: { enum: [audit_read_only, audit_chain_quarantined] }
        message: { type: string }
        remediation: { type: string }
        records_preserved: { type: boolean }
    NotTracked:
      type: object
      required: [error, reason, message, remediation]
      properties:
        error: { const: session_not_tracked }
        reason: { enum: [capacity, audit_read_only, audit_quarantined] }
        message: { type: string }
        remediation: { type: array, items: { type: string } }
    NewSession:
      type: object
      required: [tool_name]
      properties:
        tool_name: { type: string }
        command: { type: array, items: { type: string } }
        root_pid: { type: integer }
        start_interception: { type: boolean, default: true }
    CreatedSession:
      type: object
      required: [id, tool_name, root_pid, interception_started]
      properties:
        id: { type: string, format: uuid }
        tool_name: { type: string }
        root_pid: { type: integer }
        interception_started: { type: boolean }
    Termination:
      type: object
      required: [id, status, tool_name, final_stats, interception_stopped]
      properties:
        id: { type: string, format: uuid }
        status: { const: terminated }
        tool_name: { type: string }
        final_stats: { $ref: "#/components/schemas/Stats" }
        interception_stopped: { type: boolean }
    NewInventory:
      type: object
      required: [scope]
      properties:
        scope: { type: string, format: uuid, description: The session's id. }
        entries: { type: array, items: { $ref: "#/components/schemas/PinnedBinary" } }
        total_scanned: { type: integer }
        truncated: { type: boolean }
    Inventory:
      type: object
      required: [session_id, binaries_pinned, total_scanned, truncated, entries]
      properties:
        session_id: { type: string, format: uuid }
        binaries_pinned: { type: integer }
        total_scanned: { type: integer }
        truncated: { type: boolean }
        entries: { type: array, items: { $ref: "#/components/schemas/PinnedBinary" } }
    PinnedBinary:
      type: object
      required: [path, sha256]
      properties:
        path: { type: string }
        sha256: { type: string }
    Ingest:
      type: object
      required: [record]
      properties:
        record: { $ref: "audit-record.schema.json" }
    IngestBatch:
      type: object
      required: [records]
      properties:
        records: { type: array, minItems: 1, maxItems: 256, items: { $ref: "audit-record.schema.json" } }
        skip_known: { type: boolean, x-basis: hardening, description: Leave out the records that the log already has. }
    RecordPage:
      description: "With session_id, it has only the records and their total."
      type: object
      required: [records, total]
      properties:
        records: { type: array, items: { $ref: "audit-record.schema.json#/$defs/Stored" } }
        total: { type: integer }
        limit: { type: integer }
        offset: { type: integer }
        include: { enum: [full, all, activity] }
    Export:
      type: object
      required: [records, count]
      properties:
        records: { type: array, items: { $ref: "audit-record.schema.json#/$defs/Stored" } }
        count: { type: integer }
    SearchPage:
      type: object
      required: [records, next]
      properties:
        records: { type: array, items: { $ref: "audit-record.schema.json#/$defs/Stored" } }
        next: { type: [integer, "null"], description: "The `before` of the next page." }
    Summary:
      type: object
      required: [window, since, total, allow, queue, deny, include]
      properties:
        window: { enum: [today, 7d, 30d, all] }
        since: { type: [string, "null"], format: date-time }
        total: { type: integer }
        allow: { type: integer }
        queue: { type: integer }
        deny: { type: integer }
        include: { enum: [full, all, activity] }
    ExfilStats:
      type: object
      required: [total_blocked, total_queued, total_redacted, by_protocol, top_blocked_destinations]
      properties:
        total_blocked: { type: integer }
        total_queued: { type: integer }
        total_redacted: { type: integer }
        by_protocol: { type: object, additionalProperties: { type: integer } }
        top_blocked_destinations: { type: array, items: { $ref: "#/components/schemas/DestinationCount" } }
    DestinationCount:
      type: object
      required: [domain, count]
      properties:
        domain: { type: string }
        count: { type: integer }
    Rewrites:
      type: object
      required: [session_id, rewrites]
      properties:
        session_id: { type: string, format: uuid }
        rewrites: { type: array, items: { $ref: "#/components/schemas/Rewrite" } }
    Rewrite:
      type: object
      required: [id, timestamp, pid, tool, original_addr, rewritten_addr, clamp_profile_entry]
      properties:
        id: { type: string, format: uuid }
        timestamp: { type: string, format: date-time }
        pid: { type: [integer, "null"] }
        tool: { type: [string, "null"] }
        original_addr: { type: string }
        rewritten_addr: { type: string }
        clamp_profile_entry: { type: [string, "null"] }
    Item:
      description: "A call that waits for review, as a supervisor sends it."
      type: object
      required: [id, created_at, plugin_id, tool_call_type, arguments_summary, composite_score, filter_breakdown, status,
        informational_only]
      properties:
        id: { type: string, format: uuid }
        created_at: { type: string, format: date-time }
        session_id: { type: string, format: uuid }
        plugin_id: { type: string }
        tool_call_type: { type: string }
        arguments_summary: { type: string }
        decision_reason: { type: string }
        composite_score: { type: number }
        severity: { enum: [low, medium, high, critical] }
        filter_breakdown: { type: array, items: { $ref: "#/components/schemas/FilterScore" } }
        task_context: { type: [string, "null"] }
        status: { enum: [pending, escalated, approved, denied, expired] }
        informational_only: { type: boolean }
        reviewed_at: { type: [string, "null"], format: date-time }
        review_action: { type: [string, "null"] }
        reviewer_notes: { type: [string, "null"] }
        escalated_at: { type: [string, "null"], format: date-time }
        escalated_by: { type: [string, "null"] }
        call: { $ref: "call.schema.json", x-basis: hardening, description: For allow-always. Dropped if it holds a secret. }
        reviewed_by: { enum: [terminal, dashboard, cli], x-basis: hardening }
        repeats: { type: integer, x-basis: hardening, description: How many earlier informational items for the same call this one replaced. }
        hold:
          type: object
          x-basis: hardening
          description: Set by a supervisor that waits for the answer.
          required: [process, pid, deadline]
          properties:
            process: { type: string }
            pid: { type: integer }
            deadline: { type: string, format: date-time }
            rules: { type: array, items: { type: string }, description: What learn would save. With none no answer outlasts the session. }
    StoredItem:
      $ref: "#/components/schemas/Item"
      required: [severity, task_context, reviewed_at, review_action, reviewer_notes, escalated_at, escalated_by]
    FilterScore:
      type: object
      required: [filter_name, score, rule_id, message]
      properties:
        filter_name: { type: string }
        score: { type: number }
        rule_id: { type: string }
        message: { type: string }
    NewItem:
      type: object
      required: [item]
      properties:
        item: { $ref: "#/components/schemas/Item" }
    Resolution:
      type: object
      required: [status]
      properties:
        status: { enum: [pending, escalated, approved, denied, expired] }
        review_action: { type: [string, "null"] }
        reviewer_notes: { type: [string, "null"] }
        reviewed_by: { type: string, x-basis: hardening }
    Expiry:
      type: object
      required: [before_rfc3339]
      properties:
        before_rfc3339: { type: string, format: date-time }
    Expired:
      type: object
      required: [expired]
      properties:
        expired: { type: integer }
    Items:
      type: object
      required: [items, total, pending_count, escalated_count, limit, offset]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/StoredItem" } }
        total: { type: integer }
        pending_count: { type: integer }
        escalated_count: { type: integer }
        limit: { type: integer }
        offset: { type: integer }
    Notes:
      type: object
      properties:
        notes: { type: [string, "null"] }
    Reviewed:
      type: object
      required: [status, id]
      properties:
        status: { enum: [approved, denied, learned, escalated] }
        id: { type: string, format: uuid }
        action: { enum: [unlock_egress, deny_and_terminate, allow_always] }
        containment_released: { type: boolean, description: Only from unlock-egress. }
        warning: { type: string, x-basis: hardening, description: Why learn or allow-always does less than it says. }
    Cleared:
      type: object
      required: [status, cleared]
      properties:
        status: { const: cleared }
        cleared: { type: integer }
    WebhookReview:
      type: object
      required: [action, nonce]
      properties:
        action: { enum: [approve, deny, escalate] }
        nonce: { type: string }
    Report:
      type: object
      required: [protocol_version, schema_version, access, window, decisions, chain_health, latest_audit_record_at,
        recent_queue_and_deny, freshness, pro_available]
      properties:
        protocol_version: { const: 2 }
        schema_version: { const: 1 }
        access: { const: free }
        window: { $ref: "#/components/schemas/Window" }
        decisions: { $ref: "#/components/schemas/Decisions" }
        chain_health: { enum: [healthy, gap, quarantined, broken] }
        latest_audit_record_at: { $ref: "#/components/schemas/Instant" }
        recent_queue_and_deny: { type: array, items: { $ref: "#/components/schemas/Event" } }
        freshness: { $ref: "#/components/schemas/Freshness" }
        pro_available: { type: boolean }
    Instant: { type: [string, "null"], format: date-time, pattern: "[.][0-9]{6}Z$" }
    Window:
      type: object
      required: [start_day, end_day, current_day_partial]
      properties:
        start_day: { type: string, format: date }
        end_day: { type: string, format: date }
        current_day_partial: { type: boolean }
    Decisions:
      type: object
      required: [total, allow, queue, deny, allow_rate_ppm, queue_rate_ppm, deny_rate_ppm]
      properties:
        total: { type: integer }
        allow: { type: integer }
        queue: { type: integer }
        deny: { type: integer }
        allow_rate_ppm: { type: integer }
        queue_rate_ppm: { type: integer }
        deny_rate_ppm: { type: integer }
    Event:
      type: object
      required: [chain_sequence, occurred_at, session_id, decision, call_type]
      properties:
        chain_sequence: { type: integer }
        occurred_at: { $ref: "#/components/schemas/Instant" }
        session_id: { type: string, format: uuid }
        decision: { enum: [queue, deny] }
        call_type: { type: string }
    Freshness:
      type: object
      required: [materialized_through_at, materialized_through_sequence, dirty_day_count, rebuilding, gap_count]
      properties:
        materialized_through_at: { $ref: "#/components/schemas/Instant" }
        materialized_through_sequence: { type: integer }
        dirty_day_count: { type: integer }
        rebuilding: { type: boolean }
        gap_count: { type: integer }
    PastSession:
      type: object
      required: [id, state, started, routine_recorded]
      properties:
        id: { type: string, format: uuid }
        state: { enum: [live, ended, interrupted] }
        project: { type: string }
        tool: { type: string }
        profile: { type: string }
        directory: { type: string }
        command: { type: string }
        started: { type: string, format: date-time }
        ended: { type: string, format: date-time }
        end_reason: { type: string }
        exit_code: { type: integer }
        queued: { type: integer }
        denied: { type: integer }
        routine_recorded: { type: boolean, description: If not then its story has only the scored calls. }
    SessionHistory:
      type: object
      required: [sessions]
      properties:
        sessions: { type: array, items: { $ref: "#/components/schemas/PastSession" } }
    Story:
      type: object
      required: [session, totals, gaps, queued, denied, sensitive_reads, hosts, files, restorable, commands, scratch_files]
      properties:
        session: { $ref: "#/components/schemas/PastSession" }
        totals: { type: object, additionalProperties: { type: integer }, description: How many lines each section has in all. }
        gaps: { $ref: "#/components/schemas/StoryLines" }
        queued: { $ref: "#/components/schemas/StoryLines" }
        denied: { $ref: "#/components/schemas/StoryLines" }
        sensitive_reads: { $ref: "#/components/schemas/StoryLines" }
        hosts: { $ref: "#/components/schemas/StoryLines" }
        files: { $ref: "#/components/schemas/StoryLines" }
        restorable: { $ref: "#/components/schemas/StoryLines" }
        commands: { $ref: "#/components/schemas/StoryLines" }
        scratch_files: { $ref: "#/components/schemas/StoryLines" }
    StoryLines:
      type: array
      items:
        type: object
        required: [what, subject, first, times]
        properties:
          what: { type: string }
          subject: { type: string }
          answer: { type: string }
          by: { enum: [terminal, dashboard, cli, api] }
          reason: { type: string }
          first: { type: string, format: date-time }
          times: { type: integer }
    Outcomes:
      type: object
      required: [hours]
      properties:
        hours:
          type: array
          items:
            type: object
            required: [start, allowed, passed, denied, queued]
            properties:
              start: { type: string, format: date-time }
              allowed: { type: integer, description: By their score. }
              passed: { type: integer, description: Queued and then allowed. }
              denied: { type: integer, description: By their score or after they were queued. }
              queued: { type: integer, description: Whatever came of them. }
    Timeline:
      type: object
      required: [hours]
      properties:
        hours: { type: array, items: { $ref: "#/components/schemas/Hour" }, description: Those in which anything was decided. }
    Hour:
      type: object
      required: [start, total, allow, queue, deny]
      properties:
        start: { type: string, format: date-time }
        total: { type: integer }
        allow: { type: integer }
        queue: { type: integer }
        deny: { type: integer }
    Observation:
      type: object
      required: [keys, outcome]
      properties:
        keys: { type: array, maxItems: 32, items: { type: array, prefixItems: [{ type: integer }, { type: string }], minItems: 2, maxItems: 2 } }
        outcome: { type: string, pattern: "^(approved|denied):" }
    LearnedTable:
      type: object
      required: [entries, table_json]
      properties:
        entries: { type: integer }
        table_json: { type: string, contentMediaType: application/json }
    Saved:
      type: object
      required: [saved, entries, path]
      properties:
        saved: { type: boolean }
        entries: { type: integer }
        path: { type: string }
    ResetRequest:
      type: object
      properties:
        profile: { type: [string, "null"] }
    Reset:
      type: object
      required: [reset]
      properties:
        reset: { oneOf: [{ const: all }, { type: integer }] }
    Canary:
      type: object
      required: [id, label, value_prefix]
      properties:
        id: { type: string }
        label: { type: string }
        value_prefix: { type: string, description: At most four characters of the value and an ellipsis. }
    Canaries:
      type: object
      required: [items, total]
      properties:
        items: { type: array, items: { $ref: "#/components/schemas/Canary" } }
        total: { type: integer }
    NewCanary:
      description: "Give either a value, or generate as true."
      type: object
      required: [label]
      properties:
        label: { type: string }
        value: { type: string }
        generate: { type: boolean }
    CanaryValue:
      type: object
      properties:
        value: { type: string }
        generate: { type: boolean }
    CanaryRemoved:
      type: object
      required: [status, id]
      properties:
        status: { const: removed }
        id: { type: string }
