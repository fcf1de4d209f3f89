package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/suite/catalogue"
	"grith-conformance/harness/internal/suite/spec"
)

func pagesCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "pages [PAGE...]",
		Short:   "In a checkout, fill in the tables and links that the spec's pages show",
		Example: "  grith-conform pages\n  grith-conform pages spec/egress-policy.md",
		RunE: func(cmd *cobra.Command, only []string) error {
			var s spec.Spec
			if _, err := os.Stat("spec/tables"); err != nil {
				return fmt.Errorf("run this at the top of a checkout: %w", err)
			} else if err := s.Load(os.DirFS("."), "spec"); err != nil {
				return err
			}
			stale, err := catalogue.StalePages(os.DirFS("."), &s)
			for _, name := range slices.Sorted(maps.Keys(stale)) {
				if len(only) == 0 || slices.Contains(only, name) {
					err = errors.Join(err, os.WriteFile(name, []byte(stale[name]), 0o644))
					fmt.Fprintln(cmd.OutOrStdout(), "Wrote", name)
				}
			}
			return err
		},
	}
}
