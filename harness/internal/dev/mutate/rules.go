package mutate

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// ruleTables are the embedded tables of the filters and of the delegating binaries.
var ruleTables = []string{"reference/internal/scoring/filter/*/*.toml", "reference/internal/supervisor/*/*.toml"}

// RuleMutants removes, in turn, each [[row]] and each item of a list outside one, and changes each score by one. Every
// change keeps the file's length.
func RuleMutants(root string) ([]Mutant, error) {
	var mutants []Mutant
	for _, pattern := range ruleTables {
		paths, err := fs.Glob(os.DirFS(root), pattern)
		if err != nil {
			return nil, err
		}
		for _, path := range paths {
			content, err := os.ReadFile(filepath.Join(root, path))
			if err != nil {
				return nil, err
			}
			table := ruleTable{path: path, source: string(content), names: uniqueNames{}}
			if err := table.scan(); err != nil {
				return nil, fmt.Errorf("%s: %w", path, err)
			}
			mutants = append(mutants, table.mutants...)
		}
	}
	return mutants, nil
}

type ruleTable struct {
	path, source string
	names        uniqueNames
	mutants      []Mutant
}

// section is a [table] or a [[row]], with the texts that it holds and the places of its scores.
type section struct {
	name   string
	isRow  bool
	start  int
	texts  []string
	scores map[string]int
}

func (t *ruleTable) scan() error {
	var parser unstable.Parser
	parser.Reset([]byte(t.source))
	current := section{scores: map[string]int{}}
	for parser.NextExpression() {
		expression := parser.Expression()
		keys := expression.Key()
		keys.Next()
		key := string(keys.Node().Data)
		if expression.Kind == unstable.KeyValue {
			t.scanValue(&current, key, expression.Value())
			continue
		}
		start := strings.LastIndex(t.source[:keys.Node().Raw.Offset], "\n") + 1
		t.finish(current, start)
		current = section{name: key, isRow: expression.Kind == unstable.ArrayTable, start: start, scores: map[string]int{}}
	}
	t.finish(current, len(t.source))
	return parser.Error()
}

func (t *ruleTable) scanValue(s *section, key string, value *unstable.Node) {
	switch value.Kind {
	case unstable.Float:
		if strings.Contains(key, "score") {
			s.scores[key] = int(value.Raw.Offset) + strings.Index(string(value.Data), ".") - 1
		}
	case unstable.String:
		s.texts = append(s.texts, string(value.Data))
	case unstable.Array:
		for items := value.Children(); items.Next(); {
			item := items.Node()
			if item.Kind != unstable.String && item.Kind != unstable.Integer {
				continue
			}
			if s.isRow {
				s.texts = append(s.texts, string(item.Data))
				continue
			}
			start, end := int(item.Raw.Offset), int(item.Raw.Offset+item.Raw.Length)
			if strings.HasPrefix(t.source[end:], ",") {
				end++
			}
			t.add(fmt.Sprintf("%s.%s without %s", s.name, key, item.Data), blank(start, end), string(item.Data))
		}
	}
}

func (t *ruleTable) finish(s section, end int) {
	label := s.name
	if s.isRow && len(s.texts) > 0 {
		label = s.texts[0]
		t.add("without "+label, blank(s.start, end), s.texts...)
	}
	for _, key := range slices.Sorted(maps.Keys(s.scores)) {
		units := s.scores[key]
		changed := string(t.source[units] ^ 1) // the digit next to it
		t.add(fmt.Sprintf("%s with another %s", label, key), splice{units, units + 1, changed}, s.texts...)
	}
}

func blank(start, end int) splice { return splice{start, end, strings.Repeat(" ", end-start)} }

func (t *ruleTable) add(what string, change splice, hints ...string) {
	t.mutants = append(t.mutants, Mutant{
		Kind: Rules, Name: t.names.of(filepath.Base(t.path) + ": " + what),
		Files: map[string]string{t.path: change.applyTo(t.source)}, file: t.path, hints: hints,
	})
}
