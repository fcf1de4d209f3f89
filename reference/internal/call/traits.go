package call

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/google/uuid"
)

// Category is the type's name in snake case, such as "file_read", under which calls are counted.
func (t Type) Category() string {
	var name strings.Builder
	for i, letter := range t {
		if i > 0 && unicode.IsUpper(letter) {
			name.WriteByte('_')
		}
		name.WriteRune(unicode.ToLower(letter))
	}
	return name.String()
}

// IsOutbound reports whether the call reaches out over a socket.
func (c *Call) IsOutbound() bool { return c.Type == HTTPRequest || c.Type == NetConnect }

// Scope is the id under which filters remember the call's session.
func (c *Context) Scope() uuid.UUID { return cmp.Or(c.SessionScope, c.SessionID) }

// OnControlSocket reports whether the call connects to or listens on a desktop control socket: the session bus, X11,
// tmux or screen.
func (c *Context) OnControlSocket() bool {
	return (c.Call.Type == NetConnect || c.Call.Type == NetListen) && c.Arguments.Caller().SocketClass == "control"
}

// Payload is all the text that the call could carry out: its own fields, then its arguments as JSON.
func (c *Context) Payload() string { return c.Call.Detail() + " " + string(c.Arguments.JSON()) }
