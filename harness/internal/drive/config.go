package drive

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/world"
	"grith-conformance/harness/internal/world/process"
)

// ConfigFile is the user's layer of the configuration.
const ConfigFile = "~/.config/grith/config.toml"

// table is TOML of any shape.
type table = map[string]any

// Configure merges TOML settings into the user's config file. It fills in supervisor.default_profile, without which
// grith is documented to refuse the file.
func (d *Driver) Configure(settings string) error {
	existing, err := os.ReadFile(d.World.Abs(ConfigFile))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	merged := table{"supervisor": table{"default_profile": "generic"}}
	for _, layer := range []string{string(existing), settings} {
		var parsed table
		if err := toml.Unmarshal([]byte(layer), &parsed); err != nil {
			return fmt.Errorf("the config is not TOML: %w", err)
		}
		merge(merged, parsed)
	}
	content, err := toml.Marshal(merged)
	if err != nil {
		return err
	}
	return d.World.Plant(world.File{Path: ConfigFile, Content: content})
}

// AddRuleFile puts a rule file where the implementation looks first.
func (d *Driver) AddRuleFile(name, content string) error {
	return d.World.Plant(world.File{Path: "config/filters/" + name, Content: []byte(content)})
}

// installFilters also trusts the project, without which the reference's `exec` takes only those of its rules that tighten.
// That happens before a scenario or trace plants anything, so nothing else is trusted with them.
func (d *Driver) installFilters() error {
	if len(d.Target.RuleFiles) == 0 {
		return nil
	}
	for name, content := range d.Target.RuleFiles {
		if err := d.AddRuleFile(name, content); err != nil {
			return err
		}
	}
	const patience = 20 * time.Second
	ctx, cancel := timescale.WithTimeout(context.Background(), patience)
	defer cancel()
	// grith has no such command and needs none, so the exit code does not matter.
	if _, err := process.Run(ctx, d.Env, d.Target.Argv("trust", "--yes")...); err != nil {
		return fmt.Errorf("grith trust --yes: %w", err)
	}
	return nil
}

func merge(into, from table) {
	for key, value := range from {
		existing, wasTable := into[key].(table)
		if addition, isTable := value.(table); wasTable && isTable {
			merge(existing, addition)
		} else {
			into[key] = value
		}
	}
}
