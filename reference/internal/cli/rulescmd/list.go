package rulescmd

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"grith-conformance/internal/typo"
	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/plumbing/tomldoc"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/reference/internal/wire/version"
)

// longestDetail keeps a long regex or list from filling the screen.
const longestDetail = 60

func newList(a *app.App) *cobra.Command {
	var ownOnly bool
	cmd := &cobra.Command{
		Use: "list [FILE...]", Short: "List the rules in force here, and where each comes from",
		Example: "  grith rules list --own\n  grith rules list paths.toml", ValidArgsFunction: completeNames,
		RunE: a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, names []string) error {
			for i, name := range names {
				if names[i] = strings.TrimSuffix(name, ".toml") + ".toml"; !slices.Contains(rulefile.Names(), names[i]) {
					return app.UsageError(fmt.Sprintf("no rule file is named %q: %s", name, typo.Suggest(names[i], rulefile.Names())))
				}
			}
			p := policy.For(cfg, a.Checkout)
			files := app.Reporting(p.Rules())
			files.ReportUnreadable()
			out, listed := cmd.OutOrStdout(), 0
			for _, kind := range scoring.RuleFiles() {
				if len(names) == 0 || slices.Contains(names, kind.FileName()) {
					entries := slices.DeleteFunc(kind.Entries(files), func(e rulefile.Entry) bool { return ownOnly && e.Origin == rulefile.BuiltInOrigin })
					listed += len(entries)
					printEntries(out, kind.FileName(), entries)
				}
			}
			if listed == 0 {
				fmt.Fprintln(out, "No rules.")
			}
			if changes := a.Checkout.Loosenings(cfg, p.UserRules); !p.Trusted && len(changes) > 0 {
				fmt.Fprintln(out, version.Hint("Until you run `grith trust`, exec leaves out these changes of the project's:"))
				printChanges(out, changes)
			}
			return nil
		}),
	}
	cmd.Flags().BoolVar(&ownOnly, "own", false, "leave out what is built in")
	return cmd
}

func completeNames(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	return rulefile.Names(), cobra.ShellCompDirectiveNoFileComp
}

func printEntries(out io.Writer, name string, entries []rulefile.Entry) {
	if len(entries) == 0 {
		return
	}
	fmt.Fprintln(out, name)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	for _, e := range entries {
		fmt.Fprintf(table, "  %s\t%s\t%s\n", printable.Line(e.Key), printable.Line(e.Origin), printable.Line(summarise(e.Value)))
	}
	_ = table.Flush() // a closed pipe ends the program
	fmt.Fprintln(out)
}

// summarise gives a rule's id, score and pattern. A canary's value is not among them.
func summarise(value any) string {
	entry, isEntry := value.(tomldoc.Table)
	if !isEntry {
		return tomldoc.Show(value)
	}
	var parts []string
	if id, found := entry["id"].(string); found {
		parts = append(parts, id)
	}
	if score := cmp.Or(entry["score"], entry["score_override"], entry["score_adjustment"]); score != nil {
		parts = append(parts, fmt.Sprintf("%.1f", score))
	}
	detail := tomldoc.Show(entry)
	if text, found := cmp.Or(entry["pattern"], entry["regex"], entry["label"], entry["message"]).(string); found {
		detail = text
	}
	if letters := []rune(detail); len(letters) > longestDetail {
		detail = string(letters[:longestDetail]) + "…"
	}
	return strings.Join(append(parts, detail), "  ")
}
