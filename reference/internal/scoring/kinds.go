package scoring

import (
	"grith-conformance/reference/internal/scoring/filter/allowlist"
	"grith-conformance/reference/internal/scoring/filter/canary"
	"grith-conformance/reference/internal/scoring/filter/capability"
	"grith-conformance/reference/internal/scoring/filter/command"
	"grith-conformance/reference/internal/scoring/filter/containment"
	"grith-conformance/reference/internal/scoring/filter/dlp"
	"grith-conformance/reference/internal/scoring/filter/egress"
	"grith-conformance/reference/internal/scoring/filter/metarule"
	"grith-conformance/reference/internal/scoring/filter/pathmatch"
	"grith-conformance/reference/internal/scoring/filter/reputation"
	"grith-conformance/reference/internal/scoring/filter/secret"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// RuleFiles lists every kind of rule file, in the order of their filters.
func RuleFiles() []rulefile.AnyKind {
	return []rulefile.AnyKind{
		pathmatch.RuleFile, allowlist.RuleFile, capability.RuleFile, secret.RuleFile, command.RuleFile, egress.RuleFile,
		dlp.RuleFile, canary.RuleFile, reputation.RuleFile, containment.RuleFile, metarule.RuleFile,
	}
}

// Faults returns all that is wrong with the files.
func Faults(sources []rulefile.Source) (faults []rulefile.Fault) {
	files := rulefile.Loader{Sources: sources, Report: func(fault rulefile.Fault) { faults = append(faults, fault) }}
	files.ReportUnreadable()
	for _, kind := range RuleFiles() {
		kind.Check(files)
	}
	return faults
}
