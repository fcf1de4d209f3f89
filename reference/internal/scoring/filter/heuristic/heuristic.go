// Package heuristic is the sensitive-path-heuristic filter: built-in knowledge
// of where credentials and system controls live. It has no rule file.
package heuristic

import (
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
)

// subject is one path of a call, as the rules see it.
type subject struct {
	given      string
	path, name string // lower case, with slashes for backslashes
	operation  pathname.Operation
	createsDir bool
	groups     []string // of the places that path is at
}

func newSubject(access pathname.Access, createsDir bool) subject {
	path := paths.Fold(access.Path)
	return subject{access.Path, path, paths.Base(path), access.Operation, createsDir, groupsAt(path)}
}

// Evaluate returns the highest-scoring hit over all paths of the call.
func Evaluate(ctx *call.Context) filter.Result {
	var best filter.Result
	for _, access := range accesses(&ctx.Call) {
		s := newSubject(access, ctx.Call.Type == call.DirCreate)
		if r := s.winner(); r != nil && s.score(r) > best.Score {
			best = s.report(r)
		}
	}
	return best
}

// Sensitive reports whether reading path scores more than a routine look at /etc.
func Sensitive(path string) bool {
	s := newSubject(pathname.Access{Path: path, Operation: pathname.Read}, false)
	r := s.winner()
	return r != nil && r.Group != etc
}

func accesses(c *call.Call) []pathname.Access {
	switch {
	case c.Type == call.OwnershipChange:
		return nil
	case c.Type == call.FilesystemMutation && c.Source != "":
		// Mounting a directory exposes what is in it, and markers end in a slash.
		return append([]pathname.Access{
			{Path: c.Source, Operation: pathname.Read},
			{Path: strings.TrimSuffix(c.Source, "/") + "/", Operation: pathname.Read},
		}, pathname.Accesses(c)...)
	}
	return pathname.Accesses(c)
}
