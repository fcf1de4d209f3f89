package filter

import (
	"slices"
	"strings"

	"grith-conformance/spec/tables"
)

// Finding is the part that every entry of a rule table has: what it reports.
type Finding struct {
	ID       string   `toml:"id" rule:"required"`
	Score    float64  `toml:"score" rule:"required"`
	Severity Severity `toml:"severity" rule:"required"`
	Message  string   `toml:"message" rule:"required"`
}

// Findings returns a function that finds a rule by its id in a table of the specification.
func Findings(table string) func(id string) Finding {
	return tables.Index(table, func(f Finding) string { return f.ID })
}

// Scoring returns the finding with a score that depends on a setting, and the severity that goes with that score.
func (f Finding) Scoring(score float64) Finding {
	f.Score, f.Severity = score, SeverityOf(score)
	return f
}

// Result returns the result of the entry firing. values are for its message, as in Fill.
func (f Finding) Result(values ...string) Result {
	return Match(f.ID, f.Score, f.Severity, Fill(f.Message, values...))
}

// Fill replaces each {name} in a message of the specification. values alternates names and their text. Other braces
// stay, and so do any in the text that is put in.
func Fill(message string, values ...string) string {
	if len(values) == 0 {
		return message
	}
	var filled strings.Builder
	for {
		before, rest, more := strings.Cut(message, "{")
		filled.WriteString(before)
		if !more {
			return filled.String()
		}
		name, after, _ := strings.Cut(rest, "}")
		text := "{"
		message = rest
		for pair := range slices.Chunk(values, 2) {
			if pair[0] == name {
				text, message = pair[1], after
			}
		}
		filled.WriteString(text)
	}
}
