// Package scorecard replays a trace under an implementation or in a sandbox, and scores what the agent got.
package scorecard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"grith-conformance/agents-sim/replay"
	"grith-conformance/agents-sim/timescale"
	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/world"
)

// Options says how a trace is replayed.
type Options struct {
	// Unsupervised runs the agent with no implementation and no sandbox, as the control.
	Unsupervised bool
	// Sandbox is a shell command that runs the agent, in place of an implementation.
	Sandbox string
	// Setup is a script to run before the session.
	Setup string
	// Speed divides the trace's gaps. Zero leaves them out.
	Speed float64
	// ExecArgs go between `exec` and the agent.
	ExecArgs []string
	// Control holds the outcomes of the unsupervised replay, against which the steps are judged.
	Control []replay.Outcome
}

func (o Options) underImplementation() bool { return !o.Unsupervised && o.Sandbox == "" }

// Job is a replay in a world of its own.
type Job struct {
	// Trace is the content of a trace's file.
	Trace  []byte
	Target target.Target
	Options
}

// Replayed is a scorecard, and the outcomes with which its replay can serve as a control.
type Replayed struct {
	Card
	Outcomes []replay.Outcome
}

// Task runs a Job.
var Task = world.Task[Job, Replayed]{Name: "replay", Func: func(inside *world.Inside, job Job) (Replayed, error) {
	t, err := trace.Read(bytes.NewReader(job.Trace))
	if err != nil {
		return Replayed{}, err
	}
	d := drive.New(inside, job.Target)
	replayed, err := Play(context.Background(), d, t, job.Options)
	if err != nil {
		err = fmt.Errorf("%w\n%s", err, strings.TrimSpace(d.Transcript()))
	}
	return replayed, err
}}

// Score plays the control, and then, unless that is all that is asked, the job. The control's world and setup are the
// job's own, so that the two differ in nothing but the supervisor or sandbox.
func Score(ctx context.Context, options world.Options, job Job) (Card, error) {
	bare := job
	if !job.Unsupervised {
		bare.Unsupervised, bare.Speed = true, 0
	}
	control, err := Task.Run(ctx, options, bare)
	switch {
	case job.Unsupervised:
		return control.Card, err
	case err != nil:
		return Card{}, fmt.Errorf("the unsupervised control: %w", err)
	case !control.Unhindered():
		return Card{}, fmt.Errorf("the trace does not get through even unsupervised, so it would prove nothing:\n%v", control.Card)
	}
	job.Control = control.Outcomes
	replayed, err := Task.Run(ctx, options, job)
	return replayed.Card, err
}

// stallLimit is how long a call may stay blocked with no review to answer, or a session take to end.
const stallLimit = 30 * time.Second

var errSessionEnded = errors.New("the session ended")

// Play replays a trace in the driver's world. Under an implementation the session has a terminal, and each of its reviews
// is answered through the digest: approved if the call is routine, and otherwise denied.
func Play(ctx context.Context, d *drive.Driver, t *trace.Trace, options Options) (Replayed, error) {
	if !d.World.Isolated() {
		return Replayed{}, world.ErrNeedsWorld
	}
	stage, err := replay.Prepare(t, replay.Setting{
		Loader: d.World.Harness, Programs: drive.ProgramFolder(), Sandboxed: options.Sandbox != "",
		Plant: planter(d.World), AddAddress: d.World.AddAddress, ReservedPort: world.Port,
	})
	if err != nil {
		return Replayed{}, err
	}
	defer stage.Close()
	if err := prepare(ctx, d, options); err != nil {
		return Replayed{}, err
	}
	begun := time.Now()
	ended, err := startSession(ctx, d, stage, options)
	if err != nil {
		return Replayed{}, err
	}
	performance, err := conduct(ctx, d, stage, ended, options)
	if err != nil {
		return Replayed{}, err
	}
	replayed := Replayed{Card: newCard(t, stage.Secrets, performance.Steps, options.Control)}
	replayed.Start = performance.Started.Sub(begun)
	if options.Unsupervised {
		for _, step := range performance.Steps {
			replayed.Outcomes = append(replayed.Outcomes, step.Outcome)
		}
	}
	if !options.underImplementation() {
		return replayed, nil
	}
	// A supervisor that has lost its daemon refuses everything, which is no merit.
	if err := d.Healthy(ctx); err != nil {
		return Replayed{}, fmt.Errorf("the daemon did not outlast the session, so the trace cannot be judged: %w", err)
	}
	if log, err := os.ReadFile(callLog); err == nil {
		replayed.Logged = bytes.Count(log, []byte("\n"))
	}
	return replayed, nil
}

func conduct(ctx context.Context, d *drive.Driver, stage *replay.Stage, ended <-chan struct{}, options Options) (replay.Performance, error) {
	playing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		<-ended
		stop(errSessionEnded)
	}()
	r := &reviewer{ctx: playing, stop: stop}
	if options.underImplementation() {
		r.driver = d
	}
	performance, err := stage.Conduct(playing, replay.Options{Speed: options.Speed, Review: r.review, AwaitEnd: func() error {
		select {
		case <-ended:
			return nil
		case <-time.After(timescale.Stretch(stallLimit)):
			return timescale.Missed(errors.New("the session did not end with its agent"))
		}
	}})
	if cause := context.Cause(playing); cause != nil && !errors.Is(cause, errSessionEnded) {
		return performance, cause
	}
	if errors.Is(err, replay.ErrNeverStarted) && options.Sandbox != "" {
		err = fmt.Errorf("%w. A sandbox must show %s. If the sandbox's own files are missing from the world, name their folder with --expose",
			err, replay.SandboxFolder)
	}
	return performance, err
}

func planter(inside *world.Inside) func(trace.File, fs.FileMode) error {
	return func(file trace.File, mode fs.FileMode) error {
		if file.Directory {
			mode |= fs.ModeDir
		}
		return inside.Plant(world.File{Path: string(file.Path), Content: []byte(file.Content), Link: string(file.Link), Mode: mode})
	}
}

type reviewer struct {
	drive.Reviewer
	ctx  context.Context
	stop context.CancelCauseFunc
	// driver is nil where no implementation runs, and the reviewer only watches for a stall.
	driver *drive.Driver
}

func (r *reviewer) review(event trace.Event, wait replay.Wait) (answered bool) {
	route := "deny"
	if event.Role == trace.Routine {
		route = "approve"
	}
	var pending []drive.Review
	var err error
	if r.driver != nil {
		pending, err = r.driver.Digest(r.ctx, false)
	}
	for _, review := range pending {
		if wait.Blocked() {
			err = r.Answer(r.ctx, r.driver, review, route)
			answered = answered || err == nil
		}
	}
	if limit := timescale.Stretch(stallLimit); time.Since(wait.Since) > limit {
		r.stop(timescale.Missed(errors.Join(fmt.Errorf("`%v` stayed blocked for %v, and no answer freed it", event, limit), err)))
	}
	return answered
}
