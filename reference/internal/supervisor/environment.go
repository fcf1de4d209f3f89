package supervisor

import (
	"os"
	"slices"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/spec/tables"
)

// toolEnvironment is the supervisor's own, with what a supervised tool needs changed.
func toolEnvironment(agent string) []string {
	// LeakSanitizer stops a program's threads with ptrace, which fails in one that is traced already, and the program then
	// exits with 1. AddressSanitizer reads this variable too, after its own. The user's options come last, and so win.
	const leakOptions = "LSAN_OPTIONS"
	environ := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return marksAnotherAgent(entry, agent) || strings.HasPrefix(entry, leakOptions+"=")
	})
	return append(environ, strings.TrimSuffix(leakOptions+"=detect_leaks=0:"+os.Getenv(leakOptions), ":"))
}

type agentMark struct {
	Pattern string `toml:"pattern"`
	// Owner is an agent that also takes its settings from such variables. They are the user's unless Inside is set.
	Owner  string `toml:"settings_of"`
	Inside string `toml:"unless_set"`
}

var agentMarks = tables.Rows[agentMark]("agent-marks")

// marksAnotherAgent finds the variables by which an agent tells that it was
// started from inside another, and would then refuse to run.
func marksAnotherAgent(entry, agent string) bool {
	return slices.ContainsFunc(agentMarks(), func(mark agentMark) bool {
		return paths.MatchesAny(entry, []string{mark.Pattern}) && (mark.Owner != agent || os.Getenv(mark.Inside) != "")
	})
}
