// Package phrase turns the readable form of a step into the regular expression that recognises it.
//
// In a phrase, {string}, {command}, {action}, {json}, {word}, {int} and {number} each stand for an argument, and so does a choice
// such as (is|is not). Words in [square brackets] may be left out; they are an argument too, empty when absent.
package phrase

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"
)

var placeholders = map[string]string{
	"{string}":  `("(?:[^"\\]|\\.)*")`,
	"{command}": "`([^`]*)`",
	"{action}":  "(it|`[^`]*`)",
	"{json}":    `([\[{].*[\]}])`,
	"{word}":    `((?:\$\{[^}]*\}|\S)+)`,
	"{int}":     `(-?\d+)`,
	"{number}":  `(-?\d+(?:\.\d+)?)`,
}

var argumentPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\{[a-z]+\}|\([^()]*\)|\[[^\[\]]*\]`) })

// compiled maps a phrase to its Pattern, since a rehearsal of the suite asks for each thousands of times.
var compiled sync.Map

// Pattern recognises the steps that use one phrase.
type Pattern struct {
	*regexp.Regexp
	quoted []bool
	// opening is the phrase up to its first argument.
	opening string
}

// MatchString rules out most steps by their first words, since every command tries each phrase on every step.
func (p Pattern) MatchString(step string) bool {
	return strings.HasPrefix(step, p.opening) && p.Regexp.MatchString(step)
}

// Compile panics on an unknown placeholder, as phrases are constants of the program.
func Compile(phrase string) Pattern {
	if known, found := compiled.Load(phrase); found {
		return known.(Pattern)
	}
	pattern := Pattern{opening: argumentPattern().Split(phrase, 2)[0]}
	expression, done := "^", 0
	for _, span := range argumentPattern().FindAllStringIndex(phrase, -1) {
		argument := phrase[span[0]:span[1]]
		expression += regexp.QuoteMeta(phrase[done:span[0]]) + argumentExpression(argument)
		pattern.quoted = append(pattern.quoted, argument == "{string}")
		done = span[1]
	}
	pattern.Regexp = regexp.MustCompile(expression + regexp.QuoteMeta(phrase[done:]) + "$")
	compiled.Store(phrase, pattern)
	return pattern
}

func argumentExpression(argument string) string {
	choices := strings.ReplaceAll(regexp.QuoteMeta(argument[1:len(argument)-1]), `\|`, "|")
	switch argument[0] {
	case '(':
		return "(" + choices + ")"
	case '[':
		return "(" + choices + "|)"
	}
	expression, known := placeholders[argument]
	if !known {
		panic("unknown placeholder " + argument)
	}
	return expression
}

// Unquote returns the value of argument i, given the text that matched it.
func (p Pattern) Unquote(i int, text string) string {
	if i < len(p.quoted) && p.quoted[i] {
		return unescape(text[1 : len(text)-1])
	}
	return text
}

// unescape follows Go's escapes, but keeps \b and unknown ones as they are, so that a regular expression reads as usual.
func unescape(text string) string {
	var result []byte
	for text != "" {
		char, multibyte, rest, err := strconv.UnquoteChar(text, '"')
		switch {
		case err != nil || text[0] != '\\' || char == '\b':
			result, rest = append(result, text[0]), text[1:]
		case multibyte:
			result = utf8.AppendRune(result, char)
		default:
			result = append(result, byte(char))
		}
		text = rest
	}
	return string(result)
}
