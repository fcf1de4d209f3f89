package destructive

import (
	"path"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
)

// database is the kind of target that a database keeps its data in.
const database = "database"

// gravestRemoval returns the rule for the gravest target of a recursive rm, and of equals the first, or nil.
func gravestRemoval(line *commandLine) (best *rule) {
	targets, found := line.after("rm")
	if !found || !line.recursive() {
		return nil
	}
	for _, target := range targets {
		if isFlag(target) {
			continue
		}
		// Both spellings count: //etc and /usr/../etc are /etc.
		for _, spelling := range [...]string{target, path.Clean(target)} {
			if r := ruleFor(commandRules(), spelling); r != nil && (best == nil || r.Score > best.Score) {
				best = r
			}
		}
	}
	return best
}

// ruleFor returns the first of rules whose kind of target the path is, or nil.
func ruleFor(rules []rule, target string) *rule {
	lower := strings.ToLower(target)
	for i := range rules {
		if isOfKind(rules[i].Target, target, lower) {
			return &rules[i]
		}
	}
	return nil
}

func isOfKind(kind, target, lower string) bool {
	switch kind {
	case "root":
		return listed("roots", lower)
	case "system":
		return listed("system-directories", lower)
	case database:
		return paths.WithinAny(lower, list("database-directories"))
	case "backup":
		return namesBackup(lower) && !pathname.InOpaqueTree(target)
	case "data":
		return paths.WithinAny(lower, list("data-mounts"))
	}
	return false
}

// namesBackup leaves out names with a dot, which are files such as backup.sh.
func namesBackup(lower string) bool {
	for component := range strings.SplitSeq(lower, "/") {
		if strings.HasPrefix(component, "backup") && !strings.Contains(component, ".") {
			return true
		}
	}
	return false
}

func isBlockDevice(word string) bool {
	device, ok := strings.CutPrefix(path.Clean(strings.ToLower(word)), "/dev/")
	return ok && !listed("harmless-devices", device) && !filter.StartsWithAny(device, list("harmless-device-prefixes")...)
}
