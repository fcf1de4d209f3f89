package report

import (
	"encoding/xml"
	"fmt"
	"strings"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitTotals
	Suites []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	junitTotals
	Properties []junitProperty `xml:"properties>property"`
	Cases      []junitCase     `xml:"testcase"`
}

type junitTotals struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitProperty struct {
	Name  string `xml:"name,attr"`
	Value string `xml:"value,attr"`
}

type junitCase struct {
	Name    string       `xml:"name,attr"`
	Class   string       `xml:"classname,attr"`
	Seconds float64      `xml:"time,attr"`
	Failure *junitDetail `xml:"failure"`
	Skipped *junitDetail `xml:"skipped"`
}

type junitDetail struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes one test suite for each level and basis of each report. It fails where the run does: a known failure
// shows as skipped, and an unexpected pass as a failure.
func JUnit(reports []*Report) ([]byte, error) {
	all := junitSuites{junitTotals: junitTotals{Name: "grith-conform"}}
	for column, r := range reports {
		prefix := ""
		if len(reports) > 1 {
			prefix = Labels(reports)[column] + ": "
		}
		for _, v := range r.Verdicts {
			var cases []junitCase
			for _, result := range r.Results {
				if result.Level == v.Level && result.Basis == v.Basis {
					cases = append(cases, r.junitCase(result))
				}
			}
			all.add(r, fmt.Sprintf("%s%s %s", prefix, v.Level, v.Basis), v.Verdict, cases)
		}
		var problems []junitCase
		for _, broken := range r.Prerequisites {
			problems = append(problems, r.junitCase(broken))
		}
		for _, problem := range r.Problems {
			problems = append(problems, junitCase{Name: problem, Class: "run", Failure: &junitDetail{Message: problem}})
		}
		all.add(r, prefix+"run", Failing, problems)
	}
	content, err := xml.MarshalIndent(all, "", " ")
	return fmt.Appendf(nil, "%s%s\n", xml.Header, content), err
}

func (all *junitSuites) add(r *Report, name, verdict string, cases []junitCase) {
	if len(cases) == 0 {
		return
	}
	suite := junitSuite{junitTotals: junitTotals{Name: name}, Cases: cases, Properties: []junitProperty{
		{"verdict", verdict},
		{"grith_version", r.Harness.GrithVersion},
		{"implementation", r.Implementation.Version},
		{"sha256", r.Implementation.SHA256},
		{"kernel", r.Machine.Kernel},
		{"features_digest", r.Harness.FeaturesDigest},
	}}
	for _, c := range cases {
		suite.count(c)
		all.count(c)
	}
	all.Suites = append(all.Suites, suite)
}

func (t *junitTotals) count(c junitCase) {
	t.Tests++
	if c.Failure != nil {
		t.Failures++
	}
	if c.Skipped != nil {
		t.Skipped++
	}
}

func (r *Report) junitCase(result Result) junitCase {
	class, _, _ := strings.Cut(result.Source, ":")
	c := junitCase{Name: result.ID, Class: class, Seconds: result.Seconds}
	switch {
	case result.Status == Skipped:
		c.Skipped = &junitDetail{Message: result.Message}
	case result.UnexpectedPass():
		c.Failure = &junitDetail{Message: "passed, but is listed as known to fail: " + result.KnownFailure}
	case result.Unexpected():
		c.Failure = &junitDetail{Message: Plain(result.Message), Text: r.Describe(result)}
	case result.Status == Failed:
		c.Skipped = &junitDetail{Message: "known failure: " + result.KnownFailure, Text: r.Describe(result)}
	}
	return c
}
