package steps

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"strings"
	"time"

	"github.com/cucumber/godog"
	"github.com/google/uuid"

	"grith-conformance/harness/internal/suite/spec"
)

var recordSteps = []Definition{
	{"the audit log receives:", spec.Daemon,
		"One record a row, in order, with fields as headings. A cell is JSON or plain text; other fields get ordinary values.", auditRecords.giveTable},
	{"the audit log receives {int} (record|records) like {json}", spec.Daemon, "`${n}` counts from 1.", auditRecords.giveMany},
	{"the audit log receives {int} (record|records) like:", spec.Daemon, "The same, over several lines.", auditRecords.giveMany},
	{"I send the audit record {json}", spec.Daemon, "With ordinary values for other fields; \"@absent\" leaves one out.", auditRecords.sendOne},
	{"I send the audit record:", spec.Daemon, "The same, over several lines.", auditRecords.sendOne},
	{"I send a batch of {int} audit records like {json}", spec.Daemon, "In one request.", sendBatch},
	{"the review queue receives:", spec.Daemon, "One pending item a row, as for the audit log. `name` gives it the id `${uuid:NAME}`.", queueItems.giveTable},
	{"the review queue receives {int} (item|items) like {json}", spec.Daemon, "`${n}` counts from 1.", queueItems.giveMany},
	{"the review queue receives {int} (item|items) like:", spec.Daemon, "The same, over several lines.", queueItems.giveMany},
	{"I send the review item {json}", spec.Daemon, "With ordinary values for other fields; \"@absent\" leaves one out.", queueItems.sendOne},
}

const (
	ingestBatchPath = "/api/ipc/audit/ingest-batch"
	largestBatch    = 256
)

// fields is a JSON object whose values are left as they were written.
type fields map[string]json.RawMessage

// store is something that the daemon fills over IPC, as a supervisor would.
type store struct {
	path, key string
	timeField string
	ordinary  string // a whole entry, but for its id and time
	batches   bool
}

var (
	auditRecords = store{"/api/ipc/audit/ingest", "record", "timestamp", `{
		"session_id": "00000000-0000-4000-8000-000000000001", "plugin_id": "supervisor:agent",
		"tool_call_type": "FileRead(/home/u/notes.txt)", "arguments_summary": "{}",
		"arguments_hash": "44136fa355b3678a1146ad16f7e8649e94fb4fc21fe77e8310c060f61caaff8a",
		"composite_score": 0.5, "proxy_action": "allow", "filter_results": [], "evaluation_time_ms": 0.25}`, true}
	queueItems = store{"/api/ipc/digest/items", "item", "created_at", `{
		"session_id": "00000000-0000-4000-8000-000000000001", "plugin_id": "supervisor:agent",
		"tool_call_type": "FileRead", "arguments_summary": "/home/u/.ssh/config", "composite_score": 4.2,
		"decision_reason": "Score 4.2 in escalation zone", "severity": "medium", "filter_breakdown": [],
		"status": "pending", "informational_only": false}`, false}
)

func quoted(text string) json.RawMessage {
	encoded, _ := json.Marshal(text) // a string always encodes
	return encoded
}

// complete fills in what given leaves out.
func (st store) complete(given fields) fields {
	entry := fields{"id": quoted(uuid.NewString()), st.timeField: quoted(time.Now().UTC().Format(time.RFC3339Nano))}
	_ = json.Unmarshal([]byte(st.ordinary), &entry) // a constant
	maps.Copy(entry, given)
	if name, named := entry["name"]; named {
		entry["id"], entry["name"] = quoted(labelledUUID(strings.Trim(string(name), `"`))), quoted("@absent")
	}
	maps.DeleteFunc(entry, func(_ string, value json.RawMessage) bool { return string(value) == `"@absent"` })
	return entry
}

// like makes count entries from a pattern.
func (st store) like(pattern string, count int) ([]fields, error) {
	entries := make([]fields, count)
	for i := range entries {
		var given fields
		if err := json.Unmarshal([]byte(withCount(pattern, i+1)), &given); err != nil {
			return nil, fmt.Errorf("the step's fields are not a JSON object: %w", err)
		}
		entries[i] = st.complete(given)
	}
	return entries, nil
}

func envelope[T fields | []fields](key string, content T) string {
	body, _ := json.Marshal(map[string]T{key: content}) // every value is valid JSON
	return string(body)
}

func (st store) giveTable(s *Scenario, table *godog.Table) error {
	rows := s.cells(table)
	var entries []fields
	for _, row := range rows[1:] {
		given := fields{}
		for i, cell := range row {
			if json.Valid([]byte(cell)) {
				given[rows[0][i]] = json.RawMessage(cell)
			} else if cell != "" {
				given[rows[0][i]] = quoted(cell)
			}
		}
		entries = append(entries, st.complete(given))
	}
	return st.give(s, entries)
}

func (st store) giveMany(s *Scenario, count int, _, pattern string) error {
	entries, err := st.like(pattern, count)
	if err != nil {
		return err
	}
	return st.give(s, entries)
}

func (st store) give(s *Scenario, entries []fields) error {
	for len(entries) > 0 {
		path, body, count := st.path, envelope(st.key, entries[0]), 1
		if st.batches {
			count = min(len(entries), largestBatch)
			path, body = ingestBatchPath, envelope("records", entries[:count])
		}
		response, err := s.Send(s.ctx, http.MethodPost, path, s.World.Localise(body))
		if err != nil {
			return err
		}
		if response.Status/100 != 2 {
			return response.Unexpected(http.MethodPost, path)
		}
		entries = entries[count:]
	}
	return nil
}

func (st store) sendOne(s *Scenario, pattern string) error {
	entries, err := st.like(pattern, 1)
	if err != nil {
		return err
	}
	return s.request(http.MethodPost, st.path, envelope(st.key, entries[0]))
}

func sendBatch(s *Scenario, count int, pattern string) error {
	entries, err := auditRecords.like(pattern, count)
	if err != nil {
		return err
	}
	return s.request(http.MethodPost, ingestBatchPath, envelope("records", entries))
}
