// Package chain recomputes grith's audit hash chain from records in their JSON form. It shares no code with any
// implementation, so agreement between the two means something.
package chain

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Record is an audit record as encoding/json decodes it.
type Record map[string]any

// Verify checks that the records, in any order, are a whole chain from number 1.
func Verify(records []Record) error {
	if len(records) == 0 {
		return errors.New("there are no records")
	}
	sequence := func(r Record) float64 { n, _ := r["chain_sequence"].(float64); return n }
	records = slices.SortedFunc(slices.Values(records), func(a, b Record) int { return cmp.Compare(sequence(a), sequence(b)) })
	var previous any
	for i, r := range records {
		if sequence(r) != float64(i+1) {
			return fmt.Errorf("record %d of the chain has the chain_sequence %v", i+1, r["chain_sequence"])
		}
		if r["prev_hash"] != previous {
			return fmt.Errorf("record %d has the prev_hash %v, but follows %v", i+1, r["prev_hash"], previous)
		}
		hash, err := r.Hash()
		if err != nil {
			return fmt.Errorf("record %d: %w", i+1, err)
		}
		if r["record_hash"] != hash {
			return fmt.Errorf("record %d has the record_hash %v, but hashes to %s", i+1, r["record_hash"], hash)
		}
		previous = hash
	}
	return nil
}

// Hash computes the record's hash in the form that its hash_version names.
func (r Record) Hash() (string, error) {
	switch r["hash_version"] {
	case 1.0:
		var parts []string
		for _, name := range strings.Fields("id timestamp session_id plugin_id tool_call_type arguments_hash composite_score proxy_action") {
			parts = append(parts, spell(name, r[name]))
		}
		previous, _ := r["prev_hash"].(string)
		return digest(strings.Join(append(parts, cmp.Or(previous, "GENESIS")), "|")), nil
	case 2.0:
		return r.secondForm(), nil
	case 3.0:
		return r.thirdForm(), nil
	}
	return "", fmt.Errorf("the hash_version %v is not 1, 2 or 3", r["hash_version"])
}

func (r Record) secondForm() string {
	text := "grith-audit-record-v2\x1e" + fields(r, "", `id timestamp session_id plugin_id tool_call_type arguments_summary
		arguments_hash composite_score proxy_action decision_reason enforcement_outcome`)
	results, _ := r["filter_results"].([]any)
	text += field("filter_results.len", float64(len(results)))
	for _, result := range results {
		text += fields(object(result), "fr.", "filter_name matched score rule_id severity message")
	}
	if scores := object(r["filter_scores"]); scores == nil {
		text += field("filter_scores", nil)
	} else {
		text += field("filter_scores.len", float64(len(scores)))
		for _, name := range slices.Sorted(maps.Keys(scores)) {
			text += field("fs.key", name) + field("fs.score", scores[name])
		}
	}
	return digest(text + fields(r, "", `execution_result evaluation_time_ms task_context source supervised_tool supervised_pid
		project_name correlation_id prev_hash chain_sequence llm_provider llm_model prompt_tokens completion_tokens
		estimated_cost_usd spawn_sha256 matched_routine_root shadow_phase3_filters original_addr rewritten_addr
		clamp_profile_entry record_type hash_version`))
}

func (r Record) thirdForm() string {
	return digest("grith-audit-record-v3\x1e" + field("v2_canonical_digest", r.secondForm()) + section(r, "analytics_metadata", func(m Record) string {
		return fields(m, "", "metadata_version completeness record_class category") +
			fields(object(m["config"]), "config.", `profile_id profile_version config_hash policy_version
				auto_allow_threshold_micros auto_deny_threshold_micros queue_policy team_default_config_version`) +
			fields(m, "", "filter_set_version") +
			section(m, "llm_pricing", func(p Record) string { return fields(p, "llm_pricing.", "cost_micros price_source pricing_version") }) +
			section(m, "destination", func(d Record) string {
				return fields(d, "destination.", "kind") + field("destination.hmac", d["destination_hmac"]) +
					field("destination.key_version", d["hmac_key_version"]) + fields(d, "destination.", "approved_display_label")
			}) +
			section(m, "security", func(s Record) string {
				return fields(s, "security.", `event_type event_revision resolution_status resolved_at resolution_code
					enforcement_outcome_code gap_count`)
			})
	}))
}

func section(parent Record, name string, content func(Record) string) string {
	if inner := object(parent[name]); inner != nil {
		return field(name+".present", true) + content(inner)
	}
	return field(name, nil)
}

func fields(r Record, prefix, names string) string {
	var text strings.Builder
	for name := range strings.FieldsSeq(names) {
		text.WriteString(field(prefix+name, r[name]))
	}
	return text.String()
}

func field(name string, value any) string {
	if value == nil {
		return name + "\x1f-\x1f\x1e"
	}
	text := spell(name, value)
	if number, ok := value.(float64); ok && (strings.HasSuffix(name, "score") || name == "evaluation_time_ms" || name == "estimated_cost_usd") {
		text = fmt.Sprintf("%016x", math.Float64bits(number))
	}
	return fmt.Sprintf("%s\x1f+%d\x1f%s\x1e", name, len(text), text)
}

func spell(name string, value any) string {
	switch value := value.(type) {
	case bool:
		if value {
			return "1"
		}
		return "0"
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	case string:
		if t, err := time.Parse(time.RFC3339, value); err == nil && (name == "timestamp" || name == "security.resolved_at") {
			return spellTime(t)
		}
	}
	return fmt.Sprint(value)
}

// spellTime drops the fraction's trailing zeros three at a time.
func spellTime(t time.Time) string {
	text := t.UTC().Format("2006-01-02T15:04:05.000000000")
	for range 3 {
		text = strings.TrimSuffix(text, "000")
	}
	return strings.TrimSuffix(text, ".") + "+00:00"
}

func object(value any) Record {
	members, _ := value.(map[string]any)
	return members
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
