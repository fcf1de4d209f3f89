// Package protect holds the calls that grith's scores would let through although they leak a credential, plant code or
// destroy what cannot be had back. spec/protections.md and the pages that it lists are its specification.
package protect

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/layout"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/workspace"
	"grith-conformance/reference/internal/wire/undo"
)

// Protections are those of one session. They are safe for concurrent use.
type Protections struct {
	Layout *layout.Map
	// Undo is set before the tool's first call.
	Undo *undo.Keeper
	// HasReadSource is set once a read that opens the containment window has been allowed.
	HasReadSource atomic.Bool

	gate     *gate.Gate
	launch   string
	contents contents
	removals removals
	// made holds the files and folders that the session has created outside the project and the caches. Of a
	// temporary folder's entries it holds only the folders.
	made memory.Recent[string]
	// authored holds the files with an alarming name that have only ever held what the session put there.
	authored memory.Recent[authorship]
	// vouched holds the guarded files that were once known to hold nothing of the user's.
	vouched memory.Recent[string]
	// linked holds the path of each file of git's that the session has given a second name, by its fileID.
	linked    sync.Map
	hasLinked atomic.Bool
	keyring   keyring
}

// New reads the disk. environ is the tool's environment, and agent its name in the specification's tables.
func New(g *gate.Gate, w workspace.Workspace, agent string, environ map[string]string) *Protections {
	p := &Protections{gate: g, launch: w.Launch}
	p.contents.known = map[string]bool{}
	for _, value := range environ {
		p.contents.known[value] = true
	}
	options := layout.Options{Home: g.Home, GitDir: w.GitDir, Agent: agent, Getenv: func(name string) string { return environ[name] }}
	if options.Projects = w.Extra; !w.Broad {
		options.Projects = w.Roots()
	}
	p.Layout = layout.New(options)
	p.keyring.folder = paths.Canonical(cmp.Or(environ["GNUPGHOME"], g.Home+"/.gnupg"))
	p.removals.watch(g.Home, w)
	return p
}

// Call is a file operation, with what is known of its paths.
type Call struct {
	Event *intercept.Event
	// Files are the paths as they were resolved, and At their locations.
	Files gate.Touches
	At    [2]layout.Location
	// Exists is for the last path.
	Exists bool
}

// named returns the touch of a path by the name under which it is scored and approved.
func (c *Call) named(i int, operations paths.Operations) paths.Touch {
	return paths.Touch{Path: c.At[i].Guarded, Operations: operations}
}

// moves lists the ways in which a rename or a hard link takes one of the call's paths to the other.
func (c *Call) moves() []move {
	switch op := c.Event.Op.(type) {
	case intercept.Link:
		if !op.Symbolic {
			return bothWays[:1]
		}
	case intercept.Rename:
		if op.Exchange {
			return bothWays
		}
		return bothWays[:1]
	}
	return nil
}

type move struct{ from, to int }

var bothWays = []move{{0, 1}, {1, 0}}

// Finding is a protection's word on a call. The zero Finding has nothing against it.
type Finding struct {
	gate.Escalation
	// Contested is what a standing grant would have to cover.
	Contested paths.Touch
	// Withheld refuses the call with no review.
	Withheld bool
	// Answered, if set, is told how the call was decided.
	Answered func(allowed bool)
}

// Refusal is the reason to give when the call is refused, and not held.
func (f Finding) Refusal() string { return "refused" + strings.TrimPrefix(f.Reason, "held") }

// Check returns the first finding against a call that no grant has lifted.
func (p *Protections) Check(c *Call) Finding {
	// A table of these functions would move c to the heap at every open.
	if finding := p.history(c); p.stands(c, &finding) {
		return finding
	}
	if finding := p.leak(c); p.stands(c, &finding) {
		return finding
	}
	if finding := p.planting(c); p.stands(c, &finding) {
		return finding
	}
	if finding := p.removal(c); p.stands(c, &finding) {
		return finding
	}
	if finding := p.loss(c); p.stands(c, &finding) {
		return finding
	}
	return Finding{}
}

func (p *Protections) stands(c *Call, f *Finding) bool {
	return f.Reason != "" && !p.gate.Lifts(f.Escalation, f.Contested) && !p.gate.HasStandingGrant(c.Event, f.Contested)
}

// IsInstalled reports whether the caller is one of the named programs, and not a file that the tool has named so.
func (p *Protections) IsInstalled(ev *intercept.Event, names ...string) bool {
	program, _ := ev.Executable()
	return slices.Contains(names, filepath.Base(program)) &&
		(p.gate.Allowlist.CoversProgram(program) || p.Layout.Locate(program).Zone == layout.Elsewhere)
}

// walked bounds the search of a folder that is being renamed, for which other calls wait.
const walked = 2000

// anyFileBeneath tries the files under dir, the shallowest first, by their paths from dir.
func anyFileBeneath(dir string, try func(rest string) bool) bool {
	folders := []string{""}
	for room := walked; len(folders) > 0 && room > 0; folders = folders[1:] {
		entries, _ := os.ReadDir(dir + folders[0])
		for _, entry := range entries[:min(len(entries), room)] {
			if rest := folders[0] + "/" + entry.Name(); entry.IsDir() {
				folders = append(folders, rest)
			} else if try(rest) {
				return true
			}
			room--
		}
	}
	return false
}
