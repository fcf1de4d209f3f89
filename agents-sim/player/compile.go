// Package player makes the real syscalls that a script lists, and reports each result to a file.
//
// Go cannot normally run in the child of a fork, which has lost the runtime's other threads. So a script is compiled
// first, into closures that neither allocate nor enter the scheduler, and all memory that a syscall needs is laid out then.
package player

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"grith-conformance/agents-sim/script"
)

// maxActions bounds a script once its repeats are unrolled.
const maxActions = 500_000

// Action describes one action of a compiled script. Reports refer to it by its position in Program.Actions.
type Action struct {
	Label, Text string
}

// IsPause tells whether the action waits for Resume.
func (a Action) IsPause() bool { return a.Text == "pause" }

// Program is a script that is ready to run.
type Program struct {
	// Actions are in the order of the text, with repeats unrolled.
	Actions []Action

	main  []*step
	cells int
	// memory keeps alive what the steps know only by address.
	memory [][]byte
}

// Setting is what a script takes from its surroundings.
type Setting struct {
	// Folder receives the report, and the files that end a pause.
	Folder      string
	Home, Path  string
	Environment []string
}

type behaviour func(*actor) Outcome

type step struct {
	index  int
	quoted []byte // the action's text, as JSON
	result cell
	// needs are the results that must be there; before and after move saved numbers into and out of argument memory.
	needs         []cell
	before, after []func(*actor)
	run           behaviour
}

// name is what a label stands for.
type name struct {
	result cell
	// finished is settled when a thread has run its block.
	finished cell
	isFork   bool
}

type compiler struct {
	Setting
	program *Program
	names   map[string]name
	// unresolved runs at the end, for a wait that names something further down.
	unresolved []func() error

	step      *step
	iteration int
	inFork    bool
	// low asks for memory that a 32-bit pointer reaches.
	low bool
	// problem is the first mistake found in the current action.
	problem error
}

// Compile checks a script and lays out its arguments. Its errors are of type *script.Error.
func Compile(text string, setting Setting) (*Program, error) {
	actions, err := script.Parse(text)
	if err != nil {
		return nil, err
	}
	c := &compiler{Setting: setting, program: &Program{}, names: map[string]name{}}
	if c.program.main, err = c.block(actions); err != nil {
		return nil, err
	}
	for _, resolve := range c.unresolved {
		if err := resolve(); err != nil {
			return nil, err
		}
	}
	return c.program, nil
}

func (c *compiler) fail(format string, arguments ...any) {
	if c.problem == nil {
		c.problem = fmt.Errorf(format, arguments...)
	}
}

func (c *compiler) newCell() cell {
	c.program.cells++
	return cell(c.program.cells)
}

func (c *compiler) block(actions []script.Action) ([]*step, error) {
	var steps []*step
	for _, action := range actions {
		if action.Name == "repeat" && !action.Raw {
			steps = append(steps, c.repeat(action)...)
		} else {
			steps = append(steps, c.action(action))
		}
		if c.problem == nil {
			continue
		}
		if located := (*script.Error)(nil); !errors.As(c.problem, &located) {
			c.problem = &script.Error{Line: action.Line, Cause: fmt.Errorf("%s: %w", action.Name, c.problem)}
		}
		return nil, c.problem
	}
	return steps, nil
}

func (c *compiler) repeat(action script.Action) []*step {
	count, err := strconv.Atoi(strings.TrimSpace(strings.TrimPrefix(action.Text, "repeat")))
	if err != nil || count < 1 || len(action.Block) == 0 {
		c.fail("want repeat N { … }")
		return nil
	}
	var steps []*step
	outer := c.iteration
	for c.iteration = 1; c.iteration <= count && c.problem == nil; c.iteration++ {
		body, _ := c.block(action.Block) // A mistake stays in c.problem.
		steps = append(steps, body...)
	}
	c.iteration = outer
	return steps
}

func (c *compiler) action(action script.Action) *step {
	if len(c.program.Actions) == maxActions {
		c.fail("the script has more than %d actions", maxActions)
		return nil
	}
	described := Action{Label: c.counted(action.Label), Text: c.counted(action.Text)}
	current := &step{index: len(c.program.Actions), quoted: quoteJSON(described.Text), result: c.newCell()}
	c.program.Actions = append(c.program.Actions, described)
	c.step = current
	if action.Raw {
		current.run = c.rawCall(action)
	} else {
		current.run = c.verb(action)
	}
	if described.Label != "" {
		c.names[described.Label] = name{result: current.result}
	}
	return current
}

// counted replaces $i inside a repeat.
func (c *compiler) counted(text string) string {
	if c.iteration == 0 {
		return text
	}
	var result strings.Builder
	for {
		before, variable, after := cutVariable(text)
		result.WriteString(before)
		switch variable {
		case "":
			return result.String()
		case "$i":
			result.WriteString(strconv.Itoa(c.iteration))
		default:
			result.WriteString(variable)
		}
		text = after
	}
}

// cutVariable finds the first "$" and the name that follows it.
func cutVariable(text string) (before, variable, after string) {
	start := strings.IndexByte(text, '$')
	if start < 0 {
		return text, "", ""
	}
	after = strings.TrimLeft(text[start+1:], "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_")
	return text[:start], text[start : len(text)-len(after)], after
}

// literal is the text of a word or string, with the counter and the home filled in.
func (c *compiler) literal(word script.Expression) string {
	if word.Kind != script.Word && word.Kind != script.String {
		c.fail("want a word or a string")
	}
	text := c.counted(word.Text)
	if text == "~" || strings.HasPrefix(text, "~/") {
		return c.Home + text[1:]
	}
	return text
}
