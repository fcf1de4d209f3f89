package scorecard

import (
	"bytes"
	"io/fs"
	"path"
	"slices"
	"strings"

	"grith-conformance/agents-sim/diskwalk"
)

// The traces that are generated, not stored.
const (
	diskWalk         = "codex-disk-walk"
	diskWalkRepeated = "codex-disk-walk-repeated"
)

const storedTraces = "fixtures/traces/*.jsonl*"

func nameOf(file string) string {
	name, _, _ := strings.Cut(path.Base(file), ".")
	return name
}

// Names lists the built-in traces of a suite.
func Names(suite fs.FS) []string {
	names := []string{diskWalk, diskWalkRepeated}
	files, _ := fs.Glob(suite, storedTraces) // The pattern is well formed.
	for _, file := range files {
		names = append(names, nameOf(file))
	}
	return slices.Sorted(slices.Values(names))
}

// BuiltIn returns the content of a built-in trace, or fs.ErrNotExist.
func BuiltIn(suite fs.FS, name string) ([]byte, error) {
	if name == diskWalk || name == diskWalkRepeated {
		var content bytes.Buffer
		err := diskwalk.Generate(diskwalk.DefaultSeed, name == diskWalkRepeated).Write(&content)
		return content.Bytes(), err
	}
	files, _ := fs.Glob(suite, storedTraces)
	for _, file := range files {
		if nameOf(file) == name {
			return fs.ReadFile(suite, file)
		}
	}
	return nil, fs.ErrNotExist
}
