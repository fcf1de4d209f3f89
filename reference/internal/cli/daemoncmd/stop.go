package daemoncmd

import (
	"fmt"
	"os"

	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/wire/instance"
	"grith-conformance/reference/internal/wire/version"
)

func stop(r run, f client.Finding) error {
	if forwarded := f.Forwarded(); forwarded != "" {
		r.say("%s\n%s", forwarded, client.ForwardAdvice)
		return nil
	}
	if f.Occupant == client.Nobody || f.Occupant == client.Stranger {
		if !instance.IsClaimed(r.cfg.Paths) {
			_ = os.Remove(r.cfg.Paths.PIDFile()) // stale, if it is there at all
		}
		r.say(notRunning)
		if f.Occupant == client.Stranger {
			r.say("(Port %d is "+portInUse+".)", f.Port())
		}
		return nil
	}
	if err := notOurs(f); err != nil {
		return err
	}
	if !f.Identified() {
		return stopOrphan(r, f)
	}
	accepted, stopped := f.Stop(r.ctx)
	if accepted {
		r.say("Dashboard server (PID %d, port %d) is shutting down.", f.Record.PID, f.Port())
	} else {
		r.say("Sent SIGTERM to dashboard server (PID %d).", f.Record.PID)
	}
	if !stopped {
		return survivor(f)
	}
	return nil
}

func stopOrphan(r run, f client.Finding) error {
	daemonVersion, _ := f.Versions()
	r.say("Found a Grith daemon (%s) on 127.0.0.1:%d, "+noPIDFile+" — likely an orphan from an earlier install.", daemonVersion, f.Port())
	if _, stopped := f.Stop(r.ctx); !stopped {
		return survivor(f)
	}
	r.say("It accepted the shutdown request and released the port.")
	return nil
}

// survivor tells the user how to end a daemon that would not stop.
func survivor(f client.Finding) error {
	if f.Identified() {
		return fmt.Errorf("the daemon (PID %d) has not exited yet; it may still be draining sessions.\n"+
			version.Hint("Check again with: grith dashboard status\nForce it with: kill -9 %[1]d"), f.Record.PID)
	}
	return fmt.Errorf("the daemon did not accept an authenticated shutdown request.\n"+
		"Find its process with: ss -ltnp 'sport = :%d'", f.Port())
}

func restart(r run, f client.Finding) error {
	if forwarded := f.Forwarded(); forwarded != "" {
		return fmt.Errorf("%s\n%s", forwarded, client.ForwardAdvice)
	}
	if err := notOurs(f); err != nil {
		return err
	}
	if f.Occupant == client.Daemon || f.Occupant == client.Unresponsive {
		done := "Stopped the running daemon."
		if !f.Identified() {
			daemonVersion, _ := f.Versions()
			r.say("Stopping an orphaned Grith daemon (%s) on port %d...", daemonVersion, f.Port())
			done = "Stopped it."
		}
		if _, stopped := f.Stop(r.ctx); !stopped {
			return survivor(f)
		}
		r.say("%s", done)
	}
	return start(r)
}
