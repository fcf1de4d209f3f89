package tomlsource

import "github.com/pelletier/go-toml/v2/unstable"

// EachItem visits the items of the array that text gives to key. A node is valid only during its visit.
func EachItem(text []byte, key string, visit func(item *unstable.Node, line int)) error {
	var parser unstable.Parser
	for parser.Reset(text); parser.NextExpression(); {
		if entry := parser.Expression(); entry.Kind == unstable.KeyValue && KeyOf(entry) == key {
			for items := entry.Value().Children(); items.Next(); {
				visit(items.Node(), parser.Shape(items.Node().Raw).Start.Line)
			}
		}
	}
	return parser.Error()
}

// KeyOf returns the key of a `key = value` entry, up to its first dot.
func KeyOf(entry *unstable.Node) string {
	key := entry.Key()
	key.Next()
	return string(key.Node().Data)
}
