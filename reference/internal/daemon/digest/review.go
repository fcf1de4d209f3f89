package digest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter/allowlist"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/spool"
)

// Reviewer is who answers.
type Reviewer struct {
	Name  string
	Notes *string
	Paths config.Paths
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
	if spool.StateOf(by.Paths.Spools(), item.SessionID) == spool.Abandoned {
		_, _ = q.Decide(id, answerFor(wire.Abandoned)) // if this fails, the session's records will close it
		return wire.Item{}, fmt.Errorf("%w: its session has ended", wire.ErrWrongState)
	}
	if verb == wire.Escalate {
		return q.Escalate(id, by.Name, by.Notes)
	}
	item, err = q.Decide(id, wire.Answer{Status: verb.Status, Action: &verb.Action, Notes: by.Notes, By: by.Name})
	if err != nil || verb != wire.AllowAlways && verb != wire.Learn {
		return item, err
	}
	if verb == wire.AllowAlways && item.Call == nil {
		return item, wire.Warning(notRemembered + "no pattern describes this " + item.ToolCallType)
	} else if verb == wire.AllowAlways {
		if err := allowlist.Remember(by.Paths.Allowlist(), item.Call, item.PluginID); err != nil {
			return item, wire.Warning(notRemembered + err.Error())
		}
	}
	if !item.CanKeep() {
		return item, wire.Warning("Approved for this session only: no rule is kept for such a call, so later sessions will ask again")
	}
	return item, nil
}

// answerFor closes the item of a call that has had its outcome without the queue.
func answerFor(outcome wire.Outcome) wire.Answer {
	answer := wire.Answer{Status: wire.Denied, Action: new(outcome.Spelling().Recorded)}
	if outcome.Allowed() {
		answer.Status = wire.Approved
	} else if outcome == wire.Abandoned || outcome == wire.Withdrawn {
		answer.Status = wire.Expired
	}
	return answer
}

// statedCall is for an item from a client that sends no call, as grith's API allows. It reads from the summary as much
// as an allowlist entry needs, and gives up where that could be done in two ways.
func statedCall(item *wire.Item) *call.Call {
	kind, _, _ := strings.Cut(item.ToolCallType, "(")
	c, summary := &call.Call{Type: call.Type(kind)}, item.ArgumentsSummary
	switch c.Type {
	case call.FileRead, call.FileWrite, call.FileAppend, call.FileDelete, call.DirList, call.DirCreate:
		c.Path = summary
	case call.FileChmod:
		c.Path, _ = cutLast(summary, ", ")
	case call.FileRename:
		c.OldPath, c.NewPath, _ = strings.Cut(summary, " -> ")
		if strings.Count(summary, " -> ") != 1 {
			return nil
		}
	case call.ShellExec, call.ProcessSpawn:
		c.Command = strings.TrimSuffix(summary, " ")
	case call.HTTPRequest:
		c.Method, c.URL, _ = strings.Cut(summary, " ")
	case call.NetConnect, call.NetListen:
		address, digits := cutLast(summary, ":")
		port, err := strconv.ParseUint(digits, 10, 16)
		if err != nil {
			return nil
		}
		c.Address, c.Port = address, uint16(port)
	default:
		return nil
	}
	return c
}

func cutLast(text, separator string) (before, after string) {
	if i := strings.LastIndex(text, separator); i >= 0 {
		return text[:i], text[i+len(separator):]
	}
	return text, ""
}
