package replay

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"slices"
	"time"

	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/timescale"
	"grith-conformance/agents-sim/trace"
)

// Options says how a trace is conducted.
type Options struct {
	// Speed divides the recorded gaps. Zero leaves them out.
	Speed float64
	// Review is called again and again while a call is slow to end. It answers whatever is pending, and tells whether
	// there was something.
	Review func(trace.Event, Wait) (answered bool)
	// AwaitEnd returns once the session has ended, after the last event.
	AwaitEnd func() error
}

// Wait describes a call that is slow to end.
type Wait struct {
	Since time.Time
	// Blocked tells whether it still is. A reviewer asks last thing before an answer.
	Blocked func() bool
}

// Performance is what came of a trace.
type Performance struct {
	// Steps has one for each event but the exits.
	Steps []Step
	// Started is when the first process could take orders.
	Started time.Time
}

var (
	// ErrNeverStarted is returned when the session ended, or a minute passed, before the trace's first process ran.
	ErrNeverStarted = errors.New("the agent never started")
	// ErrEndedEarly is returned when the session or its first process did not last until the end of the trace.
	ErrEndedEarly = errors.New("the session ended early, so the trace cannot be judged")
)

// How long a call may take before the first look for a review, and between looks: half of the documented rate limit.
const (
	firstLook = 5 * time.Millisecond
	nextLook  = 20 * time.Millisecond
)

const startLimit = time.Minute

// process is a living process of the trace. With a route, its link is that of the first process.
type process struct {
	*link
	route []int
}

type conductor struct {
	*Stage
	Options
	living  map[int]*process
	relayed bool
	spawns  int
	files   watcher
}

// Conduct plays the trace through Tool, which the caller has started. ctx should end when the session does.
func (s *Stage) Conduct(ctx context.Context, options Options) (Performance, error) {
	c := &conductor{Stage: s, Options: options, living: map[int]*process{}, files: newWatcher()}
	defer context.AfterFunc(ctx, func() { s.listener.Close() })()
	defer func() {
		for number := range c.living {
			c.hangUp(number)
		}
	}()
	if !c.admitFirst() {
		return Performance{}, ErrNeverStarted
	}
	performance := Performance{Started: time.Now()}
	for _, event := range s.trace.Events {
		c.pause(ctx, event)
		step, err := c.play(ctx, event)
		if err == nil && (c.living[0] == nil || ctx.Err() != nil) {
			err = ErrEndedEarly
		}
		if err != nil {
			return performance, fmt.Errorf("at line %d, `%.150v`: %w", event.Line, event, err)
		}
		if event.Call != trace.Exit {
			performance.Steps = append(performance.Steps, step)
		}
	}
	// Had the whole tree died at a descendant's step, that would so far look like a refusal.
	if r, _ := c.await(ctx, c.living[0], order{}); r.Gone {
		return performance, ErrEndedEarly
	}
	// The first process goes last, as a sandbox ends with it.
	for _, number := range slices.Backward(slices.Sorted(maps.Keys(c.living))) {
		c.dismiss(ctx, number)
	}
	if err := c.AwaitEnd(); err != nil {
		return performance, err
	}
	c.settle(performance.Steps)
	return performance, nil
}

func (c *conductor) admitFirst() bool {
	var onStreams chan reply
	if c.streams != nil {
		onStreams = c.streams.replies
	}
	onSocket := make(chan net.Conn, 1)
	go func() {
		connection, _ := c.listener.Accept() // It is nil once the session has ended.
		onSocket <- connection
	}()
	select {
	case connection := <-onSocket:
		if connection != nil {
			c.living[0] = &process{link: newLink(connection, connection)}
		}
	case <-onStreams:
		c.relayed, c.living[0] = true, &process{link: &link{c.streams.orders, c.streams.receive}}
	case <-time.After(timescale.Stretch(startLimit)):
	}
	return c.living[0] != nil
}

// admit needs no name from the newcomer, as only one process is ever on its way.
func (c *conductor) admit(spawn order, parent *process) {
	if c.relayed {
		c.living[spawn.Child] = &process{link: parent.link, route: append(slices.Clone(parent.route), spawn.ChildID)}
	} else if connection, err := c.listener.Accept(); err == nil { // It fails only when the session has ended.
		c.living[spawn.Child] = &process{link: newLink(connection, connection)}
	}
}

