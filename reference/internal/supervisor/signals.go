package supervisor

import (
	"context"
	"log/slog"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/spec/tables"
)

// orphanGrace is how long a tool's orphans outlive a root that was told to end.
const orphanGrace = 200 * time.Millisecond

var limit = tables.Numbers("supervisor-limits")

// catchSignals keeps signals meant for the tool from ending the supervisor, whose
// death would kill the tool outright. One that is ignored stays so, as the tool
// must inherit that.
func catchSignals() <-chan os.Signal {
	signals := make(chan os.Signal, 16)
	for _, caught := range []os.Signal{unix.SIGHUP, unix.SIGINT, unix.SIGQUIT, unix.SIGTERM, unix.SIGUSR1, unix.SIGUSR2, unix.SIGTSTP, unix.SIGPIPE} {
		if !signal.Ignored(caught) {
			signal.Notify(signals, caught)
		}
	}
	return signals
}

func (s *Session) relaySignals(ctx context.Context, signals <-chan os.Signal) {
	var deadline, lingering <-chan time.Time
	rootExited, stopping := s.rootExited, false
	for {
		select {
		case <-ctx.Done():
			return
		case <-deadline:
			s.end("shutdown")
		case <-lingering:
			s.dismissHelpers()
		case <-rootExited:
			if s.options.Attach == 0 {
				lingering = time.Tick(orphanGrace)
			}
			if s.console.terminal != nil {
				s.console.terminal.StopForwarding()
			}
			if rootExited = nil; stopping {
				deadline = time.After(orphanGrace)
			}
		case received := <-signals:
			if received == unix.SIGPIPE {
				continue
			}
			stops := received != unix.SIGUSR1 && received != unix.SIGUSR2 && received != unix.SIGTSTP
			if stops {
				slog.Warn("shutdown_signal_received", "signal", received)
			}
			switch {
			case stops && (s.options.Attach != 0 || rootExited == nil):
				s.letGo("shutdown")
			case rootExited != nil && !s.sentByKeyboard(received):
				_ = unix.Kill(s.gate.Journal.RootPID, received.(syscall.Signal))
			}
			if received == unix.SIGTSTP && s.console.terminal == nil && s.options.Attach == 0 {
				s.suspendAsked.Store(true)
				s.suspendIfAsked()
			}
			if !stopping && (received == unix.SIGTERM || received == unix.SIGHUP) {
				stopping, deadline = true, time.After(time.Duration(limit("shutdown-seconds"))*time.Second)
				s.endReason.CompareAndSwap(nil, new("shutdown"))
			}
		}
	}
}

// dismissHelpers ends the daemons that GnuPG started, if nothing else is left. They would keep the session open for good.
func (s *Session) dismissHelpers() {
	left := s.tree.Processes()
	if !slices.ContainsFunc(left, func(pid int) bool { return !s.files.Protections.IsKeyringHelper(pid) }) {
		for _, pid := range left {
			_ = unix.Kill(pid, unix.SIGTERM)
		}
	}
}

// sentByKeyboard reports whether the tool has had the signal too, because it
// shares the foreground of a terminal with the supervisor.
func (s *Session) sentByKeyboard(received os.Signal) bool {
	if s.console.ownTerminal || received != unix.SIGINT && received != unix.SIGQUIT && received != unix.SIGTSTP {
		return false
	}
	tty, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	defer unix.Close(tty)
	foreground, err := unix.IoctlGetUint32(tty, unix.TIOCGPGRP)
	return err == nil && int(foreground) == unix.Getpgrp()
}
