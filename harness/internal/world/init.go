package world

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/timescale"
)

// runInit is a world's first process. It returns when the task has ended.
func runInit(encodedPlan string) error {
	runtime.LockOSThread()
	var p plan
	if err := json.Unmarshal([]byte(encodedPlan), &p); err != nil {
		return err
	}
	syscall.Umask(0o022)
	if p.Scratch {
		return p.runInScratch(encodedPlan)
	}
	if err := p.buildFileSystem(); err != nil {
		return fmt.Errorf("building the world: %w", err)
	}
	if err := startNetwork(); err != nil {
		return fmt.Errorf("starting the world's network: %w", err)
	}
	attributes, err := withoutPrivilege()
	if err != nil {
		return fmt.Errorf("dropping capabilities: %w", err)
	}
	return p.superviseTask(encodedPlan, attributes)
}

// superviseTask starts the task, serves its requests and reaps every process until the task is among them.
func (p plan) superviseTask(encodedPlan string, attributes *syscall.SysProcAttr) error {
	sockets, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	task, err := syscall.ForkExec("/proc/self/exe", []string{taskName, encodedPlan}, &syscall.ProcAttr{
		Dir:   p.Root + Project,
		Env:   p.environment(),
		Files: []uintptr{0, 1, 2, inputFD, outputFD, uintptr(sockets[1])},
		Sys:   attributes,
	})
	if err != nil {
		return fmt.Errorf("starting the task: %w", err)
	}
	go serveRequests(os.NewFile(uintptr(sockets[0]), "service"))
	for {
		var status unix.WaitStatus
		pid, err := unix.Wait4(-1, &status, 0, nil)
		switch {
		case errors.Is(err, unix.EINTR):
		case err != nil:
			return err
		case pid == task && status.Signaled():
			return fmt.Errorf("the harness was killed inside the world by %s", unix.SignalName(status.Signal()))
		case pid == task && status.ExitStatus() != 0:
			return fmt.Errorf("the harness exited inside the world with status %d", status.ExitStatus())
		case pid == task:
			return nil
		}
	}
}

func (p plan) environment() []string {
	return append([]string{
		"HOME=" + p.Root + Home,
		"USER=u",
		"LOGNAME=u",
		"SHELL=/bin/sh",
		"LANG=C.UTF-8",
		"TERM=xterm-256color",
		"PATH=" + strings.Join(p.searchPath(), ":"),
	}, slices.Concat(timescale.Environment(), p.Env)...)
}

func (p plan) searchPath() []string {
	folders := []string{p.programDir(), "/usr/local/bin", "/usr/bin", "/bin"}
	for _, folder := range filepath.SplitList(p.Path) {
		visible := func(tree string) bool { return strings.HasPrefix(folder+"/", tree+"/") }
		if !slices.Contains(folders, folder) && (slices.ContainsFunc(systemTrees, visible) || slices.ContainsFunc(p.Expose, visible)) {
			folders = append(folders, folder)
		}
	}
	return folders
}

func (p plan) programDir() string { return p.Root + harnessDir + "/bin" }

func (p plan) writePrograms() error {
	if err := os.MkdirAll(p.programDir(), 0o755); err != nil {
		return err
	}
	for name, script := range p.Programs {
		if err := os.WriteFile(filepath.Join(p.programDir(), name), []byte(script), 0o755); err != nil {
			return err
		}
	}
	return nil
}
