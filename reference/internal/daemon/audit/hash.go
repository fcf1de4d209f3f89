package audit

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"grith-conformance/reference/internal/wire"
)

// hashOf computes the record's hash in the form that its HashVersion names. An unknown form has no hash.
func hashOf(r *wire.Record) string {
	switch r.HashVersion {
	case 1:
		return hexSHA256([]byte(strings.Join([]string{
			r.ID.String(), hashedTime(r.Timestamp), r.SessionID.String(), r.PluginID, r.ToolCallType, r.ArgumentsHash,
			strconv.FormatFloat(r.CompositeScore, 'f', -1, 64), string(r.ProxyAction), cmp.Or(r.PrevHash, "GENESIS"),
		}, "|")))
	case 2:
		return hashOfFields(r)
	case 3:
		c := newCanonical("grith-audit-record-v3", 0)
		c.text("v2_canonical_digest", hashOfFields(r))
		c.metadata(r.AnalyticsMetadata)
		return hexSHA256(c.bytes)
	}
	return ""
}

func hashOfFields(r *wire.Record) string {
	c := newCanonical("grith-audit-record-v2", len(r.FilterResults))
	c.text("id", r.ID.String())
	c.text("timestamp", hashedTime(r.Timestamp))
	c.text("session_id", r.SessionID.String())
	c.text("plugin_id", r.PluginID)
	c.text("tool_call_type", r.ToolCallType)
	c.text("arguments_summary", r.ArgumentsSummary)
	c.text("arguments_hash", r.ArgumentsHash)
	c.float("composite_score", r.CompositeScore)
	c.text("proxy_action", string(r.ProxyAction))
	optional(c, c.text, "decision_reason", r.DecisionReason)
	optional(c, c.text, "enforcement_outcome", r.EnforcementOutcome)
	c.filters(r.FilterResults, r.FilterScores)
	optional(c, c.text, "execution_result", r.ExecutionResult)
	c.float("evaluation_time_ms", r.EvaluationTimeMS)
	optional(c, c.text, "task_context", r.TaskContext)
	c.text("source", r.Source)
	optional(c, c.text, "supervised_tool", r.SupervisedTool)
	optional(c, func(name string, pid uint32) { c.unsigned(name, uint64(pid)) }, "supervised_pid", r.SupervisedPID)
	optional(c, c.text, "project_name", r.ProjectName)
	if r.CorrelationID == nil {
		c.unset("correlation_id")
	} else {
		c.text("correlation_id", r.CorrelationID.String())
	}
	if r.PrevHash == "" {
		c.unset("prev_hash")
	} else {
		c.text("prev_hash", r.PrevHash)
	}
	c.signed("chain_sequence", r.ChainSequence)
	optional(c, c.text, "llm_provider", r.LLMProvider)
	optional(c, c.text, "llm_model", r.LLMModel)
	optional(c, c.unsigned, "prompt_tokens", r.PromptTokens)
	optional(c, c.unsigned, "completion_tokens", r.CompletionTokens)
	optional(c, c.float, "estimated_cost_usd", r.EstimatedCostUSD)
	optional(c, c.text, "spawn_sha256", r.SpawnSHA256)
	optional(c, c.text, "matched_routine_root", r.MatchedRoutineRoot)
	optional(c, c.text, "shadow_phase3_filters", r.ShadowPhase3Filters)
	optional(c, c.text, "original_addr", r.OriginalAddr)
	optional(c, c.text, "rewritten_addr", r.RewrittenAddr)
	optional(c, c.text, "clamp_profile_entry", r.ClampProfileEntry)
	c.text("record_type", string(r.RecordType))
	c.signed("hash_version", int64(r.HashVersion))
	return hexSHA256(c.bytes)
}

func (c *canonical) filters(results []wire.FilterResult, scores map[string]float64) {
	c.signed("filter_results.len", int64(len(results)))
	for _, result := range results {
		matched := "0"
		if result.Matched {
			matched = "1"
		}
		c.text("fr.filter_name", result.FilterName)
		c.text("fr.matched", matched)
		c.float("fr.score", result.Score)
		c.text("fr.rule_id", result.RuleID)
		c.text("fr.severity", result.Severity)
		c.text("fr.message", result.Message)
	}
	if scores == nil {
		c.unset("filter_scores")
		return
	}
	c.signed("filter_scores.len", int64(len(scores)))
	for _, name := range slices.Sorted(maps.Keys(scores)) {
		c.text("fs.key", name)
		c.float("fs.score", scores[name])
	}
}

