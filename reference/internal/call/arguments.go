package call

import (
	"encoding/json"
	"strconv"

	"grith-conformance/reference/internal/plumbing/jsonvalue"
)

// Arguments is the free-form JSON that comes with a call: usually an object
// with keys such as "pid", "process", "cwd" or "body". The zero value is null.
// It is never changed once built, so copies may be shared.
type Arguments struct{ value any }

// NewArguments wraps an object of strings, string slices, numbers, booleans
// and further such objects.
func NewArguments(object map[string]any) Arguments { return Arguments{object} }

// Value returns the JSON value; see package jsonvalue for its forms.
func (a Arguments) Value() any { return a.value }

// Get returns the value of a top-level key, or nil.
func (a Arguments) Get(key string) any {
	object, _ := a.value.(map[string]any)
	return object[key]
}

// Text returns the string under a top-level key, or "".
func (a Arguments) Text(key string) string {
	text, _ := a.Get(key).(string)
	return text
}

// Texts returns the strings in the array under a top-level key.
func (a Arguments) Texts(key string) []string {
	texts, _ := a.Get(key).([]string)
	items, _ := a.Get(key).([]any)
	for _, item := range items {
		if text, ok := item.(string); ok {
			texts = append(texts, text)
		}
	}
	return texts
}

// Int returns the integer under a top-level key.
func (a Arguments) Int(key string) (int64, bool) {
	value := a.Get(key)
	if value == nil {
		return 0, false
	}
	number, parsed := value.(json.Number)
	if !parsed {
		number = json.Number(jsonvalue.Append(nil, value))
	}
	n, err := strconv.ParseInt(string(number), 10, 64)
	return n, err == nil
}

// JSON returns compact JSON with sorted keys, less the top-level keys in omit.
func (a Arguments) JSON(omit ...string) []byte {
	out := make([]byte, 0, 256)
	if object, ok := a.value.(map[string]any); ok {
		return jsonvalue.AppendObject(out, object, omit...)
	}
	return jsonvalue.Append(out, a.value)
}

// MarshalJSON writes the arguments as JSON does.
func (a Arguments) MarshalJSON() ([]byte, error) { return a.JSON(), nil }

// UnmarshalJSON accepts any JSON value.
func (a *Arguments) UnmarshalJSON(text []byte) (err error) {
	a.value, err = jsonvalue.Parse(text)
	return err
}
