package steps

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"time"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/world/process"
)

// pythonModules are those that scenarios use and that a cut-down Python, such as Debian's python3-minimal, lacks.
const pythonModules = "ctypes, multiprocessing, secrets, shutil, tempfile, unittest"

// Unusable returns why a program that a @needs tag names will not do in this world, or nil.
func Unusable(program string) error {
	if _, err := exec.LookPath(program); err != nil {
		return fmt.Errorf("%s is not on a world's PATH", program)
	}
	if program != "python3" {
		return nil
	}
	const patience = 20 * time.Second
	ctx, cancel := timescale.WithTimeout(context.Background(), patience)
	defer cancel()
	// A Python that is merely slow to say is left for the scenario to meet.
	if p, err := process.Run(ctx, os.Environ(), program, "-c", "import "+pythonModules); err == nil && p.ExitCode() != 0 {
		return fmt.Errorf("this python3 cannot import all of %s", pythonModules)
	}
	return nil
}
