package memory

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/internal/tomlsource"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/atomicfile"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/reference/internal/scoring/rulefile"
)

const learnedVersion = 1

type learnedFile struct {
	Version int           `toml:"version"`
	Rules   []learnedRule `toml:"rules"`
}

type learnedRule struct {
	// A rule has a profile, or else is the standing grant of a program.
	Profile string    `toml:"profile,omitempty"`
	Program string    `toml:"program,omitempty"`
	Pattern Grant     `toml:"pattern"`
	Created time.Time `toml:"created_at"`
}

// Learnable reports whether a grant may outlive its session. One for a sensitive
// path never does, and TOML cannot hold a name that is not UTF-8.
func (g Grant) Learnable() bool {
	kind, target, _ := strings.Cut(string(g), ":")
	switch Grant(kind + ":") {
	case ReadGrant, WriteGrant:
		return utf8.ValidString(target) && paths.Of(target) == paths.Ordinary
	case HostGrant, ExecGrant, CommandGrant:
		return utf8.ValidString(target)
	}
	return false
}

// Learned returns the rules saved for a profile. A missing file holds none.
func Learned(path, profile string) ([]Grant, error) {
	file, err := readLearned(path)
	var grants []Grant
	for _, rule := range file.Rules {
		if rule.Profile == profile && rule.Program == "" && rule.Pattern.Learnable() {
			grants = append(grants, rule.Pattern)
		}
	}
	return grants, err
}

func readLearned(path string) (learnedFile, error) {
	text, err := textfile.ReadRegular(path, rulefile.MaxMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return learnedFile{}, nil
	}
	if err != nil {
		return learnedFile{}, err
	}
	file, err := parseLearned(text)
	if err != nil {
		return learnedFile{}, tomlsource.Locate(path, err)
	}
	return file, nil
}

func parseLearned(text []byte) (learnedFile, error) {
	var file learnedFile
	err := toml.Unmarshal(text, &file)
	if file.Version > learnedVersion {
		return file, fmt.Errorf("version %d is newer than this program reads (%d)", file.Version, learnedVersion)
	}
	return file, err
}

// Learn saves a rule for later sessions of a profile.
func Learn(path, profile string, grant Grant) error {
	return save(path, learnedRule{Profile: profile, Pattern: grant})
}

func save(path string, rule learnedRule) error {
	return rewrite(path, func(rules []learnedRule) []learnedRule {
		if slices.ContainsFunc(rules, func(r learnedRule) bool {
			return r.Profile == rule.Profile && r.Program == rule.Program && r.Pattern == rule.Pattern
		}) {
			return rules
		}
		rule.Created = time.Now().UTC().Truncate(time.Second)
		return append(rules, rule)
	})
}

// rewrite adds or removes rules. It leaves a file that it cannot read as it is.
func rewrite(path string, change func([]learnedRule) []learnedRule) error {
	defer atomicfile.Lock(path)()
	file, err := readLearned(path)
	if err != nil {
		return err
	}
	before := len(file.Rules)
	if file.Version, file.Rules = learnedVersion, change(file.Rules); len(file.Rules) == before {
		return nil
	}
	text, err := toml.Marshal(file)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, text)
}
