// Package version names what this program implements and which build it is.
package version

import (
	"runtime/debug"

	"grith-conformance/spec/tables"
)

const (
	// Spec is the version of the specification.
	Spec = "1"
	// Protocol is the version of the protocol between a client and the daemon.
	Protocol = 1
	// Implementation tells this program's daemon and files from grith's, whose paths it shares.
	Implementation = "grith-ref"
)

// Grith is the release of grith whose behaviour is in force. A daemon reports it, and a client accepts no other.
func Grith() string { return string(tables.Release()) }

// build is set with -ldflags "-X grith-conformance/reference/internal/wire/version.build=…".
var build string

// Build names this build: what the linker was told, else the version that Go recorded.
func Build() string {
	if build != "" {
		return build
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// Line is what --version prints.
func Line() string {
	return "grith " + Grith() + " (" + Implementation + " " + Build() + ", spec " + Spec + ")"
}
