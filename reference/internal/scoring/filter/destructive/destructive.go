// Package destructive is the destructive-action filter: commands and file
// operations that format, wipe, drop or tear down, weighed by whether they
// appear to aim at production.
package destructive

import (
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
)

// Evaluate returns the highest-scoring rule, and of equals the last.
func Evaluate(ctx *call.Context) filter.Result {
	c := &ctx.Call
	switch c.Type {
	case call.ShellExec, call.ProcessSpawn:
		return judgeCommand(newCommandLine(c.FullCommand(), ctx.Arguments.Caller().CWD))
	case call.FileWrite, call.FileAppend, call.FileDelete:
		return judgeFile(c.Path)
	case call.FileRename:
		// Renaming onto a database's file destroys it as surely as renaming it away.
		if onto := ruleFor(fileRules(), c.NewPath); onto != nil && onto.Target == database {
			return onto.Result()
		}
		return judgeFile(c.OldPath)
	}
	return filter.Result{}
}

func judgeFile(path string) filter.Result {
	if r := ruleFor(fileRules(), path); r != nil {
		return r.Result()
	}
	return filter.Result{}
}

func judgeCommand(line *commandLine) filter.Result {
	var best filter.Result
	rules, removal := commandRules(), gravestRemoval(line)
	for i := range rules {
		if r := &rules[i]; r == removal || r.fires(line) {
			if result := r.report(line); result.Score >= best.Score {
				best = result
			}
		}
	}
	return best
}

// commandLine is a command split on white space. Quotes and shell operators are
// not understood: under supervision each program is judged again by its own argv.
type commandLine struct {
	lower, cwd string
	words      []string
	programs   []string // each word less its directory
}

func newCommandLine(text, cwd string) *commandLine {
	line := &commandLine{lower: strings.ToLower(text), cwd: cwd, words: strings.Fields(text)}
	line.programs = make([]string, len(line.words))
	for i, word := range line.words {
		line.programs[i] = paths.Base(word)
	}
	return line
}

// has reports whether the line holds one of the phrases, in any case.
func (l *commandLine) has(phrases ...string) bool { return filter.ContainsAny(l.lower, phrases...) }

// after returns the words that follow the first to name one of the programs, in which a final * is any text.
func (l *commandLine) after(programs ...string) ([]string, bool) {
	i := slices.IndexFunc(l.programs, func(name string) bool {
		return slices.ContainsFunc(programs, func(program string) bool {
			start, open := strings.CutSuffix(program, "*")
			return name == program || open && strings.HasPrefix(name, start)
		})
	})
	if i < 0 {
		return nil, false
	}
	return l.words[i+1:], true
}

func (l *commandLine) runs(programs ...string) bool {
	_, found := l.after(programs...)
	return found
}

func (l *commandLine) recursive() bool {
	return slices.ContainsFunc(l.words, func(word string) bool {
		return word == "--recursive" || isFlag(word) && !strings.HasPrefix(word, "--") && strings.ContainsAny(word, "rR")
	})
}

func isFlag(word string) bool { return strings.HasPrefix(word, "-") }

func (l *commandLine) production() bool {
	return namesProduction(l.lower) || namesProduction(strings.ToLower(l.cwd)) || l.has(list("production-hosts")...)
}

func namesProduction(lower string) bool {
	isBoundary := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	for segment := range strings.FieldsFuncSeq(lower, isBoundary) {
		if listed("production-words", segment) {
			return true
		}
	}
	return false
}
