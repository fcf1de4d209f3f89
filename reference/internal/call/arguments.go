package call

import (
	"encoding/json"
	"strconv"

	"grith-conformance/reference/internal/plumbing/jsonvalue"
)

// Arguments is the free-form JSON that comes with a call: usually an object
// with keys such as "pid", "process", "cwd" or "body". The zero value is null.
// It is never changed once built, so copies may be shared.
type Arguments struct {
	value  any
	caller Caller
}

// NewArguments wraps a value in the forms of package jsonvalue.
func NewArguments(value any) Arguments {
	a := Arguments{value: value}
	object, _ := value.(map[string]any)
	pid, _ := object["pid"].(json.Number)
	a.caller.PID, _ = pid.Int64()
	a.caller.Process, _ = object["process"].(string)
	a.caller.CWD, _ = object["cwd"].(string)
	a.caller.SocketClass, _ = object["unix_socket_class"].(string)
	a.caller.NoContent, _ = object["no_content"].(bool)
	args, _ := object["process_args"].([]any)
	for _, arg := range args {
		if text, ok := arg.(string); ok {
			a.caller.Args = append(a.caller.Args, text)
		}
	}
	return a
}

// Caller is what a supervisor knows of the process behind a call. It travels in the call's arguments.
type Caller struct {
	PID     int64 // 0 if unknown
	Process string
	Args    []string
	CWD     string
	// SocketClass is "control" or "privileged" for a call on such a unix socket.
	SocketClass string
	// NoContent says that the call hands the tool no content that it lacked, as a listing does. It taints nothing.
	NoContent bool
}

// Arguments are those of a call that this process makes.
func (p Caller) Arguments(c *Call) Arguments {
	object := map[string]any{"pid": json.Number(strconv.FormatInt(p.PID, 10)), "process": p.Process, "process_args": p.Args, "cwd": p.CWD}
	if path, ok := c.PrimaryPath(); ok {
		object["path"] = path
	}
	if p.SocketClass != "" {
		object["unix_socket_class"] = p.SocketClass
	}
	if p.NoContent {
		object["no_content"] = true
	}
	return Arguments{object, p}
}

// Caller returns what the arguments say of the caller. A key of the wrong type says nothing.
func (a Arguments) Caller() Caller { return a.caller }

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
func (a *Arguments) UnmarshalJSON(text []byte) error {
	value, err := jsonvalue.Parse(text)
	*a = NewArguments(value)
	return err
}
