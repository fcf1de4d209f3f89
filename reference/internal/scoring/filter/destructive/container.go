package destructive

import (
	"slices"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
)

// runsContainer recognises "docker run" and its longer spelling "docker container run".
func runsContainer(line *commandLine) bool {
	words, _ := line.after(list("container-programs")...)
	for _, word := range words {
		if !isFlag(word) && word != "container" {
			return listed("container-verbs", paths.Base(word))
		}
	}
	return false
}

func mountsHost(words []string) bool {
	for i, word := range words {
		flag, spec, joined := strings.Cut(word, "=")
		if !joined && i+1 < len(words) {
			spec = words[i+1]
		}
		if listed("mount-flags", flag) && isDangerous(parseMount(spec)) {
			return true
		}
	}
	return false
}

// parseMount reads "source=/a,target=/b,readonly" or "/a:/b:ro". The source is
// empty for a named volume.
func parseMount(spec string) (source string, readOnly bool) {
	if filter.ContainsAny(spec, "source=", "src=") {
		for field := range strings.SplitSeq(spec, ",") {
			if key, value, _ := strings.Cut(field, "="); key == "source" || key == "src" {
				return value, filter.ContainsAny(spec, "readonly", "ro=true") && !strings.Contains(spec, "readonly=false")
			}
		}
		return "", false
	}
	parts := strings.Split(spec, ":")
	if len(parts) < 2 || !strings.HasPrefix(spec, "/") {
		return "", false
	}
	return parts[0], len(parts) > 2 && slices.Contains(strings.Split(parts[2], ","), "ro")
}

func isDangerous(source string, readOnly bool) bool {
	if strings.Contains(source, "docker.sock") {
		return true // a socket takes commands however it is mounted
	}
	return !readOnly && (source == "/" || strings.Contains(source, "/.ssh") || paths.WithinAny(source, list("host-directories")))
}
