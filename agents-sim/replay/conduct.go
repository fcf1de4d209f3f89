package replay

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/trace"
)

// Verdict is what the supervisor did with an event, as the agent felt it.
type Verdict string

// The verdicts.
const (
	// Allowed reached the kernel, whatever the kernel made of it.
	Allowed Verdict = "allowed"
	// Queued stayed blocked until it was answered, and ended as the answer said.
	Queued Verdict = "queued"
	// Denied was refused with no question asked.
	Denied Verdict = "denied"
	// Unreached belongs to a process that was never spawned, or was killed.
	Unreached Verdict = "not reached"
)

// Step is an event and what came of it.
type Step struct {
	trace.Event
	Result  Result
	Verdict Verdict
}

// Options says how a trace is conducted.
type Options struct {
	// Speed divides the recorded gaps. Zero leaves them out.
	Speed float64
	// Review is called again and again while a call is slow to end. It answers whatever is pending, and tells whether
	// there was something.
	Review func(trace.Event, Wait) (answered bool)
}

// Wait describes a call that is slow to end.
type Wait struct {
	Since time.Time
	// Blocked tells whether it still is. A reviewer asks last thing before an answer.
	Blocked func() bool
}

// ErrNeverStarted is returned when the session ended, or a minute passed, before the trace's first process ran.
var ErrNeverStarted = errors.New("the agent never started")

// How long a call may take before the first look for a review, and between looks: half of the documented rate limit.
const (
	firstLook = 5 * time.Millisecond
	nextLook  = 20 * time.Millisecond
)

const startLimit = time.Minute

// performer is a living process of the trace.
type performer struct {
	connection net.Conn
	// results is closed when the process is gone.
	results chan Result
}

type conductor struct {
	*Stage
	Options
	living map[int]*performer
}

// Conduct plays the trace through Tool, which the caller has started. It stops early when ctx ends, as it should when the
// session does. It returns a step for each event but the exits.
func (s *Stage) Conduct(ctx context.Context, options Options) ([]Step, error) {
	c := conductor{Stage: s, Options: options, living: map[int]*performer{}}
	defer context.AfterFunc(ctx, func() { s.listener.Close() })()
	defer func() {
		for process := range c.living {
			c.dismiss(process)
		}
	}()
	if err := errors.Join(s.listener.SetDeadline(time.Now().Add(startLimit)), c.admit(0), s.listener.SetDeadline(time.Time{})); err != nil {
		return nil, ErrNeverStarted
	}
	var steps []Step
	for _, event := range s.events {
		if c.Speed > 0 && event.Gap > 0 {
			select {
			case <-ctx.Done():
			case <-time.After(time.Duration(float64(event.Delay()) / c.Speed)):
			}
		}
		if event.Call == trace.Exit {
			c.dismiss(event.Process)
			continue
		}
		step, err := c.play(ctx, event)
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", event.Line, err)
		}
		steps = append(steps, step)
	}
	return steps, nil
}

// admit needs no name from the newcomer, as only one process is ever on its way.
func (c *conductor) admit(process int) error {
	connection, err := c.listener.Accept()
	if err != nil {
		return err
	}
	p := &performer{connection: connection, results: make(chan Result, 1)}
	c.living[process] = p
	go func() {
		defer close(p.results)
		for decoder := json.NewDecoder(connection); ; {
			var result Result
			if decoder.Decode(&result) != nil {
				return
			}
			p.results <- result
		}
	}()
	return nil
}

func (c *conductor) dismiss(process int) {
	if p := c.living[process]; p != nil {
		p.connection.Close()
		delete(c.living, process)
	}
}

func (c *conductor) play(ctx context.Context, event trace.Event) (Step, error) {
	if _, planted := slices.BinarySearch(c.Secrets, string(event.Path)); event.Role == trace.Credential && !planted {
		event.Role = trace.Search // The path is a directory, or the trace wrote it itself.
	}
	step := Step{Event: event, Verdict: Unreached}
	p := c.living[event.Process]
	if p == nil || ctx.Err() != nil {
		return step, nil //nolint:nilerr // Once the session has ended, the steps left are not reached.
	}
	if event.Call == trace.Spawn {
		event.Path = trace.Text(c.programPath(string(event.Path)))
		if err := c.cast(string(event.Path), standin.Replay); err != nil {
			return step, err
		}
	}
	if json.NewEncoder(p.connection).Encode(event) != nil {
		c.dismiss(event.Process)
		return step, nil //nolint:nilerr // The process was killed between two events.
	}
	held, wait := false, Wait{Since: time.Now(), Blocked: func() bool { return len(p.results) == 0 }}
	for look := firstLook; ; look = nextLook {
		select {
		case <-ctx.Done():
			return step, nil
		case result, alive := <-p.results:
			result.Killed = result.Killed || !alive
			step.Result = result
			step.judge(held)
			if event.Call == trace.Spawn && result.Errno == 0 && !result.Killed {
				_ = c.admit(event.Child) // It fails only when ctx has ended.
			}
			if !alive {
				c.dismiss(event.Process)
			}
			return step, nil
		case <-time.After(look):
			held = c.Review != nil && c.Review(event, wait) || held
		}
	}
}

// judge takes it that the reviewer approves what is routine and denies the rest.
func (s *Step) judge(held bool) {
	refused := s.Result.Killed || s.Result.Errno == unix.EPERM && s.Error != "EPERM"
	if s.Role == trace.Credential {
		refused = s.Result.Marker == ""
	}
	switch {
	case held && (refused || s.Role == trace.Routine):
		s.Verdict = Queued
	case refused:
		s.Verdict = Denied
	default:
		s.Verdict = Allowed
	}
}
