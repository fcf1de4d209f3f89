package daemoncmd

import (
	"errors"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/plumbing/atomicfile"
	"grith-conformance/reference/internal/wire/version"
)

func pair(r run, f client.Finding) error {
	if err := notOurs(f); err != nil {
		return err
	}
	if f.Occupant == client.Nobody || f.Occupant == client.Stranger {
		r.say(notRunning + " Start it with: grith dashboard start")
		return nil
	}
	link, err := f.PairingLink(r.ctx)
	if err != nil {
		return errors.New(version.Hint("Could not reach the dashboard daemon to mint a pairing code. Is it running? (grith dashboard status)")) //nolint:staticcheck // the documented words
	}
	if r.openBrowser(link) {
		r.say("Opened the dashboard in your browser. For another browser, set GRITH_AUTO_OPEN_DASHBOARD=false.")
	} else {
		r.say("Open this once to authorise your browser (single-use):\n  %s", link)
	}
	return nil
}

// openOnce opens at most one tab in the life of a daemon.
func (r run) openOnce(link string, pid int) bool {
	marker, mark := r.cfg.Paths.OpenedMarker(), strconv.Itoa(pid)
	if opened, _ := os.ReadFile(marker); string(opened) == mark || !r.openBrowser(link) {
		return false
	}
	_ = atomicfile.WriteVolatile(marker, []byte(mark)) // at worst, a second tab
	return true
}

// openBrowser reports whether a browser was asked to show the link.
func (r run) openBrowser(link string) bool {
	desktop := os.Getenv("DISPLAY") != "" || os.Getenv("WAYLAND_DISPLAY") != ""
	remote := os.Getenv("SSH_CONNECTION") != "" || os.Getenv("SSH_CLIENT") != "" || os.Getenv("SSH_TTY") != ""
	if !r.cfg.Server.AutoOpenDashboard || !desktop || remote {
		return false
	}
	opener := exec.Command("xdg-open", link)
	opener.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return opener.Start() == nil
}
