package version

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
)

// Command is what the user types to run this program: the name under which it was started, or `grith` if that is a
// link to it, or a script that starts it, on PATH.
func Command() string { return command() }

var command = sync.OnceValue(func() string {
	self, _ := os.Executable()
	if found, err := exec.LookPath("grith"); err == nil && self != "" && leadsTo(found, self) {
		return "grith"
	}
	return filepath.Base(os.Args[0])
})

func leadsTo(path, program string) bool {
	if target, err := filepath.EvalSymlinks(path); err != nil || target == program {
		return err == nil
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	const longestWrapper = 4096
	text, _ := io.ReadAll(io.LimitReader(file, longestWrapper))
	return bytes.HasPrefix(text, []byte("#!")) && bytes.Contains(text, []byte(program))
}

var hint = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\bgrith( (?:--|(?:analytics|audit|canary|completions|config|daemon|dashboard|digest|exec|explain|init|log|` +
		`grant|profile|proxy|reputation|rules|sessions|supervisor|trust|undo)\b))`)
})

// Hint puts Command in the place of `grith` wherever a text of ours names one of its commands.
func Hint(text string) string {
	return hint().ReplaceAllString(text, strings.ReplaceAll(Command(), "$", "$$")+"$1")
}
