// Package outbound owns the list of programs that can send data off the machine, and the arguments with which they do.
package outbound

import (
	"path"
	"slices"
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/spec/tables"
)

// use is one way in which a program reaches the network.
type use struct {
	Program    string   `toml:"program"`
	Subcommand []string `toml:"subcommand"`
	Argument   []string `toml:"argument"`
	Needs      string   `toml:"needs"`
}

// The further tests that a use may need.
const (
	needsDestination = "destination"
	needsScript      = "script"
)

var (
	uses        = tables.Rows[use]("outbound-programs")
	gitOptions  = tables.Column("outbound-git-options", "option")
	clients     = tables.Column("network-clients", "name")
	scriptMarks = tables.Rows[struct{ Texts []string }]("outbound-script-marks")
)

// Capable reports whether a program, run with args (with or without its own name first), can reach the network.
// A program is known by the last element of its path, so a copy of curl outside /usr/bin still counts.
func Capable(program string, args []string) bool {
	name := path.Base(program)
	if len(args) > 0 && path.Base(args[0]) == name {
		args = args[1:]
	}
	if name == "git" {
		args = pastGitOptions(args)
	}
	return slices.ContainsFunc(uses(), func(u use) bool { return fits(name, u.Program) && u.covers(args) })
}

// Sends is Capable, except that a general network client must also be given somewhere to go: "curl --version" sends
// nothing.
func Sends(program string, args []string) bool {
	if needs(program, needsDestination) {
		return slices.ContainsFunc(args, isDestination)
	}
	return Capable(program, args)
}

func needs(program, test string) bool {
	name := path.Base(program)
	return slices.ContainsFunc(uses(), func(u use) bool { return u.Needs == test && u.Program == name })
}

func (u use) covers(args []string) bool {
	if u.Needs == needsScript {
		script, _ := ShellText(u.Program, args)
		return reachesNetwork(script)
	}
	opens := func(subcommand string) bool {
		words := strings.Fields(subcommand)
		return len(args) >= len(words) && slices.Equal(args[:len(words)], words)
	}
	given := func(pattern string) bool {
		return slices.ContainsFunc(args, func(arg string) bool { return fits(arg, pattern) })
	}
	return (u.Subcommand == nil || slices.ContainsFunc(u.Subcommand, opens)) && (u.Argument == nil || slices.ContainsFunc(u.Argument, given))
}

// fits compares text with a pattern whose final * stands for any ending.
func fits(text, pattern string) bool {
	prefix, open := strings.CutSuffix(pattern, "*")
	return text == pattern || open && strings.HasPrefix(text, prefix)
}

// pastGitOptions drops git's own options, so that "git -C repo push" is still a push.
func pastGitOptions(args []string) []string {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if filter.OneOf(args[0], gitOptions()...) && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	return args
}

func reachesNetwork(script string) bool {
	for _, mark := range scriptMarks() {
		if !slices.ContainsFunc(mark.Texts, func(text string) bool { return !strings.Contains(script, text) }) {
			return true
		}
	}
	return false
}

// ShellText returns the script that a shell is given with -c.
func ShellText(program string, args []string) (string, bool) {
	flag := slices.IndexFunc(args, func(arg string) bool { return arg == "-c" || arg == "-C" })
	if flag < 0 || flag+1 == len(args) || !needs(program, needsScript) {
		return "", false
	}
	return args[flag+1], true
}

// Mentioned reports whether shell text names a network client as a word of its own.
func Mentioned(text string) bool {
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\n|;&<>", r) }) {
		if filter.OneOf(word[strings.LastIndexAny(word, "/($")+1:], clients()...) {
			return true
		}
	}
	return false
}

func isDestination(arg string) bool {
	if strings.HasPrefix(arg, "@") || strings.HasPrefix(arg, "-") {
		return false
	}
	if strings.HasPrefix(arg, "git+") || strings.HasPrefix(arg, "mongodb+srv://") || strings.Contains(arg, "@") {
		return true
	}
	// This one shape covers both "scheme://…" and "host:path".
	name, _, found := strings.Cut(arg, ":")
	return found && name != "" && !strings.ContainsFunc(strings.ToLower(name), func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.-", r)
	})
}
