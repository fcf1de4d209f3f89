package daemon

import (
	"cmp"
	"encoding/json"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/spec/tables"
)

// accesses gives each kind of access its name in the table api-routes, and its security scheme in the OpenAPI file.
var accesses = map[api.Access]struct{ name, token string }{
	api.Open: {"open", ""}, api.OwnProof: {"own-proof", ""}, api.Page: {"page", ""},
	api.Read: {"read", "dashboardToken"}, api.Write: {"write", "dashboardToken"}, api.DryRun: {"dry-run", "dashboardToken"},
	api.IPC: {"ipc", "daemonToken"}, api.Control: {"control", "daemonToken"}, api.Stream: {"stream", "streamToken"},
}

// tour sends requests to a daemon of its own, and holds each exchange to the description.
type tour struct {
	*description
	t      *testing.T
	daemon *Daemon
	worked map[string]bool // the routes that have answered with their working status
}

func startTour(t *testing.T) *tour {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GRITH_CONFIG_DIR", "")
	t.Setenv("XDG_CONFIG_HOME", "")
	paths, err := config.FindPaths()
	require.NoError(t, err)
	cfg := config.Default()
	cfg.Paths, cfg.Server.Port, cfg.Server.RateLimit.Enabled, cfg.Supervisor.MaxConcurrentSessions = paths, 0, false, 1
	cfg.Paths.AuditDir = t.TempDir()
	return &tour{readDescription(t), t, serveUntilCleanup(t, cfg), map[string]bool{}}
}

// send makes a request such as "GET /api/health" with the token that the description names, and returns the answer's
// fields. The body of a request that succeeds must fit the description too.
func (v *tour) send(status int, line, body string) (fields map[string]any) {
	v.t.Helper()
	method, target, _ := strings.Cut(line, " ")
	address := v.daemon.listeners[0].Addr().String()
	request, err := http.NewRequestWithContext(v.t.Context(), method, "http://"+address+target, strings.NewReader(body))
	require.NoError(v.t, err)
	_, pattern := v.router.Handler(request)
	require.Contains(v.t, v.operations, pattern, "%s is not described", line)

	request.Header.Set("Content-Type", "application/json")
	switch tokens := v.daemon.claim.Tokens; v.tokenOf(pattern) {
	case "daemonToken":
		request.Header.Set("Authorization", "Bearer "+tokens.Daemon)
	case "dashboardToken":
		request.Header.Set("X-Grith-Csrf", tokens.Dashboard)
	case "streamToken":
		request.URL.RawQuery = cmp.Or(request.URL.RawQuery, "token="+tokens.Dashboard)
		maps.Copy(request.Header, http.Header{
			"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Version": {"13"}, "Sec-Websocket-Key": {strings.Repeat("A", 22) + "=="},
		})
	}
	response, err := http.DefaultTransport.RoundTrip(request)
	require.NoError(v.t, err, line)
	defer response.Body.Close()
	var answer []byte
	if response.StatusCode != http.StatusSwitchingProtocols {
		answer, err = io.ReadAll(response.Body)
		require.NoError(v.t, err, line)
	}
	require.Equal(v.t, status, response.StatusCode, "%s: %s", line, answer)
	assert.NoError(v.t, v.checkAnswer(pattern, status, response.Header.Get("Content-Type"), answer), "the answer to %s", line)
	if status < http.StatusBadRequest {
		assert.NoError(v.t, v.checkRequest(pattern, body), "the body of %s", line)
	}
	v.worked[pattern] = v.worked[pattern] || strconv.Itoa(status) == v.workingStatus(pattern)
	_ = json.Unmarshal(answer, &fields) // not every answer is JSON
	return fields
}

func TestEveryServedRouteIsDescribedWithItsGuard(t *testing.T) {
	v := startTour(t)
	type row struct{ Route, Access string }
	var served []row
	servedTokens, describedTokens := map[string]string{}, map[string]string{}
	for _, route := range v.daemon.routes() {
		served = append(served, row{route.Pattern, accesses[route.Access].name})
		servedTokens[route.Pattern] = accesses[route.Access].token
	}
	for pattern := range v.operations {
		describedTokens[pattern] = v.tokenOf(pattern)
	}
	assert.ElementsMatch(t, served, tables.Rows[row]("api-routes")(), "the served routes, and spec/tables/api-routes.toml")
	assert.Equal(t, servedTokens, describedTokens, "the served routes, and spec/schemas/openapi.yaml")
}

