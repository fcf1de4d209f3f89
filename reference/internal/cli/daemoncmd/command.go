// Package daemoncmd is `grith daemon`, also called `grith dashboard`: starting, stopping and
// describing the daemon, and authorising a browser for it.
package daemoncmd

import (
	"context"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/wire/version"
)

// run is one subcommand at work.
type run struct {
	ctx context.Context
	cfg *config.Config
	out io.Writer
}

func (r run) say(format string, args ...any) { fmt.Fprintf(r.out, version.Hint(format)+"\n", args...) }

// surveyed gives an action what is on the port.
func surveyed(action func(run, client.Finding) error) func(run) error {
	return func(r run) error {
		found, err := client.Survey(r.ctx, r.cfg)
		if err != nil {
			return err
		}
		return action(r, found)
	}
}

// enabled skips an action when the configuration forbids a daemon.
func enabled(action func(run) error) func(run) error {
	return func(r run) error {
		if !r.cfg.Server.Enabled {
			r.say("Dashboard server is disabled (server.enabled = false in config).")
			return nil
		}
		return action(r)
	}
}

// New returns the command.
func New(a *app.App) *cobra.Command {
	group := &cobra.Command{
		Use:     "daemon",
		Aliases: []string{"dashboard"},
		Short:   "Manage the daemon, which scores calls, keeps the audit log and serves the dashboard",
		Example: "  grith daemon start\n  grith daemon status",
	}
	for _, sub := range []struct {
		name, short string
		action      func(run) error
	}{
		{"start", "Start the daemon in the background", enabled(start)},
		{"stop", "Stop the running daemon", surveyed(stop)},
		{"restart", "Stop the running daemon, then start this build", enabled(surveyed(restart))},
		{"status", "Say whether the daemon is running", surveyed(status)},
		{"pair", "Authorise a browser for the dashboard, with a link that works once", surveyed(pair)},
	} {
		group.AddCommand(&cobra.Command{
			Use: sub.name, Short: sub.short, Example: "  grith daemon " + sub.name, Args: cobra.NoArgs,
			RunE: a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
				// Not in the daemon itself, nor in a start that a session has asked for: no person reads those.
				if strings.HasSuffix(sub.name, "start") && os.Getenv(client.EnvDetached)+os.Getenv(client.EnvOnDemand) == "" {
					a.ReportPolicy(cfg)
				}
				return sub.action(run{cmd.Context(), cfg, cmd.OutOrStdout()})
			}),
		})
	}
	return group
}

const (
	notRunning  = "Dashboard is not running."
	portInUse   = "in use by a process that is not a Grith daemon"
	noPIDFile   = "but no PID file identifies its process"
	replaceHint = "  Replace it with: grith dashboard restart"
)

func status(r run, f client.Finding) error {
	daemonVersion, ownVersion := f.Versions()
	switch forwarded := f.Forwarded(); {
	case forwarded != "":
		r.say("Dashboard is not running on this machine.\n%s\n%s", forwarded, client.ForwardAdvice)
	case f.Occupant == client.Nobody:
		r.say(notRunning + "\n  Start: grith dashboard start")
	case f.Occupant == client.Stranger:
		r.say(notRunning+"\n  Port %d is "+portInUse+"; free it or change `server.port`.", f.Port())
	case f.Occupant == client.Unresponsive:
		r.say("The daemon (PID %d) does not answer on port %d.\n"+replaceHint, f.Record.Process.PID, f.Port())
	case f.Record.PID == 0 || f.Health.IsOurs() && !f.Identified():
		r.say("A Grith daemon (%s) is listening on 127.0.0.1:%d, "+noPIDFile+".", daemonVersion, f.Port())
		if !f.Health.IsThisBuild() {
			r.say("  This CLI is %s.", ownVersion)
		}
		if f.Health.IsOurs() {
			r.say(replaceHint)
		} else {
			r.say("  " + client.NotOursAdvice)
		}
	default:
		r.say("Dashboard is running.\n  URL:   %s\n  PID:   %d", f.URL(), f.Record.PID)
		r.say("  Pair:  grith dashboard pair   (authorise a browser)\n  Stop:  grith dashboard stop")
		r.noteVersion(f)
	}
	return nil
}

func (r run) noteVersion(f client.Finding) {
	if f.Health.IsThisBuild() {
		return
	}
	remedy := version.Hint("Upgrade it with: grith dashboard restart")
	if !f.Health.IsOurs() {
		remedy = client.NotOursAdvice
	}
	daemonVersion, ownVersion := f.Versions()
	r.say("  Note: the running daemon is %s, this CLI is %s. %s", daemonVersion, ownVersion, remedy)
}

// notOurs is the error for a daemon of another implementation, and nil for anything else.
func notOurs(f client.Finding) error {
	if f.Occupant != client.Daemon || f.Health.IsOurs() {
		return nil
	}
	daemonVersion, _ := f.Versions()
	return fmt.Errorf("a Grith daemon (%s) owns port %d.\n%s", daemonVersion, f.Port(), client.NotOursAdvice)
}
