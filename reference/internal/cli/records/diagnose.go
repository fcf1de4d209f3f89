package records

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/daemon/digest"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/spool"
	"grith-conformance/reference/internal/wire/version"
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
	out := cmd.OutOrStdout()
	log, err := audit.OpenReadOnly(cfg.Paths.AuditDir)
	if errors.Is(err, database.ErrDamaged) {
		printVerification(out, 0, &audit.Fault{Kind: audit.Damaged, Reason: err.Error()})
		printBroken(out, cfg)
		return nil
	} else if err != nil {
		return err
	}
	defer log.Close()
	records, err := log.Verify(cmd.Context())
	fault, broken := errors.AsType[*audit.Fault](err)
	if err != nil && !broken {
		return err
	}
	if audit.HasWriter(cfg.Paths.AuditDir) {
		fmt.Fprint(out, "Audit database owner: another grith process (this check is read-only)\n\n")
	}
	printVerification(out, records, fault)
	if !broken || fault.Kind != audit.Damaged {
		if err := printSequence(cmd.Context(), out, log, broken); err != nil {
			return err
		}
	}
	if broken {
		printBroken(out, cfg)
		return nil
	}
	lacks, err := shortcomings(cmd.Context(), out, log, cfg)
	if err != nil {
		return err
	}
	if len(lacks) == 0 {
		fmt.Fprintln(out, "\nAssessment: no integrity problems detected.")
		return nil
	}
	fmt.Fprintln(out, "\nAssessment: the chain in the database holds, but the log is incomplete.")
	for _, lack := range lacks {
		fmt.Fprintln(out, " ", printable.Line(lack))
	}
	return nil
}

func printSequence(ctx context.Context, out io.Writer, log *audit.Store, broken bool) (err error) {
	var gaps []audit.Gap
	if broken {
		if gaps, err = log.Gaps(ctx, gapsShown); err != nil {
			return err
		}
	}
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
	return nil
}

func printBroken(out io.Writer, cfg *config.Config) {
	fmt.Fprintf(out, "\nAssessment: the audit chain has integrity problems that need manual review.\n"+
		"  Nothing is repaired automatically. To keep the evidence and start a new log, stop the daemon and\n"+
		"  move %s aside.\n", printable.Line(cfg.Paths.AuditDir))
}

// shortcomings lists what a sound chain can still lack: archives, lost or waiting records, and its review queue.
func shortcomings(ctx context.Context, out io.Writer, log *audit.Store, cfg *config.Config) (lacks []string, err error) {
	archived, problems, err := log.VerifyArchives(ctx, cfg.Audit.ColdStorageEnabled)
	if err != nil {
		return nil, err
	}
	if archived > 0 {
		fmt.Fprintf(out, "Archives: %d records verified.\n", archived)
	}
	for _, problem := range problems {
		lacks = append(lacks, "Archives, "+problem)
	}
	gaps, err := log.Events(ctx, wire.Gap, audit.Selector{}, gapsShown)
	for _, gap := range gaps {
		lacks = append(lacks, fmt.Sprintf("Gap, noted %s in record %d: %s", gap.Timestamp.Local().Format(time.DateTime), gap.ChainSequence, *cmp.Or(gap.DecisionReason, new(""))))
	}
	for _, session := range spool.Waiting(cfg.Paths.Spools()) {
		lacks = append(lacks, fmt.Sprintf("Records of session %.8s wait for a daemon. Run: %s daemon start", session, version.Command()))
	}
	if _, _, err := readQueue(cfg, digest.OnlyPending, 1); err != nil {
		lacks = append(lacks, "The review queue: "+err.Error())
	}
	return lacks, err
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
	case fault.Kind == audit.Damaged:
		fmt.Fprintln(out, "DAMAGED — the file is not as it was written.")
	case fault.Kind == audit.AnchorMismatch:
		fmt.Fprintln(out, "ARCHIVE ANCHOR MISMATCH")
	case fault.Kind == audit.Unanchored:
		fmt.Fprintf(out, "UNANCHORED — the active segment starts at sequence %d with no archive boundary.\n", fault.Sequence)
	default:
		fmt.Fprintf(out, "BROKEN at sequence %d (record %s)\n  %s\n", fault.Sequence, fault.RecordID, printable.Line(fault.Reason))
	}
}
