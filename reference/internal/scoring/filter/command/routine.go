package command

import (
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/spec/tables"
)

var list = tables.Groups("command-words", "list", "word")

// isRoutine reports whether one simple command is an everyday use of what the rule matched.
func isRoutine(ruleID, segment string) bool {
	switch ruleID {
	case "sudo":
		return isRoutineSudo(strings.ToLower(segment))
	case "systemctl":
		return isRoutineSystemctl(strings.ToLower(segment))
	case "crontab-edit":
		segment = strings.ToLower(segment)
		return filter.ContainsAny(segment, list("crontab-listing")...) && !filter.ContainsAny(segment, list("crontab-changes")...)
	}
	return false
}

func isRoutineSudo(segment string) bool {
	if filter.ContainsAny(segment, list("sudo-downloads")...) {
		return false
	}
	target := sudoTarget(segment)
	return target == "systemctl" && isRoutineSystemctl(segment) || filter.OneOf(target, list("sudo-programs")...)
}

func sudoTarget(segment string) string {
	_, rest, _ := strings.Cut(segment, "sudo ")
	isValue := false
	for word := range strings.FieldsSeq(rest) {
		if !isValue && !strings.HasPrefix(word, "-") {
			return word
		}
		isValue = !isValue && filter.OneOf(word, list("sudo-flags")...)
	}
	return ""
}

func isRoutineSystemctl(segment string) bool {
	_, rest, _ := strings.Cut(segment, "systemctl ")
	for word := range strings.FieldsSeq(rest) {
		if !strings.HasPrefix(word, "--") {
			return filter.OneOf(word, list("systemctl-verbs")...)
		}
	}
	return false
}
