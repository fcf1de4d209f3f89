package config

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/spec/tables"
)

const (
	projectFile = ".grith/config.toml"
	// maxFileMiB is a hundred times the size of a file that sets every key.
	maxFileMiB = 1
)

// Options are the parts of the command line that bear on the configuration.
type Options struct {
	File     string // --config
	LogLevel string // --log-level
	// Warn is told of each key or variable that is ignored. It may be nil.
	Warn func(message string)
}

// Load applies every layer to the defaults and validates the result. A layer changes only the
// keys that it names.
func Load(opts Options) (*Config, error) {
	paths, err := FindPaths()
	if err != nil {
		return nil, err
	}
	warn := opts.Warn
	if warn == nil {
		warn = func(string) {}
	}
	c := Default()
	for _, path := range []string{paths.UserConfig(), projectFile} {
		if err := c.Overlay(path, warn); err != nil {
			return nil, err
		}
	}
	if opts.File != "" {
		if err := c.applyFile(opts.File, warn); err != nil {
			return nil, err
		}
		c.ExplicitFile = absolute(opts.File)
	}
	c.applyEnvironment(warn)
	if opts.LogLevel != "" {
		c.General.LogLevel = opts.LogLevel
	}
	if err := c.Validate(); err != nil {
		return nil, err
	}
	paths.AuditDir = paths.Expand(c.General.AuditDir)
	c.Paths = paths
	return c, nil
}

// Overlay applies the keys of a file, if there is one, and does not validate the result.
func (c *Config) Overlay(path string, warn func(string)) error {
	err := c.applyFile(path, warn)
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) {
		return nil
	}
	return err
}

func (c *Config) applyFile(path string, warn func(string)) error {
	text, err := readFile(path)
	if err != nil {
		return err
	}
	return c.apply(path, text, warn)
}

func readFile(path string) ([]byte, error) {
	read := textfile.Read
	if path == projectFile {
		read = textfile.ReadRegular
	}
	text, err := read(path, maxFileMiB)
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = fmt.Errorf("configuration error: failed to read %s: %w", path, pathErr.Err)
	}
	return text, err
}

// apply decodes one layer over c. The name is for messages.
func (c *Config) apply(name string, text []byte, warn func(string)) error {
	err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(c)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, e := range unknown.Errors {
			if key := strings.Join(e.Key(), "."); !isInert(key) {
				line, _ := e.Position()
				warn(fmt.Sprintf("%s:%d: unrecognised key `%s` - it is being ignored", name, line, printable.Line(key)))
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
	return nil
}

// explain words a decoding error without the names of Go's types.
func explain(err *toml.DecodeError) string {
	message := strings.TrimPrefix(err.Error(), "toml: ")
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
