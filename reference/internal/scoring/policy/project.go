// Package policy says by which settings and rules a session is scored. They are the user's own and those of the
// session's project, whichever project the daemon was started in.
//
// A project may be a stranger's, so until the user trusts it, it can only tighten. That does not rest on understanding
// its rules: each call is scored with them and without them, and the stricter decision stands.
package policy

import (
	"crypto/sha256"
	"encoding/hex"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/config/tighten"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// Project is a directory's own settings and rules. They are read once, so that what is hashed is what is obeyed.
type Project struct {
	// Dir is relative to the working directory, which keeps messages short.
	Dir      string
	Settings *config.ProjectLayer // nil if it has none
	Rules    []rulefile.Source
	Standing Standing
}

// Read reads the project in dir. It is not trusted.
func Read(dir string) (*Project, error) {
	settings, err := config.ReadProjectLayer(dir)
	return &Project{Dir: dir, Settings: settings, Rules: ProjectRules(dir)}, err
}

// ProjectRules reads the rule files of the project in dir.
func ProjectRules(dir string) []rulefile.Source {
	return append(rulefile.Folder(filepath.Join(dir, rulefile.ProjectDir)),
		rulefile.Additions(filepath.Join(dir, filepath.Dir(config.ProjectFile), rulefile.AdditionsDir))...)
}

// UserRules reads the files that add to the rules in every project.
func UserRules(paths config.Paths) []rulefile.Source {
	sources := rulefile.Additions(filepath.Join(paths.ConfigDir(), rulefile.AdditionsDir))
	allowlist := rulefile.Replacement(paths.Allowlist())
	if allowlist.Adds = true; !textfile.IsAbsent(allowlist.Err) {
		sources = append(sources, allowlist)
	}
	return sources
}

// AsDocumented returns the rule files of `proxy test` and of the daemon's API, which obey the working directory's
// whether or not it is trusted, as grith's documentation says.
func AsDocumented(paths config.Paths) []rulefile.Source {
	return append(UserRules(paths), ProjectRules(".")...)
}

// Find reads the project of the working directory, and looks up whether it is trusted. In a git checkout, that is the
// nearest directory with settings or rules, up to the checkout's top.
func Find(paths config.Paths) (project *Project, err error) {
	for _, dir := range upToCheckout() {
		if project, err = Read(dir); err != nil {
			return nil, err
		}
		if !project.IsEmpty() {
			return project, project.lookUp(paths)
		}
	}
	return &Project{Dir: "."}, nil
}

func upToCheckout() []string {
	dirs := []string{"."}
	for at := resolve("."); ; at = filepath.Dir(at) {
		if _, err := os.Lstat(filepath.Join(at, ".git")); err == nil {
			return dirs
		}
		if at == filepath.Dir(at) {
			return dirs[:1]
		}
		dirs = append(dirs, filepath.Join(dirs[len(dirs)-1], ".."))
	}
}

// resolve gives a directory's real path. It does not use $PWD, whose links would make ".." mean another directory.
func resolve(dir string) string {
	cwd, _ := syscall.Getwd() // a working directory that is gone holds no project
	return filepath.Join(cwd, dir)
}

// Root is the project's absolute path.
func (p *Project) Root() string { return resolve(p.Dir) }

// IsEmpty reports whether the project has neither settings nor rules.
func (p *Project) IsEmpty() bool { return p.Settings == nil && p.Rules == nil }

// Hashes gives the SHA-256 of each of the project's files, by its path within the project.
func (p *Project) Hashes() map[string]string {
	hashes := map[string]string{}
	add := func(path string, text []byte) {
		name, _ := filepath.Rel(p.Dir, path) // the path was made by joining Dir
		sum := sha256.Sum256(text)
		hashes[name] = hex.EncodeToString(sum[:])
	}
	if p.Settings != nil {
		add(p.Settings.Path, p.Settings.Text)
	}
	for _, source := range p.Rules {
		add(source.Path, source.Text)
	}
	return hashes
}

// Loosenings lists what the project does only when it is trusted. cfg was loaded with it, and user is UserRules.
func (p *Project) Loosenings(cfg *config.Config, user []rulefile.Source) []tighten.Change {
	changes := slices.Clone(cfg.Project.Changes)
	without, with := rulefile.Loader{Sources: user}, rulefile.Loader{Sources: slices.Concat(user, p.Rules)}
	for _, kind := range scoring.RuleFiles() {
		if slices.ContainsFunc(p.Rules, func(s rulefile.Source) bool { return slices.Contains(s.For, kind.FileName()) }) {
			changes = append(changes, tighten.Compare(kind.FileName(), kind.InForce(without), kind.InForce(with))...)
		}
	}
	return slices.DeleteFunc(changes, func(c tighten.Change) bool { return c.Loosens == "" })
}
