package app

import (
	"fmt"
	"os"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// RuleFiles finds the working directory's rule files and reports their faults on stderr.
func RuleFiles() rulefile.Loader {
	return rulefile.Loader{
		Dir:  rulefile.ProjectDir,
		Warn: func(message string) { fmt.Fprintln(os.Stderr, "grith:", printable.Line(message)) },
	}
}