func (c *canonical) metadata(m *wire.AnalyticsMetadata) {
	if !c.section("analytics_metadata", m != nil) {
		return
	}
	c.unsigned("metadata_version", m.MetadataVersion)
	c.text("completeness", m.Completeness)
	c.text("record_class", m.RecordClass)
	c.text("category", m.Category)
	c.text("config.profile_id", m.Config.ProfileID)
	c.text("config.profile_version", m.Config.ProfileVersion)
	c.text("config.config_hash", m.Config.ConfigHash)
	c.text("config.policy_version", m.Config.PolicyVersion)
	c.signed("config.auto_allow_threshold_micros", m.Config.AutoAllowThresholdMicros)
	c.signed("config.auto_deny_threshold_micros", m.Config.AutoDenyThresholdMicros)
	c.text("config.queue_policy", m.Config.QueuePolicy)
	c.text("config.team_default_config_version", m.Config.TeamDefaultConfigVersion)
	optional(c, c.unsigned, "filter_set_version", m.FilterSetVersion)
	if p := m.LLMPricing; c.section("llm_pricing", p != nil) {
		c.unsigned("llm_pricing.cost_micros", p.CostMicros)
		c.text("llm_pricing.price_source", p.PriceSource)
		c.text("llm_pricing.pricing_version", p.PricingVersion)
	}
	if d := m.Destination; c.section("destination", d != nil) {
		c.text("destination.kind", d.Kind)
		c.text("destination.hmac", d.HMAC)
		c.unsigned("destination.key_version", d.KeyVersion)
		optional(c, c.text, "destination.approved_display_label", d.ApprovedDisplayLabel)
	}
	if s := m.Security; c.section("security", s != nil) {
		c.text("security.event_type", s.EventType)
		c.unsigned("security.event_revision", s.EventRevision)
		optional(c, c.text, "security.resolution_status", s.ResolutionStatus)
		optional(c, func(name string, t time.Time) { c.text(name, hashedTime(t)) }, "security.resolved_at", s.ResolvedAt)
		optional(c, c.text, "security.resolution_code", s.ResolutionCode)
		optional(c, c.text, "security.enforcement_outcome_code", s.EnforcementOutcomeCode)
		optional(c, c.unsigned, "security.gap_count", s.GapCount)
	}
}

// canonical is the byte string that versions 2 and 3 hash. Each value carries its name and length, so that no text
// can pass for the end of one field and the start of the next.
type canonical struct{ bytes []byte }

const (
	unitSeparator   = 0x1f
	recordSeparator = 0x1e
)

func newCanonical(domain string, filterResults int) *canonical {
	const usualFields, usualResult = 1536, 240 // bytes
	return &canonical{append(append(make([]byte, 0, usualFields+usualResult*filterResults), domain...), recordSeparator)}
}

func (c *canonical) text(name, value string) {
	b := append(append(c.bytes, name...), unitSeparator, '+')
	b = append(strconv.AppendInt(b, int64(len(value)), 10), unitSeparator)
	c.bytes = append(append(b, value...), recordSeparator)
}

func (c *canonical) unset(name string) {
	c.bytes = append(append(c.bytes, name...), unitSeparator, '-', unitSeparator, recordSeparator)
}

func (c *canonical) signed(name string, n int64)    { c.text(name, strconv.FormatInt(n, 10)) }
func (c *canonical) unsigned(name string, n uint64) { c.text(name, strconv.FormatUint(n, 10)) }

func (c *canonical) float(name string, f float64) {
	var bits [8]byte
	binary.BigEndian.PutUint64(bits[:], math.Float64bits(f))
	c.text(name, hex.EncodeToString(bits[:]))
}

// section opens an optional group of fields, and returns present.
func (c *canonical) section(name string, present bool) bool {
	if present {
		c.text(name+".present", "1")
	} else {
		c.unset(name)
	}
	return present
}

func optional[T any](c *canonical, write func(string, T), name string, value *T) {
	if value == nil {
		c.unset(name)
		return
	}
	write(name, *value)
}

// exactFraction is the layout of the fewest of 0, 3, 6 or 9 fractional digits that show t exactly.
func exactFraction(t time.Time) string {
	switch nanos := t.Nanosecond(); {
	case nanos == 0:
		return ""
	case nanos%1e6 == 0:
		return ".000"
	case nanos%1e3 == 0:
		return ".000000"
	}
	return ".000000000"
}

func hashedTime(t time.Time) string {
	return t.UTC().Format("2006-01-02T15:04:05" + exactFraction(t) + "-07:00")
}

func hexSHA256(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}
