package audit

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"strconv"
	"strings"
	"unicode"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/wire"
)

// Table is a CSV layout.
type Table struct {
	header string
	row    func(*wire.Record) []string
}

// BriefTable is the layout of `audit export`, as grith has it.
var BriefTable = Table{"timestamp,plugin_id,tool_call_type,decision,score", func(r *wire.Record) []string {
	return []string{
		r.Timestamp.Format("2006-01-02 15:04:05" + exactFraction(r.Timestamp) + " UTC"),
		textCell(r.PluginID), textCell(r.ToolCallType),
		string(r.ProxyAction), decimals(1)(r.CompositeScore),
	}
}}

// WithOutcomes adds columns for what became of each call. grith's layouts are fixed, so these come only on request.
func (t Table) WithOutcomes() Table {
	return Table{t.header + ",outcome,answered_by", func(r *wire.Record) []string {
		return append(t.row(r), r.OutcomeLabel(), textCell(r.Note(wire.NoteBy)))
	}}
}

var wideTable = Table{"id,timestamp,session_id,plugin_id,tool_call_type,composite_score,proxy_action,filter_scores," +
	"evaluation_time_ms,task_context,source,supervised_tool,supervised_pid,project_name,correlation_id,record_hash," +
	"prev_hash,chain_sequence,llm_provider,llm_model,prompt_tokens,completion_tokens,estimated_cost_usd", wideRow}

func wideRow(r *wire.Record) []string {
	var scores []byte
	if r.FilterScores != nil {
		scores, _ = json.Marshal(r.FilterScores) // it was read from JSON
	}
	return []string{
		r.ID.String(), hashedTime(r.Timestamp), r.SessionID.String(), textCell(r.PluginID), textCell(r.ToolCallType),
		decimals(2)(r.CompositeScore), string(r.ProxyAction), escapeControls(string(scores)), decimals(2)(r.EvaluationTimeMS),
		optionalCell(r.TaskContext, textCell), textCell(r.Source), optionalCell(r.SupervisedTool, textCell),
		optionalCell(r.SupervisedPID, plainCell), optionalCell(r.ProjectName, textCell), optionalCell(r.CorrelationID, plainCell),
		r.RecordHash, r.PrevHash, plainCell(r.ChainSequence),
		optionalCell(r.LLMProvider, textCell), optionalCell(r.LLMModel, textCell), optionalCell(r.PromptTokens, plainCell),
		optionalCell(r.CompletionTokens, plainCell), optionalCell(r.EstimatedCostUSD, decimals(6)),
	}
}

// textCell keeps text from steering a terminal, and a spreadsheet from reading it as a formula, by the leading
// apostrophe that they all know.
func textCell(text string) string {
	if trimmed := strings.TrimLeftFunc(text, unicode.IsSpace); trimmed != "" && strings.ContainsAny(trimmed[:1], "=+-@") {
		text = "'" + text
	}
	return printable.Line(text)
}

func plainCell[T any](value T) string { return fmt.Sprint(value) }

func decimals(places int) func(float64) string {
	return func(f float64) string { return strconv.FormatFloat(f, 'f', places, 64) }
}

func optionalCell[T any](value *T, cell func(T) string) string {
	if value == nil {
		return ""
	}
	return cell(*value)
}

// Write streams the records as CSV.
func (t Table) Write(w io.Writer, records iter.Seq2[wire.Record, error]) error {
	out := csv.NewWriter(w)
	if err := out.Write(strings.Split(t.header, ",")); err != nil {
		return err
	}
	for record, err := range records {
		if err == nil {
			err = out.Write(t.row(&record))
		}
		if err != nil {
			return err
		}
	}
	out.Flush()
	return out.Error()
}

// WriteJSON streams the records as a JSON array, indented if pretty, and counts them.
func WriteJSON(w io.Writer, records iter.Seq2[wire.Record, error], pretty bool) (int, error) {
	out := bufio.NewWriter(w) // keeps its first error for Flush
	var one bytes.Buffer
	encoder := json.NewEncoder(&one)
	encoder.SetEscapeHTML(!pretty)
	lineStart, end := "", ""
	if pretty {
		encoder.SetIndent("  ", "  ")
		lineStart, end = "\n  ", "\n"
	}
	count, separator := 0, "["
	for record, err := range records {
		if one.Reset(); err == nil {
			err = encoder.Encode(&record)
		}
		if err == nil {
			_, err = out.WriteString(separator + lineStart + escapeControls(strings.TrimSuffix(one.String(), "\n")))
		}
		if err != nil {
			return count, err
		}
		count, separator = count+1, ","
	}
	if count == 0 {
		end = "["
	}
	_, _ = out.WriteString(end + "]")
	return count, out.Flush()
}

// SafeJSON encodes a value of plain data on one line that is safe for a terminal.
func SafeJSON[T any](value T) string {
	var line strings.Builder
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // plain data always encodes
	return escapeControls(strings.TrimSuffix(line.String(), "\n"))
}

// escapeControls escapes the characters that JSON allows in a string but that a terminal would obey.
func escapeControls(encoded string) string {
	steers := func(r rune) bool { return r >= 0x7f && (unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)) }
	if !strings.ContainsFunc(encoded, steers) {
		return encoded
	}
	var out strings.Builder
	for _, r := range encoded {
		if steers(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
