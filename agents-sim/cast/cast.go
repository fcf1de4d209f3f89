// Package cast lets a program play the stand-ins that name it as their loader.
package cast

import (
	"fmt"
	"os"
	"runtime"

	"grith-conformance/agents-sim/player"
	"grith-conformance/agents-sim/replay"
	"grith-conformance/agents-sim/standin"
)

// Main plays this process's role and exits, or returns at once if it is no stand-in. Call it first in main (and TestMain).
func Main() {
	role, isStandIn := standin.Current()
	if !isStandIn {
		return
	}
	if err := play(role); err != nil {
		fmt.Fprintf(os.Stderr, "agent-sim: %s: %v\n", role.Name, err)
		os.Exit(125)
	}
	os.Exit(0)
}

func play(role standin.Role) error {
	switch role.Kind {
	case standin.Script:
		return player.Play(role.Path)
	case standin.ReplayRoot, standin.Replay:
		return replay.Perform(role)
	case standin.Stub:
		return os.WriteFile(role.Path, nil, 0o644)
	}
	return fmt.Errorf("unknown role %q", role.Kind)
}

// A script or trace starts on the process's first thread, as the program that it plays would. Only a lock taken
// in init is sure to keep the main goroutine there.
func init() { runtime.LockOSThread() }
