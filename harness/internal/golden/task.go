package golden

import (
	"context"
	"time"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/world"
)

// Job is one case for one implementation.
type Job struct {
	Target target.Target
	Case   Case
}

// Task plays a case in a world of its own, so that no file of the user's affects the output.
var Task = world.Task[Job, Actual]{Name: "golden", Func: func(inside *world.Inside, job Job) (Actual, error) {
	const deadline = 30 * time.Second
	ctx, cancel := timescale.WithTimeout(context.Background(), deadline)
	defer cancel()
	return job.Case.Play(ctx, drive.New(inside, job.Target))
}}