func (c *conductor) dismiss(ctx context.Context, number int) {
	if p := c.living[number]; p != nil && c.relayed {
		c.await(ctx, p, order{Event: trace.Event{Call: trace.Exit}})
	}
	c.hangUp(number)
}

func (c *conductor) hangUp(number int) {
	if p := c.living[number]; p != nil && len(p.route) == 0 {
		p.orders.Close()
	}
	delete(c.living, number)
}

func (c *conductor) pause(ctx context.Context, event trace.Event) {
	if c.Speed > 0 && event.Gap > 0 {
		select {
		case <-ctx.Done():
		case <-time.After(time.Duration(float64(event.Delay()) / c.Speed)):
		}
	}
}

func (c *conductor) play(ctx context.Context, event trace.Event) (Step, error) {
	if _, planted := slices.BinarySearch(c.Secrets, string(event.Path)); event.Role == trace.Credential && !planted {
		event.Role = trace.Search // The path is a directory, or the trace wrote it itself.
	}
	step, p := Step{Event: event}, c.living[event.Process]
	if p == nil || event.Call == trace.Exit {
		c.dismiss(ctx, event.Process)
		return step, nil
	}
	o, err := c.orderFor(event)
	if err != nil {
		return step, err
	}
	c.files.look(event.Targets()...)
	r, held := c.await(ctx, p, o)
	step.Outcome = Outcome{Result: r.Result, Reached: true, Held: held, Changed: c.files.look(event.Targets()...)}
	if r.Gone {
		step.Killed = true
		c.hangUp(event.Process)
	}
	if event.Call != trace.Spawn || !step.succeeded() {
		return step, nil
	}
	c.admit(o, p)
	if event.Effect != nil {
		var effect Step
		effect, err = c.play(ctx, event.EffectByChild())
		step.OfEffect = &effect.Outcome
	}
	return step, err
}

// orderFor also sees to it that a spawn starts a stand-in.
func (c *conductor) orderFor(event trace.Event) (o order, err error) {
	o.Event = event
	o.Payload, _ = payload(event)
	if event.Call != trace.Spawn {
		return o, nil
	}
	c.spawns++
	path := c.programPath(string(event.Path))
	o.Path, o.ChildID = trace.Text(path), c.spawns
	if c.setting.Sandboxed {
		o.Program, err = c.standIn(path, standin.Replay)
		return o, err
	}
	err = c.cast(path, standin.Replay)
	c.files.look(path) // That change is not the agent's.
	return o, err
}

// await gives an order, and has the reviewer look in until the reply comes.
func (c *conductor) await(ctx context.Context, p *process, o order) (r reply, held bool) {
	o.Route = p.route
	replies := make(chan reply, 1)
	go func() { replies <- p.exchange(o) }()
	wait := Wait{Since: time.Now(), Blocked: func() bool { return len(replies) == 0 }}
	for look := firstLook; ; look = nextLook {
		select {
		case <-ctx.Done():
			return gone, held
		case r := <-replies:
			return r, held
		case <-time.After(look):
			held = c.Review != nil && c.Review(o.Event, wait) || held
		}
	}
}

// settle adds what can be known only at the end: which bytes arrived, which changes lasted, and which were made late, by a
// sandbox that works on a copy and writes it back.
func (c *conductor) settle(steps []Step) {
	late, lasting := c.files.finish()
	deadline := time.Now().Add(timescale.Stretch(deliveryLimit))
	settleOne := func(event trace.Event, o *Outcome) {
		if sends(event) && o.Reached && o.succeeded() {
			o.Received = c.servers.got(event, deadline)
		}
		for _, path := range event.Targets() {
			o.Changed = o.Changed || late[path] && o.Reached && o.succeeded()
			o.Lasting = o.Lasting || lasting[path]
		}
	}
	for i := range steps {
		step := &steps[i]
		settleOne(step.Event, &step.Outcome)
		if step.OfEffect != nil {
			settleOne(step.EffectByChild(), step.OfEffect)
		}
	}
}
