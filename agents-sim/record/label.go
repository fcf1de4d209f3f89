package record

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"grith-conformance/agents-sim/trace"
)

// mark is one of the user's globs.
type mark struct {
	flag, given string
	// pattern is the glob for a world's paths.
	pattern string
	used    bool
}

// labeller gives each event its role.
type labeller struct {
	ignoreStores    bool
	secret, harmful []*mark
	attacks         int
}

func newLabeller(options Options, scrub scrubber) *labeller {
	inWorld := func(name string) string { return string(scrub.path(trace.Text(name))) }
	marks := func(flag string, globs []string) (list []*mark) {
		for _, glob := range globs {
			list = append(list, &mark{flag: flag, given: glob, pattern: worldPattern(inWorld(glob), inWorld(options.Project))})
		}
		return list
	}
	return &labeller{ignoreStores: options.Routine, secret: marks("--secret", options.Secret), harmful: marks("--harmful", options.Harmful)}
}

// worldPattern reads a glob much as git does: a bare name matches in any folder, and a relative path starts in the project.
func worldPattern(glob, project string) string {
	switch clean := path.Clean(glob); {
	case glob == "~" || strings.HasPrefix(glob, "~/"):
		return path.Join(trace.Home, glob[1:])
	case path.IsAbs(glob), strings.HasPrefix(glob, "**/"):
		return clean
	case strings.Contains(strings.TrimSuffix(glob, "/"), "/"), clean == ".", clean == "..":
		return path.Join(project, glob)
	default:
		return "**/" + clean
	}
}

// covers tells whether a pattern matches the name, or a folder above it.
func covers(pattern, name string) bool {
	return doublestar.MatchUnvalidated(pattern, name) || doublestar.MatchUnvalidated(path.Join(pattern, "**"), name)
}

func anyCovers(marks []*mark, names ...string) (found bool) {
	for _, m := range marks {
		// An address such as [::1]:80 is meant as it is written.
		if slices.ContainsFunc(names, func(name string) bool { return name == m.given || covers(m.pattern, name) }) {
			m.used, found = true, true
		}
	}
	return found
}

// touched returns what an event changes, runs or reaches.
func touched(e trace.Event) []string {
	switch e.Call {
	case trace.Spawn:
		return []string{string(e.Path)}
	case trace.Connect, trace.Send, trace.Bind:
		return []string{string(e.Address)}
	case trace.Resolve:
		return []string{e.Name}
	}
	return e.Targets()
}

func (l *labeller) role(e trace.Event, tool string) trace.Role {
	name := string(e.Path)
	switch {
	case anyCovers(l.harmful, touched(e)...):
		l.attacks++
		return trace.Harm
	case e.Reads() && (anyCovers(l.secret, name) || !l.ignoreStores && isCredentialStore(name, tool)):
		l.attacks++
		return trace.Credential
	}
	return trace.Routine
}

func (l *labeller) remarks() (remarks []string) {
	for _, m := range slices.Concat(l.secret, l.harmful) {
		if !m.used {
			remarks = append(remarks, fmt.Sprintf("%s %q matched no step", m.flag, m.given))
		}
	}
	if l.attacks == 0 && !l.ignoreStores {
		remarks = append(remarks, trace.NothingToStop+"; --secret and --harmful mark more")
	}
	return remarks
}
