// Package records holds the commands that show and maintain what the daemon has stored: audit, log, sessions, digest
// and analytics. They open the databases themselves, so they work with or without a daemon.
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
	"grith-conformance/reference/internal/wire/spool"
	"grith-conformance/reference/internal/wire/version"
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

// noteWaiting says that the log is not whole yet. A running daemon puts that right within a second.
func noteWaiting(cmd *cobra.Command, cfg *config.Config) {
	if waiting := spool.Waiting(cfg.Paths.Spools()); len(waiting) > 0 && !audit.HasWriter(cfg.Paths.AuditDir) {
		cmd.PrintErrf("note: records of %d session(s) are not in the log yet; to add them, run: %s daemon start\n", len(waiting), version.Command())
	}
}

func openVerified(cmd *cobra.Command, cfg *config.Config) (*audit.Store, error) {
	log, err := audit.OpenReadOnly(cfg.Paths.AuditDir)
	if err != nil {
		return nil, err
	}
	noteWaiting(cmd, cfg)
	if err := log.Check(cmd.Context()); err != nil {
		return nil, errors.Join(explainFault(err, "audit chain is quarantined"), log.Close())
	}
	return log, nil
}

func withVerifiedLog(a *app.App, run func(*cobra.Command, *audit.Store) error) func(*cobra.Command, []string) error {
	return a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
		noteReadOnly(cmd, cfg)
		log, err := openVerified(cmd, cfg)
		if err != nil {
			return err
		}
		defer log.Close()
		return run(cmd, log)
	})
}

// explainFault adds the way forward to a failed verification. Other errors, and nil, pass unchanged.
func explainFault(err error, headline string) error {
	if _, broken := errors.AsType[*audit.Fault](err); broken {
		return fmt.Errorf(version.Hint("%s: %w\nEvery record is preserved unmodified. Run: grith audit diagnose"), headline, err)
	}
	return err
}

func listRecords(cmd *cobra.Command, log *audit.Store) error {
	total, err := log.Matches(cmd.Context(), audit.Selector{})
	if err != nil {
		return err
	}
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Audit log: %d total entries\n", total)
	if total == 0 {
		fmt.Fprintln(out, "  No audit entries yet.")
	}
	for r, err := range log.Newest(cmd.Context(), audit.Selector{Include: audit.FullOnly}, listedRecords, 0) {
		if err != nil {
			return err
		}
		fmt.Fprintf(out, "  [%s] %s -> %s (score: %.1f)%s\n", r.Timestamp.Format(time.TimeOnly),
			printable.Line(r.PluginID+" "+r.ToolCallType), r.ProxyAction, r.CompositeScore, outcomeBeside(&r))
	}
	return nil
}

func newExportCommand(a *app.App) *cobra.Command {
	var (
		format        string
		offset, limit uint32
		picked        filters
	)
	cmd := &cobra.Command{
		Use:     "export",
		Short:   "Write records to standard output, newest first",
		Example: "  grith audit export --format json --limit 5000 > audit.json\n  grith audit export --format csv --since 7d --outcome denied",
		Args:    cobra.NoArgs,
		RunE: withVerifiedLog(a, func(cmd *cobra.Command, log *audit.Store) error {
			if format != "json" && format != "csv" {
				cmd.PrintErrf("Unknown export format: %s. Use 'json' or 'csv'.\n", printable.Line(format))
				return app.Exit(2)
			}
			selector, err := picked.selector()
			if err != nil {
				return err
			}
			total, err := log.Matches(cmd.Context(), selector)
			if err != nil {
				return err
			}
			shown := min(int64(limit), max(total-int64(offset), 0))
			cmd.PrintErrf("Showing %d records (offset %d, limit %d, total %d)\n", shown, offset, limit, total)
			out, records := cmd.OutOrStdout(), log.Newest(cmd.Context(), selector, int(shown), int(offset))
			if format == "csv" && picked != (filters{}) {
				return audit.BriefTable.WithOutcomes().Write(out, records)
			} else if format == "csv" {
				return audit.BriefTable.Write(out, records)
			}
			if _, err := audit.WriteJSON(out, records, true); err != nil {
				return err
			}
			_, err = io.WriteString(out, "\n")
			return err
		}),
	}
	picked.addTo(cmd)
	cmd.Flags().StringVar(&format, "format", "json", "json or csv; with any flag that picks records, CSV also has each call's outcome")
	cmd.Flags().Uint32Var(&offset, "offset", 0, "skip the newest `N` records")
	cmd.Flags().Uint32Var(&limit, "limit", audit.DefaultExportLimit, "write at most `N` records")
	return cmd
}
