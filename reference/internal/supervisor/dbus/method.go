// Package dbus stands between a supervised program and a message bus, so that each method call can be judged
// before the bus sees it, whichever syscall wrote it.
package dbus

import (
	"slices"
	"strings"

	wire "github.com/godbus/dbus/v5"

	"grith-conformance/spec/tables"
)

// Method is the target of a method call. Only Member is always present.
type Method struct {
	Destination, Interface, Member string
}

const (
	busName        = "org.freedesktop.DBus"
	anyDestination = "*"
)

type routineCall struct {
	Destination string   `toml:"destination"`
	Interface   string   `toml:"interface"`
	Members     []string `toml:"members"`
}

// routine lists the calls that desktop libraries make as they start. None runs a command, reveals a secret or
// takes over another service's name.
var routine = tables.Rows[routineCall]("dbus-routine-calls")

func methodOf(message *wire.Message) Method {
	header := func(field wire.HeaderField) string {
		text, _ := message.Headers[field].Value().(string)
		return text
	}
	return Method{header(wire.FieldDestination), header(wire.FieldInterface), header(wire.FieldMember)}
}

// isRoutine reports whether the call may go to the bus unjudged.
func isRoutine(message *wire.Message) bool {
	method := methodOf(message)
	if method.Member == "AddMatch" && len(message.Body) > 0 {
		// Such a rule subscribes to other programs' calls, passwords and all.
		if rule, _ := message.Body[0].(string); strings.Contains(rule, "eavesdrop") {
			return false
		}
	}
	for _, entry := range routine() {
		if (entry.Destination == anyDestination || entry.Destination == method.Destination) &&
			entry.Interface == method.Interface && slices.Contains(entry.Members, method.Member) {
			return true
		}
	}
	return false
}
