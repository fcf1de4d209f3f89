package taint

import (
	"slices"
	"strings"

	"grith-conformance/spec/tables"
)

var secretVariables = tables.Column("taint-variables", "name")

// longestVariable bounds what a ledger keeps of a script.
const longestVariable = 256

// observeScript notes the ways in which shell text could pass data on to a later spawn.
func (l *ledger) observeScript(script string) {
	l.piped = l.piped || hasPipeOrRedirect(script)
	for statement := range strings.FieldsFuncSeq(script, func(r rune) bool { return strings.ContainsRune(";&|\n", r) }) {
		statement = strings.TrimSpace(statement)
		switch keyword, rest, _ := strings.Cut(statement, " "); keyword {
		case "export", "declare", "readonly", "local":
			statement = strings.TrimSpace(rest)
		}
		name := leadingName(statement)
		value, assigns := strings.CutPrefix(statement[len(name):], "=")
		if !assigns || name == "" || len(name) > longestVariable {
			continue
		}
		if _, secret := l.secretVariableIn(value); secret {
			put(&l.variables, strings.Clone(name), true)
		}
	}
}

func hasPipeOrRedirect(script string) bool {
	var quote byte
	for i := 0; i < len(script); i++ {
		switch c := script[i]; {
		case c == '\\' && quote != '\'':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case c == '\'' || c == '"':
			quote = c
		case c == '|' || c == '<' || c == '>':
			return true
		}
	}
	return false
}

// secretVariableIn returns the first variable, written $NAME or ${NAME}, that holds a secret.
func (l *ledger) secretVariableIn(text string) (string, bool) {
	for {
		var found bool
		if _, text, found = strings.Cut(text, "$"); !found {
			return "", false
		}
		if name := leadingName(strings.TrimPrefix(text, "{")); slices.Contains(secretVariables(), name) || l.variables[name] {
			return name, true
		}
	}
}

func leadingName(text string) string {
	end := strings.IndexFunc(text, func(r rune) bool {
		return r != '_' && (r < 'A' || r > 'Z') && (r < 'a' || r > 'z') && (r < '0' || r > '9')
	})
	if end < 0 {
		return text
	}
	return text[:end]
}
