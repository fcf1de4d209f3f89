package pathmatch

import (
	"path"
	"strings"

	"grith-conformance/reference/internal/paths"
)

// subject is a path in the forms that patterns look at. The disk is not consulted.
type subject struct {
	path, name string
	// original is the lower-case name less its backup suffix, if it has one.
	original string
	inHome   bool
	fromHome string
}

func newSubject(given, home string) subject {
	given = strings.ReplaceAll(given, `\`, "/")
	s := subject{path: path.Clean(given)}
	if strings.HasSuffix(given, "/") && s.path != "/" {
		s.path += "/"
	}
	s.name = paths.Base(s.path)
	if original, ok := paths.CutBackupSuffix(strings.ToLower(s.name)); ok {
		s.original = original
	}
	s.fromHome, s.inHome = cutHome(s.path, home)
	return s
}

func cutHome(name, home string) (string, bool) {
	for _, homes := range [...]string{"/home/", "/Users/", "/users/"} {
		if rest, ok := strings.CutPrefix(name, homes); ok {
			_, rest, ok = strings.Cut(rest, "/")
			return rest, ok
		}
	}
	for _, dir := range [...]string{"~", "/root", home} {
		if rest, ok := strings.CutPrefix(name, dir+"/"); ok {
			return rest, true
		}
	}
	return "", false
}

// compile turns a pattern into its test. Every kind is anchored at the root,
// the home directory, a component boundary or the file name.
func compile(pattern string) func(subject) bool {
	if rest, ok := strings.CutPrefix(pattern, "~/"); ok {
		matches := anchored(rest, strings.HasSuffix(pattern, "/*"))
		if strings.HasPrefix(rest, ".") {
			// A dot directory such as .ssh is the same thing in a copy of a home.
			return anywhere(rest, matches)
		}
		return func(s subject) bool { return s.inHome && matches(s.fromHome) }
	}
	matches := anchored(pattern, strings.HasSuffix(pattern, "/*"))
	switch {
	case strings.HasPrefix(pattern, "/"):
		return func(s subject) bool { return matches(s.path) }
	case strings.Contains(pattern, "/"):
		return anywhere(pattern, matches)
	case strings.Contains(pattern, "*"):
		return func(s subject) bool { return matches(s.name) || s.original != "" && matches(s.original) }
	}
	return func(s subject) bool { return s.name == pattern }
}

// anchored tests a whole text: for lying anywhere under a directory, or against
// a glob whose only wildcard is a * that never crosses a slash.
func anchored(pattern string, directory bool) func(string) bool {
	if directory {
		return func(text string) bool { return strings.HasPrefix(text, pattern[:len(pattern)-1]) }
	}
	head, _, _ := strings.Cut(pattern, "*")
	tail := pattern[strings.LastIndexByte(pattern, '*')+1:]
	glob := pattern
	for _, special := range [...]string{`\`, "?", "["} {
		glob = strings.ReplaceAll(glob, special, `\`+special)
	}
	return func(text string) bool {
		if !strings.HasPrefix(text, head) || !strings.HasSuffix(text, tail) {
			return false
		}
		matched, _ := path.Match(glob, text) // escaped above, so never malformed
		return matched
	}
}

// anywhere tries a pattern from each component of a path, if the path holds its literal start at all.
func anywhere(pattern string, matches func(string) bool) func(subject) bool {
	head, _, _ := strings.Cut(pattern, "*")
	return func(s subject) bool { return strings.Contains(s.path, head) && anyTail(s.path, matches) }
}

func anyTail(text string, matches func(string) bool) bool {
	for more := true; more; _, text, more = strings.Cut(text, "/") {
		if matches(text) {
			return true
		}
	}
	return false
}
