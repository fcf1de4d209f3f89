package mutate

import (
	"context"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/world"
)

// CoverageTask runs a scenario against the instrumented reference, and returns a byte for each block: 1 if it ran.
var CoverageTask = world.Task[steps.Job, []byte]{Name: "coverage", Func: func(inside *world.Inside, job steps.Job) ([]byte, error) {
	if _, err := steps.Task.Func(inside, job); err != nil {
		return nil, err
	}
	marks, err := os.ReadFile(coverageFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return marks, err
}}

// coverage says which blocks of one version of the reference each scenario runs.
type coverage struct {
	Reference string
	Blocks    []block
	// Runs is keyed by the scenario's fingerprint.
	Runs map[string]coveredRun
}

type coveredRun struct {
	Marks    []byte
	Duration time.Duration
}

func (r coveredRun) ran(block int) bool { return block < len(r.Marks) && r.Marks[block] != 0 }

func fingerprint(scenario suite.Scenario) string { return digest(scenario.ID + scenario.Gherkin()) }

// measureCoverage runs the scenarios that its cache lacks.
func (c *Campaign) measureCoverage(ctx context.Context) error {
	if c.coverage != nil {
		return nil
	}
	cache := filepath.Join(c.cacheDir(), "coverage.gob")
	known := &coverage{}
	if file, err := os.Open(cache); err == nil {
		_ = gob.NewDecoder(file).Decode(known) // a damaged cache is only measured again
		file.Close()
	}
	if known.Reference != c.referenceHash {
		known = &coverage{Reference: c.referenceHash, Runs: map[string]coveredRun{}}
	}
	missing := slices.DeleteFunc(slices.Clone(c.Scenarios), func(s suite.Scenario) bool { return known.Runs[fingerprint(s)].Duration > 0 })
	c.coverage = known
	if len(missing) == 0 {
		return nil
	}
	fmt.Fprintf(c.Log, "Measuring what each of %d scenarios runs\n", len(missing))
	if err := c.runInstrumented(ctx, missing); err != nil {
		return err
	}
	file, err := os.Create(cache)
	if err != nil {
		return err
	}
	return errors.Join(gob.NewEncoder(file).Encode(known), file.Close())
}

func (c *Campaign) runInstrumented(ctx context.Context, scenarios []suite.Scenario) error {
	files, blocks, err := c.builder.instrument(ctx, c.sources)
	if err != nil {
		return err
	}
	c.coverage.Blocks = blocks
	program, err := c.builder.build(ctx, files)
	if err != nil {
		return err
	}
	var storing sync.Mutex
	var slow, quick errgroup.Group
	quick.SetLimit(judge.DefaultJobs())
	start := func(group *errgroup.Group, scenario suite.Scenario) {
		group.Go(func() error {
			j, started := c.judgeOf(program, scenario.Span), time.Now()
			bounded, cancel := context.WithTimeout(ctx, 2*scenario.Deadline)
			defer cancel()
			marks, err := CoverageTask.Run(bounded, j.WorldOptions(), steps.Job{Scenario: scenario, Target: j.Target, SuiteDir: j.SuiteDir})
			storing.Lock()
			defer storing.Unlock()
			c.coverage.Runs[fingerprint(scenario)] = coveredRun{marks, time.Since(started)}
			return err
		})
	}
	for _, wanted := range []bool{true, false} {
		for _, scenario := range scenarios {
			if scenario.Slow == wanted {
				start(map[bool]*errgroup.Group{true: &slow, false: &quick}[wanted], scenario)
			}
		}
	}
	return errors.Join(quick.Wait(), slow.Wait())
}

// WriteCoverage writes the share of the reference's statements that the scenarios run, by package, and lists the blocks
// that none runs in the cache folder.
func (c *Campaign) WriteCoverage(ctx context.Context, w io.Writer) error {
	if err := c.measureCoverage(ctx); err != nil {
		return err
	}
	runs := c.runsOf(c.Scenarios)
	covered, total := map[string]int{}, map[string]int{}
	var uncovered []byte
	for index, b := range c.coverage.Blocks {
		ran := slices.ContainsFunc(runs, func(run coveredRun) bool { return run.ran(index) })
		for _, key := range []string{path.Dir(b.File), "total"} {
			total[key] += b.Statements
			if ran {
				covered[key] += b.Statements
			}
		}
		if !ran {
			uncovered = fmt.Appendf(uncovered, "%s:%d\n", b.File, b.Start/columnsPerLine)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(total)) {
		fmt.Fprintf(w, "%s  %s\n", percent(covered[key], total[key]), key)
	}
	list := filepath.Join(c.cacheDir(), "uncovered.txt")
	fmt.Fprintln(w, "The blocks that no scenario runs are listed in", list)
	return os.WriteFile(list, uncovered, 0o644)
}

func (c *Campaign) runsOf(scenarios []suite.Scenario) []coveredRun {
	runs := make([]coveredRun, len(scenarios))
	for i, scenario := range scenarios {
		runs[i] = c.coverage.Runs[c.fingerprints[scenario.ID]]
	}
	return runs
}

func percent(part, whole int) string {
	return fmt.Sprintf("%5.1f%% (%d of %d)", 100*float64(part)/float64(max(1, whole)), part, whole)
}
