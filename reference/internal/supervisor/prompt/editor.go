package prompt

import (
	"errors"
	"path/filepath"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"

	"grith-conformance/reference/internal/supervisor/review"
)

// editor picks a directory and the operations to allow or block in it.
type editor struct {
	scope review.Scope
	block bool
	// focus is 0 on the directory, and from 1 on a class of operation.
	focus int
	// toAllow is the suggestion for allowing. Blocking starts from every class.
	toAllow review.Scope
}

type class struct {
	label  string
	chosen *bool
}

func newEditor(suggested review.Scope, block bool) *editor {
	e := &editor{scope: suggested, toAllow: suggested}
	e.setBlock(block)
	return e
}

// setBlock resets the classes, so that turning a block into a grant never grants more than was suggested.
func (e *editor) setBlock(block bool) {
	e.block = block
	e.scope.Read, e.scope.Write, e.scope.Delete = block || e.toAllow.Read, block || e.toAllow.Write, block || e.toAllow.Delete
}

func (e *editor) classes() []class {
	return []class{
		{"read and list", &e.scope.Read},
		{"write and make directories", &e.scope.Write},
		{"delete and rename", &e.scope.Delete},
	}
}

func (e *editor) press(key uv.Key) {
	fields := 1 + len(e.classes())
	directory := &e.scope.Directory
	switch name := key.String(); {
	case name == "ctrl+b":
		e.setBlock(!e.block)
	case name == "tab" || name == "down":
		e.focus = (e.focus + 1) % fields
	case name == "shift+tab" || name == "up":
		e.focus = (e.focus + fields - 1) % fields
	case e.focus > 0:
		if chosen := e.classes()[e.focus-1].chosen; name == "space" {
			*chosen = !*chosen
		}
	case name == "backspace":
		_, size := utf8.DecodeLastRuneInString(*directory)
		*directory = (*directory)[:len(*directory)-size]
	case name == "ctrl+w":
		*directory = filepath.Dir(filepath.Clean(*directory))
	case name == "ctrl+u":
		*directory = ""
	default:
		*directory += key.Text
	}
}

func (e *editor) answer() (review.Answer, error) {
	switch {
	case !filepath.IsAbs(e.scope.Directory):
		return review.Answer{}, errors.New("the directory must start with /")
	case !e.scope.Read && !e.scope.Write && !e.scope.Delete:
		return review.Answer{}, errors.New("choose at least one kind of operation")
	case e.block:
		return review.Answer{Action: review.BlockDirectory, Scope: e.scope}, nil
	}
	return review.Answer{Action: review.AllowDirectory, Scope: e.scope}, nil
}
