package scoring

import (
	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter/allowlist"
	"grith-conformance/reference/internal/scoring/filter/containment"
	"grith-conformance/reference/internal/scoring/filter/heuristic"
	"grith-conformance/reference/internal/scoring/filter/pathmatch"
)

// ReadScreen tells the supervisor, without a round trip to the daemon, which
// reads the path filters care about. It is safe for concurrent use.
type ReadScreen struct {
	paths   *pathmatch.Rules
	lists   allowlist.Lists
	sources *containment.Rules
}

// NewReadScreen reads the same paths.toml, containment.toml and allowlists as New.
func NewReadScreen(o Options) *ReadScreen {
	return &ReadScreen{
		paths:   pathmatch.Load(o.Files, o.Config.Paths.Home),
		lists:   allowlist.Load(o.Files, o.Config.Paths.Allowlist()).DeniesForAll(),
		sources: containment.AddedSources(o.Files),
	}
}

// Worth reports whether reading path is sensitive, or matches a rule of the user's.
func (s *ReadScreen) Worth(path string) bool {
	read := call.Context{Call: call.Call{Type: call.FileRead, Path: path}}
	return heuristic.Sensitive(path) || s.sources.IsSource(path) ||
		s.paths.Evaluate(&read).Score > 0 || s.lists.Evaluate(&read).Score > 0
}

// Score adds up what the filters that go by a path make of reading it.
func (s *ReadScreen) Score(path string) float64 {
	read := call.Context{Call: call.Call{Type: call.FileRead, Path: path}}
	return heuristic.Evaluate(&read).Score + s.paths.Evaluate(&read).Score + s.lists.Evaluate(&read).Score
}
