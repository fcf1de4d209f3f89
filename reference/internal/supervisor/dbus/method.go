// Package dbus stands between a supervised program and a message bus, so that each method call can be judged
// before the bus sees it, whichever syscall wrote it.
package dbus

import (
	"slices"
	"strings"

	wire "github.com/godbus/dbus/v5"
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

// routine lists the calls that desktop libraries make as they start. None runs a command, reveals a secret or
// takes over another service's name.
var routine = []struct{ destination, iface, members string }{
	{busName, busName, "Hello AddMatch RemoveMatch GetId GetNameOwner NameHasOwner ListNames ListActivatableNames " +
		"GetConnectionUnixUser GetConnectionUnixProcessID GetConnectionCredentials ReleaseName"},
	{anyDestination, busName + ".Peer", "Ping"},
	{anyDestination, busName + ".Introspectable", "Introspect"},
	{"org.a11y.Bus", "org.a11y.Bus", "GetAddress"},
	{"org.a11y.Bus", properties, "Get GetAll"},
	{"org.freedesktop.NetworkManager", properties, "Get GetAll"},
	{"org.freedesktop.Notifications", "org.freedesktop.Notifications", "GetCapabilities GetServerInformation Notify CloseNotification"},
	{"org.freedesktop.ScreenSaver", "org.freedesktop.ScreenSaver", "GetActive Inhibit UnInhibit"},
	{"org.freedesktop.UPower", "org.freedesktop.UPower", "EnumerateDevices GetDisplayDevice"},
	{"org.freedesktop.UPower", properties, "Get GetAll"},
	{"org.freedesktop.portal.Desktop", "org.freedesktop.portal.Settings", "Read ReadOne ReadAll"},
	{"org.freedesktop.portal.Desktop", properties, "Get GetAll"},
}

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
	for _, entry := range routine {
		if (entry.destination == anyDestination || entry.destination == method.Destination) &&
			entry.iface == method.Interface && slices.Contains(strings.Fields(entry.members), method.Member) {
			return true
		}
	}
	return false
}
