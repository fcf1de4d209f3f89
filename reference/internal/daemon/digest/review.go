package digest

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter/allowlist"
)

// Verb is one of the answers that a person can give.
type Verb struct {
	Name        string // the last segment of its route
	status      Status
	action      string
	errorCode   string
	reply       string // the API's `status`, where that is not the stored one
	namesAction bool   // whether the API's answer has an `action`
}

// The verbs.
var (
	Approve       = Verb{Name: "approve", status: Approved, action: ActionApprove, errorCode: "REVIEW_ERROR"}
	Deny          = Verb{Name: "deny", status: Denied, action: ActionDeny, errorCode: "REVIEW_ERROR"}
	Learn         = Verb{Name: "learn", status: Approved, action: ActionLearn, errorCode: "REVIEW_ERROR", reply: "learned"}
	Escalate      = Verb{Name: "escalate", status: Escalated, errorCode: "ESCALATE_ERROR"}
	UnlockEgress  = Verb{Name: "unlock-egress", status: Approved, action: ActionUnlockEgress, errorCode: "UNLOCK_EGRESS_ERROR", namesAction: true}
	DenyTerminate = Verb{Name: "deny-terminate", status: Denied, action: ActionDenyTerminate, errorCode: "DENY_TERMINATE_ERROR", namesAction: true}
	AllowAlways   = Verb{Name: "allow-always", status: Approved, action: ActionAllowAlways, errorCode: "ALLOW_ALWAYS_ERROR", namesAction: true}
)

// ByCommandLine is the reviewer's name for `digest review`.
const ByCommandLine = "cli"

// Reviewer is who answers.
type Reviewer struct {
	Name          string
	Notes         *string
	AllowlistPath string
}

// A Warning is the error of an answer that was stored, but does less than its verb promises.
type Warning string

func (w Warning) Error() string { return string(w) }

const notRemembered = "Approved, but not added to the allowlist: "

// Review records a person's answer and returns the item as it now stands. If the answer was stored but its allowlist
// entry was not, both the item and a Warning are returned.
func (q *Queue) Review(id uuid.UUID, verb Verb, by Reviewer) (Item, error) {
	item, err := q.Get(id)
	if err != nil {
		return Item{}, err
	}
	if item.InformationalOnly {
		return Item{}, fmt.Errorf("%w: its session has already settled the call", ErrWrongState)
	}
	if verb == Escalate {
		return q.Escalate(id, by.Name, by.Notes)
	}
	item, err = q.Decide(id, Answer{Status: verb.status, Action: &verb.action, Notes: by.Notes})
	if err != nil || verb != AllowAlways {
		return item, err
	}
	target, ok := item.call()
	if !ok {
		return item, Warning(notRemembered + "no pattern describes this " + string(target.Type))
	}
	if err := allowlist.Remember(by.AllowlistPath, &target, item.PluginID); err != nil {
		return item, Warning(notRemembered + err.Error())
	}
	return item, nil
}

// call recovers from the summary as much of the call as an allowlist entry needs. Where the summary could be read in
// two ways it gives up, and the approval holds for the session alone.
func (item *Item) call() (call.Call, bool) {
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
