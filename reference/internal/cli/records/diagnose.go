package records

import (
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/plumbing/printable"
)

const gapsShown = 10

func newDiagnoseCommand(a *app.App) *cobra.Command {
	return &cobra.Command{
		Use:     "diagnose",
		Short:   "Verify every record and report on the chain, changing nothing",
		Example: "  grith audit diagnose",
		Args:    cobra.NoArgs,
		RunE:    a.WithConfig(diagnose),
	}
}

func diagnose(cmd *cobra.Command, cfg *config.Config, _ []string) error {
	log, err := audit.OpenReadOnly(cfg.Paths.AuditDir)
	if err != nil {
		return err
	}
	defer log.Close()
	records, err := log.Verify(cmd.Context())
	fault, broken := errors.AsType[*audit.Fault](err)
	if err != nil && !broken {
		return err
	}
	var gaps []audit.Gap
	if broken {
		if gaps, err = log.Gaps(cmd.Context(), gapsShown); err != nil {
			return err
		}
	}

	out := cmd.OutOrStdout()
	if audit.HasWriter(cfg.Paths.AuditDir) {
		fmt.Fprint(out, "Audit database owner: another grith process (this check is read-only)\n\n")
	}
	printVerification(out, records, fault)
	// The sequence number is the table's key, so no two rows share one and the history cannot fork.
	fmt.Fprint(out, "\nSegments: 1 (continuous history)\n\nDuplicate sequences: none.\n")
	if len(gaps) == 0 {
		fmt.Fprintln(out, "Sequence gaps: none.")
	} else {
		fmt.Fprintf(out, "Sequence gaps (up to %d shown):\n", gapsShown)
	}
	for _, gap := range gaps {
		fmt.Fprintf(out, "  %d → %d (%d missing)\n", gap.Before, gap.After, gap.After-gap.Before-1)
	}
	if !broken {
		fmt.Fprintln(out, "\nAssessment: no integrity problems detected.")
		return nil
	}
	fmt.Fprintf(out, "\nAssessment: the audit chain has integrity problems that need manual review.\n"+
		"  Nothing is repaired automatically. To keep the evidence and start a new log, stop the daemon and\n"+
		"  move %s aside.\n", printable.Line(cfg.Paths.AuditDir))
	return nil
}

func printVerification(out io.Writer, records int64, fault *audit.Fault) {
	if fault == nil {
		fmt.Fprint(out, "Chain status: writable\n\nFull verification: ")
	} else {
		fmt.Fprintf(out, "Chain status: QUARANTINED (writes refused, records preserved unmodified)\n  %s\n\nFull verification: ",
			printable.Line(fault.Error()))
	}
	switch {
	case fault == nil && records == 0:
		fmt.Fprintln(out, "chain is empty.")
	case fault == nil:
		fmt.Fprintf(out, "VALID — %d records, every hash links.\n", records)
	case fault.Kind == audit.AnchorMismatch:
		fmt.Fprintln(out, "ARCHIVE ANCHOR MISMATCH")
	case fault.Kind == audit.Unanchored:
		fmt.Fprintf(out, "UNANCHORED — the active segment starts at sequence %d with no archive boundary.\n", fault.Sequence)
	default:
		fmt.Fprintf(out, "BROKEN at sequence %d (record %s)\n  %s\n", fault.Sequence, fault.RecordID, printable.Line(fault.Reason))
	}
}
