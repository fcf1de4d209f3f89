package corpus

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"grith-conformance/harness/internal/world"
	"grith-conformance/spec/tables"
)

// callType is a row of the spec's table of calls. Shown is how grith writes one between parentheses, as in "{path}, {mode}".
type callType struct{ Type, Shown string }

var (
	callTypeOf = tables.Index("call-types", func(t callType) string { return t.Type })
	fieldName  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{(\w+)\}`) })
	processID  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(/proc/|/task/)\d+\b`) })
)

// verbs start the description of a call. A type with none starts with its own method or operation.
var verbs = map[string]string{
	"FileRead": "read", "FileWrite": "write", "FileAppend": "append", "FileDelete": "delete", "DirList": "list", "DirCreate": "mkdir",
	"FileRename": "rename", "FileLink": "link", "FileChmod": "chmod", "OwnershipChange": "chown", "ShellExec": "run", "ProcessSpawn": "spawn",
	"NetConnect": "connect", "NetListen": "listen", "DnsQuery": "query", "DbusMethodCall": "dbus",
}

// Describe words a call for a person, as in "read ~/.ssh/id_rsa". Calls that differ only in a process id read alike.
func Describe(call json.RawMessage) string {
	f := fieldsOf(call)
	name, _ := f.text("type")
	if requiredFields[name] == nil {
		return "a call of the unknown type " + name
	}
	template := strings.TrimSuffix(callTypeOf(name).Shown, " target_pid={target_pid}")
	text := verbs[name] + " " + fieldName().ReplaceAllStringFunc(template, func(field string) string { return f.shown(strings.Trim(field, "{}")) })
	return strings.TrimSpace(strings.ReplaceAll(processID().ReplaceAllString(text, "${1}PID"), " "+world.Home+"/", " ~/"))
}

func (f fields) shown(key string) string {
	number, _ := strconv.ParseInt(string(f[key]), 10, 64)
	if text, isText := f.text(key); isText {
		return text
	} else if words, isList := f.list(key); isList {
		return strings.Join(words, " ")
	}
	switch key {
	case "mode":
		return strconv.FormatInt(number, 8)
	case "flags":
		return fmt.Sprintf("%#x", number)
	case "symbolic":
		return map[string]string{"true": "symbolic", "false": "hard"}[string(f[key])]
	}
	return string(f[key])
}

// shownForms gives the pattern of each field that cannot be just any text.
var shownForms = map[string]string{
	"mode": `[0-7]+`, "flags": `0x[0-9a-f]+`, "port": `\d+`, "new_uid": `-?\d+`, "new_gid": `-?\d+`, "target_pid": `\d+`,
	"symbolic": `symbolic|hard`, "command": `\S+`, "method": `\S+`, "op": `\S+`, "query_type": `\S+`, "member": `[^.]*`,
}

var shownPatterns = sync.OnceValue(func() map[string]*regexp.Regexp {
	patterns := map[string]*regexp.Regexp{}
	for name := range requiredFields {
		expression := strings.NewReplacer(".", `\.`, " {args}", " ?{args}").Replace(callTypeOf(name).Shown)
		patterns[name] = regexp.MustCompile("(?s)^" + fieldName().ReplaceAllStringFunc(expression, func(field string) string {
			key := strings.Trim(field, "{}")
			if form, special := shownForms[key]; special {
				return "(?P<" + key + ">" + form + ")"
			}
			return "(?P<" + key + ">.*?)"
		}) + "$")
	}
	return patterns
})

// fieldsShown reads a call's fields back from the text between its parentheses. That text joins a command's arguments,
// so they are split at each space.
func fieldsShown(callType, shown string) fields {
	f, pattern := fields{}, shownPatterns()[callType]
	for i, text := range pattern.FindStringSubmatch(shown) {
		switch key := pattern.SubexpNames()[i]; key {
		case "":
		case "args":
			f[key] = encode(append([]string{}, strings.Fields(text)...))
		case "symbolic":
			f[key] = json.RawMessage(strconv.FormatBool(text == "symbolic"))
		case "mode", "flags", "port", "new_uid", "new_gid", "target_pid":
			if key == "mode" {
				text = "0" + text
			}
			if number, err := strconv.ParseInt(text, 0, 64); err == nil {
				f[key] = encode(int(number))
			}
		default:
			if text != "" {
				f[key] = encode(text)
			}
		}
	}
	return f
}
