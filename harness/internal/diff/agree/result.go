package agree

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"grith-conformance/spec/release"
)

// The causes of a difference that are no filter's.
const (
	noReport   = "no report"
	sameScores = "the same scores from every filter"
)

// examplesShown is how many calls stand for a group.
const examplesShown = 5

// Result is the outcome of a comparison.
type Result struct {
	Release     release.Release
	Calls       int
	Differences []Difference
}

// Difference is a call that the implementation decides otherwise than the reference.
type Difference struct {
	Case
	Got Answer
}

// cause names the filter whose scores lie furthest apart.
func (d Difference) cause() string {
	if d.Got.Fault != "" {
		return noReport
	}
	cause, widest := sameScores, 0.0
	for _, name := range slices.Concat(slices.Sorted(maps.Keys(d.Reference.Filters)), slices.Sorted(maps.Keys(d.Got.Filters))) {
		if gap := math.Abs(d.Reference.Filters[name] - d.Got.Filters[name]); gap > widest {
			cause, widest = name, gap
		}
	}
	return cause
}

func (d Difference) describe(cause string) string {
	side := func(a Answer) string {
		switch {
		case a.Fault != "":
			return a.Fault
		case cause == noReport || cause == sameScores:
			return fmt.Sprintf("%s at %.1f", a.Decision, a.Score)
		}
		return fmt.Sprintf("%s at %.1f, of which %.1f from %s", a.Decision, a.Score, a.Filters[cause], cause)
	}
	return fmt.Sprintf("  %s\n    the reference: %s\n    yours:         %s\n", d.Call, side(*d.Reference), side(d.Got))
}

// Text groups the differences by filter, the largest group first.
func (r Result) Text(verbose bool) string {
	groups := map[string][]Difference{}
	for _, difference := range r.Differences {
		groups[difference.cause()] = append(groups[difference.cause()], difference)
	}
	var text strings.Builder
	for _, cause := range slices.SortedFunc(maps.Keys(groups), func(a, b string) int {
		return cmp.Or(len(groups[b])-len(groups[a]), cmp.Compare(a, b))
	}) {
		group := groups[cause]
		where := cmp.Or(map[string]string{noReport: "spec/proxy-test.md"}[cause], guide(cause), "spec/scoring.md and spec/meta-rules.md")
		fmt.Fprintf(&text, "%s: %d decided differently. See %s\n", cause, len(group), where)
		for i, difference := range group {
			if i == examplesShown && !verbose {
				fmt.Fprintf(&text, "  and %d more, which --verbose shows\n", len(group)-i)
				break
			}
			text.WriteString(difference.describe(cause))
		}
		text.WriteString("\n")
	}
	fmt.Fprintf(&text, "The answers are those of our reference as grith %s.\n", r.Release)
	text.WriteString("This measures agreement with our reference, not conformance to grith's documentation, which `run` judges.\n")
	fmt.Fprintf(&text, "%d of %d calls get the same decision\n", r.Calls-len(r.Differences), r.Calls)
	return text.String()
}
