package rules

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/internal/tomlsource"
	"grith-conformance/internal/typo"
	"grith-conformance/spec/tables"
)

var fileNames = tables.Column("rule-files", "file")

// Check holds a rule file to its schema in the spec. It names every fault with its line and, where it can, what was meant.
func Check(path, content string) error {
	name, adds := filepath.Base(path), filepath.Base(filepath.Dir(path)) == additionsDir
	if !adds && !slices.Contains(fileNames(), name) {
		return fmt.Errorf("%s: grith reads no rule file of this name; %s", path, typo.Suggest(name, fileNames()))
	}
	var document map[string]any
	if err := toml.Unmarshal([]byte(content), &document); err != nil {
		return tomlsource.Locate(path, err)
	}
	definitions, err := schemas()
	if err != nil {
		return err
	}
	v := validation{definitions: definitions}
	if adds {
		v.check(additionSchema(definitions, document), document, nil)
	} else {
		v.check(definitions[name], document, nil)
	}
	lines := tomlsource.LinesOf([]byte(content))
	slices.SortFunc(v.faults, func(a, b fault) int {
		return cmp.Or(lines.Nearest(a.at)-lines.Nearest(b.at), cmp.Compare(a.text, b.text))
	})
	var faults []error
	for _, f := range v.faults {
		faults = append(faults, fmt.Errorf("%s:%d: %s", path, lines.Nearest(f.at), f.text))
	}
	return errors.Join(faults...)
}

// additionSchema admits the top-level keys of every rule file. Path rules and command rules share one, and only the first
// have operations.
func additionSchema(definitions map[string]*schema, document map[string]any) *schema {
	entries, _ := document["rules"].([]any)
	ofPaths := slices.ContainsFunc(entries, func(entry any) bool {
		keys, _ := entry.(map[string]any)
		return keys["operations"] != nil
	})
	merged := &schema{Properties: map[string]*schema{}, Others: definitions["paths.toml"].Others}
	for _, name := range fileNames() {
		if name != "commands.toml" || !ofPaths {
			maps.Copy(merged.Properties, definitions[name].Properties)
		}
	}
	return merged
}
