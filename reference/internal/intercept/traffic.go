package intercept

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"
)

// sleepPoll is how long a call may wait for one that has gone to sleep. The
// kernel tells nobody of that.
const sleepPoll = time.Millisecond

// traffic keeps calls whose claims clash from running at once.
type traffic struct {
	// mu guards running, handing, renamings and the claims in them. Only the tracer's
	// thread changes running, so it reads that without.
	mu      sync.Mutex
	running []*run
	// handing holds the claims of the descriptors that the listener is installing.
	handing []*claim
	handed  sync.Cond // on mu
	// handovers counts those that have ended.
	handovers atomic.Uint64
	// renamings are the latest ended calls that may have changed where a name leads, each at its number.
	renamings      [64]*trapped
	renamingsEnded atomic.Uint64

	// Only the tracer's thread uses these.
	waiting []*trapped // oldest first
	polling bool
}

// admit takes a call that is stopped for the tracer to its verdict, or has it wait its turn.
func (t *Tree) admit(thread *tracee, r request) {
	for reserved := (*claim)(nil); ; {
		handovers := t.traffic.handovers.Load()
		c := t.decode(thread, r, nil)
		switch {
		case !t.detaching && t.prepare(c):
			return
		case c.settled != nil, t.detaching:
		case t.mustWait(&c.claim):
			t.endRun(thread)
			t.traffic.waiting = append(t.traffic.waiting, c)
			return
		default:
			t.beginRun(c)
			// Until now the listener was free to fill a descriptor that had just been looked up.
			covered := reserved != nil && (reserved.abroad || !c.claim.abroad)
			if c.claim.uses&descriptors != 0 && !covered && t.traffic.handovers.Load() != handovers {
				reserved = &c.claim
				continue
			}
		}
		t.judge(c)
		return
	}
}

// mustWait reports whether a claim clashes with a running call, or with one that has waited longer.
func (t *Tree) mustWait(wanted *claim) (must bool) {
	for _, other := range t.traffic.running {
		if other.underway && other.claim.clashes(wanted) && !t.yields(other, wanted) {
			must = true
		}
	}
	return must || slices.ContainsFunc(t.traffic.waiting, func(c *trapped) bool { return c.claim.clashes(wanted) })
}

// yields keeps a call that blocks, such as the open of a FIFO, from stalling
// others. It reports whether the wanted claim is free now.
func (t *Tree) yields(other *run, wanted *claim) bool {
	if other.interrupted || other.awaitsListener.Load() || !other.call.isAsleep() {
		return false
	}
	t.traffic.mu.Lock()
	switch {
	case !other.claim.lingers:
		other.claim = claim{}
	case !other.claim.jumps:
		other.claim.uses &^= descriptors
	}
	t.traffic.mu.Unlock()
	if other.claim.clashes(wanted) {
		// It will make its call again, behind the one that waits.
		other.interrupted = true
		_ = unix.PtraceInterrupt(other.call.TID)
	}
	return !other.interrupted
}

// admitWaiting gives the waiting calls another try. What each means is found anew.
func (t *Tree) admitWaiting() {
	queue := t.traffic.waiting
	t.traffic.waiting = nil
	for _, c := range queue {
		switch {
		case t.find(c.TID) != c.tracee:
		case !t.detaching && t.mustWait(&c.claim):
			t.traffic.waiting = append(t.traffic.waiting, c)
		default:
			t.admit(c.tracee, c.request)
		}
	}
	if len(t.traffic.waiting) > 0 && !t.traffic.polling {
		t.traffic.polling = true
		time.AfterFunc(sleepPoll, func() { t.bell.Post(func() { t.traffic.polling = false }) })
	}
}

// beginRun puts a call's claim in force, in place of any that its thread had.
func (t *Tree) beginRun(c *trapped) {
	started := &run{call: c, claim: c.claim}
	t.traffic.mu.Lock()
	defer t.traffic.mu.Unlock()
	t.traffic.remove(c.tracee.run.Swap(started))
	t.traffic.running = append(t.traffic.running, started)
	for slices.ContainsFunc(t.traffic.handing, c.claim.clashes) {
		t.traffic.handed.Wait()
	}
}

func (t *Tree) endRun(thread *tracee) {
	if ended := thread.run.Swap(nil); ended != nil {
		t.traffic.mu.Lock()
		defer t.traffic.mu.Unlock()
		t.traffic.remove(ended)
	}
}

func (f *traffic) remove(ended *run) {
	f.running = slices.DeleteFunc(f.running, func(r *run) bool { return r == ended })
	if ended != nil && ended.call.claim.renames() {
		f.renamings[(f.renamingsEnded.Add(1)-1)%uint64(len(f.renamings))] = ended.call
	}
}

// A moment is the number of renamings that had ended by then.
type moment uint64

func (f *traffic) now() moment { return moment(f.renamingsEnded.Load()) }

// keptSince reports that a name with no symlink in it has led to one file from then until now. The listener, which
// claims no names, must ask: a Handler may have judged the file by its content, and read that by the name.
func (f *traffic) keptSince(then moment, name string) bool {
	wanted := claim{route: []string{name}}
	f.mu.Lock()
	defer f.mu.Unlock()
	now, remembered := f.now(), moment(len(f.renamings))
	if now-then > remembered {
		return false
	}
	for ; then < now; then++ {
		if f.renamings[then%remembered].claim.disturbs(&wanted) {
			return false
		}
	}
	return !slices.ContainsFunc(f.running, func(r *run) bool { return r.call.claim.disturbs(&wanted) })
}

// whileHanding runs install, which gives a caller a descriptor, unless a running call forbids that.
func (f *traffic) whileHanding(wanted *claim, install func()) (ran bool) {
	f.mu.Lock()
	if slices.ContainsFunc(f.running, func(r *run) bool { return wanted.disturbs(&r.claim) }) {
		f.mu.Unlock()
		return false
	}
	f.handing = append(f.handing, wanted)
	f.mu.Unlock()

	install()

	f.mu.Lock()
	defer f.mu.Unlock()
	f.handing = slices.DeleteFunc(f.handing, func(c *claim) bool { return c == wanted })
	f.handovers.Add(1)
	f.handed.Broadcast()
	return true
}
