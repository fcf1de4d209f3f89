package agree

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/sync/errgroup"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/world"
)

const callDeadline = 30 * time.Second

type job struct {
	Target target.Target
	Calls  []string
	Jobs   int
}

// Task scores calls with `proxy test`.
var Task = world.Task[job, []Answer]{Name: "agree", Func: scoreCalls}

func scoreCalls(inside *world.Inside, j job) ([]Answer, error) {
	d := drive.New(inside, j.Target)
	if answer := score(d, drive.HarmlessCall); answer.Fault != "" {
		return nil, fmt.Errorf("`proxy test` gives no report even for a harmless read: %s", answer.Fault)
	}
	answers := make([]Answer, len(j.Calls))
	var group errgroup.Group
	group.SetLimit(j.Jobs)
	for i, call := range j.Calls {
		group.Go(func() error { answers[i] = score(d, call); return nil })
	}
	return answers, group.Wait()
}

func score(d *drive.Driver, call string) Answer {
	ctx, cancel := timescale.WithTimeout(context.Background(), callDeadline)
	defer cancel()
	v, err := d.Score(ctx, call)
	if err != nil {
		return Answer{Fault: timescale.Explain(err)}
	}
	return answerOf(v)
}

func answersTo(ctx context.Context, j *judge.Judge, cases []*Case, jobs int) ([]Answer, error) {
	work := job{Target: j.Target, Jobs: jobs}
	for _, c := range cases {
		work.Calls = append(work.Calls, string(c.Call))
	}
	return Task.Run(ctx, j.WorldOptions(), work)
}

func casesOf(files []File) (cases []*Case) {
	for _, file := range files {
		for i := range file.Cases {
			cases = append(cases, &file.Cases[i])
		}
	}
	return cases
}

// Record takes the judge's implementation as the reference, and puts its answers into the files' cases.
func Record(ctx context.Context, j *judge.Judge, files []File, jobs int) error {
	cases := casesOf(files)
	answers, err := answersTo(ctx, j, cases, jobs)
	for i := range answers {
		if cases[i].store(j.Target.Release, &answers[i]); answers[i].Fault != "" {
			err = errors.Join(err, fmt.Errorf("%s: no report: %s", cases[i].origin, answers[i].Fault))
		}
	}
	return err
}

// Compare scores the files' calls on the judge's implementation.
func Compare(ctx context.Context, j *judge.Judge, files []File, jobs int) (Result, error) {
	cases := casesOf(files)
	for _, c := range cases {
		if c.Reference == nil {
			return Result{}, fmt.Errorf("%s: the call has no stored answer; run the reference on the file with --record first", c.origin)
		}
	}
	answers, err := answersTo(ctx, j, cases, jobs)
	result := Result{Calls: len(cases), Release: j.Target.Release}
	for i, answer := range answers {
		c := *cases[i]
		if c.Reference = c.answerIn(j.Target.Release); answer.Decision != c.Reference.Decision {
			result.Differences = append(result.Differences, Difference{c, answer})
		}
	}
	return result, err
}
