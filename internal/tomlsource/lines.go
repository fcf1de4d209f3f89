// Package tomlsource finds what decoding a TOML file loses, such as the line of a value, so that a message can point at it.
package tomlsource

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// Lines has the line of each table, entry and key of a file, under names such as "meta_rules[1].conditions[0].filter".
type Lines map[string]int

// LinesOf needs text that is known to parse.
func LinesOf(text []byte) Lines {
	finder := lineFinder{text: text, found: Lines{}, entries: map[string]int{}, line: 1}
	var parser unstable.Parser
	table := ""
	for parser.Reset(text); parser.NextExpression(); {
		if node := parser.Expression(); node.Kind == unstable.KeyValue {
			finder.value(finder.key(table, node), node.Value())
		} else {
			table = finder.key("", node)
		}
	}
	return finder.found
}

// Nearest gives the line of name, or else of what lies around it, or else 1.
func (l Lines) Nearest(name string) int {
	for ; name != ""; name = name[:max(strings.LastIndexAny(name, ".["), 0)] {
		if line, found := l[name]; found {
			return line
		}
	}
	return 1
}

type lineFinder struct {
	text    []byte
	found   Lines
	entries map[string]int // how many entries each array of tables has so far
	// line is that of the offset reached. Nodes come in order, so the text is counted through once.
	line, reached int
}

func (f *lineFinder) note(name string, node *unstable.Node) {
	if offset := int(node.Raw.Offset); offset > f.reached {
		f.line, f.reached = f.line+bytes.Count(f.text[f.reached:offset], []byte("\n")), offset
	}
	f.found[name] = f.line
}

// key notes a header or a key that lies under the table name, and returns its whole name.
func (f *lineFinder) key(name string, node *unstable.Node) string {
	for parts := node.Key(); parts.Next(); {
		name = strings.TrimPrefix(name+"."+string(parts.Node().Data), ".")
		if _, seen := f.found[name]; !seen {
			f.note(name, parts.Node())
		}
		if node.Kind == unstable.ArrayTable && parts.IsLast() {
			f.entries[name]++
		}
		if count := f.entries[name]; count > 0 {
			name = fmt.Sprintf("%s[%d]", name, count-1)
		}
		if parts.IsLast() {
			f.note(name, parts.Node())
		}
	}
	return name
}

func (f *lineFinder) value(name string, node *unstable.Node) {
	for i, children := 0, node.Children(); children.Next(); i++ {
		if child := children.Node(); node.Kind == unstable.InlineTable {
			f.value(f.key(name, child), child.Value())
		} else {
			item := fmt.Sprintf("%s[%d]", name, i)
			f.note(item, child)
			f.value(item, child)
		}
	}
}