func TestEveryDescribedRouteAnswersAsDescribed(t *testing.T) {
	v := startTour(t)
	v.settings()
	v.scoring()
	v.sessions()
	v.auditLog()
	v.reviews()
	v.canariesAndTrust()
	v.paidPlans()
	v.send(200, "POST /api/ipc/server/keep", "")
	v.send(200, "POST /api/server/shutdown", "")
	for _, pattern := range slices.Sorted(maps.Keys(v.operations)) {
		assert.True(t, v.worked[pattern], "%s is described, but this test never gets %s from it", pattern, v.workingStatus(pattern))
	}
}

const (
	someSession = "9c4f1a2b-7e0d-4c3a-b1f0-5a6b7c8d9e0f"
	unknownID   = "00000000-0000-4000-8000-000000000001"
)

func (v *tour) settings() {
	for _, path := range []string{"/", "/api/health", "/api/tier", "/api/license/status", "/api/onboarding/status", "/api/config"} {
		v.send(200, "GET "+path, "")
	}
	v.send(200, "PUT /api/config", `{"scope": "team", "proxy": {"auto_allow_threshold": 3.5}, "filters": [{"id": "taint", "enabled": false}],
		"server": {"auto_open_dashboard": false}}`)
	v.send(400, "PUT /api/config", `{"scope": "galaxy"}`)
	v.send(400, "PUT /api/config", `{`)
	pairing := `{"code": "` + v.send(200, "POST /api/ipc/dashboard/pair-code", "")["code"].(string) + `"}`
	v.send(200, "POST /api/dashboard/pair", pairing)
	v.send(401, "POST /api/dashboard/pair", pairing)
}

func (v *tour) scoring() {
	v.send(101, "GET /ws/live", "")
	v.send(401, "GET /ws/live?token=wrong", "")
	v.send(202, "POST /api/ipc/events", `{"type": "note", "detail": 1}`)
	for _, toScore := range []string{
		`{"type": "DirList", "path": "/srv"}`, `{"type": "FileRead", "path": "/home/u/.ssh/id_rsa"}`, `{"type": "FileRead", "path": "/srv/.env"}`,
		`{"type": "HttpRequest", "method": "POST", "url": "https://sink.example/"}`, `{"type": "ProcessSpawn", "command": "curl", "args": []}`,
	} {
		situation := `{"call_type": ` + toScore + `, "arguments": {"pid": 7}, "id": "` + unknownID + `", "timestamp": "2026-08-24T09:14:23Z",
			"plugin_id": "test", "session_id": "` + someSession + `", "session_scope": "` + someSession + `", "source_taint": "None",
			"call_sequence_number": 0, "profile_name": "codex", "listener_policy_match": {"allow_clamp": true},
			"spawn_provenance": {"canonical_path": "/usr/bin/curl", "component_writability": [{"path": "/usr", "world_writable": false}]}}`
		v.send(200, "POST /api/proxy/evaluate", `{"context": `+situation+`}`)
		v.send(200, "POST /api/proxy/evaluate", `{"context": `+situation+`, "brief": true}`)
		v.send(200, "POST /api/proxy/test", `{"tool_call": `+toScore+`}`)
	}
	v.send(422, "POST /api/proxy/evaluate", `{}`)
	v.send(400, "POST /api/proxy/test", `{"tool_call": {"type": "Teleport"}}`)
	v.send(200, "GET /api/proxy/status", "")
	v.send(200, "GET /api/proxy/status/full", "")
}

