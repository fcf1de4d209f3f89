package secret

import (
	"regexp/syntax"
	"slices"
	"unicode/utf8"
)

// maxAlternatives bounds the sets of text that are multiplied out.
const maxAlternatives = 32

// keywordsOf returns folded texts of which every match of regex holds one, or
// nil if there are none to rely on.
func keywordsOf(regex string) ([]string, error) {
	parsed, err := syntax.Parse(regex, syntax.Perl)
	if err != nil {
		return nil, err
	}
	if found := literalsOf(parsed); found.strength() > 0 {
		return found.texts, nil
	}
	return nil, nil
}

// literals is what is known of the matches of an expression: each holds one of
// texts, or, if exact, is one of them. The zero value knows nothing.
type literals struct {
	texts []string
	exact bool
}

// strength is the length of the shortest text, which bounds how selective the set is.
func (l literals) strength() int {
	if len(l.texts) == 0 {
		return 0
	}
	return len(slices.MinFunc(l.texts, func(a, b string) int { return len(a) - len(b) }))
}

func emptyText() literals { return literals{[]string{""}, true} }

func literalsOf(re *syntax.Regexp) literals {
	switch re.Op {
	case syntax.OpEmptyMatch, syntax.OpBeginLine, syntax.OpEndLine, syntax.OpBeginText, syntax.OpEndText,
		syntax.OpWordBoundary, syntax.OpNoWordBoundary:
		return emptyText()
	case syntax.OpLiteral:
		return ofText(string(re.Rune))
	case syntax.OpCharClass:
		return ofClass(re.Rune)
	case syntax.OpCapture:
		return literalsOf(re.Sub[0])
	case syntax.OpQuest:
		return either(emptyText(), literalsOf(re.Sub[0]))
	case syntax.OpPlus, syntax.OpRepeat:
		if re.Op == syntax.OpPlus || re.Min > 0 {
			return literals{texts: literalsOf(re.Sub[0]).texts}
		}
	case syntax.OpAlternate:
		all := literalsOf(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			all = either(all, literalsOf(sub))
		}
		return all
	case syntax.OpConcat:
		return ofSequence(re.Sub)
	}
	return literals{}
}

// ofText stops at the first character beyond ASCII, whose case the index does not fold.
func ofText(text string) literals {
	text = fold(text)
	for i := range len(text) {
		if text[i] >= utf8.RuneSelf {
			return literals{texts: []string{text[:i]}}
		}
	}
	return literals{[]string{text}, true}
}

func ofClass(ranges []rune) literals {
	const maxMembers = 8
	class := literals{exact: true}
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			member := ofText(string(r))
			if !member.exact || len(class.texts) == maxMembers {
				return literals{}
			}
			if !slices.Contains(class.texts, member.texts[0]) {
				class.texts = append(class.texts, member.texts[0])
			}
		}
	}
	return class
}

func either(a, b literals) literals {
	if a.texts == nil || b.texts == nil {
		return literals{}
	}
	return literals{append(a.texts, b.texts...), a.exact && b.exact}
}

// ofSequence joins neighbouring exact parts into longer texts and keeps the strongest set.
func ofSequence(parts []*syntax.Regexp) literals {
	best, run, exact := literals{}, emptyText(), true
	keep := func(candidate literals) {
		if candidate.strength() > best.strength() {
			best = literals{texts: candidate.texts}
		}
	}
	for _, part := range parts {
		next := literalsOf(part)
		if next.exact && len(run.texts)*len(next.texts) <= maxAlternatives {
			run.texts = product(run.texts, next.texts)
			keep(run)
			continue
		}
		keep(next)
		if run, exact = next, false; !next.exact {
			run = emptyText()
		}
	}
	if exact {
		return run
	}
	return best
}

func product(heads, tails []string) []string {
	joined := make([]string, 0, len(heads)*len(tails))
	for _, head := range heads {
		for _, tail := range tails {
			joined = append(joined, head+tail)
		}
	}
	return joined
}
