package digest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter/allowlist"
	"grith-conformance/reference/internal/wire"
)

// ByCommandLine is the reviewer's name for `digest review`.
const ByCommandLine = "cli"

// Reviewer is who answers.
type Reviewer struct {
	Name          string
	Notes         *string
	AllowlistPath string
}

const notRemembered = "Approved, but not added to the allowlist: "

// Review records a person's answer and returns the item as it now stands. If the answer was stored but its allowlist
// entry was not, both the item and a Warning are returned.
func (q *Queue) Review(id uuid.UUID, verb wire.Verb, by Reviewer) (wire.Item, error) {
	item, err := q.Get(id)
	if err != nil {
		return wire.Item{}, err
	}
	if item.InformationalOnly {
		return wire.Item{}, fmt.Errorf("%w: its session has already settled the call", wire.ErrWrongState)
	}
	if verb == wire.Escalate {
		return q.Escalate(id, by.Name, by.Notes)
	}
	item, err = q.Decide(id, wire.Answer{Status: verb.Status, Action: &verb.Action, Notes: by.Notes})
	if err != nil || verb != wire.AllowAlways {
		return item, err
	}
	target, ok := callOf(&item)
	if !ok {
		return item, wire.Warning(notRemembered + "no pattern describes this " + string(target.Type))
	}
	if err := allowlist.Remember(by.AllowlistPath, &target, item.PluginID); err != nil {
		return item, wire.Warning(notRemembered + err.Error())
	}
	return item, nil
}

// call recovers from the summary as much of the call as an allowlist entry needs. Where the summary could be read in
// two ways it gives up, and the approval holds for the session alone.
func callOf(item *wire.Item) (call.Call, bool) {
	kind, _, _ := strings.Cut(item.ToolCallType, "(")
	c, summary := call.Call{Type: call.Type(kind)}, item.ArgumentsSummary
	switch c.Type {
	case call.FileRead, call.FileWrite, call.FileAppend, call.FileDelete, call.DirList, call.DirCreate:
		c.Path = summary
	case call.FileChmod:
		c.Path, _ = cutLast(summary, ", ")
	case call.FileRename:
		c.OldPath, c.NewPath, _ = strings.Cut(summary, " -> ")
		return c, strings.Count(summary, " -> ") == 1
	case call.ShellExec, call.ProcessSpawn:
		c.Command = strings.TrimSuffix(summary, " ")
	case call.HTTPRequest:
		c.Method, c.URL, _ = strings.Cut(summary, " ")
	case call.NetConnect, call.NetListen:
		address, digits := cutLast(summary, ":")
		port, err := strconv.ParseUint(digits, 10, 16)
		c.Address, c.Port = address, uint16(port)
		return c, err == nil
	default:
		return c, false
	}
	return c, true
}

func cutLast(text, separator string) (before, after string) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):]
	}
	return text, ""
}
