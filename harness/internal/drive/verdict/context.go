package verdict

import (
	"encoding/json"
	"maps"
	"time"

	"github.com/google/uuid"
)

// EvaluatePath is the route that scores a call within a session.
const EvaluatePath = "/api/proxy/evaluate"

// EvaluationRequest builds the body for EvaluatePath. As under `proxy test`, the call is its own arguments, unless
// overrides, which replace fields of the context, say otherwise.
func EvaluationRequest(call json.RawMessage, session string, sequence int, overrides map[string]json.RawMessage) ([]byte, error) {
	text := func(value string) json.RawMessage { return json.RawMessage(`"` + value + `"`) }
	number, err := json.Marshal(sequence)
	if err != nil {
		return nil, err
	}
	context := map[string]json.RawMessage{
		"id":                   text(uuid.NewString()),
		"timestamp":            text(time.Now().UTC().Format(time.RFC3339Nano)),
		"plugin_id":            text("conformance"),
		"call_type":            call,
		"arguments":            call,
		"session_id":           text(session),
		"session_scope":        text(session),
		"call_sequence_number": number,
		"source_taint":         text("None"),
	}
	maps.Copy(context, overrides)
	return json.Marshal(map[string]map[string]json.RawMessage{"context": context})
}
