package config

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"grith-conformance/spec/tables"
)

// setting is a row of the specification's table of keys. Each has a field in Config.
type setting struct {
	Key     string `toml:"key"`
	Default string `toml:"default"` // as TOML; empty for a key that is unset by default
	Meaning string `toml:"meaning"`
}

var settings = tables.Rows[setting]("config-keys")

const defaultFileHeading = `# Settings of grith. Every value below is the built-in default.
#
# Later layers win: these defaults, ~/.config/grith/config.toml, ./.grith/config.toml,
# --config FILE, GRITH_* variables, --log-level. A running daemon keeps the settings it
# started with; run "grith daemon restart" after a change.
`

// Default returns the built-in settings, with no Paths.
func Default() *Config {
	c := &Config{Supervisor: Supervisor{MassDestructionSignal: true}}
	defaults := make(map[string]string, len(settings()))
	for _, s := range settings() {
		defaults[s.Key] = s.Default
	}
	walk("", reflect.ValueOf(c).Elem(), func(key string, field reflect.Value) {
		if text := defaults[key]; text != "" {
			tables.Decode(text, field)
		}
	})
	return c
}

// defaultFile returns a file that sets every key to its default, below a comment that explains it.
func defaultFile() []byte {
	text, current := []byte(defaultFileHeading), ""
	for _, s := range settings() {
		if s.Default == "" {
			// No header: grith refuses an empty [server.tls].
			text = fmt.Appendf(text, "# %s is not set. %s\n", s.Key, s.Meaning)
			continue
		}
		table, name := splitKey(s.Key)
		if table != current {
			text, current = append(text, "\n["+table+"]\n"...), table
		}
		text = append(text, "# "+s.Meaning+"\n"+name+" = "+s.Default+"\n"...)
	}
	return text
}

func isUnsetByDefault(key string) bool {
	return slices.ContainsFunc(settings(), func(s setting) bool { return s.Key == key && s.Default == "" })
}

// splitKey parts a dotted key into its table and its own name.
func splitKey(key string) (table, name string) {
	dot := strings.LastIndexByte(key, '.')
	return key[:dot], key[dot+1:]
}
