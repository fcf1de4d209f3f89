package report

import (
	"bytes"
	"embed"
	"html/template"
	"slices"
	"strings"

	"grith-conformance/harness/internal/suite/spec"
)

//go:embed page
var pageFiles embed.FS

//go:embed page/base.css
var baseStyle string

// BaseStyle is the colours and type that every page of the harness starts from.
func BaseStyle() template.CSS { return template.CSS(baseStyle) }

// unexpectedPass stands in a requirement's row for a verdict that would look clean, although the run fails for it.
const unexpectedPass = "unexpected pass"

// page is what the template shows: requirements in rows, and implementations in columns.
type page struct {
	Reports []*Report
	Labels  []string
	Levels  []spec.Level
	Bases   []spec.Basis
	Rows    []requirementRow
}

type requirementRow struct {
	spec.Requirement
	// Verdicts has an entry for each report.
	Verdicts  []string
	Scenarios []*scenarioRow
}

type scenarioRow struct {
	Result
	// Results has an entry for each report, which is nil where the scenario did not run.
	Results []*Result
}

// HTML writes one self-contained page, with the reports side by side.
func HTML(reports []*Report) ([]byte, error) {
	pageTemplate, err := template.New("report.html").Funcs(template.FuncMap{
		"plain": Plain, "count": Count, "join": strings.Join, "lines": diffLines, "code": codeSpans, "mark": mark,
	}).ParseFS(pageFiles, "page/*")
	if err != nil {
		return nil, err
	}
	var content bytes.Buffer
	err = pageTemplate.Execute(&content, page{reports, Labels(reports), spec.Levels, spec.Bases, requirementRows(reports)})
	return content.Bytes(), err
}

// Find returns the verdict for a level and basis, or nil if the suite has no such scenario.
func (r *Report) Find(level spec.Level, basis spec.Basis) *Verdict {
	if index := slices.IndexFunc(r.Verdicts, func(v Verdict) bool { return v.Level == level && v.Basis == basis }); index >= 0 {
		return &r.Verdicts[index]
	}
	return nil
}

// requirementRows puts the failing requirements first.
func requirementRows(reports []*Report) []requirementRow {
	scenarios := scenariosByRequirement(reports)
	var failing, others []requirementRow
	for _, requirement := range append(slices.Clone(reports[0].Requirements), spec.Requirement{Text: "Scenarios that name no requirement."}) {
		row := requirementRow{Requirement: requirement, Scenarios: scenarios[requirement.ID]}
		for column := range reports {
			var counts Counts
			surprise := false
			for _, scenario := range row.Scenarios {
				if result := scenario.Results[column]; result != nil {
					counts.add(result.Status)
					surprise = surprise || result.UnexpectedPass()
				}
			}
			verdict := counts.judge(max(len(row.Scenarios), reports[column].Scenarios[requirement.ID]))
			if surprise && verdict != Failing {
				verdict = unexpectedPass
			}
			row.Verdicts = append(row.Verdicts, verdict)
		}
		if row.Failing() {
			failing = append(failing, row)
		} else if len(row.Scenarios) > 0 {
			others = append(others, row)
		}
	}
	return append(failing, others...)
}

func scenariosByRequirement(reports []*Report) map[string][]*scenarioRow {
	byID, byRequirement := map[string]*scenarioRow{}, map[string][]*scenarioRow{}
	for column, r := range reports {
		for i, result := range r.Results {
			if byID[result.ID] == nil {
				byID[result.ID] = &scenarioRow{Result: result, Results: make([]*Result, len(reports))}
				ids := result.Requirements
				if len(ids) == 0 {
					ids = []string{""}
				}
				for _, id := range ids {
					byRequirement[id] = append(byRequirement[id], byID[result.ID])
				}
			}
			byID[result.ID].Results[column] = &r.Results[i]
		}
	}
	return byRequirement
}

// Failing reports whether any implementation fails the requirement, or passes where it should be known to fail.
func (row requirementRow) Failing() bool {
	return slices.Contains(row.Verdicts, Failing) || slices.Contains(row.Verdicts, unexpectedPass)
}

// mark words a result for its cell. The words are also its CSS classes.
func mark(result *Result) string {
	switch {
	case result == nil:
		return "not selected"
	case result.UnexpectedPass():
		return unexpectedPass
	case result.NotRun:
		return "blocked"
	case result.Status == Failed && result.KnownFailure != "":
		return "known failure"
	}
	return string(result.Status)
}

// span is a piece of text with its CSS class.
type span struct{ Class, Text string }

func diffLines(text string) []span {
	var lines []span
	for line := range strings.Lines(Plain(text)) {
		lines = append(lines, span{map[byte]string{'-': "expected", '+': "actual"}[line[0]], line})
	}
	return lines
}

// codeSpans splits a requirement's Markdown at its backticks.
func codeSpans(text string) []span {
	var spans []span
	for i, piece := range strings.Split(unlinked(text), "`") {
		spans = append(spans, span{[]string{"", "code"}[i%2], piece})
	}
	return spans
}
