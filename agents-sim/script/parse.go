package script

import (
	"fmt"
	"strconv"
	"strings"
)

// maxDepth bounds the nesting of blocks and of arguments.
const maxDepth = 32

const blanks = " \t\r"

type parser struct {
	source string
	rest   string
	depth  int
	// counted and lines remember how far the line ends have been counted.
	counted, lines int
}

// Parse reads a script. Its errors are of type *Error.
func Parse(text string) ([]Action, error) {
	text = strings.TrimPrefix(text, "\ufeff")
	p := &parser{source: text, rest: text}
	actions, err := p.actions()
	if err == nil && p.rest != "" {
		err = p.unexpected("an action")
	}
	if err != nil {
		return nil, &Error{Line: p.line(), Cause: err}
	}
	return actions, nil
}

func (p *parser) line() int {
	offset := len(p.source) - len(p.rest)
	p.lines += strings.Count(p.source[p.counted:offset], "\n")
	p.counted = offset
	return p.lines + 1
}

func (p *parser) skip(characters string) { p.rest = strings.TrimLeft(p.rest, characters) }

func (p *parser) take(prefix string) (found bool) {
	p.rest, found = strings.CutPrefix(p.rest, prefix)
	return found
}

func (p *parser) at(characters string) bool {
	return p.rest != "" && strings.IndexByte(characters, p.rest[0]) >= 0
}

func (p *parser) until(characters string) string {
	end := strings.IndexAny(p.rest, characters)
	if end < 0 {
		end = len(p.rest)
	}
	taken := p.rest[:end]
	p.rest = p.rest[end:]
	return taken
}

func (p *parser) unexpected(wanted string) error {
	found, _, _ := strings.Cut(p.rest, "\n")
	if found == "" {
		return fmt.Errorf("want %s before the end of the line", wanted)
	}
	return fmt.Errorf("want %s, found %.20q", wanted, found)
}

func (p *parser) descend() error {
	if p.depth++; p.depth > maxDepth {
		return fmt.Errorf("nested more than %d deep", maxDepth)
	}
	return nil
}

// actions reads up to a closing brace or the end of the script.
func (p *parser) actions() ([]Action, error) {
	actions := []Action{}
	for {
		p.skip(blanks + "\n;")
		if p.at("#") {
			p.until("\n")
			continue
		}
		if p.rest == "" || p.at("}") {
			return actions, nil
		}
		action, err := p.action()
		if err != nil {
			return nil, err
		}
		actions = append(actions, action)
	}
}

func (p *parser) name() string { return p.until(blanks + "\n;=(){}[],|+#\"") }

func (p *parser) action() (Action, error) {
	action, start := Action{Line: p.line()}, p.rest
	action.Name = p.name()
	if after := strings.TrimLeft(p.rest, blanks); strings.HasPrefix(after, "=") {
		p.rest = strings.TrimLeft(after[1:], blanks)
		start = p.rest
		action.Label, action.Name = action.Name, p.name()
	}
	if action.Name == "" {
		return action, p.unexpected("a verb or a syscall")
	}
	var err error
	if action.Raw = p.take("("); action.Raw {
		action.Arguments, err = p.items(")")
	} else {
		action.Arguments, err = p.words()
	}
	if err != nil {
		return action, err
	}
	action.Text = strings.TrimRight(start[:len(start)-len(p.rest)], blanks)
	p.skip(blanks)
	if !action.Raw && p.take("{") {
		action.Block, err = p.block()
	}
	if p.skip(blanks); err == nil && p.rest != "" && !p.at("\n;}#") {
		err = p.unexpected("the end of the action")
	}
	return action, err
}

func (p *parser) block() ([]Action, error) {
	if err := p.descend(); err != nil {
		return nil, err
	}
	actions, err := p.actions()
	if p.depth--; err == nil && !p.take("}") {
		err = p.unexpected(`"}"`)
	}
	return actions, err
}

func (p *parser) words() ([]Expression, error) {
	var words []Expression
	for p.skip(blanks); p.rest != "" && !p.at("\n;{}#"); p.skip(blanks) {
		if !p.at(`"`) && !strings.HasPrefix(p.rest, "hex(") && !strings.HasPrefix(p.rest, "dns(") {
			words = append(words, Expression{Kind: Word, Text: p.until(blanks + "\n;")})
			continue
		}
		word, err := p.term()
		if err != nil {
			return nil, err
		}
		words = append(words, word)
	}
	return words, nil
}

// items reads expressions between commas, and the closing bracket.
func (p *parser) items(closing string) ([]Expression, error) {
	if err := p.descend(); err != nil {
		return nil, err
	}
	var items []Expression
	for p.skip(blanks + "\n"); !p.take(closing); p.skip(blanks + "\n") {
		if len(items) > 0 && !p.take(",") {
			return nil, p.unexpected(fmt.Sprintf(`"," or %q`, closing))
		}
		item, err := p.expression()
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	p.depth--
	return items, nil
}

func (p *parser) expression() (Expression, error) {
	union := Expression{Kind: Union}
	for more := true; more; more = p.take("|") || p.take("+") {
		p.skip(blanks + "\n")
		term, err := p.term()
		if err != nil {
			return term, err
		}
		union.Items = append(union.Items, term)
		p.skip(blanks)
	}
	if len(union.Items) == 1 {
		return union.Items[0], nil
	}
	return union, nil
}

func (p *parser) term() (term Expression, err error) {
	switch {
	case p.at(`"`):
		quoted, err := strconv.QuotedPrefix(p.rest)
		if err != nil {
			return term, p.unexpected("a closed string with valid escapes")
		}
		p.rest = p.rest[len(quoted):]
		term.Kind = String
		term.Text, err = strconv.Unquote(quoted)
		return term, err
	case p.take("{"):
		term.Kind = Struct
		term.Items, err = p.items("}")
		return term, err
	case p.take("["):
		term.Kind = List
		term.Items, err = p.items("]")
		return term, err
	}
	if term.Text = p.name(); term.Text == "" {
		return term, p.unexpected("an argument")
	}
	if p.take("(") {
		term.Kind = Call
		term.Items, err = p.items(")")
	}
	return term, err
}
