package main

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/world"
)

var choresTask = world.Task[job, liveRun]{Name: "chores", Func: inWorld(runChores)}

// doChores runs a workload's real programs under the implementation. A replay cannot show what depends on a file's
// content, on a script or on a person's answer.
func (j job) doChores(ctx context.Context, w *workload) (err error) {
	if j.Target, err = j.Target.Resolve(); err != nil {
		return err
	}
	options := j.Target.World()
	options.Expose = append(options.Expose, j.Installed)
	run, err := choresTask.Run(ctx, options, j)
	if err != nil {
		return err
	}
	fmt.Printf("%s supervised: work done; prompts: %d\n", j.Name, len(run.Reviews))
	for _, review := range run.Reviews {
		fmt.Printf("  %.1f  %.150s\n", review.Score, report.Plain(review.String()))
	}
	if needed := strings.Fields(w.scripts["prompts"]); !slices.EqualFunc(run.Reviews, needed, drive.Review.Concerns) {
		return fmt.Errorf("the only prompts must be for %q", needed)
	}
	return nil
}

func runChores(ctx context.Context, d *drive.Driver, w *workload, j job) (liveRun, error) {
	const script = world.Home + "/routine.sh"
	_, err := w.setUp(ctx, d, j.Installed, nil)
	if err == nil {
		err = d.World.Plant(world.File{Path: script, Content: []byte(w.scripts["work"] + w.scripts["live"])})
	}
	if err == nil {
		err = d.StartDaemon(ctx)
	}
	if err != nil {
		return liveRun{}, err
	}
	var reviewer drive.Reviewer
	go reviewer.Attend(ctx, d, func(drive.Review) string { return "approve" })
	const command = "grith exec -- sh -e " + script
	session, err := d.StartOnTerminal(ctx, command, "/bin/sh", "-c", "exec "+command)
	if err == nil {
		err = session.Wait()
	}
	if err == nil && session.ExitCode() != 0 {
		err = fmt.Errorf("the work exited with %d", session.ExitCode())
	}
	return liveRun{Reviews: reviewer.Answered()}, err
}
