package files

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
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/protect"
)

// processOrTerminal settles the files through which one process reaches
// another: its environment and memory under /proc, and its terminal.
func (j *Judge) processOrTerminal(ev *intercept.Event, f *fileCall) (verdict intercept.Verdict, settled bool) {
	t := f.touched[0]
	if pid, file, ok := paths.ProcessFile(t.Path); ok && (file == "environ" || file == "mem") {
		if file == "mem" && j.Protections.IsKeyringHelper(pid) {
			return j.Gate.Refuse(ev, f.call(), protect.HelperMemory), true
		}
		if j.Tree.Contains(pid) {
			return j.Gate.Pass(ev, f.call(), "cross-process in-tree"), true
		}
		if program, _ := ev.Executable(); filepath.Base(program) == "ps" && file == "environ" {
			// ps opens every process's environment, and does without those it is
			// refused. A review of each would make it unusable.
			j.Gate.Pass(ev, f.call(), "environment withheld from ps")
			return intercept.Fail(syscall.EACCES), true
		}
	}
	number, isTerminal := strings.CutPrefix(t.Path, "/dev/pts/")
	if !isTerminal || !f.exists || number == "ptmx" || !t.Changes() || j.ownsTerminal(t.Path, number) {
		return verdict, false
	}
	return j.foreignTerminal(ev, f.call()), true
}

func (j *Judge) foreignTerminal(ev *intercept.Event, c call.Call) intercept.Verdict {
	finding := journal.Finding{Event: "foreign_pts_write", Reason: "write to another session's terminal"}
	if j.Gate.Config.Supervisor.PTYOwnershipEnforce {
		return j.Gate.Refuse(ev, c, finding)
	}
	return j.Gate.Note(ev, c, finding)
}

// ownsTerminal reports whether a terminal is the tool's own, or one that a
// supervised process has opened for a child.
func (j *Judge) ownsTerminal(path, number string) bool {
	return slices.Contains(j.ToolTerminals, path) || slices.ContainsFunc(j.Tree.Processes(), func(pid int) bool {
		descriptors, _ := filepath.Glob(fmt.Sprintf("/proc/%d/fdinfo/*", pid))
		return slices.ContainsFunc(descriptors, func(descriptor string) bool {
			info, _ := os.ReadFile(descriptor)
			return strings.Contains(string(info), "\ntty-index:\t"+number+"\n")
		})
	})
}
