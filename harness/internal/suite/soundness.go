package suite

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"
)

var (
	placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`<([\pL_](?:[\pL\pN_. -]*[\pL\pN_])?)>`) })
	// Gherkin takes a line whose keyword is in the wrong case for a description, and says nothing.
	strayStep    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*((given|when|then|GIVEN|WHEN|THEN) .*)$`) })
	strayHeading = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?im)^\s*((scenario( outline)?|background)\s*:.*)$`) })
)

// checkSoundness finds what Gherkin accepts although it would make a scenario vanish, or test something else than it says.
func checkSoundness(file string, feature *messages.Feature, index syntaxIndex) error {
	var problems []error
	complain := func(at *messages.Location, format string, values ...any) {
		problems = append(problems, fmt.Errorf("%s:%d: %s", file, at.Line, fmt.Sprintf(format, values...)))
	}
	stray := func(at *messages.Location, keyword *regexp.Regexp, description string) {
		if line := keyword.FindStringSubmatch(description); line != nil {
			complain(at, "%q is read as a description; spell its keyword as in Given or Scenario:", line[1])
		}
	}
	stray(feature.Location, strayHeading(), feature.Description)
	if len(index.written) == 0 {
		complain(feature.Location, "the feature has no scenario")
	}
	outlineKeywords := gherkin.DialectsBuiltin().GetDialect(feature.Language).ScenarioOutlineKeywords()
	for _, scenario := range index.written {
		stray(scenario.Location, strayStep(), scenario.Description)
		if len(scenario.Examples) == 0 && slices.Contains(outlineKeywords, scenario.Keyword) {
			complain(scenario.Location, "the outline has no Examples")
		}
		for _, step := range scenario.Steps {
			if step.DataTable != nil && len(step.DataTable.Rows[0].Cells) == 0 {
				complain(step.DataTable.Location, "the row has no cell")
			}
		}
		for _, examples := range scenario.Examples {
			if len(examples.TableBody) == 0 {
				complain(examples.Location, "the Examples have no row, so the outline would never run")
				continue
			}
			columns := cellsOf(examples.TableHeader)
			if len(columns) == 0 {
				complain(examples.TableHeader.Location, "the row has no cell")
				continue
			}
			if len(slices.Compact(slices.Sorted(slices.Values(columns)))) < len(columns) {
				complain(examples.TableHeader.Location, "two columns have one name")
			}
			for _, step := range scenario.Steps {
				for _, match := range placeholder().FindAllStringSubmatch(textOf(step), -1) {
					if !slices.Contains(columns, match[1]) {
						complain(step.Location, "%s names no column of the Examples at line %d, which has: %s", match[0], examples.Location.Line, strings.Join(columns, ", "))
					}
				}
			}
		}
	}
	return errors.Join(problems...)
}

func cellsOf(row *messages.TableRow) (cells []string) {
	for _, cell := range row.Cells {
		cells = append(cells, cell.Value)
	}
	return cells
}

// textOf returns every part of a step in which a placeholder may stand.
func textOf(step *messages.Step) string {
	parts := []string{step.Text}
	if step.DocString != nil {
		parts = append(parts, step.DocString.Content)
	}
	if step.DataTable != nil {
		for _, row := range step.DataTable.Rows {
			parts = append(parts, cellsOf(row)...)
		}
	}
	return strings.Join(parts, "\n")
}
