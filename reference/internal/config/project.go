package config

import (
	"cmp"
	"path/filepath"
	"slices"

	"grith-conformance/reference/internal/config/tighten"
	"grith-conformance/reference/internal/plumbing/textfile"
)

// ProjectFile is where a project keeps its settings.
const ProjectFile = ".grith/config.toml"

// ProjectLayer is a project's file of settings, as it was read.
type ProjectLayer struct {
	Path string
	Text []byte
	// Trusted lets it loosen and move things. Otherwise it can only tighten.
	Trusted bool
}

// ReadProjectLayer reads the settings of the project in dir. It returns nil if there are none.
func ReadProjectLayer(dir string) (*ProjectLayer, error) {
	path := filepath.Join(dir, ProjectFile)
	text, err := readFile(path, textfile.ReadRegular)
	if textfile.IsAbsent(err) {
		return nil, nil
	}
	return &ProjectLayer{Path: path, Text: text}, err
}

// ProjectEffect is what a project's settings do to a configuration.
type ProjectEffect struct {
	without, asWritten *Config
	// Changes lead from WithoutProject to AsWritten, and Applied are those of them that are in force.
	Changes, Applied []tighten.Change
	// Inherited says that the settings are those of a directory above the working one.
	Inherited bool
}

// WithoutProject returns what the configuration would be if the project had no settings.
func (c *Config) WithoutProject() *Config { return cmp.Or(c.Project.without, c) }

// AsWritten returns what it would be if the project were trusted. It has not been validated.
func (c *Config) AsWritten() *Config { return cmp.Or(c.Project.asWritten, c) }

// withProject returns the configuration in force, given those with no project and with all of it. It has not been validated.
func withProject(without, asWritten *Config, layer *ProjectLayer) (*Config, error) {
	effect := ProjectEffect{without: without, asWritten: asWritten, Changes: tighten.Compare(FileName, without, asWritten)}
	effect.Inherited = layer.Path != ProjectFile
	effect.Applied = slices.DeleteFunc(slices.Clone(effect.Changes), func(c tighten.Change) bool { return !layer.Trusted && c.Loosens != "" })
	c, err := without.overlaid(tighten.TOML(effect.Applied))
	if err != nil {
		return nil, err
	}
	c.Project = effect
	return c, nil
}

// With returns a copy of c with a further layer, validated.
func (c *Config) With(layer []byte) (*Config, error) {
	changed, err := c.overlaid(layer)
	if err != nil {
		return nil, err
	}
	return changed, changed.Validate()
}

func (c *Config) overlaid(layer []byte) (*Config, error) {
	changed := *c
	changed.Supervisor.Trust.AdditionalProjectRoots = slices.Clone(c.Supervisor.Trust.AdditionalProjectRoots)
	if err := changed.apply(ProjectFile, layer, func(string) {}); err != nil {
		return nil, err
	}
	changed.Paths.AuditDir = changed.Paths.Expand(changed.General.AuditDir)
	return &changed, nil
}
