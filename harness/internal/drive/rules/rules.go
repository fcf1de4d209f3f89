// Package rules reads a folder of grith's rule files, as far as diff needs: to refuse one that grith would silently
// ignore, and to learn the rules' ids and patterns.
package rules

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/harness/internal/drive"
)

// Kind is what a rule's pattern is matched against.
type Kind int

// The kinds.
const (
	Path Kind = iota
	Command
	Regex
	Domain
)

// Rule is one row of a table.
type Rule struct {
	// Filter and ID are how a verdict names the rule. A domain has neither, and a meta-rule no pattern.
	Filter, ID string
	Kind       Kind
	Pattern    string
}

// Folder is a set of rule files that replace an implementation's own.
type Folder struct {
	// Files maps each file's name to its content.
	Files map[string]string
	Rules []Rule
}

// document has the keys of every rule file that matter here. A nil one is absent.
type document struct {
	Rules     *[]row `toml:"rules"`
	Patterns  *[]row `toml:"patterns"`
	MetaRules *[]row `toml:"meta_rules"`

	KnownSafe      *domains  `toml:"known_safe"`
	KnownMalicious *domains  `toml:"known_malicious"`
	Egress         *domains  `toml:"egress"`
	Containment    *struct{} `toml:"containment"`
	DLP            *struct{} `toml:"dlp"`
	Canary         *struct{} `toml:"canary"`
}

type row struct {
	ID, Pattern, Regex, Severity, Message *string
	Score                                 *float64
	Operations                            *[]string
}

type domains struct {
	Domains []string `toml:"domains"`
	Trusted []string `toml:"trusted_domains"`
	Blocked []string `toml:"blocked_domains"`
}

// Load reads the TOML files of dir. An empty dir names no folder, and gives no files.
func Load(dir string) (Folder, error) {
	var folder Folder
	if dir == "" {
		return folder, nil
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return folder, err
	}
	var paths []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".toml" {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	if len(paths) == 0 {
		return folder, fmt.Errorf("%s holds no rule file, such as paths.toml", dir)
	}
	if folder.Files, err = drive.ReadRuleFiles(paths); err != nil {
		return folder, err
	}
	for _, name := range slices.Sorted(maps.Keys(folder.Files)) {
		if err := folder.add(name); err != nil {
			return folder, drive.Locate(filepath.Join(dir, name), err)
		}
	}
	return folder, nil
}

func (f *Folder) add(name string) error {
	var d document
	if err := toml.Unmarshal([]byte(f.Files[name]), &d); err != nil {
		return err
	}
	switch name {
	case "paths.toml":
		return f.addRows("rules", d.Rules, Rule{Filter: "path-match", Kind: Path}, "id", "pattern", "operations", "score", "severity", "message")
	case "commands.toml":
		return f.addRows("rules", d.Rules, Rule{Filter: "command", Kind: Command}, "id", "pattern", "score", "severity", "message")
	case "secrets.toml":
		return f.addRows("patterns", d.Patterns, Rule{Filter: "secret-scan", Kind: Regex}, "id", "regex", "score", "severity", "message")
	case "meta_rules.toml":
		return f.addRows("meta_rules", d.MetaRules, Rule{Filter: "meta-rule"}, "id", "message")
	case "domains.toml":
		f.addDomains(d.KnownSafe, d.KnownMalicious)
		return requireRoot("known_safe or known_malicious", d.KnownSafe != nil || d.KnownMalicious != nil)
	case "egress.toml":
		f.addDomains(d.Egress)
		return requireRoot("egress", d.Egress != nil)
	case "containment.toml":
		return requireRoot("containment", d.Containment != nil)
	case "dlp.toml":
		return requireRoot("dlp", d.DLP != nil)
	case "canary.toml":
		return requireRoot("canary", d.Canary != nil)
	case "capabilities.toml", "allowlist.toml":
		return nil
	}
	return errors.New("grith reads no rule file of this name")
}

func requireRoot(key string, present bool) error {
	if present {
		return nil
	}
	return fmt.Errorf("the root key %s is missing", key)
}

func (f *Folder) addRows(root string, rows *[]row, rule Rule, required ...string) error {
	if rows == nil {
		return requireRoot(root, false)
	}
	for i, r := range *rows {
		present := map[string]bool{
			"id": r.ID != nil, "pattern": r.Pattern != nil, "regex": r.Regex != nil, "operations": r.Operations != nil,
			"score": r.Score != nil, "severity": r.Severity != nil, "message": r.Message != nil,
		}
		if missing := slices.IndexFunc(required, func(key string) bool { return !present[key] }); missing >= 0 {
			return fmt.Errorf("entry %d of [[%s]] has no %s", i+1, root, required[missing])
		}
		rule.ID = *r.ID
		if slices.Contains(required, "regex") {
			rule.Pattern = *r.Regex
		} else if slices.Contains(required, "pattern") {
			rule.Pattern = *r.Pattern
		}
		f.Rules = append(f.Rules, rule)
	}
	return nil
}

func (f *Folder) addDomains(tables ...*domains) {
	for _, table := range tables {
		if table == nil {
			continue
		}
		for _, domain := range slices.Concat(table.Domains, table.Trusted, table.Blocked) {
			f.Rules = append(f.Rules, Rule{Kind: Domain, Pattern: domain})
		}
	}
}
