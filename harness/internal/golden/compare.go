package golden

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/verdict"
)

// Actual is what an implementation printed for a case.
type Actual struct {
	Output string
	Exit   int
}

var (
	evaluationTime = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(\s*Eval time:\s+)\d+\.\d\dms$`) })
	comparison     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^\s*compare\s*:.*$`) })
	logLine        = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\S*\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d`) })
)

// Play runs the case in the driver's world.
func (c Case) Play(ctx context.Context, d *drive.Driver) (Actual, error) {
	if c.Config != "" {
		if err := d.Configure(c.Config); err != nil {
			return Actual{}, err
		}
	}
	if c.NeedsFilters {
		c.Rules = nil
	}
	for name, content := range c.Rules {
		if err := d.AddRuleFile(name, content); err != nil {
			return Actual{}, err
		}
	}
	p, err := d.Grith(ctx, "proxy", "test", d.World.Localise(c.Call))
	if err != nil {
		return Actual{}, err
	}
	return Actual{Output: d.World.Generalise(p.Output()), Exit: p.ExitCode()}, nil
}

// Compare returns how actual differs from the case, or nil.
func (c Case) Compare(actual Actual) error {
	var problems []error
	want, got := mask(c.Output), mask(actual.Output)
	if c.Abridged && !occurInOrder(want, got) || !c.Abridged && !slices.Equal(want, got) {
		if c.Abridged {
			got = counterparts(want, got)
		}
		problems = append(problems, difference(strings.Join(want, "\n")+"\n", strings.Join(got, "\n")+"\n"))
	}
	if c.Exit != nil && *c.Exit != actual.Exit {
		problems = append(problems, fmt.Errorf("the exit code:\n- expected: %d\n+ actual:   %d", *c.Exit, actual.Exit))
	}
	return errors.Join(problems...)
}

func difference(want, got string) error {
	heading := "the output differs"
	if slices.Equal(strings.Fields(want), strings.Fields(got)) {
		heading += ", only in white space"
	}
	return fmt.Errorf("%s:\n%s", heading, drive.Excerpt(strings.TrimSpace(udiff.Unified("expected", "actual", want, got))))
}

// Record makes actual what the case expects. It refuses a case from the docs, and output that is no report: a mistyped
// call or a broken program would otherwise become the expectation.
func (c *Case) Record(actual Actual) error {
	if c.FromDocs {
		return errors.New("this golden comes from grith's documentation, and is never rewritten")
	}
	if _, err := verdict.ParseReport(actual.Output); err != nil {
		return fmt.Errorf("not kept, as %w", err)
	}
	recorded := *c
	recorded.Output, recorded.Exit = strings.Join(mask(actual.Output), "\n")+"\n", &actual.Exit
	if c.Abridged {
		recorded.Header = comparison().ReplaceAllString(c.Header, "compare: whole")
	}
	if reread, err := Parse("", string(recorded.Format())); err != nil || reread.Output != recorded.Output {
		return errors.New(`not kept, as a line of it has the form "-- name --", which starts a section of a golden`)
	}
	*c = recorded
	return nil
}

// mask returns the lines of the report, or of the error that stands in its place, with the evaluation time blanked.
func mask(output string) []string {
	lines := strings.Split(evaluationTime().ReplaceAllString(output, "${1}0.00ms"), "\n")
	if title := slices.Index(lines, "Proxy Test Result"); title >= 0 {
		lines = lines[title:]
	}
	if last := slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(line, "  Exit code:") }); last >= 0 {
		lines = lines[:last+1]
	}
	lines = slices.DeleteFunc(lines, logLine().MatchString)
	return strings.Split(strings.Trim(strings.Join(lines, "\n"), "\n"), "\n")
}

func occurInOrder(want, got []string) bool {
	for _, line := range want {
		if line == "" {
			continue
		}
		index := slices.Index(got, line)
		if index < 0 {
			return false
		}
		got = got[index+1:]
	}
	return true
}

// counterparts drops the lines about which an abridged case says nothing, unless that is all of them.
func counterparts(want, got []string) []string {
	subject := func(line string) string {
		word, _, _ := strings.Cut(strings.TrimLeft(line, " +."), " ")
		return word
	}
	kept := slices.DeleteFunc(slices.Clone(got), func(line string) bool {
		return !slices.ContainsFunc(want, func(wanted string) bool { return subject(wanted) == subject(line) })
	})
	if strings.Join(kept, "") == "" {
		return got
	}
	return kept
}
