// Package script reads the notation in which scenarios say what the simulated agent does. It knows the syntax and no
// meaning; docs/suite/agent-scripts.md describes both.
package script

import "fmt"

// Action is one statement: a verb with words, or a raw syscall with arguments.
type Action struct {
	Line int
	// Label is the name before "=", if any.
	Label string
	// Text is the action as written, without its label and block.
	Text string
	// Name is the verb, or the syscall when Raw is set.
	Name      string
	Raw       bool
	Arguments []Expression
	// Block holds the actions between braces, and is nil when there are no braces.
	Block []Action
}

// Kind tells the forms of an Expression apart.
type Kind int

// The forms of an expression.
const (
	Word   Kind = iota // a bare word, number or name
	String             // "quoted"
	Call               // Text(Items)
	Struct             // {Items}
	List               // [Items]
	Union              // Items joined by | or +
)

// Expression is an argument of an action.
type Expression struct {
	Kind  Kind
	Text  string
	Items []Expression
}

// Error is a mistake on one line of a script.
type Error struct {
	Line  int
	Cause error
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %v", e.Line, e.Cause) }

func (e *Error) Unwrap() error { return e.Cause }
