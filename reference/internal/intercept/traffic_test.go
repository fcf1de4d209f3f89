package intercept

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/unix"
)

func TestWhichClaimsClash(t *testing.T) {
	lookup := claim{route: []string{"/home/u/Café/notes", "../link"}, uses: descriptors, kin: 1}
	for name, c := range map[string]struct {
		other claim
		want  bool
	}{
		"a name on the way":          {claim{entries: []string{"x", "u"}}, true},
		"a name in a symlink":        {claim{entries: []string{"link"}}, true},
		"another case":               {claim{entries: []string{"NOTES"}}, true},
		"another spelling":           {claim{entries: []string{"Cafe\u0301"}}, true},
		"another name":               {claim{entries: []string{"note"}, route: []string{"/home/u/note"}}, false},
		"a mount":                    {claim{remounts: true}, true},
		"a descriptor of its kin":    {claim{changes: descriptors, kin: 1}, true},
		"a descriptor of a stranger": {claim{changes: descriptors, kin: anyKin}, true},
		"a descriptor of another":    {claim{changes: descriptors, kin: 2}, false},
		"the working directory":      {claim{changes: workingDir, kin: 1}, false},
		"a use of the same":          {lookup, false},
	} {
		assert.Equal(t, c.want, lookup.clashes(&c.other), name)
		assert.Equal(t, c.want, c.other.clashes(&lookup), name)
	}
	lookup.abroad, lookup.anyName = true, true
	assert.True(t, lookup.clashes(&claim{changes: descriptors, kin: 2}))
	assert.True(t, lookup.clashes(&claim{entries: []string{"note"}}))
}

func TestANameIsKeptUnlessARenamingMeetsIt(t *testing.T) {
	var f traffic
	renaming := func(entry string) *run { return &run{call: &trapped{claim: claim{entries: []string{entry}}}} }
	f.remove(renaming("folder"))
	then := f.now()
	f.remove(renaming("other"))
	assert.True(t, f.keptSince(then, "/folder/file"))

	f.running = []*run{renaming("folder")}
	assert.False(t, f.keptSince(then, "/folder/file"), "while it runs")
	f.remove(f.running[0])
	assert.False(t, f.keptSince(then, "/folder/file"), "once it has ended")
	for range f.renamings {
		f.remove(renaming("other"))
	}
	assert.False(t, f.keptSince(then, "/folder/file"), "once it is forgotten")
}

func init() {
	programs["swap by message"] = swapByMessage
	programs["handle a signal while held, confined"] = func() error {
		caught := make(chan os.Signal, 1)
		signal.Notify(caught, unix.SIGUSR1)
		go func() { <-caught; _ = unix.Mkdir("handled", 0o700) }()
		_, _, _ = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ^uintptr(0), 0, 0) // to ask is enough
		var mask unix.Sigset_t
		_, err := unix.Open("held", unix.O_RDONLY, 0)
		_ = unix.PthreadSigmask(unix.SIG_BLOCK, nil, &mask)
		fmt.Print(mask.Val[0])
		return err
	}
}

// swapByMessage changes the mode of a descriptor that another thread keeps closing, and filling from a message.
func swapByMessage() error {
	a, errA := unix.Open("a", unix.O_RDONLY, 0)
	b, errB := unix.Open("b", unix.O_RDONLY, 0)
	pair, errPair := unix.Socketpair(unix.AF_UNIX, unix.SOCK_DGRAM, 0)
	slot, err := unix.Dup(a)
	if err := errors.Join(errA, errB, errPair, err); err != nil {
		return err
	}
	var swaps atomic.Int32
	go func() {
		runtime.LockOSThread()
		for control := make([]byte, unix.CmsgSpace(int(unsafe.Sizeof(int32(0))))); ; a, b = b, a {
			_ = unix.Sendmsg(pair[0], []byte{0}, unix.UnixRights(b), nil, 0)
			unix.Close(slot)
			_, _, _, _, _ = unix.Recvmsg(pair[1], make([]byte, 1), control, 0)
			swaps.Add(1)
		}
	}()
	for allowed, refused := 0, 0; swaps.Load() < 100 || allowed == 0 || refused == 0; {
		if err := unix.Fchmod(slot, 0o600); err == nil {
			allowed++
		} else if errors.Is(err, unix.EPERM) {
			refused++
		}
	}
	return nil
}

func TestADescriptorThatComesInAMessageDoesNotOvertakeACall(t *testing.T) {
	r := newTrial(t, false)
	r.prepare("touch a b; chmod 644 a b")
	r.decide = func(event *Event) Verdict {
		if chmod, isChmod := event.Op.(Chmod); isChmod && chmod.Path == r.existing("b") {
			return Deny()
		}
		return Allow()
	}
	r.play("swap by message")
	_, modes := r.shell("stat -c %a a b")
	assert.Equal(t, "600\n644\n", modes)
}

func TestADivertedCallIsHeldLikeAnyOther(t *testing.T) {
	r := newTrial(t, false)
	r.prepare("touch held")
	var asked atomic.Int32
	handled := make(chan struct{})
	r.decide = func(event *Event) Verdict {
		if event.Op == (Mkdir{r.missing("handled")}) {
			close(handled)
		}
		if !r.opens(event, "held") {
			return Allow()
		}
		asked.Add(1)
		return Later(func(context.Context) Verdict {
			assert.NoError(t, unix.Tgkill(event.PID, event.TID, unix.SIGUSR1))
			<-handled
			return Allow()
		})
	}
	assert.Equal(t, "0", r.play("handle a signal while held, confined"), "it must block no signal afterwards")
	assert.EqualValues(t, 1, asked.Load())
}

func TestEveryProcessGetsItsTurn(t *testing.T) {
	const processes = 12
	r := newTrial(t, true)
	calls, total := map[int]int{}, 0
	r.decide = func(event *Event) Verdict {
		if !r.opens(event, "file") {
			return Allow()
		}
		if len(calls) < processes {
			calls[event.PID] = 0
			return Allow()
		}
		calls[event.PID]++
		// The others have all the time they need to stop again, whatever else the machine does.
		for pid := range calls {
			for Leader(pid).status().Field("State") == "R (running)" {
				runtime.Gosched()
			}
		}
		if total++; total == 20*processes {
			r.tree.Kill()
		}
		return Allow()
	}
	r.shell(fmt.Sprintf("touch file.new; mv file.new file; for i in $(seq %d); do while :; do : < file; done & done; wait", processes))
	assert.Len(t, calls, processes)
	for pid, count := range calls {
		assert.Greater(t, count, 20/4, pid)
	}
}
