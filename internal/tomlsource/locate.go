package tomlsource

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Locate words an error of decoding TOML as "file:line: cause".
func Locate(path string, err error) error {
	cause := Cause(err)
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

// Cause is the library's message for an error, without its position.
func Cause(err error) string {
	cause := strings.TrimPrefix(err.Error(), "toml: ")
	// The library shows the first byte of such a character as if it were one, so a no-break space becomes Â.
	if leadByte := regexp.MustCompile(`U\+00[C-F][0-9A-F]( '.')?`); leadByte.MatchString(cause) {
		return leadByte.ReplaceAllString(cause, "<not ASCII>") + "; is it a no-break space or a curly quote, pasted from a document?"
	}
	return cause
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
