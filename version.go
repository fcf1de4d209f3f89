package conformance

import (
	"fmt"
	"runtime/debug"

	"grith-conformance/spec/release"
)

// SpecVersion is that of the specification itself.
const SpecVersion = "1"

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
	releases := release.All()
	return fmt.Sprintf("%s (spec %s, for grith %s to %s)", Build(), SpecVersion, releases[0], releases[len(releases)-1])
}
