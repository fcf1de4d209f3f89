package drive

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// `daemon start` is documented to return once the daemon is up, so little is left to wait for.
	startPatience = 3 * time.Second
	// A daemon is documented to take up to ten seconds to drain and stop.
	stopPatience = 15 * time.Second
)

// Healthy returns why the daemon's health route does not answer 200, or nil.
func (d *Driver) Healthy(ctx context.Context) error {
	response, err := d.Exchange(ctx, http.MethodGet, "/api/health", "", nil)
	if err == nil && response.Status != http.StatusOK {
		return fmt.Errorf("GET /api/health answered %d", response.Status)
	}
	return err
}

// StartDaemon runs `daemon start` and sees that the daemon answers.
func (d *Driver) StartDaemon(ctx context.Context) error {
	client.CloseIdleConnections()
	p, err := d.Grith(ctx, "daemon", "start")
	if err != nil {
		return err
	}
	if p.ExitCode() != 0 {
		return fmt.Errorf("`daemon start` exited with %d: %s", p.ExitCode(), Excerpt(strings.TrimSpace(p.Output())))
	}
	if err := Eventually(ctx, startPatience, func() error { return d.Healthy(ctx) }); err != nil {
		return fmt.Errorf("no daemon answers after `daemon start`: %w", err)
	}
	return nil
}

// StopDaemon runs `daemon stop` and waits until the daemon's process is gone.
func (d *Driver) StopDaemon(ctx context.Context) error {
	return d.endDaemon(ctx, func(int) error {
		_, err := d.Grith(ctx, "daemon", "stop")
		return err
	})
}

// KillDaemon sends the daemon SIGKILL and waits until it is gone.
func (d *Driver) KillDaemon(ctx context.Context) error {
	return d.endDaemon(ctx, func(pid int) error { return unix.Kill(pid, unix.SIGKILL) })
}

func (d *Driver) endDaemon(ctx context.Context, end func(pid int) error) error {
	pid, err := d.DaemonPID()
	if err != nil {
		return err
	}
	client.CloseIdleConnections()
	if err := end(pid); err != nil {
		return err
	}
	return Eventually(ctx, stopPatience, func() error {
		if errors.Is(unix.Kill(pid, 0), unix.ESRCH) {
			return nil
		}
		return fmt.Errorf("the daemon, process %d, is still there", pid)
	})
}

// DaemonPID reads the first line of the daemon's pid file.
func (d *Driver) DaemonPID() (int, error) {
	content, err := os.ReadFile(d.World.Abs("~/.config/grith/dashboard.pid"))
	if err != nil {
		return 0, err
	}
	line, _, _ := strings.Cut(string(content), "\n")
	pid, err := strconv.Atoi(strings.TrimSpace(line))
	if err != nil || pid <= 1 {
		return 0, fmt.Errorf("dashboard.pid starts with %q, which is not a daemon's process id", line)
	}
	return pid, nil
}
