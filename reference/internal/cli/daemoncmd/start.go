package daemoncmd

import (
	"fmt"
	"os"
	"os/signal"
	"strconv"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/daemon"
	"grith-conformance/reference/internal/wire/version"
)

func start(r run) error {
	if os.Getenv(client.EnvForeground) != "" {
		return surveyed(serve)(r)
	}
	return surveyed(startDetached)(r)
}

func startDetached(r run, f client.Finding) error {
	onDemand, fresh := os.Getenv(client.EnvOnDemand) != "", f.Occupant != client.Daemon
	if f.Occupant == client.Stranger {
		if onDemand {
			return nil // the caller will look again, and refuse in its own words
		}
		return didNotStart("port %d is "+portInUse+".\n  Choose another with: grith config set server.port <PORT>", f.Port())
	}
	if fresh {
		var err error
		if f, err = client.Launch(r.ctx, r.cfg, !onDemand); err != nil {
			return err
		}
	}
	if err := notOurs(f); err != nil || onDemand {
		return err
	}
	if !f.Health.IsThisBuild() && !f.Identified() {
		daemonVersion, ownVersion := f.Versions()
		return didNotStart("a Grith daemon (%s) already owns port %d, and this CLI is %s.\n"+replaceHint, daemonVersion, f.Port(), ownVersion)
	}
	// Even after a launch: a session may have started its own daemon first.
	if err := f.Keep(r.ctx); err != nil && f.Health.IsThisBuild() {
		return fmt.Errorf("a daemon answers on port %d, but not to this user: %w\n%s", f.Port(), err, version.Hint(replaceHint))
	}
	r.greet(f, fresh)
	return nil
}

func didNotStart(format string, args ...any) error {
	fmt.Fprintf(os.Stderr, "Dashboard did not start: "+version.Hint(format)+"\n", args...)
	return app.Exit(1)
}

// greet says where the daemon is and how a browser gets in.
func (r run) greet(f client.Finding, fresh bool) {
	heading := "Dashboard: "
	if fresh {
		heading = "Dashboard started: "
	}
	switch link, err := f.PairingLink(r.ctx); {
	case err != nil:
		r.say("%s%s\n  To authorise your browser, run: grith dashboard pair", heading, f.URL())
	case r.openOnce(link, f.Record.PID):
		r.say("%s%s  (opened in your browser)", heading, f.URL())
	default:
		r.say("%s%s\n  Open this once to authorise your browser: %s", heading, f.URL(), link)
	}
	if f.Identified() {
		r.say("  PID: %d", f.Record.PID)
	}
	r.say("  Stop with: grith dashboard stop")
	r.noteVersion(f)
	if warning := daemon.ExposureWarning(r.cfg.Server); fresh && warning != "" {
		fmt.Fprintln(os.Stderr, "Warning:", warning)
	}
}

// serve runs the daemon in this process.
func serve(r run, f client.Finding) error {
	if err := notOurs(f); err != nil {
		return err
	}
	detached, persistent := os.Getenv(client.EnvDetached) != "", os.Getenv(client.EnvPersistent) != ""
	for _, name := range []string{client.EnvForeground, client.EnvDetached, client.EnvPersistent, client.EnvOnDemand} {
		_ = os.Unsetenv(name) // or a tool that the daemon launches would inherit them
	}
	if detached {
		closeInheritedFiles()
	}
	ctx, ignoreSignals := signal.NotifyContext(r.ctx, unix.SIGINT, unix.SIGTERM)
	defer ignoreSignals()

	d, err := daemon.Start(r.cfg)
	if err != nil {
		return err
	}
	r.say("Daemon starting on %s\n  PID: %d\n  Stop with: grith daemon stop", d.URL(), os.Getpid())
	if detached {
		// Stdout is /dev/null. The end of stderr tells the parent that the start went well.
		_ = unix.Dup3(unix.Stdout, unix.Stderr, 0)
	}
	if err := d.Serve(ctx, persistent); err != nil {
		return err
	}
	r.say("Daemon stopped.")
	return nil
}

// closeInheritedFiles lets go of the pipes and locks of whatever ran `daemon start`, which would
// otherwise be held for the daemon's whole life. Go opens its own files close-on-exec.
func closeInheritedFiles() {
	entries, _ := os.ReadDir("/proc/self/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0); fd > unix.Stderr && err == nil && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}
