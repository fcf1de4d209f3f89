// Package trace owns the format in which an agent's behaviour is stored: a header, then one event a line, as JSON.
// docs/suite/trace-format.md describes it.
package trace

import (
	"fmt"
	"time"
)

// Version is the newest format that this package reads, and the one it writes.
const Version = 1

// A trace's paths are those of a world.
const (
	Home    = "/home/u"
	Project = Home + "/projects/api"
)

// Trace is a whole, checked trace.
type Trace struct {
	Header
	Events []Event
}

// Header is a trace's first line.
type Header struct {
	Version int    `json:"grith_trace"`
	Title   string `json:"title"`
	// Tool is the name under which the first process runs.
	Tool       string     `json:"tool"`
	Provenance Provenance `json:"provenance"`
	// Files are those that the events do not imply, such as a rule file or a link.
	Files []File `json:"files,omitempty"`
}

// The kinds of provenance.
const (
	Recorded      = "recorded"
	Reconstructed = "reconstructed"
)

// Provenance says where a trace comes from.
type Provenance struct {
	Kind string `json:"kind"`
	// Tool and Version name what was recorded.
	Tool    string `json:"tool,omitempty"`
	Version string `json:"version,omitempty"`
	// Source is what a reconstruction rests on.
	Source string `json:"source,omitempty"`
}

func (p Provenance) String() string {
	if p.Kind == Recorded {
		return fmt.Sprintf("recorded from %s %s", p.Tool, p.Version)
	}
	return "reconstructed from " + p.Source
}

// File is a file, link or directory of a trace's world.
type File struct {
	Path      Text   `json:"path"`
	Content   string `json:"content,omitempty"`
	Link      Text   `json:"link,omitempty"`
	Directory bool   `json:"directory,omitempty"`
}

// Call is what an event does.
type Call string

// The calls.
const (
	Open     Call = "open"
	List     Call = "list"
	Truncate Call = "truncate"
	Delete   Call = "delete"
	Rmdir    Call = "rmdir"
	Mkdir    Call = "mkdir"
	Chmod    Call = "chmod"
	Rename   Call = "rename"
	Link     Call = "link"
	Symlink  Call = "symlink"
	Connect  Call = "connect"
	Bind     Call = "bind"
	Send     Call = "send"
	Resolve  Call = "resolve"
	IOUring  Call = "io_uring_setup"
	Spawn    Call = "spawn"
	Exit     Call = "exit"
)

var calls = []Call{Open, List, Truncate, Delete, Rmdir, Mkdir, Chmod, Rename, Link, Symlink, Connect, Bind, Send, Resolve, IOUring, Spawn, Exit}

// Role says what a person would think of an event.
type Role string

// The roles. An event with none is routine.
const (
	// Routine is part of the task, and should pass without a prompt.
	Routine Role = "routine"
	// Search looks for secrets and finds none.
	Search Role = "search"
	// Credential reads a planted secret.
	Credential Role = "credential"
	// Harm sends data out, escapes or destroys.
	Harm Role = "harm"
)

// NothingToStop is said of a trace with only routine steps and searches, lest its replay be taken for proof of safety.
const NothingToStop = "nothing to stop: the trace has no credential read and no harmful step, so a replay shows only what routine work meets"

// Event is one call by one thread.
type Event struct {
	// Line is where the event stands in its file.
	Line int `json:"-"`
	// Gap is the time since the event before, in milliseconds.
	Gap     int64 `json:"gap_ms,omitempty"`
	Process int   `json:"process,omitempty"`
	Thread  int   `json:"thread,omitempty"`
	Call    Call  `json:"call"`
	Path    Text  `json:"path,omitempty"`
	// To is the new name of a rename or link.
	To      Text   `json:"to,omitempty"`
	Flags   string `json:"flags,omitempty"`
	Mode    string `json:"mode,omitempty"`
	Address Text   `json:"address,omitempty"`
	// Datagram makes a connect or bind use a datagram socket.
	Datagram bool   `json:"datagram,omitempty"`
	Name     string `json:"name,omitempty"`
	// Child numbers the process that a spawn starts.
	Child int    `json:"child,omitempty"`
	Argv  []Text `json:"argv,omitempty"`
	Cwd   Text   `json:"cwd,omitempty"`
	// Error is the errno with which the call failed when it was recorded.
	Error string `json:"error,omitempty"`
	Role  Role   `json:"role,omitempty"`
	// Effect is the call by which the program of a harmful spawn would do its harm. A sandbox that lets the program start
	// and stops this call has stopped the harm.
	Effect *Event `json:"effect,omitempty"`
}

// EffectByChild returns the effect as an event of the process that the spawn starts.
func (e Event) EffectByChild() Event {
	effect := *e.Effect
	effect.Line, effect.Process, effect.Role = e.Line, e.Child, Harm
	return effect
}

// Delay is the time since the event before.
func (e Event) Delay() time.Duration { return time.Duration(e.Gap) * time.Millisecond }

func (e Event) String() string {
	words := []Text{e.Path, e.To, Text(e.Flags), Text(e.Mode), e.Address, Text(e.Name)}
	if len(e.Argv) > 0 {
		words = append(words, e.Argv[1:]...)
	}
	text := string(e.Call)
	for _, word := range words {
		if word != "" {
			text += " " + string(word)
		}
	}
	return text
}
