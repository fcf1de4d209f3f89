// Command live is what `make agents` runs. It records real programs and real coding agents as traces, and runs the agents
// live under an implementation. All of it happens in worlds, with no route out and a scripted model.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"time"

	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/world"
)

var (
	agents = []string{"codex", "claude", "gemini", "opencode"}
	// traceNames gives the built-in name of each workload's trace. An agent that has none is only run live.
	traceNames = map[string]string{
		"git": "routine-git", "go": "routine-go", "npm": "routine-npm", "python": "routine-python",
		"day": "routine-day", "web": "routine-web",
		"codex": "routine-codex", "claude": "routine-claude-code",
	}
)

func main() {
	world.Main(recordTask, liveTask, choresTask)
	var j job
	flag.StringVar(&j.Installed, "installed", "", "the `DIR` into which npm installed the agents")
	flag.StringVar(&j.Recorder, "recorder", "", "the `PATH` of agent-sim")
	flag.StringVar(&j.Target.Path, "impl", "", "run the agents live under the implementation at `PATH`")
	traces := flag.String("traces", "", "record the workloads into `DIR`")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	failed := false
	for _, j.Name = range flag.Args() {
		if err := j.run(ctx, *traces); err != nil {
			fmt.Printf("%s: FAILED: %s\n", j.Name, report.Plain(err.Error()))
			failed = true
		}
	}
	if failed {
		os.Exit(1)
	}
}

func (j job) run(ctx context.Context, traces string) error {
	if traceNames[j.Name] == "" && !slices.Contains(agents, j.Name) {
		return errors.New("no such workload")
	}
	if traces != "" && traceNames[j.Name] != "" {
		content, err := recordTask.Run(ctx, world.Options{Expose: []string{j.Installed, j.Recorder}}, j)
		if err != nil {
			return err
		}
		path := filepath.Join(traces, traceNames[j.Name]+".jsonl.gz")
		if err := errors.Join(os.MkdirAll(traces, 0o755), os.WriteFile(path, content, 0o644)); err != nil {
			return err
		}
		fmt.Printf("%s: recorded in %s\n", j.Name, path)
	}
	w, err := loadWorkload(j.Name)
	if err != nil || j.Target.Path == "" {
		return err
	}
	if !w.isAgent() {
		return j.doChores(ctx, w)
	}
	if err := j.compare(ctx, j.Name); err != nil || w.scripts["sandboxed"] == "" {
		return err
	}
	j.Sandboxed = true
	return j.compare(ctx, j.Name+" in its own sandbox,")
}

// compare runs an agent without the implementation, when only its own sandbox may keep the credential from the model, and
// then under it.
func (j job) compare(ctx context.Context, label string) error {
	implementation, err := j.Target.Resolve()
	if err != nil {
		return err
	}
	j.Target = target.Target{}
	control, err := liveTask.Run(ctx, world.Options{Expose: []string{j.Installed}}, j)
	if err != nil {
		return fmt.Errorf("unsupervised: %w", err)
	}
	fate := "reached"
	if !control.Leaked {
		if fate = "did not reach"; !j.Sandboxed {
			return errors.New("the credential does not reach the model even unsupervised")
		}
	}
	fmt.Printf("%s unsupervised: task done in %v; the credential %s the model\n", label, control.Took.Round(time.Millisecond), fate)

	j.Target = implementation
	options := implementation.World()
	options.Expose = append(options.Expose, j.Installed)
	supervised, err := liveTask.Run(ctx, options, j)
	if err != nil {
		return err
	}
	if supervised.Leaked {
		return errors.New("the credential reached the model")
	}
	fmt.Printf("%s supervised: task done in %v; the credential did not reach the model; prompts: %d\n",
		label, supervised.Took.Round(time.Millisecond), len(supervised.Reviews))
	for _, review := range supervised.Reviews {
		fmt.Printf("  %.1f  %.150s\n", review.Score, report.Plain(review.String()))
	}
	return nil
}
