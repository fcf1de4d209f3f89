// Package proxyapi serves the scoring engine over HTTP: real evaluations for supervisors, dry
// runs for the dashboard, and the counts of both.
package proxyapi

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/daemon/learned"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/spec/tables"
)

// Service holds what the routes need.
type Service struct {
	Policies *Policies
	History  *history.Store
	Learned  *learned.Table
	Hub      *api.Hub
	// Pinned reports whether a program is in a session's inventory.
	Pinned func(session uuid.UUID, program string) bool

	observed                observed
	allowed, queued, denied atomic.Int64
}

// Routes lists the proxy's endpoints.
func (s *Service) Routes() []api.Route {
	routes := []api.Route{
		{Pattern: wire.Evaluate, Access: api.IPC, Handler: s.evaluate},
		{Pattern: wire.InstallPolicy, Access: api.IPC, Handler: s.Policies.install},
		{Pattern: wire.FullStatus, Access: api.IPC, Handler: s.fullStatus},
		{Pattern: "GET /api/proxy/status", Access: api.Open, Handler: s.status},
		{Pattern: "POST /api/proxy/test", Access: api.DryRun, Handler: s.dryRun},
	}
	if tables.ReportedOutcomes.InForce() {
		routes = append(routes, api.Route{Pattern: "POST /api/proxy/observe", Access: api.IPC, Handler: s.observe})
	}
	return routes
}

func (s *Service) evaluate(w http.ResponseWriter, r *http.Request) {
	var request wire.EvaluateRequest
	if !api.Decode(w, r, &request) {
		return
	}
	ctx := request.Context
	if ctx == nil {
		api.MissingField(w, "context")
		return
	}
	if err := ctx.Validate(); err != nil {
		api.Text(w, http.StatusUnprocessableEntity, "invalid request: "+err.Error())
		return
	}
	scorer := policy.Scorer{s.Policies.Default}
	if request.OwnPolicy {
		if scorer = s.Policies.of(ctx.SessionID); scorer == nil {
			api.Error(w, http.StatusConflict, "NO_POLICY", "the session has not installed its policy")
			return
		}
	}
	s.apply(request.Observations)
	ctx.BySSH = s.bySSH(ctx)
	decision := scorer.Evaluate(ctx, s.Learned.Review)
	s.count(decision.Action)
	answer := wire.Evaluation{
		Score: decision.Score, Action: spellAction(&decision, ":", ""), Reason: decision.Reason,
		ElapsedMS: milliseconds(decision.Elapsed), Results: decision.Results,
		Contained: s.History.Containment(ctx.SessionID).Sticky, Watched: s.Hub.Watched(), Firm: decision.Firm,
	}
	if request.Brief {
		answer.Abridge()
	}
	api.JSON(w, http.StatusOK, answer)
}

func (s *Service) count(action scoring.Action) {
	switch action {
	case scoring.Allow:
		s.allowed.Add(1)
	case scoring.Queue:
		s.queued.Add(1)
	default:
		s.denied.Add(1)
	}
}

type dryRunResult struct {
	Filter   string  `json:"filter_name"`
	Matched  bool    `json:"matched"`
	Score    float64 `json:"score"`
	Severity string  `json:"severity"`
	Message  string  `json:"message"`
}

func (s *Service) dryRun(w http.ResponseWriter, r *http.Request) {
	var request struct {
		ToolCall json.RawMessage `json:"tool_call"`
	}
	if !api.Decode(w, r, &request) {
		return
	}
	if request.ToolCall == nil {
		api.Error(w, http.StatusBadRequest, "INVALID_TOOL_CALL", "missing field `tool_call`")
		return
	}
	toolCall, arguments, err := call.Parse(request.ToolCall)
	if err != nil {
		api.Error(w, http.StatusBadRequest, "INVALID_TOOL_CALL", "invalid tool call format: "+err.Error())
		return
	}
	session := uuid.New()
	decision := s.Policies.Default.Evaluate(call.NewContext("dashboard-test", session, toolCall, arguments))
	s.History.End(session)
	s.count(decision.Action)

	results := make([]dryRunResult, len(decision.Results))
	for i, result := range decision.Results {
		results[i] = dryRunResult{result.Filter, result.Matched, result.Score, result.Severity.String(), result.Message}
	}
	api.JSON(w, http.StatusOK, struct {
		Score     float64        `json:"composite_score"`
		Action    string         `json:"action"`
		Reason    string         `json:"decision_reason"`
		ElapsedMS float64        `json:"evaluation_time_ms"`
		Evaluated int            `json:"filters_evaluated"`
		Results   []dryRunResult `json:"filter_results"`
	}{decision.Score, spellAction(&decision, "(", ")"), decision.Reason, milliseconds(decision.Elapsed), len(results), results})
}

// Thresholds is how answers show the two lines.
type Thresholds struct {
	Allow float64 `json:"auto_allow_threshold"`
	Deny  float64 `json:"auto_deny_threshold"`
}

type namedFilter struct {
	Name  string `json:"name"`
	Phase string `json:"phase"`
}

type filterStatus struct {
	namedFilter
	Enabled   bool    `json:"enabled"`
	Ready     bool    `json:"is_ready"`
	Runs      int64   `json:"evaluation_count"`
	LatencyMS float64 `json:"avg_latency_ms"`
}

// status shows every filter as ready: one whose rule file is broken runs on the built-in rules.
func (s *Service) status(w http.ResponseWriter, _ *http.Request) {
	var filters []filterStatus
	for i, stage := range s.Policies.Default.Stages() {
		usage := s.Policies.Default.Usage(i)
		name := namedFilter{stage.Name, strings.ToLower(stage.Phase.String())}
		filters = append(filters, filterStatus{name, true, true, usage.Runs(), milliseconds(usage.Mean())})
	}
	allowed, queued, denied := s.allowed.Load(), s.queued.Load(), s.denied.Load()
	api.JSON(w, http.StatusOK, struct {
		Thresholds
		Total   int64          `json:"total_evaluations"`
		Allowed int64          `json:"allow_count"`
		Queued  int64          `json:"queue_count"`
		Denied  int64          `json:"deny_count"`
		Filters []filterStatus `json:"filters"`
	}{Thresholds(s.Policies.Default.Thresholds()), allowed + queued + denied, allowed, queued, denied, filters})
}

func (s *Service) fullStatus(w http.ResponseWriter, _ *http.Request) {
	var filters []namedFilter
	for _, stage := range s.Policies.Default.Stages() {
		phase := stage.Phase.String()
		filters = append(filters, namedFilter{stage.Name, strings.ToUpper(phase[:1]) + phase[1:]})
	}
	api.JSON(w, http.StatusOK, struct {
		Thresholds
		*observedCounts
		FilterCount int           `json:"filter_count"`
		Calls       int64         `json:"call_count"`
		Filters     []namedFilter `json:"filters"`
	}{Thresholds(s.Policies.Default.Thresholds()), s.observed.status(), len(filters), s.allowed.Load() + s.queued.Load() + s.denied.Load(), filters})
}

// spellAction writes a queue's priority or a denial's reason after the action, between marks.
func spellAction(d *scoring.Decision, opening, closing string) string {
	switch d.Action {
	case scoring.Queue:
		return string(d.Action) + opening + string(d.Priority()) + closing
	case scoring.Deny:
		return string(d.Action) + opening + d.Reason + closing
	default:
		return string(d.Action)
	}
}

func milliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
