package corpus

import (
	"encoding/json"
	"slices"
	"strconv"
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

// callOfAuditRow rebuilds a call from a record's arguments, and from the target that its type may show, as in
// FileRead(/x). It returns nil rather than guess: for arguments that were cut or redacted, or a field that is missing.
// A record of something else, such as a session's start, is no call at all.
func callOfAuditRow(row fields) (call json.RawMessage, isCall bool) {
	display, _ := row.text("tool_call_type")
	summary, _ := row.text("arguments_summary")
	callType, shown, _ := strings.Cut(strings.TrimSuffix(display, ")"), "(")
	f := fieldsOf(json.RawMessage(summary))
	if f == nil || strings.Contains(strings.ToUpper(display+summary), "REDACTED") || requiredFields[callType] == nil {
		return nil, requiredFields[callType] != nil
	}
	f["type"] = encode(callType)
	for key, value := range fieldsShown(callType, shown) {
		if f[key] == nil {
			f[key] = value
		}
	}
	if slices.ContainsFunc(requiredFields[callType], func(key string) bool { return f[key] == nil }) {
		return nil, true
	}
	return f.call(), true
}

// fieldsShown reads the display forms that are unambiguous. That of a command is not: it joins its arguments.
func fieldsShown(callType, shown string) fields {
	if shown == "" || strings.HasSuffix(shown, "...") {
		return nil
	}
	switch callType {
	case "FileRead", "FileAppend", "FileDelete", "DirList", "DirCreate":
		return fields{"path": encode(shown)}
	case "FileWrite":
		return fields{"path": encode(shown), "content_hash": encode("")}
	case "NetConnect", "NetListen":
		colon := strings.LastIndex(shown, ":")
		if port, err := strconv.Atoi(shown[colon+1:]); err == nil && colon > 0 {
			return fields{"address": encode(shown[:colon]), "port": encode(port)}
		}
	}
	return nil
}
