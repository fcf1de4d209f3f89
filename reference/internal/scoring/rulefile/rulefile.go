// Package rulefile loads the TOML files that configure filters: a user's copy
// if it is sound, else the one built in. Every fault is reported with its line.
//
// A schema is a struct with toml tags. A field tagged `rule:"required"` must be
// present. Keys that the schema lacks are reported and ignored. A schema with a
// SetDefaults method keeps those values for the keys that a user's file omits,
// and one with a Check method has its entries examined.
package rulefile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/reference/internal/plumbing/textfile"
)

// MaxMiB is the size of the largest rule file that is read.
const MaxMiB = 16

// ProjectDir is where rule files are looked for, under the working directory.
const ProjectDir = "config/filters"

// Loader finds rule files. The zero value loads only the built-in copies.
type Loader struct {
	// Dir holds the user's files, usually ProjectDir.
	Dir string
	// Warn, if set, is given each fault as "file:line: cause".
	Warn func(message string)
}

// Warnf reports a fault.
func (l Loader) Warnf(format string, args ...any) {
	if l.Warn != nil {
		l.Warn(fmt.Sprintf(format, args...))
	}
}

// Load returns the user's file of that name, or else the built-in text. Nothing
// is merged. A fault in the built-in text is a bug, and panics.
func Load[T any](l Loader, name string, builtIn []byte) T {
	if file, ok := Override[T](l, name); ok {
		return file.Rules
	}
	return BuiltIn[T](builtIn)
}

// BuiltIn decodes an embedded rule file.
func BuiltIn[T any](text []byte) T {
	var rules T
	if err := toml.Unmarshal(text, &rules); err != nil {
		panic(fmt.Sprintf("built-in rule file: %v", err))
	}
	return rules
}

// File is a user's rule file that loaded.
type File[T any] struct {
	Rules T
	Path  string
	Text  []byte // with plain line ends and no byte order mark
}

// Override returns the user's file of that name, if there is a sound one.
func Override[T any](l Loader, name string) (File[T], bool) {
	if l.Dir == "" {
		return File[T]{}, false
	}
	return Optional[T](l, filepath.Join(l.Dir, name))
}

// Optional returns the file at path, if there is a sound one.
func Optional[T any](l Loader, path string) (File[T], bool) {
	file, err := Read[T](l, path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, syscall.ENOTDIR) {
		l.Warnf("%v; the file is ignored", err)
	}
	return file, err == nil
}

// Read decodes the file at path. The error names the file, line and cause.
func Read[T any](l Loader, path string) (File[T], error) {
	text, err := textfile.ReadRegular(path, MaxMiB)
	if err != nil {
		return File[T]{}, err
	}
	text = bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n"))
	var document map[string]any
	if err := toml.Unmarshal(text, &document); err != nil {
		return File[T]{}, Locate(path, err)
	}
	if fault := check(reflect.TypeFor[T](), document, ""); fault != nil {
		return File[T]{}, fmt.Errorf("%s:%d: %s", path, lineOf(text, fault.table), fault.cause)
	}
	file := File[T]{Path: path, Text: text}
	if schema, ok := any(&file.Rules).(interface{ SetDefaults() }); ok {
		schema.SetDefaults()
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&file.Rules)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		for _, key := range unknown.Errors {
			line, _ := key.Position()
			l.Warnf("%s:%d: unknown key %q is ignored", path, line, strings.Join(key.Key(), "."))
		}
	} else if err != nil {
		return File[T]{}, Locate(path, err)
	}
	if schema, ok := any(&file.Rules).(interface{ Check() []Flaw }); ok {
		for _, flaw := range schema.Check() {
			err := fmt.Errorf("%s:%d: %s", path, lineOf(text, flaw.At), flaw.Cause)
			if flaw.unsound {
				return File[T]{}, err
			}
			l.Warnf("%v", err)
		}
	}
	return file, nil
}

// Locate words an error of decoding TOML as "file:line: cause".
func Locate(path string, err error) error {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	// The library goes on to name a Go type, which means nothing to the file's author.
	if rest, mismatch := strings.CutPrefix(cause, "cannot decode TOML "); mismatch {
		kind, _, _ := strings.Cut(rest, " into ")
		cause = fmt.Sprintf("want %s, not this %s", describeType(rest[strings.LastIndex(rest, " ")+1:]), kind)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		return fmt.Errorf("%s:%d: %s", path, line, cause)
	}
	return fmt.Errorf("%s: %s", path, cause)
}

func describeType(goType string) string {
	switch strings.TrimRight(strings.TrimLeft(goType, "*u"), "0123456789") {
	case "string":
		return "a string"
	case "bool":
		return "true or false"
	case "float":
		return "a number"
	case "int":
		return "a whole number"
	}
	if strings.HasPrefix(goType, "[]") {
		return "a list"
	}
	return "another type of value"
}
