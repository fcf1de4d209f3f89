// Package jsonvalue reads and writes untyped JSON the way calls need it.
//
// It differs from encoding/json in three ways. A Linux path is any bytes, so a
// byte that is not UTF-8 travels as the escape \udc80 to \udcff and comes back
// unchanged. Syntax errors give a line and column in the words that grith's
// manual shows. Output is canonical: sorted keys and no needless escapes.
//
// A value is nil, a bool, a string, a json.Number, a []any or a map[string]any.
package jsonvalue

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strconv"
	"unicode/utf16"
	"unicode/utf8"
)

// MaxDepth is the deepest nesting of arrays and objects that Parse accepts.
const MaxDepth = 128

// rawByteBase plus a byte is the lone surrogate that stands for that byte.
const rawByteBase = 0xdc00

// SyntaxError says why a text is not JSON. Column counts bytes.
type SyntaxError struct {
	Cause        string
	Line, Column int
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s at line %d column %d", e.Cause, e.Line, e.Column)
}

// Parse reads one JSON value. A repeated key keeps its last value.
// The error is a *SyntaxError.
func Parse(text []byte) (any, error) {
	p := parser{text: text}
	value, err := p.value(0)
	if err != nil {
		return nil, err
	}
	if _, more := p.next(); more {
		return nil, p.fail("trailing characters")
	}
	return value, nil
}

type parser struct {
	text []byte
	read int // bytes consumed; an error points at the last of them
}

func (p *parser) fail(cause string) error {
	before := p.text[:p.read]
	return &SyntaxError{
		Cause:  cause,
		Line:   1 + bytes.Count(before, []byte("\n")),
		Column: len(before) - 1 - bytes.LastIndexByte(before, '\n'),
	}
}

// next consumes white space and the byte after it.
func (p *parser) next() (byte, bool) {
	for p.read < len(p.text) {
		c := p.text[p.read]
		p.read++
		if c != ' ' && c != '\n' && c != '\t' && c != '\r' {
			return c, true
		}
	}
	return 0, false
}

// accept consumes the next byte if it is one of set.
func (p *parser) accept(set string) bool {
	for i := 0; p.read < len(p.text) && i < len(set); i++ {
		if p.text[p.read] == set[i] {
			p.read++
			return true
		}
	}
	return false
}

func (p *parser) value(depth int) (any, error) {
	c, ok := p.next()
	switch {
	case !ok:
		return nil, p.fail("EOF while parsing a value")
	case c == '"':
		return p.quoted()
	case (c == '{' || c == '[') && depth == MaxDepth:
		return nil, p.fail("recursion limit exceeded")
	case c == '{':
		return p.object(depth + 1)
	case c == '[':
		return p.array(depth + 1)
	case c == 't':
		return true, p.ident("true")
	case c == 'f':
		return false, p.ident("false")
	case c == 'n':
		return nil, p.ident("null")
	case c == '-' || '0' <= c && c <= '9':
		p.read--
		return p.number()
	}
	return nil, p.fail("expected value")
}

// ident reads a word whose first letter has been consumed.
func (p *parser) ident(word string) error {
	for i := 1; i < len(word); i++ {
		if p.read == len(p.text) {
			return p.fail("EOF while parsing a value")
		}
		if p.read++; p.text[p.read-1] != word[i] {
			return p.fail("expected ident")
		}
	}
	return nil
}

func (p *parser) number() (any, error) {
	start := p.read
	for p.accept("0123456789+-.eE") {
	}
	digits := p.text[start:p.read]
	if !json.Valid(digits) {
		return nil, p.fail("invalid number")
	}
	return json.Number(digits), nil
}

// members calls member at the start of each element, up to the closing byte.
func (p *parser) members(closing byte, kind string, member func() error) error {
	for first := true; ; first = false {
		c, ok := p.next()
		switch {
		case !ok:
			return p.fail("EOF while parsing " + kind)
		case c == closing:
			return nil
		case !first && c != ',':
			return p.fail("expected `,` or `" + string(closing) + "`")
		case !first:
			if c, ok = p.next(); !ok {
				return p.fail("EOF while parsing a value")
			} else if c == closing {
				return p.fail("trailing comma")
			}
		}
		p.read--
		if err := member(); err != nil {
			return err
		}
	}
}

func (p *parser) array(depth int) (any, error) {
	items := []any{}
	err := p.members(']', "a list", func() error {
		item, err := p.value(depth)
		items = append(items, item)
		return err
	})
	return items, err
}

func (p *parser) object(depth int) (any, error) {
	object := map[string]any{}
	err := p.members('}', "an object", func() error {
		if c, _ := p.next(); c != '"' {
			return p.fail("key must be a string")
		}
		key, err := p.quoted()
		if err != nil {
			return err
		}
		if c, ok := p.next(); !ok {
			return p.fail("EOF while parsing an object")
		} else if c != ':' {
			return p.fail("expected `:`")
		}
		object[key], err = p.value(depth)
		return err
	})
	return object, err
}

// quoted reads a string whose opening quote has been consumed.
func (p *parser) quoted() (string, error) {
	var decoded []byte
	for start := p.read; p.read < len(p.text); {
		c := p.text[p.read]
		p.read++
		switch {
		case c == '"' && decoded == nil:
			return string(p.text[start : p.read-1]), nil
		case c == '"':
			return string(append(decoded, p.text[start:p.read-1]...)), nil
		case c < ' ':
			return "", p.fail(`control character (\u0000-\u001F) found while parsing a string`)
		case c == '\\':
			var err error
			if decoded, err = p.escape(append(decoded, p.text[start:p.read-1]...)); err != nil {
				return "", err
			}
			start = p.read
		}
	}
	return "", p.fail("EOF while parsing a string")
}

func (p *parser) escape(decoded []byte) ([]byte, error) {
	if p.read == len(p.text) {
		return nil, p.fail("EOF while parsing a string")
	}
	c := p.text[p.read]
	p.read++
	if i := bytes.IndexByte([]byte(`"\/bfnrt`), c); i >= 0 {
		return append(decoded, "\"\\/\b\f\n\r\t"[i]), nil
	}
	if c != 'u' {
		return nil, p.fail("invalid escape")
	}
	r, err := p.hexRune()
	switch {
	case err != nil:
		return nil, err
	case rawByteBase+utf8.RuneSelf <= r && r <= rawByteBase+0xff:
		return append(decoded, byte(r-rawByteBase)), nil
	case !utf16.IsSurrogate(r):
		return utf8.AppendRune(decoded, r), nil
	}
	if p.accept(`\`) && p.accept("u") {
		low, err := p.hexRune()
		if err != nil {
			return nil, err
		}
		if r = utf16.DecodeRune(r, low); r != utf8.RuneError {
			return utf8.AppendRune(decoded, r), nil
		}
	}
	return nil, p.fail("lone leading surrogate in hex escape")
}

func (p *parser) hexRune() (rune, error) {
	if p.read+4 > len(p.text) {
		p.read = len(p.text)
		return 0, p.fail("EOF while parsing a string")
	}
	p.read += 4
	n, err := strconv.ParseUint(string(p.text[p.read-4:p.read]), 16, 16)
	if err != nil {
		return 0, p.fail("invalid escape")
	}
	return rune(n), nil
}
