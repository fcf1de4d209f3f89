package config

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/spec/tables"
)

type variable struct {
	Name    string `toml:"variable"`
	Key     string `toml:"key"`
	AlsoOff string `toml:"also_off"`
}

var (
	// overrides are parsed by the type of their key. Their booleans are `true` and `false` only.
	overrides = tables.Rows[variable]("config-variables")
	// switches are off for 0, false and no, and on for any other text.
	switches = tables.Rows[variable]("config-switches")
)

func (c *Config) applyEnvironment(warn func(string)) {
	for _, override := range overrides() {
		text := os.Getenv(override.Name)
		if text == "" {
			continue
		}
		field, _ := c.field(override.Key)
		if err := assign(override.Key, field, text); err != nil {
			warn(fmt.Sprintf("%s is being ignored: %s", override.Name, printable.Line(err.Error())))
		}
	}
	for _, s := range switches() {
		text := strings.ToLower(strings.TrimSpace(os.Getenv(s.Name)))
		if text == "" {
			continue
		}
		on := !slices.Contains([]string{"0", "false", "no", s.AlsoOff}, text)
		if field, hasKey := c.field(s.Key); hasKey {
			field.SetBool(on)
		} else {
			c.Supervisor.MassDestructionSignal = on // the one switch without a key
		}
	}
}
