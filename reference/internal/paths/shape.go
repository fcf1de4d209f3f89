package paths

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Within reports whether path is dir or lies beneath it: /repo/build does not
// hold /repo/build-secrets.
func Within(path, dir string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(dir, "/"))
	return ok && (rest == "" || rest[0] == '/')
}

// WithinAny reports whether path is within one of dirs.
func WithinAny(path string, dirs []string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return Within(path, dir) })
}

// ExpandHome reads a leading ~ as home. It leaves ~name as it is.
func ExpandHome(path, home string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		return home + path[1:]
	}
	return path
}

// ProcessFile splits /proc/PID/FILE or /proc/PID/task/TID/FILE.
func ProcessFile(path string) (pid int, file string, ok bool) {
	rest, ok := strings.CutPrefix(path, "/proc/")
	if !ok || rest == "" || rest[0] < '0' || rest[0] > '9' {
		return 0, "", false
	}
	number, file, _ := strings.Cut(rest, "/")
	if thread, ok := strings.CutPrefix(file, "task/"); ok {
		_, file, _ = strings.Cut(thread, "/")
	}
	pid, err := strconv.Atoi(number)
	return pid, file, err == nil
}

func hasAnyPrefix(s string, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(s, prefix) })
}

// MatchesAny reports whether text fits one of the patterns. A * at either end of a pattern stands for any text,
// slashes included, and the rest is literal.
func MatchesAny(text string, patterns []string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern, anyEnd := strings.CutSuffix(pattern, "*")
		switch pattern, anyStart := strings.CutPrefix(pattern, "*"); {
		case anyStart && anyEnd:
			return strings.Contains(text, pattern)
		case anyStart:
			return strings.HasSuffix(text, pattern)
		case anyEnd:
			return strings.HasPrefix(text, pattern)
		default:
			return text == pattern
		}
	})
}

// Canonical resolves the links in as much of an absolute path as exists. It is
// for setting a rule up: unlike the rest of the package, it reads the disk.
func Canonical(path string) string {
	path = filepath.Clean(path)
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	if parent := filepath.Dir(path); parent != path {
		return filepath.Join(Canonical(parent), filepath.Base(path))
	}
	return path
}

// IsDirectory asks the disk, and follows no link.
func IsDirectory(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.IsDir()
}
