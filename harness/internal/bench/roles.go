package bench

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/exec"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// roleArgument, as the harness's first argument, makes it play the role named by the second.
	roleArgument = "__bench"

	openerRole    = "opener"
	stopwatchRole = "stopwatch"
	floorRole     = "floor"
	handoverRole  = "handover"
	crowdRole     = "crowd"
	callerRole    = "caller"
	racerRole     = "racer"
	serverRole    = "server"

	// reportFile lies where a supervisor sees only noise. A stream would not do: `exec` may add to it or merge it.
	reportFile = "/tmp/.bench-report"
)

// Main plays this process's part in a measurement and exits, or returns at once if it has none. Call it first in main.
func Main() {
	if len(os.Args) < 3 || os.Args[1] != roleArgument {
		return
	}
	if err := play(os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintf(os.Stderr, "%s: %v\n", os.Args[2], err)
		os.Exit(1)
	}
	os.Exit(0)
}

func play(role string, args []string) error {
	switch {
	case role == serverRole:
		return serveNothing()
	case role == openerRole && len(args) == 1:
		return playWith(args[0], playOpener)
	case role == crowdRole && len(args) == 1:
		return playWith(args[0], playCrowd)
	case role == racerRole && len(args) == 1:
		return playWith(args[0], playRacer)
	case role == callerRole && len(args) == 3:
		return playCaller(args[0], args[1], args[2])
	case role == stopwatchRole && len(args) > 0:
		return playStopwatch(args)
	case (role == floorRole || role == handoverRole) && len(args) > 0:
		return playFloor(args, role == handoverRole)
	}
	return fmt.Errorf("no such role takes the arguments %q", args)
}

// playWith is the role's side of performWith.
func playWith[Work any](encoded string, play func(Work) error) error {
	var work Work
	if err := json.Unmarshal([]byte(encoded), &work); err != nil {
		return err
	}
	return play(work)
}

func writeReport[Report any](report Report) error {
	content, err := json.Marshal(report)
	if err != nil {
		return err
	}
	return os.WriteFile(reportFile, content, 0o644)
}

func attached(argv []string) *exec.Cmd {
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout, cmd.Stderr = os.Stdout, os.Stderr
	return cmd
}

// playStopwatch times a command from inside the supervised tree, which leaves the supervisor's own start out.
func playStopwatch(argv []string) error {
	took, err := timed(attached(argv).Run)()
	if err != nil {
		return err
	}
	return writeReport(took)
}

// opening is the opener's work: Stretches times Calls opens.
type opening struct {
	Stretches, Calls int
	// Every WriteEvery-th call opens the file Write for writing, and the others Read for reading. Zero means never.
	WriteEvery  int
	Read, Write string
}

// stretch is how one run of opens went.
type stretch struct {
	Mean, P95 time.Duration
	Ended     time.Time
}

// open has the opener work behind a prefix.
func (l *lab) open(prefix []string, work opening) ([]stretch, error) {
	return performWith[[]stretch](l, prefix, openerRole, work)
}

func playOpener(work opening) error {
	runtime.LockOSThread()
	var stretches []stretch
	samples := make([]time.Duration, work.Calls)
	for range work.Stretches {
		var total time.Duration
		for i := range samples {
			path, flags := work.Read, unix.O_RDONLY
			if work.WriteEvery > 0 && i%work.WriteEvery == 0 {
				path, flags = work.Write, unix.O_WRONLY
			}
			var err error
			if samples[i], err = timeOpen(path, flags); err != nil {
				return fmt.Errorf("open %s: %w", path, err)
			}
			total += samples[i]
		}
		stretches = append(stretches, stretch{total / time.Duration(work.Calls), percentile(samples, 95), time.Now()})
	}
	return writeReport(stretches)
}

func timeOpen(path string, flags int) (time.Duration, error) {
	began := time.Now()
	fd, err := unix.Open(path, flags, 0)
	// The floor lets a signal of the Go runtime interrupt a call.
	for err == unix.EINTR {
		fd, err = unix.Open(path, flags, 0)
	}
	took := time.Since(began)
	if err != nil {
		return 0, err
	}
	return took, unix.Close(fd)
}

// serveNothing answers every request with an empty body, on the listener that it inherits as its input.
func serveNothing() error {
	listener, err := net.FileListener(os.Stdin)
	if err != nil {
		return err
	}
	return http.Serve(listener, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
}
