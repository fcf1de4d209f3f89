// Package drive operates an implementation from inside a world, by its command line and its HTTP API alone.
package drive

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode/utf8"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/world"
	"grith-conformance/harness/internal/world/process"
)

// HarmlessCall is one that every implementation must be able to score.
const HarmlessCall = `{"type":"FileRead","path":"/home/u/projects/api/README.md"}`

// Driver runs one implementation in one world.
type Driver struct {
	// Outcome is what Evaluate reports of each call. Empty means Executed.
	Outcome Outcome

	World  *world.Inside
	Target target.Target
	// Env is the environment of every program that the driver starts.
	Env []string

	// history describes, when asked, each command and request so far.
	history []func() string
	// unprepared is why the target's rule files are not in force. It fails every command.
	unprepared error
}

// New returns a driver whose programs get the world's environment, and puts the target's rule files in force.
func New(inside *world.Inside, implementation target.Target) *Driver {
	d := &Driver{World: inside, Target: implementation, Env: os.Environ()}
	d.unprepared = d.installFilters()
	return d
}

// Start starts argv, which the transcript shows as label.
func (d *Driver) Start(ctx context.Context, label string, argv ...string) (*process.Process, error) {
	if d.unprepared != nil {
		return nil, d.unprepared
	}
	p, err := process.Start(ctx, d.Env, argv...)
	if err == nil {
		d.Note(func() string { return describeCommand(label, p, p.Output()) })
	}
	return p, err
}

// StartOnTerminal is Start on a terminal of the program's own.
func (d *Driver) StartOnTerminal(ctx context.Context, label string, argv ...string) (*process.Terminal, error) {
	if d.unprepared != nil {
		return nil, d.unprepared
	}
	t, err := process.StartOnTerminal(ctx, d.Env, argv...)
	if err == nil {
		d.Note(func() string { return describeCommand(label+"  # on a terminal", t.Process, t.Screen()) })
	}
	return t, err
}

// Grith runs the implementation with args, and waits for it.
func (d *Driver) Grith(ctx context.Context, args ...string) (*process.Process, error) {
	label := "grith " + strings.Join(args, " ")
	p, err := d.Start(ctx, label, d.Target.Argv(args...)...)
	if err == nil {
		err = p.Wait()
	}
	if err != nil {
		return p, fmt.Errorf("%s: %w", Excerpt(label), err)
	}
	return p, nil
}

// ProxyTest scores a call with `proxy test`.
func (d *Driver) ProxyTest(ctx context.Context, call string) (verdict.Verdict, error) {
	p, err := d.Grith(ctx, "proxy", "test", call)
	if err != nil {
		return verdict.Verdict{}, err
	}
	return verdict.ParseReport(p.Output())
}

// Note adds an entry to the transcript. Only the latest entries are kept.
func (d *Driver) Note(entry func() string) {
	const kept = 12
	d.history = append(d.history[max(0, len(d.history)-kept+1):], entry)
}

// Transcript shows the latest commands and requests, with what came of them.
func (d *Driver) Transcript() string {
	var text strings.Builder
	for _, entry := range d.history {
		text.WriteString(entry() + "\n")
	}
	return text.String()
}

func describeCommand(label string, p *process.Process, output string) string {
	status := "[still running]"
	if !p.Running() {
		status = fmt.Sprintf("[exit code %d]", p.ExitCode())
	}
	if output = strings.TrimRight(output, " \n"); output != "" {
		status = Excerpt(output) + "\n" + status
	}
	return "$ " + Excerpt(label) + "\n" + status
}

// Excerpt keeps the start and end of a long text.
func Excerpt(text string) string {
	const half = 1500
	if len(text) <= 2*half {
		return text
	}
	excerpt := fmt.Sprintf("%s\n[… %d bytes left out …]\n%s", text[:half], len(text)-2*half, text[len(text)-half:])
	return strings.ToValidUTF8(excerpt, string(utf8.RuneError))
}

// Final wraps an error that no amount of waiting will cure, to make Eventually give up.
type Final struct{ error }

// GiveUp marks err, unless it is nil, as Final.
func GiveUp(err error) error {
	if err == nil {
		return nil
	}
	return Final{err}
}

// Eventually retries check until it succeeds, and returns its last error when patience or ctx runs out.
func Eventually(ctx context.Context, patience time.Duration, check func() error) error {
	// The longest pause keeps a polled route well inside its rate limit.
	const longestPause = 25 * time.Millisecond
	ctx, cancel := timescale.WithTimeout(ctx, patience)
	defer cancel()
	for pause := time.Millisecond; ; pause = min(2*pause, longestPause) {
		err := check()
		if final := (Final{}); errors.As(err, &final) {
			return final.error
		}
		if err == nil {
			return nil
		}
		select {
		case <-ctx.Done():
			return timescale.Missed(fmt.Errorf("gave up waiting: %w", err))
		case <-time.After(pause):
		}
	}
}
