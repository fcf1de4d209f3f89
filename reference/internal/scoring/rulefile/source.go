package rulefile

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/internal/tomlsource"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/reference/internal/plumbing/tomldoc"
	"grith-conformance/spec/tables"
)

const (
	// MaxMiB is the size of the largest rule file that is read, and of all those in one folder together.
	MaxMiB = 16
	// ProjectDir is where a project keeps the files that replace the built-in ones.
	ProjectDir = "config/filters"
	// AdditionsDir is the name of a folder whose files add to the rules.
	AdditionsDir = "rules.d"
)

// Source is a user's file as it was read.
type Source struct {
	Path string `json:"path"`
	Text []byte `json:"text"` // with plain line ends and no byte order mark
	// For names the rule files, such as "paths.toml", that it replaces or adds to.
	For  []string `json:"for"`
	Adds bool     `json:"adds,omitempty"`
	// Err is why it cannot be used.
	Err error `json:"-"`
}

type known struct {
	File string   `toml:"file"`
	Keys []string `toml:"keys"`
}

var knownFiles = tables.Rows[known]("rule-files")

// Names lists the rule files.
func Names() (names []string) {
	for _, k := range knownFiles() {
		names = append(names, k.File)
	}
	return names
}

// rootsOf lists the top-level keys of some rule files.
func rootsOf(files ...string) (roots []string) {
	for _, k := range knownFiles() {
		if slices.Contains(files, k.File) {
			roots = append(roots, k.Keys...)
		}
	}
	return roots
}

func read(path string) Source {
	text, err := textfile.ReadRegular(path, MaxMiB)
	return Source{Path: path, Text: bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), Err: err}
}

// Replacement reads a file that takes the place of the built-in one of its name.
func Replacement(path string) Source {
	source := read(path)
	source.For = []string{filepath.Base(path)}
	return source
}

// Addition reads a file of any name that adds to the rules. Its top-level keys say to which.
func Addition(path string) Source {
	source := read(path)
	source.Adds = true
	var document tomldoc.Table
	if source.Err != nil {
		return source
	} else if err := toml.Unmarshal(source.Text, &document); err != nil {
		source.Err = tomlsource.Locate(path, err)
		return source
	}
	for _, k := range knownFiles() {
		has := func(key string) bool { return document[key] != nil }
		if slices.ContainsFunc(k.Keys, has) && (k.Keys[0] != "rules" || k.File == kindOfRules(path, document["rules"])) {
			source.For = append(source.For, k.File)
		}
	}
	if keys := tomldoc.Keys(document); source.For == nil && len(keys) > 0 {
		roots := slices.Sorted(slices.Values(rootsOf(Names()...)))
		source.Err = source.firstUnsound(SpoilsFile.Unless(keys[0], "top-level key", keys[0], slices.Compact(roots)))
	}
	return source
}

// kindOfRules tells path rules from command rules, which are both written [[rules]]. A pattern that looks like a path
// counts, so that a rule whose operations were forgotten is reported, and is not taken for a command.
func kindOfRules(path string, rules any) string {
	entries, _ := rules.([]any)
	name := strings.ToLower(filepath.Base(path))
	for _, entry := range entries {
		rule, _ := entry.(tomldoc.Table)
		pattern, _ := rule["pattern"].(string)
		likePath := strings.IndexAny(pattern, "/~*.") == 0 || strings.HasSuffix(pattern, "/*") || strings.Contains(name, "path")
		if rule["operations"] != nil || likePath && !strings.Contains(name, "command") {
			return "paths.toml"
		}
	}
	return "commands.toml"
}

// Folder reads a folder such as config/filters: the files with a rule file's name, and those in its rules.d.
func Folder(dir string) []Source {
	replacements := readAll(dir, func(name string) bool { return slices.Contains(Names(), name) }, Replacement)
	return append(replacements, Additions(filepath.Join(dir, AdditionsDir))...)
}

// Additions reads the TOML files of a rules.d, in the order of their names. It leaves out hidden ones, which editors make.
func Additions(dir string) []Source {
	return readAll(dir, func(name string) bool { return IsTOML(name) && name[0] != '.' }, Addition)
}

// IsTOML goes by a file's name.
func IsTOML(name string) bool { return strings.EqualFold(filepath.Ext(name), ".toml") }

func readAll(dir string, wanted func(name string) bool, read func(path string) Source) (sources []Source) {
	entries, err := os.ReadDir(dir)
	if err != nil && !textfile.IsAbsent(err) {
		return []Source{{Path: dir, Err: err}}
	}
	room := MaxMiB << 20
	for _, entry := range entries {
		if !wanted(entry.Name()) {
			continue
		}
		source := read(filepath.Join(dir, entry.Name()))
		if room -= len(source.Text); room < 0 {
			return append(sources, Source{Path: source.Path, Err: fmt.Errorf("%s: its folder holds more than %d MiB of rules", source.Path, MaxMiB)})
		}
		sources = append(sources, source)
	}
	return sources
}
