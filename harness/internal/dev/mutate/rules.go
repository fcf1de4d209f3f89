package mutate

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"grith-conformance/internal/tomlsource"
)

// RuleMutants removes, in turn, each row of each of the spec's tables that one of the given Go files reads, and changes
// each of its scores by one. Every change keeps the file's length, so that it can be patched into a built program.
func RuleMutants(root string, sources []string) ([]Mutant, error) {
	checkout := os.DirFS(root)
	tables, err := fs.Glob(checkout, "spec/tables/*.toml")
	if err != nil {
		return nil, err
	}
	readers := map[string]string{}
	for _, source := range sources {
		code, err := fs.ReadFile(checkout, source)
		if err != nil {
			return nil, err
		}
		for _, table := range tables {
			if name := strings.TrimSuffix(path.Base(table), ".toml"); strings.Contains(string(code), "("+strconv.Quote(name)) {
				readers[table] = source
			}
		}
	}
	var mutants []Mutant
	for file, reader := range readers {
		content, err := fs.ReadFile(checkout, file)
		if err != nil {
			return nil, err
		}
		table := ruleTable{path: file, reader: reader, source: string(content), names: uniqueNames{}}
		if err := table.scan(); err != nil {
			return nil, fmt.Errorf("%s: %w", file, err)
		}
		mutants = append(mutants, table.mutants...)
	}
	return mutants, nil
}

type ruleTable struct {
	path, source string
	// reader is a Go file that reads the table. The scenarios that run its package are the ones to try.
	reader  string
	names   uniqueNames
	mutants []Mutant
}

func (t *ruleTable) scan() error { return tomlsource.EachItem([]byte(t.source), "rows", t.scanRow) }

func (t *ruleTable) scanRow(row *unstable.Node, _ int) {
	var values []string
	var scores []*unstable.Node
	for entries := row.Children(); entries.Next(); {
		entry := entries.Node()
		if value := entry.Value(); value.Kind == unstable.Float && strings.Contains(string(value.Data), ".") {
			scores = append(scores, entry)
		} else if len(value.Data) > 0 && tomlsource.KeyOf(entry) != "basis" {
			values = append(values, string(value.Data))
		}
	}
	label := strings.Join(values[:min(2, len(values))], " ")
	// A row stands on a line of its own.
	start := int(row.Raw.Offset)
	length := strings.Index(t.source[start:], "\n")
	t.add("without "+label, splice{start, start + length, strings.Repeat(" ", length)}, values)
	for _, entry := range scores {
		units := int(entry.Value().Raw.Offset) + strings.Index(string(entry.Value().Data), ".") - 1
		neighbour := string(t.source[units] ^ 1)
		t.add(fmt.Sprintf("%s with another %s", label, tomlsource.KeyOf(entry)), splice{units, units + 1, neighbour}, values)
	}
}

func (t *ruleTable) add(what string, change splice, hints []string) {
	t.mutants = append(t.mutants, Mutant{
		Kind: Rules, Name: t.names.of(path.Base(t.path) + ": " + what),
		Files: map[string]string{t.path: change.applyTo(t.source)}, file: t.reader, hints: hints,
	})
}
