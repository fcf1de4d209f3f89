package steps

import (
	"grith-conformance/harness/internal/phrase"
	"grith-conformance/harness/internal/suite"
)

// Reader gives the arguments of bound steps outside a world. Only ${repeat:…} and ${uuid:…} are replaced.
type Reader struct{ patterns map[string]phrase.Pattern }

// NewReader returns a reader that compiles each phrase once.
func NewReader() *Reader { return &Reader{patterns: map[string]phrase.Pattern{}} }

// Args returns the step's arguments.
func (r *Reader) Args(step suite.Step) Args {
	if _, compiled := r.patterns[step.Phrase]; !compiled {
		r.patterns[step.Phrase] = phrase.Compile(step.Phrase)
	}
	return argsOf(r.patterns[step.Phrase], step, func(text string) string { return replacePlaceholders(text, constant) })
}

func argsOf(pattern phrase.Pattern, step suite.Step, expand func(string) string) Args {
	expandAll := func(texts []string) []string {
		expanded := make([]string, len(texts))
		for i, text := range texts {
			expanded[i] = expand(text)
		}
		return expanded
	}
	values, _ := pattern.Arguments(step.Text)
	args := Args{values: expandAll(values), hasDoc: step.Doc != nil}
	if args.hasDoc {
		args.Doc = expand(*step.Doc)
	}
	for _, row := range step.Table {
		args.Table = append(args.Table, expandAll(row))
	}
	return args
}
