package rulescmd

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/config/tighten"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring/policy"
)

// NewTrust returns the `trust` command.
func NewTrust(a *app.App) *cobra.Command {
	var show, forget, yes bool
	cmd := &cobra.Command{
		Use:   "trust",
		Short: "Let this project's settings and rules loosen the guard",
		Long: `Let this project's settings and rules loosen the guard.

A project's .grith/config.toml, .grith/rules.d and config/filters can always make
its sessions stricter. What would loosen them, or move a store, port or page, is
left out until you trust the project. This shows those changes, asks if it has a
terminal, and remembers the files' hashes. Any later change to them ends the trust.`,
		Example: "  grith trust --show\n  grith trust\n  grith trust --forget",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, args []string) error {
			if forget {
				return forgetProject(cmd.OutOrStdout())
			}
			return a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
				if err := describe(cmd.OutOrStdout(), cfg, a.Checkout); err != nil || show || a.Checkout.IsEmpty() {
					return err
				}
				return trust(cmd, cfg, a.Checkout, yes)
			})(cmd, args)
		},
	}
	cmd.Flags().BoolVar(&show, "show", false, "only show what trust would allow")
	cmd.Flags().BoolVar(&forget, "forget", false, "take the trust back")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "do not ask")
	cmd.MarkFlagsMutuallyExclusive("show", "forget", "yes")
	return cmd
}

func describe(out io.Writer, cfg *config.Config, project *policy.Project) error {
	root := printable.Line(project.Root())
	if project.IsEmpty() {
		fmt.Fprintf(out, "%s has no settings or rules of its own, so there is nothing to trust.\n", root)
		return nil
	}
	p := policy.For(cfg, project)
	if err := errors.Join(cfg.AsWritten().Validate(), app.Refuse(p.Faults(cfg.Paths))); err != nil {
		return err
	}
	fmt.Fprintf(out, "%s %s. Its files:\n", root, project.Standing)
	for _, name := range slices.Sorted(maps.Keys(project.Hashes())) {
		fmt.Fprintln(out, " ", printable.Line(name))
	}
	if changes := project.Loosenings(cfg, p.UserRules); len(changes) > 0 {
		fmt.Fprintln(out, "\nThese changes need trust:")
		printChanges(out, changes)
	} else {
		fmt.Fprintln(out, "\nThey only tighten, which needs no trust.")
	}
	return nil
}

func printChanges(out io.Writer, changes []tighten.Change) {
	for _, c := range changes {
		fmt.Fprintln(out, printable.Line(fmt.Sprintf("  %s: %s: %s", c.File, c.Key, c.Loosens)))
	}
}

func trust(cmd *cobra.Command, cfg *config.Config, project *policy.Project, yes bool) error {
	if project.Standing == policy.Trusted {
		return nil
	}
	if !yes && term.IsTerminal(int(os.Stdin.Fd())) {
		if agreed, _ := app.Confirm("\nTrust these files?"); !agreed {
			fmt.Fprintln(cmd.OutOrStdout(), "Not trusted.")
			return app.Exit(1)
		}
	}
	if err := project.Trust(cfg.Paths); err != nil {
		return fmt.Errorf("the trust was not saved: %w", err)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), "\nTrusted, for the sessions that start here from now on, until one of these files changes.")
	return err
}

// forgetProject loads no configuration, so that it works whatever the project's settings say.
func forgetProject(out io.Writer) error {
	paths, err := config.FindPaths()
	if err != nil {
		return err
	}
	project, err := policy.Find(paths)
	if err == nil {
		err = project.Forget(paths)
	}
	if err == nil {
		_, err = fmt.Fprintf(out, "%s is not trusted.\n", printable.Line(project.Root()))
	}
	return err
}
