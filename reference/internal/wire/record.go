package wire

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/plumbing/jsonvalue"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/filter"
)

// LatestHashVersion is the form that new records use. Every form is frozen: stored rows depend on it byte for byte.
const LatestHashVersion = 3

// MaxBatch is the most records that one request may carry.
const MaxBatch = 256

// An EncodedRecord is a Record as JSON. It goes from a session's spool to the daemon without being read.
type EncodedRecord []byte

// Encoded is null for a record that JSON cannot hold, such as one whose score is not a number. The log rejects that.
func (r *Record) Encoded() EncodedRecord { return jsonvalue.Append(nil, r) }

// Batch returns the body of IngestBatch. skip_known is ours: a record that the log already has is left out, and fails
// nothing. So a sender that missed an answer can send the batch again.
func Batch(records []EncodedRecord) []byte {
	body := []byte(`{"skip_known":true,"records":[`)
	for i, record := range records {
		if i > 0 {
			body = append(body, ',')
		}
		body = append(body, record...)
	}
	return append(body, "]}"...)
}

// ErrRejected says that the log will never take a batch, however often it is sent.
var ErrRejected = errors.New("invalid audit record")

// RecordType tells a scored call from routine activity.
type RecordType string

// A compact record has no score and no filter results. One of activity is ours, and grith's routes leave it out.
const (
	Full     RecordType = "full"
	Compact  RecordType = "compact"
	Activity RecordType = "activity"
)

// What produced a record.
const (
	SourceSupervisor = "supervisor"
	SourceAgent      = "wasm"
)

// Record is one entry of the log, in the shape that the API carries. The log fills in RecordHash, PrevHash and
// ChainSequence.
type Record struct {
	ID                 uuid.UUID          `json:"id" api:"required"`
	Timestamp          time.Time          `json:"timestamp" api:"required"`
	SessionID          uuid.UUID          `json:"session_id" api:"required"`
	PluginID           string             `json:"plugin_id" api:"required"`
	ToolCallType       string             `json:"tool_call_type" api:"required"` // "FileRead(/etc/passwd)", or only "FileRead"
	ArgumentsSummary   string             `json:"arguments_summary" api:"required"`
	ArgumentsHash      string             `json:"arguments_hash" api:"required"`
	CompositeScore     float64            `json:"composite_score" api:"required"`
	ProxyAction        scoring.Action     `json:"proxy_action" api:"required"`
	DecisionReason     *string            `json:"decision_reason,omitempty"`
	EnforcementOutcome *string            `json:"enforcement_outcome,omitempty"`
	FilterResults      []FilterResult     `json:"filter_results" api:"required"`
	FilterScores       map[string]float64 `json:"filter_scores,omitzero"`
	ExecutionResult    *string            `json:"execution_result"`
	EvaluationTimeMS   float64            `json:"evaluation_time_ms" api:"required"`
	TaskContext        *string            `json:"task_context"` // the session's name, for `log --session`
	Source             string             `json:"source"`
	SupervisedTool     *string            `json:"supervised_tool"`
	SupervisedPID      *uint32            `json:"supervised_pid"`
	ProjectName        *string            `json:"project_name,omitempty"`
	CorrelationID      *uuid.UUID         `json:"correlation_id,omitempty"`
	RecordHash         string             `json:"record_hash,omitempty"`
	PrevHash           string             `json:"prev_hash,omitempty"`
	ChainSequence      int64              `json:"chain_sequence,omitempty"`

	LLMProvider      *string  `json:"llm_provider,omitempty"`
	LLMModel         *string  `json:"llm_model,omitempty"`
	PromptTokens     *uint64  `json:"prompt_tokens,omitempty"`
	CompletionTokens *uint64  `json:"completion_tokens,omitempty"`
	EstimatedCostUSD *float64 `json:"estimated_cost_usd,omitempty"`

	SpawnSHA256         *string `json:"spawn_sha256,omitempty"`
	MatchedRoutineRoot  *string `json:"matched_routine_root,omitempty"`
	ShadowPhase3Filters *string `json:"shadow_phase3_filters,omitempty"`

	// A wildcard bind that was moved to loopback; the addresses are "address:port".
	OriginalAddr      *string `json:"original_addr,omitempty"`
	RewrittenAddr     *string `json:"rewritten_addr,omitempty"`
	ClampProfileEntry *string `json:"clamp_profile_entry,omitempty"`

	RecordType        RecordType         `json:"record_type"`
	HashVersion       int                `json:"hash_version"`
	AnalyticsMetadata *AnalyticsMetadata `json:"analytics_metadata,omitempty"`

	// Ran is ours, and set only in a brief record on its way to the log: see SetResults.
	Ran string `json:"filters_run,omitempty"`
}

