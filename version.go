package conformance

import "runtime/debug"

// build is set by the Makefile, with -ldflags -X.
var build string

// Build names this build of the project.
func Build() string {
	if info, known := debug.ReadBuildInfo(); build == "" && known {
		return info.Main.Version
	}
	return build
}
