package destructive

import (
	"fmt"
	"slices"
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/spec/tables"
)

// rule is a row of one of the tables of rules. It fires when all the conditions that it has hold.
type rule struct {
	filter.Finding
	Runs    []string `toml:"runs"`
	Has     []string `toml:"has"`
	AlsoHas string   `toml:"also_has"`
	When    string   `toml:"when"`
	// Target is a kind of path. A rule that has one has no other condition.
	Target     string `toml:"target"`
	Production bool   `toml:"production"`
}

var (
	commandRules = tables.Rows[rule]("destructive-rules")
	fileRules    = tables.Rows[rule]("destructive-file-rules")
	inProduction = tables.Rows[filter.Finding]("destructive-production")
	list         = tables.Groups("destructive-words", "list", "word")
)

func listed(name, word string) bool { return slices.Contains(list(name), word) }

func (r *rule) fires(l *commandLine) bool {
	return r.Target == "" && (r.Has == nil || l.has(r.Has...)) && l.has(r.AlsoHas) &&
		(r.Runs == nil || l.runs(r.Runs...)) && l.meets(r.When)
}

func (r *rule) report(l *commandLine) filter.Result {
	if r.Production && l.production() {
		worse := inProduction()[0]
		worse.ID = r.ID
		return worse.Result("message", r.Message)
	}
	return r.Result()
}

func (l *commandLine) meets(condition string) bool {
	switch condition {
	case "":
		return true
	case "device-output": // every of= counts, because dd obeys the last
		return slices.ContainsFunc(l.words, func(word string) bool {
			output, ok := strings.CutPrefix(word, "of=")
			return ok && isBlockDevice(output)
		})
	case "device-word":
		return slices.ContainsFunc(l.words, isBlockDevice)
	case "database-client":
		return l.runs(list("database-clients")...)
	case "recursive":
		return l.recursive()
	case "many-objects":
		return l.has("--recursive") || l.recursive() || l.production() || slices.ContainsFunc(l.words, isBucketRoot)
	case "container":
		return runsContainer(l)
	case "host-mount":
		return runsContainer(l) && mountsHost(l.words)
	}
	panic(fmt.Sprintf("destructive-rules: no such condition as %q", condition))
}

func isBucketRoot(word string) bool {
	location, ok := strings.CutPrefix(word, "s3://")
	return ok && !strings.Contains(strings.TrimRight(location, "/"), "/")
}
