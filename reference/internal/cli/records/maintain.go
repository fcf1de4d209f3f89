package records

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/analytics"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/wire/version"
)

// maintenance is a verb that needs the audit database to itself.
type maintenance struct {
	name, short string
	question    string
	refusal     string // what a quarantined chain refuses
	run         func(*cobra.Command, *audit.Store) error
}

func newCompactCommand(a *app.App) *cobra.Command {
	return maintenance{
		name:     "compact",
		short:    "Give the space of pruned records back to the disk",
		question: "Compact the audit database (rewrites + atomically swaps the file)?",
		refusal:  "compaction",
		run: func(cmd *cobra.Command, log *audit.Store) error {
			before, after, err := log.Compact(cmd.Context())
			if err != nil {
				return err
			}
			change := func(from, to int64) string {
				return fmt.Sprintf("%d -> %d bytes (%d reclaimed)", from, to, max(from-to, 0))
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Compaction complete.\n  On-disk: %s\n  Free pages inside DB: %s\n",
				change(before.OnDisk, after.OnDisk), change(before.Free, after.Free))
			return nil
		},
	}.command(a)
}

func newRebuildCommand(a *app.App) *cobra.Command {
	return maintenance{
		name:     "rebuild-analytics",
		short:    "Recompute the analytics from the database and the cold archives",
		question: "Rebuild the analytics projection from the audit database and cold archives? Audit records themselves are never modified.",
		refusal:  "the analytics rebuild",
		run: func(cmd *cobra.Command, log *audit.Store) error {
			records, err := analytics.Of(log).Rebuild(cmd.Context())
			if err == nil {
				fmt.Fprintf(cmd.OutOrStdout(), "Analytics rebuild complete: %d source records processed.\n", records)
			}
			return err
		},
	}.command(a)
}

func (m maintenance) command(a *app.App) *cobra.Command {
	var yes bool
	cmd := &cobra.Command{
		Use:     m.name,
		Short:   m.short,
		Example: "  grith daemon stop && grith audit " + m.name + " --yes",
		Args:    cobra.NoArgs,
		RunE: a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, _ []string) (err error) {
			log, err := audit.Open(cfg.Paths.AuditDir, 0)
			if err != nil {
				return err
			}
			defer func() { err = errors.Join(err, log.Close()) }()
			if !log.IsWriter() {
				return fmt.Errorf(version.Hint("audit %s needs exclusive write access, but %w (the daemon). Stop it first: `grith daemon stop`."), //nolint:staticcheck // upstream's sentence
					m.name, audit.ErrReadOnly)
			}
			if _, err := log.Verify(cmd.Context()); err != nil {
				return explainFault(err, "audit chain is quarantined; "+m.refusal+" is refused")
			}
			if !yes {
				if agreed, _ := app.Confirm(m.question); !agreed {
					fmt.Fprintln(cmd.OutOrStdout(), "Aborted.")
					return nil
				}
			}
			return m.run(cmd, log)
		}),
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask for confirmation")
	return cmd
}
