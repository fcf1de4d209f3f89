// Package records holds the commands that show and maintain what the daemon has stored: audit, log, digest and
// analytics. They open the databases themselves, so they work with or without a daemon.
package records

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/plumbing/printable"
)

const listedRecords = 10

// NewAuditCommand returns `audit` and its verbs.
func NewAuditCommand(a *app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "audit",
		Short:   "Verify the audit log and show its latest records",
		Example: "  grith audit\n  grith audit export --format csv --limit 5000 > audit.csv",
		Args:    cobra.NoArgs,
		RunE:    withVerifiedLog(a, listRecords),
	}
	cmd.AddCommand(newDiagnoseCommand(a), newExportCommand(a), newCompactCommand(a), newRebuildCommand(a))
	return cmd
}

// noteReadOnly says, apart from the data, that the daemon is the one writing.
func noteReadOnly(cmd *cobra.Command, cfg *config.Config) {
	if audit.HasWriter(cfg.Paths.AuditDir) {
		cmd.PrintErrln("note: the daemon owns the audit database; this is a read-only view")
	}
}

func withVerifiedLog(a *app.App, run func(*cobra.Command, *audit.Store, audit.Counts) error) func(*cobra.Command, []string) error {
	return a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
		log, err := audit.OpenReadOnly(cfg.Paths.AuditDir)
		if err != nil {
			return err
		}
		defer log.Close()
		noteReadOnly(cmd, cfg)
		if err := log.Check(cmd.Context()); err != nil {
			return explainFault(err, "audit chain is quarantined")
		}
		counts, err := log.Count(cmd.Context(), audit.FullOnly, time.Time{})
		if err != nil {
			return err
		}
		return run(cmd, log, counts)
	})
}

// explainFault adds the way forward to a failed verification. Other errors, and nil, pass unchanged.
func explainFault(err error, headline string) error {
	if _, broken := errors.AsType[*audit.Fault](err); broken {
		return fmt.Errorf("%s: %w\nEvery record is preserved unmodified. Run: grith audit diagnose", headline, err)
	}
	return err
}

func listRecords(cmd *cobra.Command, log *audit.Store, counts audit.Counts) error {
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Audit log: %d total entries\n", counts.Total)
	if counts.Total == 0 {
		fmt.Fprintln(out, "  No audit entries yet.")
	}
	for r, err := range log.Newest(cmd.Context(), audit.FullOnly, listedRecords, 0) {
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "  [%s] %s -> %s (score: %.1f)\n", r.Timestamp.Format(time.TimeOnly),
			printable.Line(r.PluginID+" "+r.ToolCallType), r.ProxyAction, r.CompositeScore)
	}
	return nil
}

func newExportCommand(a *app.App) *cobra.Command {
	var (
		format        string
		offset, limit uint32
	)
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write records to standard output, newest first",
		Example: "  grith audit export --format json --limit 5000 > audit.json",
		Args:    cobra.NoArgs,
		RunE: withVerifiedLog(a, func(cmd *cobra.Command, log *audit.Store, counts audit.Counts) error {
			if format != "json" && format != "csv" {
				cmd.PrintErrf("Unknown export format: %s. Use 'json' or 'csv'.\n", printable.Line(format))
				return app.Exit(2)
			}
			shown := min(int64(limit), max(counts.Total-int64(offset), 0))
			cmd.PrintErrf("Showing %d records (offset %d, limit %d, total %d)\n", shown, offset, limit, counts.Total)
			out, records := cmd.OutOrStdout(), log.Newest(cmd.Context(), audit.FullOnly, int(shown), int(offset))
			if format == "csv" {
				return audit.BriefTable.Write(out, records)
			}
			if _, err := audit.WriteJSON(out, records, true); err != nil {
				return err
			}
			_, err := io.WriteString(out, "\n")
			return err
		}),
	}
	cmd.Flags().StringVar(&format, "format", "json", "json or csv")
	cmd.Flags().Uint32Var(&offset, "offset", 0, "skip the newest `N` records")
	cmd.Flags().Uint32Var(&limit, "limit", audit.DefaultExportLimit, "write at most `N` records")
	return cmd
}
