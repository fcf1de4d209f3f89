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
	properties     = busName + ".Properties"
	anyDestination = "*"
)

var startService = Method{busName, busName, "StartServiceByName"}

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

// isRoutine reports whether the call may go to the bus unjudged. owner gives the unique name of a service's connection,
// by which many clients address it.
func isRoutine(message *wire.Message, owner func(service string) string) bool {
	method, subject := methodOf(message), ""
	if len(message.Body) > 0 {
		subject, _ = message.Body[0].(string)
	}
	// Such a rule subscribes to other programs' calls, passwords and all.
	if method.Member == "AddMatch" && strings.Contains(subject, "eavesdrop") {
		return false
	}
	return slices.ContainsFunc(routine(), func(entry routineCall) bool {
		if method == startService {
			return entry.Destination == subject && subject != anyDestination // a routine call would start it too
		}
		listed := entry.Interface == method.Interface && slices.Contains(entry.Members, method.Member)
		readsProperties := method.Interface == properties && (method.Member == "Get" || method.Member == "GetAll") &&
			entry.Interface == subject && subject != properties && entry.Destination != anyDestination
		return (listed || readsProperties) && (entry.Destination == anyDestination || entry.Destination == method.Destination ||
			strings.HasPrefix(method.Destination, ":") && owner(entry.Destination) == method.Destination)
	})
}
