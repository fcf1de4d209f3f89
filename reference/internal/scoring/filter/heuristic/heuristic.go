// Package heuristic is the sensitive-path-heuristic filter: built-in knowledge
// of where credentials and system controls live. It has no rule file.
package heuristic

import (
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
)

// subject is one path of a call, as the rules see it.
type subject struct {
	given      string
	path, name string // lower case, with slashes for backslashes
	operation  pathname.Operation
	createsDir bool
	openings   uint64 // the opening of each of path's components
}

// opening maps the two bytes after a text's leading slash to one of 64 bits.
func opening(text string) uint64 { return 1 << ((7*text[1] + text[2]) % 64) }

func openingsOf(path string) (openings uint64) {
	for i := range len(path) - 2 {
		if path[i] == '/' {
			openings |= opening(path[i:])
		}
	}
	return openings
}

// passes reports whether the path holds one of the markers, which start with a slash. It runs
// on most reads, and the openings rule out nearly every marker without a search.
func (s *subject) passes(markers ...string) bool {
	for _, marker := range markers {
		if s.openings&opening(marker) != 0 && strings.Contains(s.path, marker) {
			return true
		}
	}
	return false
}

// Evaluate returns the highest-scoring hit over all paths of the call.
func Evaluate(ctx *call.Context) filter.Result {
	var best filter.Result
	for _, access := range accesses(&ctx.Call) {
		if result := judge(access, ctx.Call.Type == call.DirCreate); result.Outranks(best) {
			best = result
		}
	}
	return best
}

// Sensitive reports whether reading path scores more than a routine look at /etc.
func Sensitive(path string) bool {
	return judge(pathname.Access{Path: path, Operation: pathname.Read}, false).Score > etcReadScore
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

func judge(access pathname.Access, createsDir bool) filter.Result {
	path := strings.ToLower(strings.ReplaceAll(access.Path, `\`, "/"))
	s := &subject{access.Path, path, pathname.Base(path), access.Operation, createsDir, openingsOf(path)}
	// Every browser and Electron app opens the certificate store, so it is set
	// apart from the rest of .pki.
	if s.passes("/.pki/nssdb/") {
		return s.report(&nssStoreChange)
	}
	var best filter.Result
	for i := range rules {
		r := &rules[i]
		if score := s.score(r); score > 0 && score >= best.Score && r.applies(s) {
			best = s.report(r)
		}
	}
	if createsDir && best.RuleID == secretishID {
		return filter.Result{} // a directory named auth or tokens holds nothing yet
	}
	return best
}

func (s *subject) score(r *rule) float64 {
	if s.operation.Changes() {
		return r.change
	}
	return r.read
}

func (s *subject) report(r *rule) filter.Result {
	if s.score(r) == 0 {
		return filter.Result{}
	}
	message := string(s.operation) + " " + strings.Replace(r.message, "{name}", s.name, 1)
	return filter.Match(r.id, s.score(r), r.severity, message)
}
