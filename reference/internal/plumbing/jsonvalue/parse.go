// Package jsonvalue reads and writes untyped JSON the way calls need it.
//
// It adds three things to package jsontext. A Linux path is any bytes, so a byte
// that is not UTF-8 travels as the escape \udc80 to \udcff and comes back
// unchanged. A text has limits, and its errors a line and column. Output is
// canonical: sorted keys and no needless escapes.
//
// A value is nil, a bool, a string, a json.Number, a []any or a map[string]any.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// The limits of a text. A short one can stand for a great deal of memory: "{}," is three bytes, and a whole struct.
const (
	MaxDepth      = 128
	maxContainers = 50_000
	maxTokens     = 1_000_000 // a command line has at most some 700,000 arguments
)

// rawByteBase plus a byte is the lone surrogate that stands for that byte.
const rawByteBase = 0xdc00

// ErrTooMany is the error for a text with more values than any real one has.
var ErrTooMany = fmt.Errorf("more than %d arrays and objects, or %d values", maxContainers, maxTokens)

// SyntaxError says why a text is not JSON. Column counts bytes.
type SyntaxError struct {
	Cause        string
	Line, Column int
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s at line %d column %d", e.Cause, e.Line, e.Column)
}

// Lenient lets raw bytes through, and has a repeated key keep its last value.
func Lenient() jsonv2.Options {
	return jsonv2.JoinOptions(jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
}

// Decode reads one JSON value into a typed one, unless the text is a *SyntaxError or has ErrTooMany values.
func Decode(text []byte, into any) error {
	if err := check(text); err != nil {
		return err
	}
	return jsonv2.Unmarshal(text, into, Lenient())
}

// Parse is Decode for an untyped value.
func Parse(text []byte) (any, error) {
	if err := check(text); err != nil {
		return nil, err
	}
	return read(jsontext.NewDecoder(bytes.NewBuffer(text), Lenient())), nil
}

func check(text []byte) error {
	in := jsontext.NewDecoder(bytes.NewBuffer(text), Lenient())
	for tokens, containers := 0, 0; tokens == 0 || in.StackDepth() > 0; tokens++ {
		token, err := in.ReadToken()
		if token.Kind() == '{' || token.Kind() == '[' {
			containers++
		}
		switch {
		case err != nil:
			return explain(text, in, err)
		case in.StackDepth() > MaxDepth:
			return fail(text[:in.InputOffset()], "recursion limit exceeded")
		case containers > maxContainers || tokens > maxTokens:
			return ErrTooMany
		}
	}
	if rest := bytes.TrimLeft(text[in.InputOffset():], " \t\r\n"); len(rest) > 0 {
		return fail(text[:len(text)-len(rest)+1], "trailing characters")
	}
	return nil
}

// explain words an error as grith does where the specification fixes the words, and otherwise as the library does.
func explain(text []byte, in *jsontext.Decoder, err error) error {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok || errors.Is(err, io.ErrUnexpectedEOF) {
		inside, _ := in.StackIndex(in.StackDepth())
		return fail(text, "EOF while parsing "+map[jsontext.Kind]string{0: "a value", '{': "an object", '[': "a list"}[inside])
	}
	through := text[:min(int(syntax.ByteOffset)+1, len(text))]
	if word := bytes.TrimLeft(through[in.InputOffset():], " \t\r\n,:"); len(word) > 1 && bytes.ContainsAny(word[:1], "tfn") {
		return fail(through, "expected ident")
	}
	return fail(through, syntax.Err.Error())
}

// fail points at the last byte of through.
func fail(through []byte, cause string) error {
	return &SyntaxError{cause, 1 + bytes.Count(through, []byte("\n")), len(through) - 1 - bytes.LastIndexByte(through, '\n')}
}

// read takes the next value of a text that has passed check, and so meets no error.
func read(in *jsontext.Decoder) any {
	switch in.PeekKind() {
	case '"':
		literal, _ := in.ReadValue()
		return unquote(literal)
	case '[':
		items := []any{}
		members(in, ']', func() { items = append(items, read(in)) })
		return items
	case '{':
		object := map[string]any{}
		members(in, '}', func() {
			key := read(in).(string)
			object[key] = read(in)
		})
		return object
	}
	switch token, _ := in.ReadToken(); token.Kind() {
	case 'n':
		return nil
	case '0':
		return json.Number(token.String())
	default:
		return token.Bool()
	}
}

func members(in *jsontext.Decoder, closing jsontext.Kind, member func()) {
	for _, _ = in.ReadToken(); in.PeekKind() != closing; {
		member()
	}
	_, _ = in.ReadToken()
}

// escapes matches a surrogate pair, or else any one escape.
var escapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.`)
})

// unquote keeps the bytes, raw or escaped, that the library would replace with U+FFFD.
func unquote(literal []byte) string {
	if text, err := jsontext.AppendUnquote(nil, literal); err == nil {
		return string(text)
	}
	return escapes().ReplaceAllStringFunc(string(literal[1:len(literal)-1]), func(escape string) string {
		if n, _ := strconv.ParseUint(escape[2:], 16, 16); rawByteBase+0x80 <= n && n <= rawByteBase+0xff {
			return string([]byte{byte(n)})
		}
		text, _ := jsontext.AppendUnquote(nil, `"`+escape+`"`)
		return string(text)
	})
}
