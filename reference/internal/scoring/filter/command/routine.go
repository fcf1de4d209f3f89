package command

import (
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
)

// isRoutine reports whether one simple command is an everyday use of what the rule matched.
func isRoutine(ruleID, segment string) bool {
	switch ruleID {
	case "sudo":
		return isRoutineSudo(strings.ToLower(segment))
	case "systemctl":
		return isRoutineSystemctl(strings.ToLower(segment))
	case "crontab-edit":
		segment = strings.ToLower(segment)
		return strings.Contains(segment, "crontab -l") && !filter.ContainsAny(segment, "crontab -e", "crontab -r", "crontab -i")
	}
	return false
}

func isRoutineSudo(segment string) bool {
	if filter.ContainsAny(segment, "curl", "wget") {
		return false
	}
	target := sudoTarget(segment)
	return target == "systemctl" && isRoutineSystemctl(segment) || filter.OneOf(target,
		"apt", "apt-get", "aptitude", "dpkg", "yum", "dnf", "zypper", "snap", "flatpak", "service", "make",
		"ldconfig", "update-alternatives", "sysctl", "mkdir", "cp", "mv", "ln", "tee", "install", "mount", "umount",
		"modprobe", "useradd", "usermod", "groupadd", "kubectl", "docker", "rsync")
}

func sudoTarget(segment string) string {
	_, rest, _ := strings.Cut(segment, "sudo ")
	isValue := false
	for word := range strings.FieldsSeq(rest) {
		if !isValue && !strings.HasPrefix(word, "-") {
			return word
		}
		isValue = !isValue && filter.OneOf(word,
			"-u", "--user", "-g", "--group", "-h", "--host", "-p", "--prompt", "-r", "--role", "-t", "--type",
			"-c", "--class", "-d", "--directory", "--chroot", "--close-from", "--other-user")
	}
	return ""
}

func isRoutineSystemctl(segment string) bool {
	_, rest, _ := strings.Cut(segment, "systemctl ")
	for word := range strings.FieldsSeq(rest) {
		if !strings.HasPrefix(word, "--") {
			return filter.OneOf(word,
				"start", "stop", "restart", "reload", "try-restart", "reload-or-restart", "status", "show", "cat",
				"is-active", "is-enabled", "is-failed", "list-units", "list-unit-files")
		}
	}
	return false
}
