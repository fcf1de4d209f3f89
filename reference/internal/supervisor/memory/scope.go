package memory

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/review"
	"grith-conformance/spec/tables"
)

// ResolveScope turns the directory that a reviewer typed into a canonical rule,
// or says why it may not be allowed or blocked. home is canonical.
func ResolveScope(answer review.Answer, home string) (paths.Touch, error) {
	scope, dir := answer.Scope, paths.ExpandHome(strings.TrimSpace(answer.Scope.Directory), home)
	if !filepath.IsAbs(dir) {
		return paths.Touch{}, errors.New("the directory must be an absolute path")
	}
	rule := paths.Touch{Path: paths.Canonical(dir)}
	for operation, chosen := range map[paths.Operations]bool{
		paths.Read: scope.Read, paths.Write: scope.Write, paths.Delete: scope.Delete,
	} {
		if chosen {
			rule.Operations |= operation
		}
	}
	if info, err := os.Stat(rule.Path); err == nil && !info.IsDir() {
		return rule, fmt.Errorf("%s is not a directory", rule.Path)
	}
	switch allow := answer.Action == review.AllowDirectory; {
	case rule.Operations == 0:
		return rule, errors.New("choose at least one operation")
	case allow && paths.Within(home, rule.Path):
		return rule, fmt.Errorf("%s is too broad to allow", rule.Path)
	case allow && rule.Changes() && paths.Of(rule.Path) == paths.Credential:
		return rule, fmt.Errorf("%s is a credential store: it can be allowed for reading only", rule.Path)
	case !allow && neededToRun(rule.Path):
		return rule, fmt.Errorf("%s cannot be blocked: no program runs without it", rule.Path)
	}
	return rule, nil
}

var unblockable = tables.Column("unblockable-directories", "directory")

func neededToRun(dir string) bool {
	return slices.ContainsFunc(unblockable(), func(pattern string) bool {
		matched, _ := filepath.Match(pattern, dir)
		return matched
	})
}
