package rules

import (
	"strconv"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lineIndex knows where each table, key and element of a TOML file starts, by its path, such as "/rules/0/score".
type lineIndex struct {
	content string
	offsets map[string]uint32
}

func indexLines(content string) lineIndex {
	index := lineIndex{content, map[string]uint32{}}
	entries := map[string]int{}
	table := ""
	var parser unstable.Parser
	for parser.Reset([]byte(content)); parser.NextExpression(); {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			index.addValue(table, node)
			continue
		}
		table = ""
		for keys := node.Key(); keys.Next(); {
			if table += "/" + string(keys.Node().Data); node.Kind == unstable.ArrayTable && keys.IsLast() {
				index.note(table, keys.Node())
				entries[table]++
			}
			if count := entries[table]; count > 0 {
				table += "/" + strconv.Itoa(count-1)
			}
			index.note(table, keys.Node())
		}
	}
	return index
}

func (index lineIndex) addValue(path string, node *unstable.Node) {
	switch node.Kind {
	case unstable.KeyValue:
		for keys := node.Key(); keys.Next(); {
			path += "/" + string(keys.Node().Data)
			index.note(path, keys.Node())
		}
		index.addValue(path, node.Value())
	case unstable.InlineTable:
		for entries := node.Children(); entries.Next(); {
			index.addValue(path, entries.Node())
		}
	case unstable.Array:
		for i, elements := 0, node.Children(); elements.Next(); i++ {
			index.note(path+"/"+strconv.Itoa(i), elements.Node())
			index.addValue(path+"/"+strconv.Itoa(i), elements.Node())
		}
	}
}

func (index lineIndex) note(path string, node *unstable.Node) {
	if _, seen := index.offsets[path]; !seen && node.Raw.Length > 0 {
		index.offsets[path] = node.Raw.Offset
	}
}

// of returns the line of a value, or of the nearest one around it.
func (index lineIndex) of(path []string) int {
	for ; len(path) > 0; path = path[:len(path)-1] {
		if offset, found := index.offsets["/"+strings.Join(path, "/")]; found {
			return 1 + strings.Count(index.content[:offset], "\n")
		}
	}
	return 1
}
