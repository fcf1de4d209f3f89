package intercept

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/doorbell"
)

// holdUntilWithdrawn holds a call that nobody answers, and runs meanwhile.
func holdUntilWithdrawn(meanwhile func()) Verdict {
	return Later(func(ctx context.Context) Verdict {
		meanwhile()
		<-ctx.Done()
		return Allow()
	})
}

func TestAHoldStopsOneThreadOnly(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.prepare("echo held > held; mkfifo fifo")
		otherRan := make(chan struct{})
		r.decide = func(event *Event) Verdict {
			if r.opens(event, "other") {
				close(otherRan)
			}
			if !r.opens(event, "held") {
				return Allow()
			}
			return Later(func(context.Context) Verdict {
				assert.NoError(r, os.WriteFile(r.at("fifo"), []byte("\n"), 0))
				<-otherRan
				return Allow()
			})
		}
		_, output := r.shell("cat held & read go < fifo; touch other; wait")
		assert.Equal(r, "held\n", output)
	})
}

func TestAPathThatChangesDuringAHoldIsJudgedAgain(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.prepare("echo plain > plain; echo secret > secret; ln -s plain link")
		r.decide = func(event *Event) Verdict {
			switch {
			case r.opens(event, "secret"):
				return Deny()
			case r.opens(event, "plain"):
				return Later(func(context.Context) Verdict { r.prepare("ln -sf secret link"); return Allow() })
			}
			return Allow()
		}
		_, output := r.shell("cat link")
		assert.Equal(r, "cat: link: Operation not permitted\n", output)
	})
}

func TestASignalEndsAHeldProcess(t *testing.T) {
	for _, fatal := range []unix.Signal{unix.SIGKILL, unix.SIGTERM} {
		bothWays(t, func(r *trial) {
			r.decide = func(event *Event) Verdict {
				if !r.opens(event, "held") {
					return Allow()
				}
				return holdUntilWithdrawn(func() { assert.NoError(r, unix.Kill(event.PID, fatal)) })
			}
			status, _ := r.shell("exec touch held")
			assert.Equal(r, fatal, status.Signal())
			assert.NoFileExists(r, r.at("held"))
		})
	}
}

func init() {
	programs["handle a signal while held"] = func() error {
		caught := make(chan os.Signal, 1)
		signal.Notify(caught, unix.SIGUSR1)
		go func() { <-caught; _ = unix.Mkdir("handled", 0o700) }()
		_, err := unix.Open("held", unix.O_CREAT, 0o600)
		return err
	}
	programs["open in a storm"] = func() error {
		interruptOnSignal()
		for range 2000 {
			fd, err := unix.Open("/dev/null", unix.O_RDONLY, 0)
			if err != nil {
				return err
			}
			unix.Close(fd)
		}
		return nil
	}
	programs["open a FIFO in a storm"] = func() error {
		if err := unix.Mkfifo("fifo", 0o600); err != nil {
			return err
		}
		interruptOnSignal()
		_, err := unix.Open("fifo", unix.O_RDONLY, 0)
		fmt.Print(err)
		return nil
	}
}

// interruptOnSignal aims a storm of signals, handled without SA_RESTART, at the calling thread.
func interruptOnSignal() {
	doorbell.New()
	tid := unix.Gettid()
	// On a slow machine, a storm that outruns the delivery of its signals would leave the thread no time at all.
	delivery := time.Hour
	for range 20 {
		start := time.Now()
		_ = unix.Tgkill(os.Getpid(), tid, doorbell.Signal)
		delivery = min(delivery, time.Since(start))
	}
	interval := 100 * time.Microsecond
	if delivery > interval {
		interval = 30 * delivery
	}
	pause := unix.NsecToTimespec(int64(interval))
	go func() {
		runtime.LockOSThread()
		for unix.Tgkill(os.Getpid(), tid, doorbell.Signal) == nil {
			_ = unix.Nanosleep(&pause, nil)
		}
	}()
}

func TestAHeldThreadTakesItsSignalAndRejoinsTheHold(t *testing.T) {
	bothWays(t, func(r *trial) {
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
				assert.NoError(r, unix.Tgkill(event.PID, event.TID, unix.SIGUSR1))
				<-handled
				return Allow()
			})
		}
		r.play("handle a signal while held")
		assert.FileExists(r, r.at("held"))
		assert.EqualValues(r, 1, asked.Load())
	})
}

func TestSignalsInterruptOnlyWhatTheyWouldUnsupervised(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.play("open in a storm")
		assert.Equal(r, unix.EINTR.Error(), r.play("open a FIFO in a storm"))
	})
}

func TestAStoppedRootStaysStoppedUntilContinued(t *testing.T) {
	bothWays(t, func(r *trial) {
		command := Command{Path: "/bin/sh", Args: []string{"sh", "-c", "kill -STOP $$; test -e continued"}}
		command.OnStop = func(byJobControl bool) {
			assert.True(r, byJobControl)
			assert.True(r, r.tree.RootStopped())
			r.prepare("touch continued")
			assert.NoError(r, unix.Kill(r.tree.PID(), unix.SIGCONT))
		}
		status, _ := r.run(command)
		assert.Zero(r, status)
	})
}
