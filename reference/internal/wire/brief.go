package wire

import (
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
)

// abridge names every filter that ran, in order and with spaces between, and keeps the results that say something.
func abridge(results []filter.Result) (ran string, said []filter.Result) {
	names, said := make([]string, len(results)), []filter.Result{}
	for i, result := range results {
		if names[i] = result.Filter; result.Matched || result.Message != "" || result.Metadata != nil {
			said = append(said, result)
		}
	}
	return strings.Join(names, " "), said
}

// restore undoes abridge, for either form of a result.
func restore[Result any](ran string, said []Result, nameOf func(Result) string, silent func(name string) Result) []Result {
	all := make([]Result, 0, strings.Count(ran, " ")+1)
	for name := range strings.FieldsFuncSeq(ran, func(r rune) bool { return r == ' ' }) {
		if len(said) > 0 && nameOf(said[0]) == name {
			all, said = append(all, said[0]), said[1:]
		} else {
			all = append(all, silent(name))
		}
	}
	return append(all, said...)
}
