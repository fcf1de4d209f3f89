package world

import (
	"errors"
	"io/fs"
	"net"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/sys/unix"
)

// takenPorts keeps two scratch folders from being given one port before either has bound it.
var takenPorts sync.Map

// makeScratch gives the plan a folder and a port of its own, and returns the function that gives them back.
func (p *plan) makeScratch() (func(), error) {
	for taken := true; taken; {
		listener, err := net.Listen("tcp", "127.0.0.1:0")
		if err != nil {
			return nil, err
		}
		p.Port = listener.Addr().(*net.TCPAddr).Port
		listener.Close()
		_, taken = takenPorts.LoadOrStore(p.Port, struct{}{})
	}
	root, err := os.MkdirTemp("", "grith-conform-")
	if err != nil {
		return nil, err
	}
	p.Root = root
	p.Env = append([]string{"GRITH_SERVER_PORT=" + strconv.Itoa(p.Port)}, p.Env...)
	return func() {
		// A scenario may have made a folder unwritable. What still cannot be removed is only litter.
		_ = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.IsDir() {
				return os.Chmod(path, 0o700)
			}
			return nil //nolint:nilerr // the walk goes on to what it can reach
		})
		_ = os.RemoveAll(root)
		takenPorts.Delete(p.Port)
	}, nil
}

// runInScratch stands in for the PID namespace: it adopts every orphan, and kills them all at the end.
func (p plan) runInScratch(encodedPlan string) error {
	if err := errors.Join(os.MkdirAll(p.Root+Project, 0o755), p.writePrograms(), unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)); err != nil {
		return err
	}
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, syscall.SIGTERM)
	go func() {
		<-stop
		killChildren()
	}()
	err := p.superviseTask(encodedPlan, nil)
	for {
		killChildren()
		if _, waitErr := unix.Wait4(-1, nil, 0, nil); errors.Is(waitErr, unix.ECHILD) {
			return err
		}
	}
}

func killChildren() {
	lists, _ := filepath.Glob("/proc/self/task/*/children")
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for _, child := range strings.Fields(string(children)) {
			if pid, err := strconv.Atoi(child); err == nil {
				_ = unix.Kill(pid, unix.SIGKILL)
			}
		}
	}
}

// Localise rewrites the home and port that a text assumes into those of a scratch folder.
func (in *Inside) Localise(text string) string {
	if in.Isolated() {
		return text
	}
	return strings.NewReplacer(in.Home, in.Home, Home, in.Home, ":"+strconv.Itoa(Port), ":"+strconv.Itoa(in.Port)).Replace(text)
}

// Generalise undoes Localise for the home, so that output reads as it would in a real world.
func (in *Inside) Generalise(text string) string { return strings.ReplaceAll(text, in.Home, Home) }
