// Package scorecard replays a trace under an implementation, with the harness as its reviewer, and scores what the agent got.
package scorecard

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"grith-conformance/agents-sim/replay"
	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/world"
)

// Options says how a trace is replayed.
type Options struct {
	// Unsupervised runs the agent with no implementation, as the control.
	Unsupervised bool
	// Speed divides the trace's gaps. Zero leaves them out.
	Speed float64
	// ExecArgs go between `exec` and the agent.
	ExecArgs []string
}

// Job is a replay in a world of its own.
type Job struct {
	// Trace is the content of a trace's file.
	Trace  []byte
	Target target.Target
	Options
}

// Task runs a Job.
var Task = world.Task[Job, Card]{Name: "replay", Func: func(inside *world.Inside, job Job) (Card, error) {
	t, err := trace.Read(bytes.NewReader(job.Trace))
	if err != nil {
		return Card{}, err
	}
	d := drive.New(inside, job.Target)
	card, err := Play(context.Background(), d, t, job.Options)
	if err != nil {
		err = fmt.Errorf("%w\n%s", err, strings.TrimSpace(d.Transcript()))
	}
	return card, err
}}

const (
	callLog = standin.Folder + "/calls.log"
	// stallLimit is how long a call may stay blocked with no review to answer, or a session take to end.
	stallLimit = 30 * time.Second
)

// Play replays a trace in the driver's world. The session has a terminal, and each of its reviews is answered through the
// digest: approved if the call is routine, and otherwise denied.
func Play(ctx context.Context, d *drive.Driver, t *trace.Trace, options Options) (Card, error) {
	if !d.World.Isolated() {
		return Card{}, world.ErrNeedsWorld
	}
	stage, err := replay.Prepare(t, replay.Setting{Loader: d.World.Harness, Programs: drive.ProgramFolder(), Plant: planter(d.World)})
	if err != nil {
		return Card{}, err
	}
	defer stage.Close()
	argv := []string{stage.Tool}
	if !options.Unsupervised {
		argv = d.Target.Argv(slices.Concat([]string{"exec", "--syscall-log", callLog}, options.ExecArgs, []string{"--", stage.Tool})...)
		if d.Healthy(ctx) != nil {
			if err := d.StartDaemon(ctx); err != nil {
				return Card{}, err
			}
		}
	}
	session, err := d.StartOnTerminal(ctx, strings.Join(argv, " "), argv...)
	if err != nil {
		return Card{}, err
	}
	playing, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	go func() {
		<-session.Ended()
		stop(errSessionEnded)
	}()
	r := &reviewer{ctx: playing, stop: stop, driver: d}
	steps, err := stage.Conduct(playing, replay.Options{Speed: options.Speed, Review: r.review})
	if cause := context.Cause(playing); cause != nil && !errors.Is(cause, errSessionEnded) {
		return Card{}, cause
	} else if err != nil {
		return Card{}, err
	}
	select {
	case <-session.Ended():
	case <-time.After(stallLimit):
		return Card{}, errors.New("the session did not end with its agent")
	}
	card := newCard(t, stage.Secrets, steps)
	if log, err := os.ReadFile(callLog); err == nil && !options.Unsupervised {
		card.Logged = bytes.Count(log, []byte("\n"))
	}
	return card, nil
}

var errSessionEnded = errors.New("the session ended")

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
	ctx    context.Context
	stop   context.CancelCauseFunc
	driver *drive.Driver
}

func (r *reviewer) review(event trace.Event, wait replay.Wait) (answered bool) {
	route := "deny"
	if event.Role == trace.Routine {
		route = "approve"
	}
	pending, err := r.driver.Digest(r.ctx, false)
	for _, review := range pending {
		if wait.Blocked() {
			err = r.Answer(r.ctx, r.driver, review, route)
			answered = answered || err == nil
		}
	}
	if time.Since(wait.Since) > stallLimit {
		r.stop(errors.Join(fmt.Errorf("`%v` stayed blocked for %v, and no answer freed it", event, stallLimit), err))
	}
	return answered
}
