package diff

import (
	"fmt"
	"io"
	"strings"

	"grith-conformance/harness/internal/report"
)

// shownPerGroup bounds what a reader sees at once of the calls that one cause changes. The JSON form lists them all.
const shownPerGroup = 20

// WriteText writes for the author of a change, at a terminal: each call as it can be given to `proxy test`.
func (r Report) WriteText(w io.Writer) error {
	var text strings.Builder
	section := func(title, body string) {
		if body != "" {
			text.WriteString(title + "\n" + report.Indent("  ", body) + "\n")
		}
	}
	for _, kind := range kinds {
		heading, changes := r.ofKind(kind)
		section(heading, listed(changes))
	}
	section("The generated calls, as scenarios", r.Feature)
	for _, a := range r.appendices() {
		section(a.title, a.text)
	}
	section("Not covered", r.Untested)
	_, err := fmt.Fprintln(w, report.Plain(text.String()+strings.Join(r.totals(), "\n")))
	return err
}

func listed(changes []Change) string {
	var text strings.Builder
	call := func(c Change) string { return strings.Join(strings.Fields(string(c.Call)), " ") }
	for _, group := range distinct(changes, call) {
		fmt.Fprintf(&text, "%s (%d)\n", group[0].Cause, len(group))
		for _, c := range group[:min(len(group), shownPerGroup)] {
			fmt.Fprintf(&text, "  %s -> %s  %.200s\n      from %s%s\n", brief(c.Base), brief(c.Head), call(c.Change), c.Origin, c.count())
		}
		if len(group) > shownPerGroup {
			fmt.Fprintf(&text, "  and %d more; --format json lists them\n", len(group)-shownPerGroup)
		}
	}
	return text.String()
}
