package tomlsource

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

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
