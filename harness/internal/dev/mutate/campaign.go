package mutate

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/spec/release"
)

// Campaign judges mutants of the reference in one checkout.
type Campaign struct {
	// Root is the absolute path of the checkout.
	Root      string
	Scenarios []suite.Scenario
	// Quick tries only the likeliest scenarios on a mutant. It can only lower the rates.
	Quick bool
	// Unobservable is the ledger of the mutants that no scenario could catch. Open reads it.
	Unobservable map[string]string
	// Jobs is how many mutants are judged at once.
	Jobs int
	Log  io.Writer

	builder       *builder
	sources       []string
	referenceHash string
	// fingerprints and texts are keyed by the scenario's id.
	fingerprints, texts map[string]string
	coverage            *coverage
	journal             *journal
	// compiling has a place for each core.
	compiling chan struct{}
}

// Open builds the reference, and reads what earlier runs left in the cache. Close undoes it.
func (c *Campaign) Open(ctx context.Context) (err error) {
	c.builder, c.compiling = &builder{root: c.Root}, make(chan struct{}, runtime.NumCPU())
	c.fingerprints, c.texts = map[string]string{}, map[string]string{}
	for _, scenario := range c.Scenarios {
		c.fingerprints[scenario.ID], c.texts[scenario.ID] = fingerprint(scenario), scenario.Gherkin()
	}
	if c.Unobservable, err = readUnobservable(c.Root); err != nil {
		return err
	}
	if c.builder.scratch, err = os.MkdirTemp("", "grith-mutants-"); err != nil {
		return err
	}
	if c.sources, err = c.builder.sources(ctx); err != nil {
		return err
	}
	if c.builder.original, err = c.builder.build(ctx, nil); err != nil {
		return err
	}
	if c.referenceHash, _, err = (target.Target{Path: c.builder.original}).Fingerprint(); err != nil {
		return err
	}
	c.journal, err = openJournal(c.cacheDir())
	return err
}

// Close removes the builds.
func (c *Campaign) Close() error { return os.RemoveAll(c.builder.scratch) }

func (c *Campaign) cacheDir() string { return filepath.Join(c.Root, ".cache", "mutants") }

// List returns the mutants of a kind, shuffled by a hash of the seed and each one's name. Any first part of the list is
// thus a fair sample, which a change to the code hardly disturbs.
func (c *Campaign) List(kind Kind, seed uint64) (mutants []Mutant, err error) {
	switch kind {
	case Rules:
		mutants, err = RuleMutants(c.Root, c.sources)
	case Generated:
		mutants, err = GeneratedMutants(c.Root, c.sources)
	default:
		return Named(c.Root, kind)
	}
	rank := map[string]string{}
	for _, mutant := range mutants {
		rank[mutant.Name] = digest(fmt.Sprint(seed, mutant.Name))
	}
	slices.SortFunc(mutants, func(a, b Mutant) int { return strings.Compare(rank[a.Name], rank[b.Name]) })
	return mutants, err
}

// Judge returns a result for each mutant, and passes each to show as it comes.
func (c *Campaign) Judge(ctx context.Context, mutants []Mutant, show func(Result)) ([]Result, error) {
	if len(mutants) > 0 && (mutants[0].Kind == Rules || mutants[0].Kind == Generated) {
		if err := c.measureCoverage(ctx); err != nil {
			return nil, err
		}
	}
	board, err := c.builder.buildSwitchboard(ctx, mutants)
	if err != nil {
		return nil, err
	}
	results := make([]Result, len(mutants))
	var showing sync.Mutex
	group, ctx := errgroup.WithContext(ctx)
	// Many mutants idle until a step loses patience, but a variant keeps the cores busy by itself.
	group.SetLimit(max(c.Jobs, 1))
	if len(mutants) > 0 && mutants[0].Kind == Variants {
		group.SetLimit(1)
	}
	// Those that wait for the compiler go last, or they would come to take every place.
	mutants = slices.Clone(mutants)
	slices.SortStableFunc(mutants, func(a, b Mutant) int { return min(board.numbers[b.Name], 1) - min(board.numbers[a.Name], 1) })
	for i, mutant := range mutants {
		group.Go(func() (err error) {
			if results[i], err = c.judgeOne(ctx, mutant, board); err != nil {
				return err
			}
			showing.Lock()
			defer showing.Unlock()
			show(results[i])
			return c.journal.add(results[i])
		})
	}
	return results, group.Wait()
}

func (c *Campaign) judgeOne(ctx context.Context, m Mutant, board switchboard) (Result, error) {
	result, scenarios := c.resume(m, c.candidates(m))
	if len(scenarios) == 0 && result.Built || ctx.Err() != nil {
		return result, ctx.Err()
	}
	program, err := c.programOf(ctx, m, board)
	if program != "" {
		defer os.RemoveAll(filepath.Dir(program))
	}
	result.Built = err == nil
	switch {
	case ctx.Err() != nil:
		return result, ctx.Err()
	case err != nil && m.Kind == Generated:
		return result, nil
	case err != nil:
		return result, errors.Join(errors.New(m.Name), err)
	case m.Kind == Variants:
		c.runAll(ctx, program, scenarios, &result)
	default:
		c.runUntilCaught(ctx, program, scenarios, &result)
	}
	return result, ctx.Err()
}

// programOf calls the compiler only for a mutant that no patch can make.
func (c *Campaign) programOf(ctx context.Context, m Mutant, board switchboard) (string, error) {
	patched, ok := board.mutant(m.Name)
	if !ok {
		patched, ok = c.builder.patchEmbedded(m.Files)
	}
	if ok {
		return c.builder.install(patched)
	}
	c.compiling <- struct{}{}
	defer func() { <-c.compiling }()
	return c.builder.build(ctx, m.Files)
}

// judgeOf runs the program as the oldest release in the span, so that the code of every release is tried.
func (c *Campaign) judgeOf(program string, span release.Span) *judge.Judge {
	oldest := span.Releases()[0]
	return &judge.Judge{Target: target.Target{Path: program, Release: oldest, Env: []string{"GRITH_REF_RELEASE=" + string(oldest)}}, SuiteDir: c.Root}
}

// runUntilCaught counts a failure only if it recurs while the reference passes, so that a busy machine catches nothing.
func (c *Campaign) runUntilCaught(ctx context.Context, program string, scenarios []suite.Scenario, result *Result) {
	for _, scenario := range scenarios {
		status := func(program string) report.Status { return c.judgeOf(program, scenario.Span).One(ctx, scenario).Status }
		if status(program) != report.Failed {
			result.Passed = append(result.Passed, c.fingerprints[scenario.ID])
		} else if status(c.builder.original) == report.Passed && status(program) == report.Failed {
			result.CaughtBy, result.Basis, result.Fingerprint = scenario.ID, scenario.Basis, c.fingerprints[scenario.ID]
			return
		}
		if ctx.Err() != nil {
			return
		}
	}
}

func (c *Campaign) runAll(ctx context.Context, program string, scenarios []suite.Scenario, result *Result) {
	c.judgeOf(program, release.Span{}).Run(ctx, scenarios, judge.DefaultJobs(), func(r report.Result) {
		if r.Status == report.Passed {
			result.Passed = append(result.Passed, c.fingerprints[r.ID])
		} else {
			result.Unfair = append(result.Unfair, r.ID)
		}
	})
}
