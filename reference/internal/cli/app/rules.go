package app

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/reference/internal/wire/version"
)

// Reporting returns a loader that reports the faults of the files on stderr.
func Reporting(sources []rulefile.Source) rulefile.Loader {
	return rulefile.Loader{Sources: sources, Report: Warn}
}

// Warn prints a fault.
func Warn(fault rulefile.Fault) { fmt.Fprintln(os.Stderr, "grith:", printable.Line(fault.Text)) }

// Refuse prints the slight faults, and returns an error that names those which would disable a rule.
func Refuse(faults []rulefile.Fault) error {
	var broken []string
	for _, fault := range faults {
		if fault.Disabling {
			broken = append(broken, "  "+printable.Line(strings.TrimSuffix(fault.Text, rulefile.Ignored)))
		} else {
			Warn(fault)
		}
	}
	if broken == nil {
		return nil
	}
	return errors.New("a rule or canary file is broken, and would leave a gap in the guard:\n" + strings.Join(broken, "\n"))
}

// SessionPolicy returns what a session that starts here is scored by, and says what it leaves out of the project's
// files. It refuses if a file is broken.
func (a *App) SessionPolicy(cfg *config.Config) (policy.Policy, error) {
	p := policy.For(cfg, a.Checkout)
	if err := Refuse(p.Faults(cfg.Paths)); err != nil {
		return p, err
	}
	a.tellLeftOut(cfg, p)
	return p, nil
}

// ReportPolicy is for a command that goes on regardless: it prints every fault, and what is left out.
func (a *App) ReportPolicy(cfg *config.Config) {
	p := policy.For(cfg, a.Checkout)
	for _, fault := range p.Faults(cfg.Paths) {
		Warn(fault)
	}
	a.tellLeftOut(cfg, p)
}

// tellLeftOut says, in one line, which of the project's changes are not in force.
func (a *App) tellLeftOut(cfg *config.Config, p policy.Policy) {
	const named = 4
	if p.Trusted || a.Checkout.IsEmpty() {
		return
	}
	var leftOut []string
	for _, change := range a.Checkout.Loosenings(cfg, p.UserRules) {
		if change.File == config.FileName {
			leftOut = append(leftOut, change.Key)
		} else {
			leftOut = append(leftOut, "what loosens "+change.File)
		}
	}
	if leftOut = slices.Compact(leftOut); len(leftOut) == 0 {
		return
	} else if len(leftOut) > named {
		leftOut = append(leftOut[:named-1], fmt.Sprintf("and %d more", len(leftOut)-named+1))
	}
	fmt.Fprintf(os.Stderr, "grith: this project %s, so these are left out: %s. To review them, run `%s trust`.\n",
		a.Checkout.Standing, strings.Join(leftOut, ", "), version.Command())
}
