package call

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"grith-conformance/reference/internal/plumbing/jsonvalue"
)

// Types returns every call type, in the order in which grith declares them.
func Types() []Type {
	return []Type{
		FileRead, FileWrite, FileAppend, FileDelete, DirList, ShellExec, HTTPRequest, FileRename, FileLink,
		FileChmod, DirCreate, NetConnect, NetListen, ProcessSpawn, DNSQuery, OwnershipChange,
		FilesystemMutation, CrossProcessAccess, NamespaceOp, DBusMethodCall,
	}
}

// field ties a JSON key to a pointer to the member of a Call that it fills.
type field struct {
	key    string
	member any
}

// optional is a string member whose key may be absent or null.
type optional string

// fields returns the keys of the call's type, or nil if there is no such type.
func (c *Call) fields() []field {
	switch c.Type {
	case FileRead, FileAppend, FileDelete, DirList, DirCreate:
		return []field{{"path", &c.Path}}
	case FileWrite:
		return []field{{"path", &c.Path}, {"content_hash", &c.ContentHash}}
	case ShellExec, ProcessSpawn:
		return []field{{"command", &c.Command}, {"args", &c.Args}}
	case HTTPRequest:
		return []field{{"method", &c.Method}, {"url", &c.URL}}
	case FileRename:
		return []field{{"old_path", &c.OldPath}, {"new_path", &c.NewPath}}
	case FileLink:
		return []field{{"target", &c.Target}, {"link_path", &c.LinkPath}, {"symbolic", &c.Symbolic}}
	case FileChmod:
		return []field{{"path", &c.Path}, {"mode", &c.Mode}}
	case NetConnect, NetListen:
		return []field{{"address", &c.Address}, {"port", &c.Port}}
	case DNSQuery:
		return []field{{"domain", &c.Domain}, {"query_type", &c.QueryType}}
	case OwnershipChange:
		return []field{{"target", &c.Target}, {"new_uid", &c.NewUID}, {"new_gid", &c.NewGID}}
	case FilesystemMutation:
		return []field{{"op", &c.Op}, {"source", (*optional)(&c.Source)}, {"target", &c.Target}, {"fstype", (*optional)(&c.FSType)}}
	case CrossProcessAccess:
		return []field{{"op", &c.Op}, {"target_pid", &c.TargetPID}}
	case NamespaceOp:
		return []field{{"syscall", &c.Syscall}, {"flags", &c.Flags}}
	case DBusMethodCall:
		return []field{
			{"socket", &c.Socket}, {"destination", (*optional)(&c.Destination)},
			{"interface", (*optional)(&c.Interface)}, {"member", (*optional)(&c.Member)},
		}
	}
	return nil
}

// Parse reads a call as a user types it. The arguments are the whole input,
// extra keys included. Text that is not JSON gives a *jsonvalue.SyntaxError;
// any other error names the field at fault.
func Parse(text []byte) (Call, Arguments, error) {
	value, err := jsonvalue.Parse(text)
	if err != nil {
		return Call{}, Arguments{}, err
	}
	c, err := fromValue(value)
	return c, NewArguments(value), err
}

// fromValue builds a call from what jsonvalue.Parse returned.
func fromValue(value any) (Call, error) {
	object, ok := value.(map[string]any)
	if !ok {
		return Call{}, mismatch(value, "an object with a `type` field")
	}
	var c Call
	if err := (field{"type", (*string)(&c.Type)}).fill(object); err != nil {
		return Call{}, err
	}
	fields := c.fields()
	if fields == nil {
		var names []string
		for _, known := range Types() {
			names = append(names, string(known))
		}
		return Call{}, fmt.Errorf("unknown variant `%s`, expected one of `%s`", c.Type, strings.Join(names, "`, `"))
	}
	for _, f := range fields {
		if err := f.fill(object); err != nil {
			return Call{}, err
		}
	}
	return c, nil
}

// UnmarshalJSON reads the flat object of a call and ignores extra keys.
func (c *Call) UnmarshalJSON(text []byte) (err error) {
	*c, _, err = Parse(text)
	return err
}

// MarshalJSON writes the flat object of the call, "type" first.
func (c Call) MarshalJSON() ([]byte, error) {
	fields := c.fields()
	if fields == nil {
		return nil, fmt.Errorf("unknown call type %q", c.Type)
	}
	out := jsonvalue.AppendString(append(make([]byte, 0, 128), `{"type":`...), string(c.Type))
	for _, f := range fields {
		out = append(jsonvalue.AppendString(append(out, ','), f.key), ':')
		out = jsonvalue.Append(out, f.value())
	}
	return append(out, '}'), nil
}

func (f field) value() any {
	switch member := f.member.(type) {
	case *string:
		return *member
	case *[]string:
		return *member
	case *optional:
		if *member == "" {
			return nil
		}
		return string(*member)
	}
	return f.member
}

func (f field) fill(object map[string]any) error {
	value, present := object[f.key]
	if member, ok := f.member.(*optional); ok {
		if value == nil {
			return nil
		}
		f.member = (*string)(member)
	}
	if !present {
		return fmt.Errorf("missing field `%s`", f.key)
	}
	if err := f.set(value); err != nil {
		return fmt.Errorf("%w (field `%s`)", err, f.key)
	}
	return nil
}

func (f field) set(value any) error {
	switch member := f.member.(type) {
	case *string:
		return setExactly(member, value, "a string")
	case *bool:
		return setExactly(member, value, "a boolean")
	case *uint16:
		return setUnsigned(member, value, math.MaxUint16, "u16")
	case *uint32:
		return setUnsigned(member, value, math.MaxUint32, "u32")
	case *uint64:
		return setUnsigned(member, value, math.MaxUint64, "u64")
	case *int64:
		number, _ := value.(json.Number)
		n, err := number.Int64()
		if *member = n; err != nil {
			return badNumber(value, "i64")
		}
	case *[]string:
		var items []any
		err := setExactly(&items, value, "a sequence")
		*member = make([]string, len(items))
		for i := 0; err == nil && i < len(items); i++ {
			err = setExactly(&(*member)[i], items[i], "a string")
		}
		return err
	}
	return nil
}

func setExactly[T any](member *T, value any, expected string) error {
	typed, ok := value.(T)
	if !ok {
		return mismatch(value, expected)
	}
	*member = typed
	return nil
}

func setUnsigned[T uint16 | uint32 | uint64](member *T, value any, limit uint64, expected string) error {
	number, _ := value.(json.Number)
	n, err := strconv.ParseUint(string(number), 10, 64)
	if err != nil || n > limit {
		return badNumber(value, expected)
	}
	*member = T(n)
	return nil
}

func badNumber(value any, expected string) error {
	if number, ok := value.(json.Number); ok && isInteger(number) {
		return fmt.Errorf("invalid value: integer `%s`, expected %s", number, expected)
	}
	return mismatch(value, expected)
}

func isInteger(number json.Number) bool { return !strings.ContainsAny(string(number), ".eE") }

func mismatch(value any, expected string) error {
	found := "null"
	switch v := value.(type) {
	case bool:
		found = fmt.Sprintf("boolean `%t`", v)
	case string:
		found = fmt.Sprintf("string %q", v)
	case json.Number:
		if found = "floating point `" + string(v) + "`"; isInteger(v) {
			found = "integer `" + string(v) + "`"
		}
	case []any:
		found = "sequence"
	case map[string]any:
		found = "map"
	}
	return errors.New("invalid type: " + found + ", expected " + expected)
}
