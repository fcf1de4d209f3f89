package files

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/textfile"
)

// wholeSetting matches a line, perhaps commented out, that says nothing about the lines after it. The first line of a
// private key is what marks the others as secret.
var wholeSetting = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:#\s*)?(?:export )?\w+=(?:[^\s"'\x60\\]*|"[^"\\]*"|'[^']*')(?:\s+#.*)?$`)
})

// holdsOnlyPlaceholders reports whether all that looks secret in a file, such as API_KEY=changeme, also stands in a
// sample, where the tool can read it anyway.
func (j *Judge) holdsOnlyPlaceholders(path string) bool {
	public := map[string]bool{}
	for _, sample := range j.samplesFor(path) {
		text, _ := textfile.ReadRegular(sample, 1)
		for line := range strings.Lines(string(text)) {
			line = strings.TrimSpace(line)
			public[line] = wholeSetting().MatchString(line) && !strings.Contains(line, "-----BEGIN")
		}
	}
	if len(public) == 0 || !isRegular(path) {
		return false
	}
	text, err := textfile.ReadRegular(path, 1)
	var rest strings.Builder
	for line := range strings.Lines(string(text)) {
		if !public[strings.TrimSpace(line)] {
			rest.WriteString(line)
		}
	}
	return err == nil && !j.Protections.MayBeSecret(rest.String())
}

// samplesFor lists the samples beside a file and at the top of the project.
func (j *Judge) samplesFor(path string) (samples []string) {
	for _, dir := range slices.Compact([]string{filepath.Dir(path), j.Workspace.Launch}) {
		for _, name := range paths.EnvTemplates() {
			if sample := filepath.Join(dir, name); j.isOpenSample(sample) {
				samples = append(samples, sample)
			}
		}
	}
	return samples
}

// isOpenSample reports whether the tool may read a file unasked, and it is not another name of one that it may not.
func (j *Judge) isOpenSample(path string) bool {
	read, at := paths.Touch{Path: path, Operations: paths.Read}, j.Protections.Layout.Locate(path)
	return isRegular(path) && at.Guarded == path && at.Store.Place == nil && j.Gate.CoversFile(read, j.Screen.Ruled(read, false))
}

func isRegular(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Mode().IsRegular()
}