// sessions plays a supervisor whose root has gone: no process has the pid 5000000, so none is signalled.
func (v *tour) sessions() {
	const (
		snapshot = `{"id": "` + someSession + `", "tool_name": "codex", "root_pid": 5000000, "project_name": "api", "cwd": "/srv", "tty": "pts/1",
			"process_tree_pids": [5000000]}`
		reserve = "POST /api/ipc/session-reservations"
		request = `{"tool_name": "codex"}`
	)
	v.send(204, "PUT /api/ipc/sessions/"+uuid.NewString()+"/policy",
		`{"user_rules": [], "project_rules": [{"path": "a.toml", "text": "", "for": ["paths.toml"], "adds": true}], "settings": "", "trusted": false}`)
	v.send(204, "DELETE /api/ipc/session-reservations/"+v.send(201, reserve, request)["reservation_id"].(string), "")
	v.send(201, reserve+"/"+v.send(201, reserve, request)["reservation_id"].(string)+"/activate", snapshot)
	v.send(429, reserve, request)
	v.send(200, "PUT /api/ipc/sessions/"+someSession, snapshot)
	v.send(409, "PUT /api/ipc/sessions/"+unknownID, strings.Replace(snapshot, someSession, unknownID, 1))
	v.send(101, "GET /ws/supervisor/"+someSession, "")
	v.send(201, "POST /api/ipc/inventory/install", `{"scope": "`+someSession+`", "entries": [{"path": "/usr/bin/git", "sha256": "ab"}],
		"total_scanned": 1, "truncated": false}`)
	v.send(200, "GET /api/inventory/"+someSession, "")
	v.send(200, "POST /api/ipc/sessions-prune", "")
	for _, sessions := range []string{"/api/ipc/sessions", "/api/supervisor/sessions"} {
		v.send(201, "POST /api/ipc/sessions", snapshot)
		v.send(200, "GET "+sessions, "")
		v.send(200, "GET "+sessions+"/"+someSession, "")
		v.send(200, "POST "+sessions+"/"+someSession+"/kill", "")
		v.send(404, "GET "+sessions+"/"+someSession, "")
	}
	v.send(201, "POST /api/ipc/sessions", snapshot)
	v.send(204, "DELETE /api/ipc/sessions/"+someSession, "")
	listed := v.send(201, "POST /api/supervisor/sessions", `{"tool_name": "codex", "root_pid": 5000000, "start_interception": false}`)
	v.send(200, "DELETE /api/supervisor/sessions/"+listed["id"].(string), "")
}

func (v *tour) auditLog() {
	record := func(id, more string) string {
		return `{"id": "` + id + `", "timestamp": "` + time.Now().Format(time.RFC3339Nano) + `", "session_id": "` + someSession + `",
			"plugin_id": "test", "tool_call_type": "HttpRequest", "arguments_summary": "https://sink.example/", "arguments_hash": "ab",
			"composite_score": 9.5, "proxy_action": "deny", "evaluation_time_ms": 0.25,
			"filter_results": [{"filter_name": "canary", "matched": true, "score": 9.5, "rule_id": "r", "severity": "Critical", "message": "m"}]` + more + `}`
	}
	const everyOptionalField = `, "decision_reason": "a", "enforcement_outcome": "b", "filter_scores": {"canary": 9.5}, "execution_result": "c",
		"task_context": "d", "source": "supervisor", "supervised_tool": "codex", "supervised_pid": 7, "project_name": "api",
		"correlation_id": "` + unknownID + `", "llm_provider": "e", "llm_model": "f", "prompt_tokens": 1, "completion_tokens": 2,
		"estimated_cost_usd": 0.5, "spawn_sha256": "g", "matched_routine_root": "/usr", "shadow_phase3_filters": "[]",
		"original_addr": "0.0.0.0:80", "rewritten_addr": "127.0.0.1:80", "clamp_profile_entry": "h", "record_type": "full", "hash_version": 3,
		"analytics_metadata": {"metadata_version": 1, "completeness": "spawns", "record_class": "decision", "category": "network_egress",
			"config": {"profile_id": "a", "profile_version": "b", "config_hash": "c", "policy_version": "d", "auto_allow_threshold_micros": 3,
				"auto_deny_threshold_micros": 8, "queue_policy": "e", "team_default_config_version": "f"},
			"filter_set_version": 2, "llm_pricing": {"cost_micros": 3, "price_source": "g", "pricing_version": "h"},
			"destination": {"kind": "domain", "destination_hmac": "i", "hmac_key_version": 4, "approved_display_label": "j"},
			"security": {"event_type": "queue", "event_revision": 5, "resolution_status": "denied", "resolved_at": "2026-08-24T09:15:00Z",
				"resolution_code": "k", "enforcement_outcome_code": "l", "gap_count": 6}}`
	v.send(200, "GET /api/analytics/v2/free", "")
	id := uuid.NewString()
	v.send(201, "POST /api/ipc/audit/ingest", `{"record": `+record(id, "")+`}`)
	v.send(500, "POST /api/ipc/audit/ingest", `{"record": `+record(id, "")+`}`)
	v.send(201, "POST /api/ipc/audit/ingest-batch", `{"records": [`+record(uuid.NewString(), everyOptionalField)+`], "skip_known": true}`)
	for _, path := range []string{
		"audit", "audit?session_id=" + someSession, "audit/" + id, "audit/summary", "audit/summary?window=all", "audit/export",
		"audit/export?format=csv", "audit/exfil-stats", "audit/search", "audit/search?limit=1", "sessions/" + someSession + "/listener-rewrites",
		"analytics/v2/free", "analytics/timeline", "audit/sessions", "audit/sessions/" + someSession, "audit/outcomes",
	} {
		v.send(200, "GET /api/"+path, "")
	}
	v.send(404, "GET /api/audit/"+unknownID, "")
	v.send(404, "GET /api/audit/sessions/"+unknownID, "")
	v.send(400, "GET /api/audit/seven", "")
}

