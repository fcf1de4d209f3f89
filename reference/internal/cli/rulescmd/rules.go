// Package rulescmd holds the commands for those who write or adopt rules: `rules` and `trust`.
package rulescmd

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"grith-conformance/internal/typo"
	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/plumbing/tomldoc"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/filter/secret"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/spec/gitleaks"
)

// NewRules returns the `rules` command.
func NewRules(a *app.App) *cobra.Command {
	var force bool
	export := &cobra.Command{
		Use: "export DIR", Short: "Write the built-in rules as files to edit",
		Long:    "Write the built-in rules as files to edit. In a project's config/filters, they change nothing until you do.",
		Example: "  grith rules export config/filters", Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return exportTo(cmd, args[0], force) },
	}
	export.Flags().BoolVar(&force, "force", false, "overwrite files that differ from the built-in ones")
	check := &cobra.Command{
		Use: "check [DIR | FILE]...", Short: "Find the faults in rule files",
		Long:    "Find the faults in rule files, by default in those that apply here. The exit code is 1 if there is any.",
		Example: "  grith rules check\n  grith rules check config/filters\n  grith rules check ~/.config/grith/rules.d",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return checkPaths(cmd, args)
			}
			return a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
				p := policy.For(cfg, a.Checkout)
				return reportFaults(cmd, len(p.Rules()), p.Faults(cfg.Paths))
			})(cmd, nil)
		},
	}
	group := &cobra.Command{Use: "rules", Short: "Export, list and check the filters' rules", Example: export.Example + "\n" + check.Example}
	group.AddCommand(export, newList(a), check)
	return group
}

func exportTo(cmd *cobra.Command, dir string, force bool) error {
	texts, edited := map[string][]byte{}, []string{}
	for _, kind := range scoring.RuleFiles() {
		path := filepath.Join(dir, kind.FileName())
		texts[path] = append([]byte(heading(kind.FileName())), tomldoc.Encode(kind.InForce(rulefile.Loader{}))...)
		if _, err := os.Lstat(path); err == nil && !bytes.Equal(rulefile.Replacement(path).Text, texts[path]) {
			edited = append(edited, kind.FileName())
		}
	}
	if len(edited) > 0 && !force {
		return fmt.Errorf("nothing was written: %s already has its own %s. Choose another folder, or overwrite with --force",
			printable.Line(dir), strings.Join(edited, ", "))
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for path, text := range texts {
		// Removed first, so that a link in a cloned project cannot lead the write elsewhere.
		if err := os.Remove(path); err != nil && !errors.Is(err, os.ErrNotExist) {
			return err
		}
		if err := os.WriteFile(path, text, 0o666); err != nil {
			return err
		}
	}
	_, err := fmt.Fprintf(cmd.OutOrStdout(), "Wrote %d rule files to %s. Delete those that you do not change, so that they keep up with later releases.\n",
		len(texts), printable.Line(dir))
	return err
}

func heading(name string) string {
	text := "The built-in " + name + ". In a project's config/filters, this file replaces it whole.\n" +
		"To add a rule and keep the others, put it in .grith/rules.d instead."
	if name == secret.RuleFile.Name {
		text += "\n\nThe table [fallback] holds the default rules of gitleaks, under this licence:\n\n" + strings.TrimSpace(gitleaks.Licence)
	}
	var comment strings.Builder
	for line := range strings.SplitSeq(text, "\n") {
		comment.WriteString(strings.TrimSpace("# "+line) + "\n")
	}
	return comment.String() + "\n"
}

func checkPaths(cmd *cobra.Command, paths []string) error {
	files, faults := 0, []rulefile.Fault{}
	for _, path := range paths {
		sources, err := sourcesAt(path)
		if err != nil {
			return err
		}
		files, faults = files+len(sources), append(faults, scoring.Faults(sources)...)
	}
	return reportFaults(cmd, files, faults)
}

// sourcesAt reads a file or folder as it would be read where it belongs.
func sourcesAt(path string) ([]rulefile.Source, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	absolute, _ := filepath.Abs(path) // Stat has found the working directory
	var sources []rulefile.Source
	switch {
	case !info.IsDir() && slices.Contains(rulefile.Names(), info.Name()) && filepath.Base(filepath.Dir(absolute)) != rulefile.AdditionsDir:
		sources = append(sources, rulefile.Replacement(path))
	case !info.IsDir():
		sources = append(sources, rulefile.Addition(path))
	case filepath.Base(absolute) == rulefile.AdditionsDir:
		sources = rulefile.Additions(path)
	default:
		sources = append(rulefile.Folder(path), strays(path)...)
	}
	if sources == nil {
		return nil, fmt.Errorf("%s holds no rule file", printable.Line(path))
	}
	return sources, nil
}

// strays finds the TOML files of a folder that nothing will read, since they have no rule file's name.
func strays(dir string) (sources []rulefile.Source) {
	entries, _ := os.ReadDir(dir) // Folder reports a failure
	for _, entry := range entries {
		if name := entry.Name(); rulefile.IsTOML(name) && !slices.Contains(rulefile.Names(), name) && name != filepath.Base(config.ProjectFile) {
			path := filepath.Join(dir, name)
			sources = append(sources, rulefile.Source{Path: path, Err: fmt.Errorf("%s: only a file in %s may have any name; here %s",
				path, rulefile.AdditionsDir, typo.Suggest(name, rulefile.Names()))})
		}
	}
	return sources
}

func reportFaults(cmd *cobra.Command, files int, faults []rulefile.Fault) error {
	for _, fault := range faults {
		fmt.Fprintln(cmd.OutOrStdout(), printable.Line(fault.Text))
	}
	fmt.Fprintf(cmd.OutOrStdout(), "%s in %s.\n", app.Count(len(faults), "fault"), app.Count(files, "rule file"))
	if len(faults) > 0 {
		return app.Exit(1)
	}
	return nil
}
