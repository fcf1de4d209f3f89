package spawn

import (
	"path/filepath"
	"slices"
	"sync"
	"syscall"

	"grith-conformance/reference/internal/intercept"
)

// Tethers keeps the promise of bubblewrap's --die-with-parent. The process that bubblewrap forks ties its life to its
// parent's only once the sandbox is set up. That takes far longer under a tracer, so a sandbox that is cancelled early,
// as Claude Code's spare ones are, would live on and keep the session open. The zero value is ready for concurrent use.
type Tethers struct {
	// arguments holds those of each such bubblewrap, by pid. Its fork has the same until it starts the command.
	arguments sync.Map
}

func (t *Tethers) started(pid int, op intercept.Exec) {
	if filepath.Base(op.Path.Name) == "bwrap" && slices.Contains(op.Args, "--die-with-parent") {
		t.arguments.Store(pid, op.Args)
	} else {
		t.arguments.Delete(pid)
	}
}

// Exited ends the fork that a process has left behind, if that was such a bubblewrap. It must be called as the tree
// reports the exit, when no id in the tree can have been reused.
func (t *Tethers) Exited(pid int, tree *intercept.Tree) {
	arguments, tethered := t.arguments.LoadAndDelete(pid)
	if !tethered {
		return
	}
	isAlike := func(pid int) bool {
		args, _ := intercept.Leader(pid).Args()
		return slices.Equal(args, arguments.([]string))
	}
	for _, other := range tree.Processes() {
		// Another sandbox may have the same arguments. Its processes are a tether, or the children of one like them.
		if _, isTether := t.arguments.Load(other); !isTether && isAlike(other) && !isAlike(intercept.Leader(other).Parent()) {
			_ = syscall.Kill(other, syscall.SIGKILL)
		}
	}
}
