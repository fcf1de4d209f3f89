package records

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/wire/version"
)

const noCloud = "grith-ref has no cloud service: analytics stay on this machine, in the dashboard"

// NewAnalyticsCommand returns `analytics`. In grith it governs uploads; the reference makes none, so it answers as
// grith does on a machine that never signed in.
func NewAnalyticsCommand(a *app.App) *cobra.Command {
	status := &cobra.Command{
		Use: "status", Short: "Show the state of cloud sync", Example: "  grith analytics status",
		Args: cobra.NoArgs, RunE: a.WithConfig(printAnalyticsStatus),
	}
	enable := &cobra.Command{
		Use: "enable", Short: "Refuse: there is nowhere to upload to", Example: "  grith analytics enable --yes",
		Args: cobra.NoArgs, RunE: func(*cobra.Command, []string) error { return errors.New(noCloud) },
	}
	enable.Flags().Bool("yes", false, "do not ask for confirmation")
	disable := &cobra.Command{
		Use: "disable", Short: "Confirm that cloud sync is off", Example: "  grith analytics disable",
		Args: cobra.NoArgs, Run: func(cmd *cobra.Command, _ []string) {
			fmt.Fprintln(cmd.OutOrStdout(), "Cloud analytics sync is disabled.")
		},
	}
	cmd := &cobra.Command{
		Use: "analytics", Short: "Show that analytics stay on this machine", Example: status.Example,
		Args: cobra.NoArgs, RunE: status.RunE,
	}
	cmd.AddCommand(status, enable, disable, newVerifyArchivesCommand())
	return cmd
}

func printAnalyticsStatus(cmd *cobra.Command, cfg *config.Config, _ []string) error {
	sync := "on"
	if !cfg.General.AuditSync {
		sync = "off"
	}
	fmt.Fprintf(cmd.OutOrStdout(), "Cloud analytics sync\n"+
		"  Consent:  not recorded yet — turns on automatically with a paid plan\n"+
		version.Hint("            (or run `grith analytics enable`)\n")+
		"  Account:  not signed in — run `grith pro login`\n"+
		"  Plan:     requires a Pro plan\n"+
		"  Config:   audit sync %s\n"+
		"  Device:   not registered yet\n"+
		"  Pending:  0 day(s) awaiting upload, 0 security event(s)\n", sync)
	cmd.PrintErrln("note:", noCloud)
	return nil
}

func newVerifyArchivesCommand() *cobra.Command {
	var from, to string
	cmd := &cobra.Command{
		Use:     "verify-archives",
		Short:   "Check uploaded days against local data; none are ever uploaded",
		Example: "  grith analytics verify-archives --from 2026-08-01 --to 2026-08-23",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			for _, day := range []string{from, to} {
				if _, err := time.Parse(time.DateOnly, day); day != "" && err != nil {
					return errors.New("dates must look like YYYY-MM-DD")
				}
			}
			if to != "" && from > to {
				return errors.New("--from must not be after --to")
			}
			fmt.Fprintln(cmd.OutOrStdout(), version.Hint("This machine has not registered for cloud analytics yet.\nRun `grith analytics status` to see why."))
			return nil
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "the first UTC day, as `YYYY-MM-DD`")
	cmd.Flags().StringVar(&to, "to", "", "the last UTC day, as `YYYY-MM-DD`")
	return cmd
}
