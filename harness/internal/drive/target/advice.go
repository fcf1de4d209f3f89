package target

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/kballard/go-shellquote"
)

var (
	missingFile = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?im)^.*(no such file|not found|ENOENT|(cannot|can't|could not|unable to) (open|find|access|load)|no module named).*$`)
	})
	absolutePath = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`/[^\s:'"()]+`) })
)

// AdviseOnHidden says how to expose a file that output complains of, if this machine has it and a world hides it.
func (t Target) AdviseOnHidden(output string) string {
	for _, line := range missingFile().FindAllString(output, -1) {
		for _, path := range absolutePath().FindAllString(line, -1) {
			path = filepath.Clean(path)
			if _, err := os.Stat(path); err == nil && !t.World().Shows(path) {
				return "\nThis machine has " + path + ", but a world hides it. Add --expose " + shellquote.Join(filepath.Dir(path))
			}
		}
		for _, argument := range t.Args {
			if _, err := os.Stat(argument); err == nil && !filepath.IsAbs(argument) && strings.Contains(line, filepath.Base(argument)) {
				return "\nThe implementation starts in a world's own project folder. Give --impl-arg the absolute path of " + argument +
					", and add --expose for its folder"
			}
		}
	}
	return ""
}

// AdviseOnMissing is AdviseOnHidden for an implementation that does not work at all, where any missing file is suspect.
func (t Target) AdviseOnMissing(output string) string {
	if advice := t.AdviseOnHidden(output); advice != "" || !missingFile().MatchString(output) {
		return advice
	}
	return "\nA file seems to be missing. A world shows only the system's folders, such as /usr and /opt; add --expose PATH for any other"
}
