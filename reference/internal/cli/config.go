package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/printable"
)

func newConfigCommand(a *app.App) *cobra.Command {
	show := &cobra.Command{
		Use:     "config",
		Short:   "Print the merged configuration as TOML",
		Example: "  grith config | grep threshold\n  grith --config ci.toml config",
		Args:    cobra.NoArgs,
		RunE: a.WithConfigAsDocumented(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			_, err := fmt.Fprint(cmd.OutOrStdout(), cfg.TOML())
			return err
		}),
	}
	show.AddCommand(newConfigSetCommand())
	return show
}

// newConfigSetCommand does not load the configuration first, so that it can mend a bad value.
func newConfigSetCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "set <KEY> <VALUE>",
		Short:   "Change one setting in ~/.config/grith/config.toml",
		Long:    "Change one setting in ~/.config/grith/config.toml.\nA running daemon keeps its settings until `grith daemon restart`.",
		Example: "  grith config set proxy.auto_allow_threshold 3.5",
		Args:    cobra.ExactArgs(2),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return config.SettableKeys(), cobra.ShellCompDirectiveNoFileComp
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, err := config.FindPaths()
			if err != nil {
				return err
			}
			was, now, err := config.Set(paths.UserConfig(), args[0], args[1])
			if err != nil {
				return err
			}
			_, err = fmt.Fprintf(cmd.OutOrStdout(), "Set %s: %s -> %s\nSaved to %s\n",
				args[0], printable.Line(was), printable.Line(now), paths.UserConfig())
			return err
		},
	}
}

func newInitCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Write the commented defaults to ~/.config/grith/config.toml, replacing that file",
		Example: "  grith init",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			paths, err := config.FindPaths()
			if err != nil {
				return err
			}
			if err := config.Init(paths.UserConfig()); err != nil {
				return fmt.Errorf("configuration error: failed to write %s: %w", paths.UserConfig(), err)
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), "Created default config at", paths.UserConfig())
			return err
		},
	}
}
