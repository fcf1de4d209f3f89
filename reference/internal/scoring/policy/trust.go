package policy

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/atomicfile"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/reference/internal/plumbing/tomldoc"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// Standing says whether the user has trusted a project.
type Standing uint8

// The standings.
const (
	Untrusted Standing = iota
	// Lapsed is a project whose files have changed since it was trusted. It counts as untrusted.
	Lapsed
	Trusted
)

// String follows the project's name in a sentence.
func (s Standing) String() string {
	return [...]string{"is not trusted", "has changed since you trusted it", "is trusted"}[s]
}

const storeVersion = 1

type store struct {
	Version  int              `toml:"version" rule:"required"`
	Projects []trustedProject `toml:"projects"`
}

type trustedProject struct {
	Path   string            `toml:"path" rule:"required"`
	Hashes map[string]string `toml:"sha256" rule:"required"`
}

// storePath lies in the one folder that no variable or setting moves, and that a supervised tool cannot write to.
func storePath(paths config.Paths) string {
	return filepath.Join(paths.ConfigDir(), "trusted_projects.toml")
}

func readStore(path string) (store, error) {
	file, err := rulefile.Read[store](path)
	switch {
	case textfile.IsAbsent(err):
		return store{}, nil
	case err != nil:
		return store{}, fmt.Errorf("%w\nMend that file, or delete it and trust your projects again", err)
	case file.Rules.Version > storeVersion:
		return store{}, fmt.Errorf("%s has version %d, and this program reads version %d", path, file.Rules.Version, storeVersion)
	}
	return file.Rules, nil
}

func (p *Project) lookUp(paths config.Paths) error {
	saved, err := readStore(storePath(paths))
	if i := slices.IndexFunc(saved.Projects, p.is); i >= 0 {
		p.Standing = Lapsed
		if maps.Equal(saved.Projects[i].Hashes, p.Hashes()) {
			p.Standing = Trusted
		}
	}
	if p.Settings != nil {
		p.Settings.Trusted = p.Standing == Trusted
	}
	return err
}

func (p *Project) is(saved trustedProject) bool { return saved.Path == p.Root() }

// Trust remembers the project's files as they were read.
func (p *Project) Trust(paths config.Paths) error {
	entry := trustedProject{p.Root(), p.Hashes()}
	for _, path := range slices.AppendSeq([]string{entry.Path}, maps.Keys(entry.Hashes)) {
		if !utf8.ValidString(path) {
			return fmt.Errorf("the path %q is not UTF-8, so it cannot be saved", path)
		}
	}
	return p.save(paths, entry)
}

// Forget takes the trust back.
func (p *Project) Forget(paths config.Paths) error { return p.save(paths) }

func (p *Project) save(paths config.Paths, entry ...trustedProject) error {
	path := storePath(paths)
	defer atomicfile.Lock(path)()
	saved, err := readStore(path)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, tomldoc.Encode(store{storeVersion, append(slices.DeleteFunc(saved.Projects, p.is), entry...)}))
}
