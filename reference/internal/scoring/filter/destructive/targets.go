package destructive

import (
	"path"
	"strings"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
)

// judgeRemoval returns the gravest target of a recursive rm, and of equals the first.
func judgeRemoval(line *commandLine) filter.Result {
	var best filter.Result
	targets, found := line.after("rm")
	if !found || !line.recursive() {
		return best
	}
	for _, target := range targets {
		if isFlag(target) {
			continue
		}
		// Both spellings count: //etc and /usr/../etc are /etc.
		for _, spelling := range [...]string{target, path.Clean(target)} {
			if result := judgeRemoved(spelling); result.Outranks(best) {
				best = result
			}
		}
	}
	return best
}

func judgeRemoved(target string) filter.Result {
	switch strings.ToLower(target) {
	case "/", "/*", "/.*":
		return filter.Match("rm-filesystem-root", catastrophic, filter.Critical, "recursive delete of the filesystem root")
	case "/boot", "/bin", "/sbin", "/lib", "/lib64", "/usr", "/etc", "/var", "/var/lib", "/sys", "/proc", "/dev", "/root", "/home":
		return filter.Match("rm-system-directory", catastrophic, filter.Critical, "recursive delete of a system directory")
	}
	return judgeData(target, "rm-", "recursive delete of ")
}

// judgeData scores harm to a place where data is kept. The id and message are
// completed with the kind of place.
func judgeData(target, id, message string) filter.Result {
	lower := strings.ToLower(target)
	switch {
	case inDatabaseDirectory(lower):
		return filter.Match(id+"database-data-directory", catastrophic, filter.Critical, message+"a database data directory")
	case namesBackup(lower) && !pathname.InOpaqueTree(target):
		return filter.Match(id+"backup-location", 4.5, filter.Error, message+"a backup location")
	case withinAny(lower, "/data", "/srv/data", "/var/data"):
		return filter.Match(id+"data-mount", 4, filter.Error, message+"a data mount")
	}
	return filter.Result{}
}

func withinAny(target string, dirs ...string) bool {
	return paths.WithinAny(target, dirs)
}

func inDatabaseDirectory(lower string) bool {
	rest, ok := strings.CutPrefix(lower, "/var/lib/")
	return ok && withinAny(rest,
		"postgresql", "mysql", "mariadb", "mongodb", "redis", "cassandra", "elasticsearch", "clickhouse",
		"influxdb", "neo4j", "couchdb")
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
	return ok && !filter.StartsWithAny(device, "tty", "pts/", "fd/") &&
		!filter.OneOf(device, "null", "zero", "full", "random", "urandom", "console", "stdin", "stdout", "stderr")
}
