package supervisor

import (
	"os"
	"slices"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/spec/tables"
)

// toolEnvironment is the supervisor's own, with what a supervised tool needs changed.
func toolEnvironment() []string {
	// LeakSanitizer stops a program's threads with ptrace, which fails in one that is traced already, and the program then
	// exits with 1. AddressSanitizer reads this variable too, after its own. The user's options come last, and so win.
	const leakOptions = "LSAN_OPTIONS"
	environ := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return marksAnotherAgent(entry) || strings.HasPrefix(entry, leakOptions+"=")
	})
	return append(environ, strings.TrimSuffix(leakOptions+"=detect_leaks=0:"+os.Getenv(leakOptions), ":"))
}

var agentMarks = tables.Column("agent-marks", "pattern")

// marksAnotherAgent finds the variables by which an agent tells that it was
// started from inside another, and would then refuse to run.
func marksAnotherAgent(entry string) bool { return paths.MatchesAny(entry, agentMarks()) }
