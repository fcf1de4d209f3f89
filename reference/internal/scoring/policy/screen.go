package policy

import (
	"slices"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring"
)

// Screen is a scoring.ReadScreen for each of a policy's views: a read is worth scoring if any of them cares about it.
type Screen []*scoring.ReadScreen

// NewScreen reads the same rules as NewScorer.
func NewScreen(views []scoring.Options) (s Screen) {
	for _, view := range views {
		s = append(s, scoring.NewReadScreen(view))
	}
	return s
}

// Ruled is true if it is for any view.
func (s Screen) Ruled(t paths.Touch, inProject bool) bool {
	return slices.ContainsFunc(s, func(view *scoring.ReadScreen) bool { return view.Ruled(t, inProject) })
}

// Worth is true if it is for any view.
func (s Screen) Worth(path string) bool {
	return slices.ContainsFunc(s, func(view *scoring.ReadScreen) bool { return view.Worth(path) })
}

// Alarming is true if it is for any view.
func (s Screen) Alarming(path string) bool {
	return slices.ContainsFunc(s, func(view *scoring.ReadScreen) bool { return view.Alarming(path) })
}

// OpensWindow is true if it is for any view.
func (s Screen) OpensWindow(path string) bool {
	return slices.ContainsFunc(s, func(view *scoring.ReadScreen) bool { return view.OpensWindow(path) })
}

// GuardsNames is true if it is for any view.
func (s Screen) GuardsNames(dir string) bool {
	return slices.ContainsFunc(s, func(view *scoring.ReadScreen) bool { return view.GuardsNames(dir) })
}

// Score is the highest of any view.
func (s Screen) Score(path string) (highest float64) {
	for _, view := range s {
		highest = max(highest, view.Score(path))
	}
	return highest
}
