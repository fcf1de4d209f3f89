// Package bench measures what an implementation costs, from outside. Each figure is taken in turn with its yardsticks,
// in the same world, so that the ratios hold on a machine whose speed drifts.
package bench

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/world"
)

// Measurement is one question about speed or memory.
type Measurement struct {
	Name, Title string
	// needs lists the programs without which it is skipped.
	needs []string
	take  func(*lab) (Findings, error)
}

func measurements() []Measurement {
	return []Measurement{
		{"open", "One routine open, 95th percentile", []string{"strace"}, routineOpen},
		{"grep", "grep -r in the project", []string{"strace", "grep"}, searchIn("src")},
		{"grep-outside", "grep -r outside the project", []string{"strace", "grep"}, searchIn("~/library")},
		{"grep-sandbox", "grep -r in the project, inside bubblewrap", []string{"strace", "grep", "bwrap"}, searchIn("src", "bwrap", "--dev-bind", "/", "/")},
		{"spawn", "200 spawns from a shell", []string{"strace"}, spawns},
		{"build", "Building and testing Go packages", []string{"strace", "go"}, buildAndTest},
		{"callers", "Several processes that open a file at once", nil, busyCallers},
		{"race", "A million opens while a second thread changes their meaning", nil, races},
		{"score", "One call scored by the daemon and audited, mean", nil, scoredCall},
		{"start", "A whole process", []string{"go"}, startUp},
		{"sessions", "One evaluation among few and many sessions, median", nil, manySessions},
		{"endurance", "One long session, with every tenth call scored", nil, endurance},
	}
}

// Names lists the measurements.
func Names() []string {
	var names []string
	for _, m := range measurements() {
		names = append(names, m.Name)
	}
	return names
}

// Select returns the named measurements, or all when none is named.
func Select(names []string) ([]Measurement, error) {
	for _, name := range names {
		if !slices.Contains(Names(), name) {
			return nil, fmt.Errorf("no measurement is called %q; there are %s", name, strings.Join(Names(), ", "))
		}
	}
	return slices.DeleteFunc(measurements(), func(m Measurement) bool { return len(names) > 0 && !slices.Contains(names, m.Name) }), nil
}

// Job asks for one measurement.
type Job struct {
	Target      target.Target
	Measurement string
	// Quick does a small part of the work: enough to show that it can be done, too little to trust the figures.
	Quick bool
}

// Task takes one measurement, with a daemon of its own.
var Task = world.Task[Job, Findings]{Name: "bench", Func: func(inside *world.Inside, job Job) (Findings, error) {
	selected, err := Select([]string{job.Measurement})
	if err != nil {
		return Findings{}, err
	}
	for _, program := range selected[0].needs {
		if _, err := exec.LookPath(program); err != nil {
			return Findings{Skipped: program + " is not on the world's PATH; install it, or name its folder with --expose"}, nil
		}
	}
	l := &lab{Driver: drive.New(inside, job.Target), ctx: context.Background(), quick: job.Quick}
	// A rate limit would be measured in place of the daemon.
	if err := errors.Join(l.Configure("[server.rate_limit]\nenabled = false"), l.StartDaemon(l.ctx)); err != nil {
		return Findings{}, err
	}
	return selected[0].take(l)
}}
