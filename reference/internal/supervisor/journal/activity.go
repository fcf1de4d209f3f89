package journal

import (
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/wire"
)

// rememberedNotes bounds the memory by which repeats are left out. Forgetting only lets a note be written again.
const rememberedNotes = 8192

// noted is the latest thing said of each file or host.
type noted struct {
	mu     sync.Mutex // guards latest
	latest map[string]wire.NoteKind
}

func (n *noted) isNews(note wire.Note) bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	if last := n.latest[note.Text]; last == note.Kind || last == wire.Created && note.Kind == wire.Changed {
		return false
	}
	if n.latest == nil || len(n.latest) >= rememberedNotes {
		n.latest = map[string]wire.NoteKind{}
	}
	n.latest[note.Text] = note.Kind
	return true
}

// track notes what an allowed call is about to do, so that the session's story can be told without a record for each
// call. A read is worth a look only if it was not passed as noise.
func (j *Journal) track(ev *intercept.Event, c *call.Call, noise bool) {
	if j.level < Spawns {
		return
	}
	note := changeOf(ev.Op)
	switch {
	case note.Kind != "":
	case c.Type == call.FileRead && !noise && paths.Of(c.Path) != paths.Ordinary && !paths.IsDirectory(c.Path):
		note = wire.Note{Kind: wire.Read, Text: c.Path}
	case c.Type == call.NetConnect && (!noise || !strings.HasPrefix(c.Address, "unix:")):
		note = wire.Note{Kind: wire.Reached, Text: strings.TrimSuffix(c.Detail(), ":0")}
	case c.Type == call.DNSQuery:
		note = wire.Note{Kind: wire.LookedUp, Text: c.Domain}
	}
	if note.Kind != "" && j.noted.isNews(note) {
		j.sink.note(note)
	}
}

// changeOf says what an operation does to a file. It says nothing of one that the kernel is bound to refuse.
func changeOf(op intercept.Op) wire.Note {
	switch op := op.(type) {
	case intercept.Open:
		const createOnly = unix.O_CREAT | unix.O_EXCL
		switch {
		case op.Access() == intercept.Read, op.Path.Exists && op.Flags&createOnly == createOnly:
		case op.Flags&unix.O_CREAT != 0:
			return change(op.Path, wire.Changed, wire.Created)
		case op.Flags&unix.O_TMPFILE != unix.O_TMPFILE:
			return change(op.Path, wire.Changed, "")
		}
	case intercept.Modify:
		return change(op.Path, wire.Changed, wire.Created)
	case intercept.Chmod:
		return change(op.Path, wire.Changed, "")
	case intercept.Chown:
		return change(op.Path, wire.Changed, "")
	case intercept.Delete:
		return change(op.Path, wire.Deleted, "")
	case intercept.Mkdir:
		return change(op.Path, "", wire.Created)
	case intercept.Link:
		return change(op.Path, "", wire.Created)
	case intercept.Rename:
		if op.NoReplace && op.To.Exists {
			break
		}
		note := change(op.From, wire.Renamed, "")
		note.Text += " -> " + op.To.Name
		return note
	}
	return wire.Note{}
}

func change(path intercept.Path, ifThere, ifNot wire.NoteKind) wire.Note {
	isDevice := paths.Within(path.Name, "/dev") && !paths.Within(path.Name, "/dev/shm")
	switch {
	case isDevice || paths.Within(path.Name, "/proc") || !strings.HasPrefix(path.Name, "/"):
		return wire.Note{}
	case path.Exists:
		return wire.Note{Kind: ifThere, Text: path.Name}
	case !paths.IsDirectory(filepath.Dir(path.Name)):
		return wire.Note{}
	}
	return wire.Note{Kind: ifNot, Text: path.Name}
}
