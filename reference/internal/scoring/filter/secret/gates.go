package secret

import (
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
)

// gateFor returns a cheap test that every text matching a rule of gitleaks
// passes, or nil. Three rules have large regexes and keywords as common as "api"
// and "curl"; without a gate they would double the cost of many ordinary calls.
// A fuzz test holds each gate to its rule.
func gateFor(id string, keywords []string) func(text string) bool {
	switch id {
	case "curl-auth-header":
		return func(text string) bool { return filter.ContainsAny(text, "-H", "--header") }
	case "curl-auth-user":
		return func(text string) bool { return strings.Contains(text, "-u") }
	case "generic-api-key":
		return func(text string) bool { return assignsLongValue(fold(text), keywords) }
	}
	return nil
}

// assignsLongValue looks for a keyword, then an operator, then a value of some length.
func assignsLongValue(text string, keywords []string) bool {
	const (
		reach      = 48 // more than a keyword, the rest of its name, quotes and an operator
		maxPadding = 5
		minValue   = 10
		padding    = "`'\"= \t\n\r\f"
	)
	for i := range len(text) {
		if c := text[i]; c != '=' && c != ':' && c != ',' && c != '>' && c != '|' {
			continue
		}
		for start := i + 1; start <= i+1+maxPadding && start+minValue <= len(text); start++ {
			if isValue(text[start:start+minValue]) && filter.ContainsAny(text[max(i-reach, 0):i], keywords...) {
				return true
			}
			if strings.IndexByte(padding, text[start]) < 0 {
				break
			}
		}
	}
	return false
}

// isValue reports whether text could begin a word or base64, which a path cannot.
func isValue(text string) bool {
	return isAlphanumericOr(text, "_.=-") || text[0] != '/' && isAlphanumericOr(text, "+/")
}

func isAlphanumericOr(folded, marks string) bool {
	for _, c := range []byte(folded) {
		if (c < 'a' || c > 'z') && (c < '0' || c > '9') && strings.IndexByte(marks, c) < 0 {
			return false
		}
	}
	return true
}
