package supervisor

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
)

// processOrTerminal settles the files through which one process reaches
// another: its environment and memory under /proc, and its terminal.
func (s *Session) processOrTerminal(ev *intercept.Event, f *fileCall) (verdict intercept.Verdict, settled bool) {
	t := f.touched[0]
	if pid, file, ok := paths.ProcessFile(t.Path); ok && (file == "environ" || file == "mem") {
		if s.tree.Contains(pid) {
			return s.Pass(ev, f.call(), "cross-process in-tree"), true
		}
		if program, _ := ev.Executable(); filepath.Base(program) == "ps" && file == "environ" {
			// ps opens every process's environment, and does without those it is
			// refused. A review of each would make it unusable.
			s.Pass(ev, f.call(), "environment withheld from ps")
			return intercept.Fail(syscall.EACCES), true
		}
	}
	number, isTerminal := strings.CutPrefix(t.Path, "/dev/pts/")
	if !isTerminal || !f.exists || number == "ptmx" || !t.Changes() || s.ownsTerminal(t.Path, number) {
		return verdict, false
	}
	return s.foreignTerminal(ev, f.call()), true
}

func (s *Session) foreignTerminal(ev *intercept.Event, c call.Call) intercept.Verdict {
	finding := gate.Finding{Event: "foreign_pts_write", Reason: "write to another session's terminal"}
	if s.config.Supervisor.PTYOwnershipEnforce {
		return s.Refuse(ev, c, finding)
	}
	return s.Note(ev, c, finding)
}

// ownsTerminal reports whether a terminal is the tool's own, or one that a
// supervised process has opened for a child.
func (s *Session) ownsTerminal(path, number string) bool {
	return slices.Contains(s.console.toolTerminals(), path) || slices.ContainsFunc(s.tree.Processes(), func(pid int) bool {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", pid))
		return slices.ContainsFunc(descriptors, func(descriptor string) bool {
			info, _ := os.ReadFile(descriptor)
			return strings.Contains(string(info), "\ntty-index:\t"+number+"\n")
		})
	})
}
