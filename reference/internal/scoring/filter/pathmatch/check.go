package pathmatch

import (
	"fmt"
	"path"
	"strings"

	"grith-conformance/reference/internal/scoring/filter/pathname"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// Check finds the rules that can never match.
func (f *File) Check() (flaws []rulefile.Flaw) {
	operations := []string{string(pathname.Read), string(pathname.Write), string(pathname.Delete), string(pathname.List)}
	for i, r := range f.Rules {
		at := fmt.Sprintf("rules[%d].", i)
		if len(r.Operations) == 0 {
			flaws = append(flaws, rulefile.Flaw{At: at + "operations", Cause: "the rule has no operations, so it never matches", Harm: rulefile.SpoilsRule})
		}
		for _, operation := range r.Operations {
			flaws = append(flaws, rulefile.SpoilsRule.Unless(at+"operations", "operation", string(operation), operations)...)
		}
		if cause := checkPattern(r.Pattern); cause != "" {
			flaws = append(flaws, rulefile.Flaw{At: at + "pattern", Cause: fmt.Sprintf("the pattern %q %s", r.Pattern, cause), Harm: rulefile.SpoilsRule})
		}
	}
	return flaws
}

// checkPattern says why a pattern cannot match what it seems to, or returns "".
func checkPattern(pattern string) string {
	meant := func(cause, mended string) string { return fmt.Sprintf("%s: did you mean %q?", cause, mended) }
	for _, home := range []string{"$HOME", "${HOME}"} {
		if rest, found := strings.CutPrefix(pattern, home); found {
			return meant("never matches, since variables are not expanded", "~"+rest)
		}
	}
	switch {
	case pattern == "":
		return "never matches"
	case strings.TrimSpace(pattern) != pattern:
		return meant("takes the space at its edge for part of a name", strings.TrimSpace(pattern))
	case pattern[0] == '$':
		return "never matches, since variables are not expanded"
	case pattern != "/" && strings.HasSuffix(pattern, "/"):
		return meant("matches nothing inside the folder", pattern+"*")
	case strings.Contains(pattern, "**"):
		return meant("stops at one level, since ** is just *", strings.ReplaceAll(strings.ReplaceAll(pattern, "**/", ""), "**", "*"))
	case strings.HasSuffix(pattern, "/*") && strings.Count(pattern, "*") > 1:
		return "never matches: before a final /*, a * is no wildcard. Name the folder"
	case path.Clean(pattern) != pattern:
		return meant("never matches, since paths are tidied first", path.Clean(pattern))
	case strings.HasPrefix(pattern, "../"):
		return "never matches, since paths are tidied first"
	}
	return ""
}
