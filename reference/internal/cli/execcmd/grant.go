package execcmd

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/supervisor/caller"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/wire/version"
)

// NewGrant returns the `grant` command.
func NewGrant(a *app.App) *cobra.Command {
	var write, revoke bool
	cmd := &cobra.Command{
		Use:   "grant [--write | --revoke] [PROGRAM PATH]",
		Short: "Let one program use a guarded file without being asked",
		Long: `Let one program read a file, or all that a folder holds, in every later session.
Any other program that tries is still held. With no arguments, list the grants.`,
		Example: `  grith grant npm ~/.npmrc
  grith grant pytest .env
  grith grant --write aws ~/.aws
  grith grant --revoke npm ~/.npmrc`,
		RunE: a.WithConfig(func(_ *cobra.Command, cfg *config.Config, args []string) error {
			file := cfg.Paths.LearnedRules()
			switch {
			case len(args) == 0 && !write && !revoke:
				return listGrants(file)
			case len(args) != 2:
				return app.UsageError("grant takes a program and a path")
			}
			grant := memory.Standing{Path: paths.Canonical(cfg.Paths.Expand(args[1])), Write: write}
			var err error
			if grant.Program, err = caller.Find(args[0]); err != nil && revoke && filepath.IsAbs(args[0]) {
				grant.Program = args[0] // it has been uninstalled since
			} else if err != nil {
				return fmt.Errorf("cannot find the program: %w", err)
			}
			if revoke {
				return revokeGrant(file, grant)
			}
			return saveGrant(file, grant, paths.Canonical(cfg.Paths.Home))
		}),
	}
	cmd.Flags().BoolVar(&write, "write", false, "also let the program change and delete it")
	cmd.Flags().BoolVar(&revoke, "revoke", false, "take the grant back")
	cmd.MarkFlagsMutuallyExclusive("write", "revoke")
	return cmd
}

func listGrants(file string) error {
	grants, err := memory.SavedStanding(file)
	if err == nil && grants == nil {
		fmt.Fprintln(app.Stdout, "No standing grants.")
	}
	for _, grant := range grants {
		fmt.Fprintln(app.Stdout, printable.Line(grant.String()))
	}
	return err
}

func saveGrant(file string, grant memory.Standing, home string) error {
	if err := grant.Check(home); err != nil {
		return err
	}
	if err := memory.SaveStanding(file, grant); err != nil {
		return err
	}
	fmt.Fprintf(app.Stdout, "From the next session on, %s\n", printable.Line(grant.String()))
	if _, err := os.Lstat(grant.Path); err != nil {
		fmt.Fprintln(app.Stdout, "Nothing is at that path yet.")
	}
	return nil
}

func revokeGrant(file string, grant memory.Standing) error {
	revoked, err := memory.RevokeStanding(file, grant.Program, grant.Path)
	if err != nil {
		return err
	}
	if revoked == nil {
		return fmt.Errorf("%s has no grant for %s; `%s grant` lists them", printable.Line(grant.Program), printable.Line(grant.Path), version.Command())
	}
	for _, grant := range revoked {
		fmt.Fprintln(app.Stdout, "Revoked:", printable.Line(grant.String()))
	}
	return nil
}
