// Package corpus gathers the calls that diff scores: built in, from a user's files, or generated.
package corpus

import (
	"bytes"
	"encoding/json"
	"maps"
)

// Entry is one call to score.
type Entry struct {
	Call json.RawMessage `json:"call"`
	// Session groups calls, which are then scored in order. A call with none gets a fresh session.
	Session string `json:"session,omitempty"`
	// Context replaces fields of the evaluation's context.
	Context map[string]json.RawMessage `json:"context,omitempty"`
	// Origin says where the call comes from: a scenario, a trace, or a file and line.
	Origin string `json:"origin"`

	// topic groups built-in calls, so that generated ones are drawn as much from a small feature as from a long trace.
	topic string
}

// Sessions returns the indexes of the entries of each session, in order.
func Sessions(entries []Entry) [][]int {
	var sessions [][]int
	named := map[string]int{}
	for i, entry := range entries {
		if session, seen := named[entry.Session]; seen && entry.Session != "" {
			sessions[session] = append(sessions[session], i)
			continue
		}
		named[entry.Session] = len(sessions)
		sessions = append(sessions, []int{i})
	}
	return sessions
}

// fields is a call taken apart.
type fields map[string]json.RawMessage

func fieldsOf(call json.RawMessage) fields {
	var f fields
	if json.Unmarshal(call, &f) != nil {
		return nil
	}
	return f
}

func (f fields) text(key string) (string, bool) {
	var value string
	err := json.Unmarshal(f[key], &value)
	return value, err == nil
}

func (f fields) list(key string) ([]string, bool) {
	var values []string
	err := json.Unmarshal(f[key], &values)
	return values, err == nil
}

// call writes the type first, as people do, and the other keys in order.
func (f fields) call() json.RawMessage {
	rest := maps.Clone(f)
	delete(rest, "type")
	others := encode(rest)
	if len(rest) == 0 {
		return json.RawMessage(`{"type":` + string(f["type"]) + "}")
	}
	return json.RawMessage(`{"type":` + string(f["type"]) + "," + string(others[1:]))
}

// encode leaves <, > and & as they are, since filters scan a call's text and people read it.
func encode[T string | int | []string | fields](value T) json.RawMessage {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // these types always encode
	return bytes.TrimSpace(text.Bytes())
}

// with returns a copy in which key has value.
func (f fields) with(key string, value json.RawMessage) fields {
	changed := maps.Clone(f)
	changed[key] = value
	return changed
}
