// Package rules reads a folder of grith's rule files: to refuse what grith would pass over in silence, such as a rule
// that can never match, and to learn the rules' ids and patterns.
package rules

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/harness/internal/textfile"
)

// Kind is what a rule's pattern stands for.
type Kind int

// The kinds. Those after Port occur only in the spec's tables.
const (
	Path Kind = iota
	Command
	Regex
	Domain
	Port
	Place
	Ending
	Scheme
	Program
)

// Rule is one row of a table, or one item of a list.
type Rule struct {
	// Filter and ID are how a verdict names the rule. An item of a list has neither.
	Filter, ID string
	Kind       Kind
	Pattern    string
	// File is the rule's file, and Effect the rest of its row, by which a changed rule is told from its former self.
	File, Effect string
}

// Folder is a set of rule files for an implementation's config/filters.
type Folder struct {
	// Files maps each file's name to its content.
	Files map[string]string
	Rules []Rule
}

// ErrFaulty marks a folder that could be read, but whose rules would not all take effect as written.
var ErrFaulty = errors.New("faulty rule files")

// additionsDir is the folder, among the rule files, whose files of any name add to the rules and replace none.
const additionsDir = "rules.d"

// Adds reports whether the rule joins its filter's table, and is not of a file that replaces it.
func (r Rule) Adds() bool { return filepath.Dir(r.File) == additionsDir }

// Load reads the TOML files of dir and of its rules.d. With ErrFaulty, the folder still holds every file.
func Load(dir string) (Folder, error) {
	folder := Folder{Files: map[string]string{}}
	var faults []error
	for _, within := range []string{".", additionsDir} {
		entries, err := os.ReadDir(filepath.Join(dir, within))
		if err != nil && (within == "." || !errors.Is(err, fs.ErrNotExist)) {
			return folder, err
		}
		for _, entry := range entries {
			name := filepath.Join(within, entry.Name())
			if !strings.EqualFold(filepath.Ext(name), ".toml") || strings.HasPrefix(entry.Name(), ".") {
				continue
			}
			if folder.Files[name], err = textfile.Read(filepath.Join(dir, name)); err != nil {
				return folder, err
			}
			faults = append(faults, Check(filepath.Join(dir, name), folder.Files[name]))
			folder.Rules = append(folder.Rules, rulesOf(name, folder.Files[name])...)
		}
	}
	if len(folder.Files) == 0 {
		return folder, fmt.Errorf("%s holds no rule file, such as paths.toml", dir)
	}
	if err := errors.Join(faults...); err != nil {
		return folder, fmt.Errorf("%w:\n%w", ErrFaulty, err)
	}
	return folder, nil
}

// Changed returns the rules that only one of two folders has in that form.
func Changed(a, b Folder) []Rule {
	onlyIn := func(one, other Folder) []Rule {
		return slices.DeleteFunc(slices.Clone(one.Rules), func(r Rule) bool { return slices.Contains(other.Rules, r) })
	}
	return append(onlyIn(a, b), onlyIn(b, a)...)
}

// document has the keys of the rule files that hold patterns.
type document struct {
	Rules, Patterns, Allow, Deny []row
	DLP                          struct{ Patterns []row }
	KnownSafe                    lists `toml:"known_safe"`
	KnownMalicious               lists `toml:"known_malicious"`
	Egress                       lists
}

type row struct {
	ID, Pattern, Regex  string
	Score               float64
	Operations, Exclude []string
}

type lists struct {
	Domains      []string
	Trusted      []string `toml:"trusted_domains"`
	Blocked      []string `toml:"blocked_domains"`
	BlockedPorts []int    `toml:"blocked_ports"`
	ReviewPorts  []int    `toml:"review_ports"`
}

func rulesOf(file, content string) (found []Rule) {
	var d document
	_ = toml.Unmarshal([]byte(content), &d) // Check reports a faulty file
	addRows := func(filter string, kind Kind, rows []row) {
		for _, r := range rows {
			found = append(found, Rule{filter, r.ID, kind, r.Pattern + r.Regex, file, fmt.Sprint(r.Score, r.Operations, r.Exclude)})
		}
	}
	if !slices.ContainsFunc(d.Rules, func(r row) bool { return r.Operations != nil }) {
		addRows("command", Command, d.Rules)
	} else {
		addRows("path-match", Path, d.Rules)
	}
	addRows("secret-scan", Regex, d.Patterns)
	addRows("", Regex, d.DLP.Patterns)
	addRows("", Path, slices.Concat(d.Allow, d.Deny))
	for i, list := range [][]string{d.KnownSafe.Domains, d.KnownMalicious.Domains, d.Egress.Trusted, d.Egress.Blocked} {
		for _, domain := range list {
			found = append(found, Rule{Kind: Domain, Pattern: domain, File: file, Effect: fmt.Sprint(i)})
		}
	}
	for i, list := range [][]int{d.Egress.BlockedPorts, d.Egress.ReviewPorts} {
		for _, port := range list {
			found = append(found, Rule{Kind: Port, Pattern: fmt.Sprint(port), File: file, Effect: fmt.Sprint(i)})
		}
	}
	return found
}
