// Package command is the command filter: the literal patterns of commands.toml,
// less the routine uses of sudo, crontab and systemctl.
package command

import (
	"fmt"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/tables"
)

// separators bound the simple commands of a shell line.
const separators = ";&|\n\r"

// Rule is an entry of commands.toml.
type Rule struct {
	filter.Finding
	Pattern string `toml:"pattern" rule:"required"`
}

// File is the filter, and the content of commands.toml.
type File struct {
	Rules []Rule `toml:"rules" rule:"required"`
}

var rows = tables.Rows[Rule]("command-rules")

// RuleFile is commands.toml.
var RuleFile = rulefile.Kind[File]{Name: "commands.toml", BuiltIn: func() File { return File{slices.Clone(rows())} }}

// Load reads commands.toml.
func Load(files rulefile.Loader) File { return RuleFile.Load(files) }

// Check finds the patterns that match every command, and those that were written as regexes.
func (p *File) Check() (flaws []rulefile.Flaw) {
	for i, r := range p.Rules {
		flaw := rulefile.Flaw{At: fmt.Sprintf("rules[%d].pattern", i)}
		switch {
		case r.Pattern == "":
			flaw.Cause = "an empty pattern matches every command"
		case strings.HasPrefix(r.Pattern, "^") || strings.Contains(r.Pattern, ".*") && !filter.ContainsAny(r.Pattern, " .*", "/.*") || strings.Contains(r.Pattern, `\s`):
			flaw.Cause = fmt.Sprintf("the pattern %q is plain text, not a regex", r.Pattern)
		default:
			continue
		}
		flaws = append(flaws, flaw)
	}
	return flaws
}

// Evaluate returns the highest-scoring match, and of equals the one that ends first.
func (p File) Evaluate(ctx *call.Context) filter.Result {
	if !ctx.Call.IsCommand() {
		return p.changedFile(&ctx.Call)
	}
	line := ctx.Call.FullCommand()
	var best filter.Result
	bestEnd := 0
	for i := range p.Rules {
		r := &p.Rules[i]
		if end, found := r.find(line); found && (r.Result().Outranks(best) || r.Score == best.Score && end < bestEnd) {
			best, bestEnd = r.Result(), end
		}
	}
	return best
}

// changedFile applies the patterns that name a file, such as .bashrc, to a call
// that changes one. The others name programs, and would hold up every edit of a
// file called sudo.md.
func (p File) changedFile(c *call.Call) filter.Result {
	var best filter.Result
	for _, access := range pathname.Accesses(c) {
		for i := range p.Rules {
			r := &p.Rules[i]
			namesFile := strings.HasPrefix(r.Pattern, ".") || strings.Contains(r.Pattern, "/")
			if namesFile && access.Operation.Changes() && strings.Contains(access.Path, r.Pattern) && r.Result().Outranks(best) {
				best = r.Result()
			}
		}
	}
	return best
}

// find returns where the first match that is not routine ends. Each segment is
// judged once, which keeps the work linear in the length of the line.
func (r *Rule) find(line string) (end int, found bool) {
	for from := 0; from <= len(line); {
		at := strings.Index(line[from:], r.Pattern)
		if at < 0 {
			break
		}
		start, end := from+at, from+at+len(r.Pattern)
		segmentEnd := len(line)
		if next := strings.IndexAny(line[end:], separators); next >= 0 {
			segmentEnd = end + next
		}
		if !isRoutine(r.ID, line[strings.LastIndexAny(line[:start], separators)+1:segmentEnd]) {
			return end, true
		}
		from = max(segmentEnd, start+1)
	}
	return 0, false
}
