package memory

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"grith-conformance/reference/internal/paths"
)

// Standing is a grant that lets one program use a file, or all that a folder holds, in every session. Unlike a learned
// rule it may name a secret, because it names who may read it. Its paths are canonical.
type Standing struct {
	Program, Path string
	// Write adds changing and deleting to reading.
	Write bool
}

// Covers reports whether the grant is wide enough for the touch.
func (s Standing) Covers(t paths.Touch) bool {
	return paths.Within(t.Path, s.Path) && (s.Write || !t.Changes())
}

func (s Standing) String() string {
	if s.Write {
		return s.Program + " may read and change " + s.Path
	}
	return s.Program + " may read " + s.Path
}

// Check says why the grant may not be saved. home is canonical.
func (s Standing) Check(home string) error {
	if paths.Within(home, s.Path) {
		return fmt.Errorf("%s is too broad to grant: it holds the whole home directory", s.Path)
	}
	if !utf8.ValidString(s.Program + s.Path) {
		return fmt.Errorf("a name that is not UTF-8 cannot be saved: %q", s.String())
	}
	return nil
}

// Stand adds standing grants to the session.
func (m *Memory) Stand(grants ...Standing) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.standing.Store(new(slices.Concat(m.Standing(), grants)))
}

// Standing lists the session's standing grants.
func (m *Memory) Standing() []Standing {
	if grants := m.standing.Load(); grants != nil {
		return *grants
	}
	return nil
}

func (r learnedRule) standing() (_ Standing, ok bool) {
	path, write := strings.CutPrefix(string(r.Pattern), string(WriteGrant))
	if !write {
		path = strings.TrimPrefix(path, string(ReadGrant))
	}
	return Standing{r.Program, path, write}, r.Program != "" && strings.HasPrefix(path, "/")
}

// SavedStanding returns the standing grants in the file of learned rules.
func SavedStanding(path string) (grants []Standing, err error) {
	file, err := readLearned(path)
	for _, rule := range file.Rules {
		if grant, ok := rule.standing(); ok {
			grants = append(grants, grant)
		}
	}
	return grants, err
}

// SaveStanding adds a standing grant to that file.
func SaveStanding(path string, grant Standing) error {
	kind := ReadGrant
	if grant.Write {
		kind = WriteGrant
	}
	return save(path, learnedRule{Program: grant.Program, Pattern: kind + Grant(grant.Path)})
}

// RevokeStanding removes a program's grants for a path, and returns them.
func RevokeStanding(path, program, granted string) (revoked []Standing, err error) {
	err = rewrite(path, func(rules []learnedRule) []learnedRule {
		return slices.DeleteFunc(rules, func(rule learnedRule) bool {
			grant, ok := rule.standing()
			if ok = ok && grant.Program == program && grant.Path == granted; ok {
				revoked = append(revoked, grant)
			}
			return ok
		})
	})
	return revoked, err
}