// FilterResult is one filter's part in a decision.
type FilterResult struct {
	FilterName string  `json:"filter_name"`
	Matched    bool    `json:"matched"`
	Score      float64 `json:"score"`
	RuleID     string  `json:"rule_id"`
	Severity   string  `json:"severity"`
	Message    string  `json:"message"`
}

// SetResults makes a brief record, which only names the filters that had nothing to say. Their results would be two
// thirds of it, and it is encoded and decoded twice before it is stored.
func (r *Record) SetResults(results []filter.Result) {
	var said []filter.Result
	r.Ran, said = abridge(results)
	r.FilterResults = make([]FilterResult, len(said))
	for i, result := range said {
		r.FilterResults[i] = FilterResult{result.Filter, result.Matched, result.Score, result.RuleID, result.Severity.String(), printable.UTF8(result.Message)}
	}
	if len(results) == 0 {
		r.FilterScores = map[string]float64{}
	}
}

// Complete gives a brief record every filter's result and score. It leaves any other as it is.
func (r *Record) Complete() {
	const mostFilters = 64 // or a short text could ask for millions of results
	if r.Ran == "" || strings.Count(r.Ran, " ") >= mostFilters {
		r.Ran = ""
		return
	}
	r.FilterResults = restore(r.Ran, r.FilterResults, func(said FilterResult) string { return said.FilterName },
		func(name string) FilterResult {
			return FilterResult{FilterName: name, Severity: filter.Notice.String()}
		})
	r.Ran, r.FilterScores = "", make(map[string]float64, len(r.FilterResults))
	for _, result := range r.FilterResults {
		r.FilterScores[result.FilterName] = result.Score
	}
}

// Lengths of an arguments summary, in bytes. A summary travels longer than it is stored, so that a secret lying
// across the cut is still whole when it is redacted.
const (
	summaryLimit      = 256
	spawnSummaryLimit = 4096
	sentSummaryLimit  = 16 << 10
)

// NewRecord starts a full record of an allowed call that a supervisor saw just now. The arguments are compact JSON.
func NewRecord(session uuid.UUID, pluginID, subject string, arguments []byte) Record {
	hash := sha256.Sum256(arguments)
	r := Record{
		SessionID:        session,
		PluginID:         pluginID,
		ToolCallType:     subject,
		ArgumentsSummary: cut(string(arguments), sentSummaryLimit),
		ArgumentsHash:    hex.EncodeToString(hash[:]),
		ProxyAction:      scoring.Allow,
		FilterResults:    []FilterResult{},
		Source:           SourceSupervisor,
		RecordType:       Full,
		HashVersion:      LatestHashVersion,
	}
	r.Restamp()
	return r
}

// Restamp gives the record a new id and the present time.
func (r *Record) Restamp() {
	r.ID, r.Timestamp = uuid.Must(uuid.NewV7()), time.Now().UTC() // ordered by time, so the index on ids grows at one end
}

// CallKind is the type of the call without its target.
func (r *Record) CallKind() string {
	kind, _, _ := strings.Cut(r.ToolCallType, "(")
	return kind
}

// Redact passes every text that may quote the call through redact.
func (r *Record) Redact(redact func(string) string) {
	r.ToolCallType, r.ArgumentsSummary = redact(r.ToolCallType), redact(r.ArgumentsSummary)
	if notes := r.Notes(); r.IsEvent() && notes != nil {
		for i := range notes { // one at a time, or a pattern could match across two
			notes[i].Text = redact(notes[i].Text)
		}
		r.SetNotes(notes...)
	} else if r.ExecutionResult != nil {
		r.ExecutionResult = new(redact(*r.ExecutionResult))
	}
	for _, text := range []**string{&r.DecisionReason, &r.TaskContext} {
		if *text != nil {
			*text = new(redact(**text))
		}
	}
	for i := range r.FilterResults {
		if result := &r.FilterResults[i]; result.Message != "" {
			result.Message = redact(result.Message)
		}
	}
}

// CutSummary cuts the summary, which must have been redacted, to its stored length.
func (r *Record) CutSummary() {
	limit := summaryLimit
	if r.CallKind() == string(call.ProcessSpawn) {
		limit = spawnSummaryLimit
	}
	r.ArgumentsSummary = cut(r.ArgumentsSummary, limit)
}

// cut shortens text to at most limit bytes, the ellipsis included, without splitting a character.
func cut(text string, limit int) string {
	const ellipsis = "..."
	if len(text) <= limit {
		return text
	}
	end := limit - len(ellipsis)
	for end > 0 && !utf8.RuneStart(text[end]) {
		end--
	}
	return text[:end] + ellipsis
}
