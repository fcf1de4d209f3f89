package spawn

import (
	"path/filepath"
	"slices"
	"strings"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/reference/internal/supervisor/caller"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/spec/tables"
)

var valueOptions = tables.Column("egress-value-options", "option")

// discount finds a command whose words the filters take for a danger that it cannot be. Each file that it then opens,
// and each connection that it makes, is still judged.
func (j *Judge) discount(op intercept.Exec, cwd string) gate.Discount {
	args := op.Args[min(1, len(op.Args)):]
	switch {
	case slices.Contains(caller.WithRole("file-database"), filepath.Base(op.Path.Name)) && j.namesOwnDatabase(args, cwd):
		return gate.Discount{Why: "the database is a file of the project's", Covers: func(r filter.Result) bool {
			return strings.HasPrefix(r.RuleID, "sql-") && r.Score <= j.Gate.Config.Proxy.AutoDenyThreshold
		}}
	case namesOnlyLoopback(args):
		return gate.Discount{Why: "the command names no host but this machine", Covers: fearsEgress}
	case !j.Protections.HasReadSource.Load():
		return gate.Discount{Why: "every read of a sensitive source was refused", Covers: func(r filter.Result) bool {
			return r.RuleID == "contained-process-egress"
		}}
	}
	return gate.Discount{}
}

// namesOwnDatabase reports whether every argument, taken as a file, is one that the tool could delete unasked.
func (j *Judge) namesOwnDatabase(args []string, cwd string) bool {
	return !slices.ContainsFunc(args, func(arg string) bool {
		if arg = strings.TrimPrefix(arg, "file:"); !filepath.IsAbs(arg) {
			arg = cwd + "/" + arg
		}
		file := paths.Canonical(arg)
		return !j.Gate.Allowlist.InProject(file) && !j.Protections.IsOwnWork(file) && !j.Protections.Layout.Locate(file).Zone.Disposable()
	})
}

func namesOnlyLoopback(args []string) (found bool) {
	for i, arg := range args {
		targets := slices.Collect(destination.URLs(arg))
		if targets == nil && (i == 0 || !takesValue(args[i-1])) && !strings.HasPrefix(arg, "-") {
			bare, _ := destination.ParseURL("bare://" + arg)
			if _, isIP := destination.IP(bare.Host); isIP || bare.Host == "localhost" || destination.IsName(bare.Host) {
				targets = append(targets, bare)
			}
		}
		for _, target := range targets {
			address, isIP := destination.IP(target.Host)
			if found = target.Host == "localhost" || isIP && (address.IsLoopback() || address.IsUnspecified()); !found {
				return false
			}
		}
	}
	return found
}

// takesValue also knows an option that ends a run of short ones, as in -so.
func takesValue(option string) bool {
	if len(option) > 2 && option[0] == '-' && option[1] != '-' {
		option = "-" + option[len(option)-1:]
	}
	return slices.Contains(valueOptions(), option)
}

// fearsEgress picks the findings that are only about data leaving the machine. What a user has blocked stays so.
func fearsEgress(r filter.Result) bool {
	switch r.Filter {
	case "egress-policy":
		return !strings.HasPrefix(r.RuleID, "blocked-")
	case "session-containment", "egress-rate":
		return true
	case "secret-scan":
		return strings.HasPrefix(r.RuleID, "generic-") // the password of a test user
	}
	return r.RuleID == "raw-ip-destination" || r.RuleID == "tainted-shell-sink-outbound-binary"
}
