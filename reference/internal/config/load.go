package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/internal/tomlsource"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/spec/tables"
)

// maxFileMiB is a hundred times the size of a file that sets every key.
const maxFileMiB = 1

// Options are the parts of the command line that bear on the configuration.
type Options struct {
	File     string // --config
	LogLevel string // --log-level
	// Project is the project's layer, if it has one.
	Project *ProjectLayer
	// Warn is told of each key or variable that is ignored. It may be nil.
	Warn func(message string)
}

// layer is a file of settings. Each is read once, since --config may name a pipe.
type layer struct {
	path string
	text []byte
}

// Load applies every layer to the defaults and validates the result. A layer changes only the
// keys that it names.
func Load(opts Options) (*Config, error) {
	paths, err := FindPaths()
	if err != nil {
		return nil, err
	}
	user, project, explicit := layer{path: paths.UserConfig()}, layer{}, layer{path: opts.File}
	if user.text, err = readFile(user.path, textfile.Read); err != nil && !textfile.IsAbsent(err) {
		return nil, err
	}
	if opts.Project != nil {
		project = layer{opts.Project.Path, opts.Project.Text}
	}
	if opts.File != "" {
		if explicit.text, err = readFile(opts.File, textfile.Read); err != nil {
			return nil, err
		}
	}
	asWritten, err := opts.stack(paths, user, project, explicit)
	if err != nil {
		return nil, err
	}
	c := asWritten
	if opts.Project != nil {
		opts.Warn = nil // it has been told
		without, err := opts.stack(paths, user, explicit)
		if err != nil {
			return nil, err
		}
		if c, err = withProject(without, asWritten, opts.Project); err != nil {
			return nil, err
		}
	}
	if err := c.Validate(); err != nil {
		return c, c.withOrigins(err, user, project, explicit)
	}
	return c, nil
}

// stack applies the files, the environment and the command line to the defaults.
func (o Options) stack(paths Paths, layers ...layer) (*Config, error) {
	warn := o.Warn
	if warn == nil {
		warn = func(string) {}
	}
	c := Default()
	for _, l := range layers {
		if err := c.apply(l.path, l.text, warn); err != nil {
			return nil, err
		}
	}
	c.applyEnvironment(warn)
	if o.LogLevel != "" {
		c.General.LogLevel = o.LogLevel
	}
	if o.File != "" {
		c.ExplicitFile = absolute(o.File)
	}
	c.Paths = paths
	c.Paths.AuditDir = paths.Expand(c.General.AuditDir)
	return c, nil
}

// Overlay applies the keys of a file, if there is one, and does not validate the result.
func (c *Config) Overlay(path string, warn func(string)) error {
	text, err := readFile(path, textfile.Read)
	if textfile.IsAbsent(err) {
		return nil
	} else if err != nil {
		return err
	}
	return c.apply(path, text, warn)
}

func readFile(path string, read func(path string, limitMiB int) ([]byte, error)) ([]byte, error) {
	text, err := read(path, maxFileMiB)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("configuration error: failed to read %s: %w", path, pathErr.Err)
	}
	return text, err
}

// apply decodes one layer over c. The name is for messages.
func (c *Config) apply(name string, text []byte, warn func(string)) error {
	if len(text) == 0 {
		return nil
	}
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, e := range unknown.Errors {
			if key := strings.Join(e.Key(), "."); !isInert(key) && !choosesRelease(key) {
				line, _ := e.Position()
				warn(fmt.Sprintf("%s:%d: %s", name, line, whyIgnored(printable.Line(key))))
			}
		}
		err = nil
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := bad.Position()
		err = fmt.Errorf("TOML parse error at line %d, column %d: %s", line, column, printable.Line(explain(bad)))
	}
	if err == nil {
		err = c.Server.TLS.checkPair()
	}
	if err != nil {
		return fmt.Errorf("configuration error: failed to parse %s: %w", name, err)
	}
	for _, key := range c.dropLaterKeys() {
		warn(fmt.Sprintf("%s: %s (it came after grith %s)", name, whyIgnored(key), tables.Release()))
	}
	return nil
}

// explain words a decoding error without the names of Go's types.
func explain(err *toml.DecodeError) string {
	message := tomlsource.Cause(err)
	key := strings.Join(err.Key(), ".")
	if field, ok := new(Config).field(key); ok && strings.HasPrefix(message, "cannot ") {
		return fmt.Sprintf("%s must be %s", key, describe(field))
	}
	return message
}

// inertKeys are in the file that grith itself writes, but are out of scope or never read. They
// and the keys beneath them load without a warning.
var inertKeys = tables.Rows[setting]("config-inert-keys")

func isInert(key string) bool {
	return slices.ContainsFunc(inertKeys(), func(inert setting) bool {
		return key == inert.Key || strings.HasPrefix(key, inert.Key+".")
	})
}
