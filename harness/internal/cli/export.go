package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	conformance "grith-conformance"
	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/suite/cases"
	"grith-conformance/spec/release"
)

func exportCommand() *cobra.Command {
	var grith releaseFlag
	cmd := &cobra.Command{
		Use:     "export DIR",
		Short:   "Write out the spec, features and fixtures, and the scoring cases as plain JSON",
		Example: "  grith-conform export ./testdata/grith",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			dir := args[0]
			if entries, err := os.ReadDir(dir); len(entries) > 0 {
				return fmt.Errorf("%s is not empty; nothing was overwritten", dir)
			} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
				return err
			}
			s, err := new(suiteFlags).load(steps.NewBinder())
			if err != nil {
				return err
			}
			chosen := cmp.Or(grith.Release, release.First)
			s = s.For(chosen)
			exported := cases.Export(s.Scenarios)
			exported.GrithVersion = chosen
			content, err := json.MarshalIndent(exported, "", " ")
			if err = errors.Join(err, os.CopyFS(dir, conformance.Files)); err != nil {
				return err
			}
			if err := os.WriteFile(filepath.Join(dir, "scoring-cases.json"), append(content, '\n'), 0o644); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "Wrote %d requirements, %d scenarios and %d scoring cases to %s\n",
				len(s.Spec.Requirements), len(s.Scenarios), len(exported.Cases)+len(exported.StagedCases), dir)
			fmt.Fprintf(cmd.OutOrStdout(), "The counts and the cases are those of grith %s. The other files serve every release, and say where they differ\n", chosen)
			fmt.Fprintf(cmd.OutOrStdout(), "%d scoring scenarios need more than a case can hold; scoring-cases.json lists them under left_out\n", len(exported.LeftOut))
			return nil
		},
	}
	grith.add(cmd, string(release.First))
	return cmd
}
