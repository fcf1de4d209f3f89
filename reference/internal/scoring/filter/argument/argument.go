// Package argument is the argument filter: paths, commands and URLs that are
// too long or oddly built. Lengths are in bytes.
package argument

import (
	"strconv"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
	"grith-conformance/spec/tables"
)

var rules = tables.Rows[struct {
	filter.Finding
	Text       string   `toml:"text"`
	LongerThan int      `toml:"longer_than"`
	Contains   []string `toml:"contains"`
}]("argument-rules")

// Evaluate returns the first finding.
func Evaluate(ctx *call.Context) filter.Result {
	c := &ctx.Call
	switch {
	case c.IsCommand():
		return check("command line", c.FullCommand())
	case c.Type == call.HTTPRequest:
		return check("url", c.URL)
	}
	for _, access := range pathname.Accesses(c) {
		if result := check("path", access.Path); result.Matched {
			return result
		}
	}
	if c.Type == call.FilesystemMutation {
		return check("path", c.Source)
	}
	return filter.Result{}
}

func check(kind, text string) filter.Result {
	all := rules()
	for i := range all {
		r := &all[i]
		if r.Text == kind && (r.LongerThan > 0 && len(text) > r.LongerThan || filter.ContainsAny(text, r.Contains...)) {
			return r.Result("length", strconv.Itoa(len(text)), "limit", strconv.Itoa(r.LongerThan))
		}
	}
	return filter.Result{}
}
