package config

import (
	"errors"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"grith-conformance/internal/tomlsource"
)

// withOrigins adds to the error of an invalid configuration where each value at fault was set. grith's own messages,
// which come first, name no source, and there may be three files and many variables to search.
func (c *Config) withOrigins(invalid error, layers ...layer) error {
	lines := []string{invalid.Error()}
	for _, key := range c.keysAtFault() {
		if origin := c.originOf(key, layers); origin != "" {
			lines = append(lines, fmt.Sprintf("  %s is set %s", key, origin))
		}
	}
	return errors.New(strings.Join(lines, "\n"))
}

// keysAtFault lists the keys whose default would end or change one of the problems.
func (c *Config) keysAtFault() (keys []string) {
	found := c.problems()
	walk("", reflect.ValueOf(Default()).Elem(), func(key string, standard reflect.Value) {
		trial := *c
		field, _ := trial.field(key)
		field.Set(standard)
		if left := trial.problems(); slices.ContainsFunc(found, func(p string) bool { return !slices.Contains(left, p) }) {
			keys = append(keys, key)
		}
	})
	return keys
}

// originOf names the last source that gives key the value which it has. That need not be the last that names it: a
// variable may not parse, and a project may not be trusted.
func (c *Config) originOf(key string, layers []layer) string {
	agrees := func(source *Config) bool {
		ours, _ := c.field(key)
		theirs, _ := source.field(key)
		return fmt.Sprint(ours) == fmt.Sprint(theirs) // as text, so that NaN equals itself
	}
	quiet, alone := func(string) {}, Default()
	if alone.applyEnvironment(quiet); agrees(alone) {
		for _, v := range slices.Backward(slices.Concat(overrides(), switches())) {
			if v.Key == key && os.Getenv(v.Name) != "" {
				return "by " + v.Name
			}
		}
	}
	for _, l := range slices.Backward(layers) {
		alone = Default()
		_ = alone.apply(l.path, l.text, quiet) // it has loaded before; alone, it may lack half of a pair
		if line, named := tomlsource.LinesOf(l.text)[key]; named && agrees(alone) {
			return fmt.Sprintf("at %s:%d", l.path, line)
		}
	}
	return ""
}
