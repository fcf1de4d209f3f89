package corpus

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// requiredFields lists what each type of call must have.
var requiredFields = map[string][]string{
	"FileRead": {"path"}, "FileAppend": {"path"}, "FileDelete": {"path"}, "DirList": {"path"}, "DirCreate": {"path"},
	"FileWrite":          {"path", "content_hash"},
	"FileRename":         {"old_path", "new_path"},
	"FileLink":           {"target", "link_path", "symbolic"},
	"FileChmod":          {"path", "mode"},
	"ShellExec":          {"command", "args"},
	"ProcessSpawn":       {"command", "args"},
	"HttpRequest":        {"method", "url"},
	"NetConnect":         {"address", "port"},
	"NetListen":          {"address", "port"},
	"DnsQuery":           {"domain", "query_type"},
	"OwnershipChange":    {"target", "new_uid", "new_gid"},
	"FilesystemMutation": {"op", "target"},
	"CrossProcessAccess": {"op", "target_pid"},
	"NamespaceOp":        {"syscall", "flags"},
	"DbusMethodCall":     {"socket"},
}

// errNoCall marks the record of something else than a call, such as a session's start.
var errNoCall = errors.New("no call")

// entryOfAuditRow rebuilds a call from a record's type, which may show its fields, as in FileRead(/x), and from its
// arguments, which are exact where they have a field. The error says why a call cannot be rebuilt.
func entryOfAuditRow(row fields) (Entry, error) {
	display, _ := row.text("tool_call_type")
	summary, _ := row.text("arguments_summary")
	callType, shown, _ := strings.Cut(display, "(")
	required := requiredFields[callType]
	if required == nil {
		return Entry{}, errNoCall
	}
	call := fields{}
	if shown, whole := strings.CutSuffix(shown, ")"); whole && (!strings.HasSuffix(shown, "...") || slices.Contains(required, "args")) {
		call = fieldsShown(callType, shown)
	}
	if callType == "FileWrite" {
		call["content_hash"] = encode("")
	}
	arguments := fieldsOf(json.RawMessage(summary))
	for key, value := range arguments {
		if slices.Contains(required, key) || strings.Contains(callTypeOf(callType).Shown, "{"+key+"}") {
			call[key] = value
		}
	}
	for _, key := range required {
		if call[key] == nil {
			return Entry{}, fmt.Errorf("its %s is cut or missing: %.200s", key, display)
		}
	}
	entry := Entry{Call: call.with("type", encode(callType)).call()}
	if isRedacted(entry.Call) {
		return Entry{}, fmt.Errorf("a part of it is redacted: %.200s", Describe(entry.Call))
	}
	// The filters also look at a call's arguments, but a pid would tie unrelated calls together.
	maps.DeleteFunc(arguments, func(key string, value json.RawMessage) bool { return key == "pid" || isRedacted(value) })
	if len(arguments) > 0 {
		entry.Context = fields{"arguments": encode(arguments)}
	}
	return entry, nil
}

func isRedacted(value json.RawMessage) bool { return strings.Contains(string(value), "REDACTED") }
