package scoring

import (
	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter/allowlist"
	"grith-conformance/reference/internal/scoring/filter/containment"
	"grith-conformance/reference/internal/scoring/filter/destructive"
	"grith-conformance/reference/internal/scoring/filter/heuristic"
	"grith-conformance/reference/internal/scoring/filter/pathmatch"
	"grith-conformance/reference/internal/scoring/filter/pathname"
	"grith-conformance/reference/internal/scoring/filter/taint"
)

// ReadScreen tells the supervisor, without a round trip to the daemon, which
// reads the path filters care about. It is safe for concurrent use.
type ReadScreen struct {
	paths, own *pathmatch.Rules
	denyAbove  float64
	lists      allowlist.Lists
	// sources are those in force, and ownSources those that a user has added.
	sources, ownSources *containment.Rules
}

// NewReadScreen reads the same paths.toml, containment.toml and allowlists as New.
func NewReadScreen(o Options) *ReadScreen {
	s := &ReadScreen{
		denyAbove: o.Config.Proxy.AutoDenyThreshold,
		paths:     pathmatch.Load(o.Files, o.Config.Paths.Home),
		lists:     allowlist.Load(o.Files).DeniesForAll(),
		sources:   containment.Load(o.Files),
	}
	s.own, s.ownSources = s.paths.Own(), s.sources.Own()
	return s
}

// Ruled reports whether a path rule or a deny entry of the user's own covers the touch. Writing in the project is what
// a tool is there for, so there a rule that only asks for a review of some kind of file, such as *.sql, does not count.
func (s *ReadScreen) Ruled(t paths.Touch, inProject bool) bool {
	counts := func(operation pathname.Operation) bool {
		return s.own.Any(pathname.Access{Path: t.Path, Operation: operation}, func(score float64, namesFolder bool) bool {
			return !inProject || operation == pathname.Read || namesFolder || score > s.denyAbove
		})
	}
	return t.Operations&paths.Read != 0 && counts(pathname.Read) || t.Changes() && counts(pathname.Write) ||
		t.Operations&paths.Delete != 0 && counts(pathname.Delete) ||
		len(s.lists.Deny) > 0 && s.lists.Evaluate(&call.Context{Call: call.Call{Type: call.FileRead, Path: t.Path}}).Score > 0
}

// Worth reports whether reading path is sensitive, or matches a rule of the user's.
func (s *ReadScreen) Worth(path string) bool {
	read := call.Context{Call: call.Call{Type: call.FileRead, Path: path}}
	return heuristic.Sensitive(path) || s.ownSources.IsSource(path) ||
		s.paths.Evaluate(&read).Score > 0 || s.lists.Evaluate(&read).Score > 0
}

// Alarming reports whether some call on path would be scored up, or would taint, for the path alone.
func (s *ReadScreen) Alarming(path string) bool {
	removal := call.Context{Call: call.Call{Type: call.FileDelete, Path: path}}
	return taint.ByName(path) || s.Worth(path) ||
		heuristic.Evaluate(&removal).Score+s.paths.Evaluate(&removal).Score+destructive.Evaluate(&removal).Score > 0
}

// OpensWindow reports whether reading path opens the containment window.
func (s *ReadScreen) OpensWindow(path string) bool { return s.sources.IsSource(path) }

// GuardsNames reports whether a path rule covers listing the directory.
func (s *ReadScreen) GuardsNames(dir string) bool {
	return s.paths.Evaluate(&call.Context{Call: call.Call{Type: call.DirList, Path: dir}}).Score > 0
}

// Score adds up what the filters that go by a path make of reading it.
func (s *ReadScreen) Score(path string) float64 {
	read := call.Context{Call: call.Call{Type: call.FileRead, Path: path}}
	return heuristic.Evaluate(&read).Score + s.paths.Evaluate(&read).Score + s.lists.Evaluate(&read).Score
}