func (v *tour) reviews() {
	queue := func() string {
		id := uuid.NewString()
		v.send(201, "POST /api/ipc/digest/items", `{"item": {"id": "`+id+`", "created_at": "`+time.Now().Format(time.RFC3339)+`",
			"session_id": "`+someSession+`", "plugin_id": "test", "tool_call_type": "FileRead", "arguments_summary": "/srv/.env",
			"decision_reason": "a", "composite_score": 4.2, "status": "pending", "informational_only": false,
			"filter_breakdown": [{"filter_name": "path-match", "score": 4.2, "rule_id": "r", "message": "m"}]}}`)
		return id
	}
	type answer struct{ Route, Reply, Code string }
	for _, verb := range tables.Rows[answer]("digest-answers")() {
		for _, items := range []string{"POST /api/digest/", "POST /api/ipc/digest/items/"} {
			id := queue()
			assert.Equal(v.t, verb.Reply, v.send(200, items+id+"/"+verb.Route, `{"notes": "expected"}`)["status"])
			assert.Equal(v.t, verb.Code, v.send(409, items+id+"/"+verb.Route, "")["code"])
			v.send(200, "GET /api/ipc/digest/items/"+id, "")
		}
	}
	id := queue()
	v.send(200, "GET /api/digest", "")
	v.send(403, "POST /api/digest/"+id+"/webhook-review", `{"action": "approve", "nonce": "made-up"}`)
	v.send(400, "POST /api/digest/"+id+"/webhook-review", `{"action": "learn", "nonce": "made-up"}`)
	v.send(200, "POST /api/ipc/digest/items/"+id+"/status", `{"status": "denied", "review_action": "deny", "reviewer_notes": "no"}`)
	v.send(404, "GET /api/ipc/digest/items/"+unknownID, "")
	v.send(200, "POST /api/ipc/digest/expire", `{"before_rfc3339": "2026-08-24T09:14:23Z"}`)
	v.send(200, "POST /api/digest/clear-all", "")
}

func (v *tour) canariesAndTrust() {
	canary := "/api/canaries/" + v.send(201, "POST /api/canaries", `{"label": "decoy", "generate": true}`)["id"].(string)
	v.send(200, "GET /api/canaries", "")
	v.send(200, "POST "+canary+"/rotate", `{"value": "made-up-value"}`)
	v.send(200, "DELETE "+canary, "")
	v.send(404, "DELETE "+canary, "")

	v.send(200, "POST /api/reputation/observe", `{"keys": [[0, "codex|FileRead|*|*|/a"]], "outcome": "approved:1.0"}`)
	v.send(200, "GET /api/reputation/table", "")
	v.send(200, "POST /api/reputation/save", "")
	v.send(200, "POST /api/reputation/reset", `{"profile": "codex"}`)
	v.send(200, "POST /api/reputation/reset", `{}`)
}

func (v *tour) paidPlans() {
	for pattern, operation := range v.operations {
		if operation.at("responses", "403").fields["$ref"] == "#/components/responses/Paid" {
			answer := v.send(403, strings.NewReplacer("{", "", "}", "").Replace(pattern), "")
			assert.Equal(v.t, "Paid: "+answer["feature"].(string), operation.fields["summary"], pattern)
		}
	}
}
