package conformance

import (
	"fmt"
	"runtime/debug"
)

const (
	// GrithVersion is the release of grith that the specification describes.
	GrithVersion = "0.3.1"
	// SpecVersion is that of the specification itself.
	SpecVersion = "1"
)

// build is set by the Makefile, with -ldflags -X.
var build string

// Build names this build of the project.
func Build() string {
	if info, known := debug.ReadBuildInfo(); build == "" && known {
		return info.Main.Version
	}
	return build
}

// Version is what `--version` prints.
func Version() string {
	return fmt.Sprintf("%s (spec %s, for grith %s)", Build(), SpecVersion, GrithVersion)
}
