package cli

import (
	"errors"
	"fmt"
	"io"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring/filter/canary"
)

func newCanaryCommand(a *app.App) *cobra.Command {
	withRegistry := func(run func(*cobra.Command, *canary.Registry, []string) error) func(*cobra.Command, []string) error {
		return a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			return run(cmd, canary.Load(app.RuleFiles(), cfg.Paths.Canaries()), args)
		})
	}
	const id = "2c622402-96ed-466b-9deb-a35b45ec8b20"
	list := &cobra.Command{
		Use: "list", Short: "List the tokens, with their values", Example: "  grith canary list",
		Args: cobra.NoArgs, RunE: withRegistry(listCanaries),
	}
	add := &cobra.Command{
		Use: "add --label LABEL (--value VALUE | --generate)", Short: "Register a token",
		Example: "  grith canary add --label db-password --generate",
		Args:    cobra.NoArgs, RunE: withRegistry(addCanary),
	}
	remove := &cobra.Command{
		Use: "remove ID", Short: "Unregister a token", Example: "  grith canary remove " + id,
		Args: cobra.ExactArgs(1), RunE: withRegistry(removeCanary),
	}
	rotate := &cobra.Command{
		Use: "rotate ID (--value VALUE | --generate)", Short: "Give a token a new value and id, keeping its label",
		Example: "  grith canary rotate " + id + " --generate",
		Args:    cobra.ExactArgs(1), RunE: withRegistry(rotateCanary),
	}
	add.Flags().String("label", "", "the name that a denial shows (required)")
	for _, cmd := range []*cobra.Command{add, rotate} {
		cmd.Flags().String("value", "", "the exact string to look for")
		cmd.Flags().Bool("generate", false, "make up a value of 48 hex characters")
	}
	group := &cobra.Command{
		Use: "canary", Short: "Manage decoy secrets that deny any call which carries them out", Example: add.Example,
	}
	group.AddCommand(list, add, remove, rotate)
	return group
}

func listCanaries(cmd *cobra.Command, registry *canary.Registry, _ []string) error {
	tokens, err := registry.Tokens()
	if err != nil {
		return app.Exit(1) // the registry has reported it
	}
	if len(tokens) == 0 {
		return printLines(cmd.OutOrStdout(), "No canary tokens registered.")
	}
	lines := []string{fmt.Sprintf("Registered canary tokens (%d):", len(tokens))}
	for _, token := range tokens {
		lines = append(lines, "  "+token.ID+" | "+token.Label+" | "+token.Value)
	}
	return printLines(cmd.OutOrStdout(), lines...)
}

func addCanary(cmd *cobra.Command, registry *canary.Registry, _ []string) error {
	given := optionalFlag(cmd, "label")
	if given == nil {
		return app.UsageError("--label is required")
	}
	label, err := canary.CheckLabel(*given)
	if err != nil {
		return err
	}
	value, err := canaryValue(cmd)
	if err != nil {
		return err
	}
	token, err := registry.Add(label, value)
	if err != nil {
		return err
	}
	return printLines(cmd.OutOrStdout(), "Added canary:", "  id:    "+token.ID, "  label: "+token.Label, "  value: "+token.Value)
}

func removeCanary(cmd *cobra.Command, registry *canary.Registry, args []string) error {
	return changeCanary(cmd, registry, args[0], func(id string) ([]string, error) {
		return []string{"Removed canary " + id}, registry.Remove(id)
	})
}

func rotateCanary(cmd *cobra.Command, registry *canary.Registry, args []string) error {
	value, err := canaryValue(cmd)
	if err != nil {
		return err
	}
	return changeCanary(cmd, registry, args[0], func(id string) ([]string, error) {
		token, err := registry.Rotate(id, uuid.NewString(), value)
		return []string{
			"Rotated canary:", "  old id: " + id, "  new id: " + token.ID, "  label:  " + token.Label, "  value:  " + token.Value,
		}, err
	})
}

// changeCanary prints what change returns. As in grith, an id that no token has is not a failure.
func changeCanary(cmd *cobra.Command, registry *canary.Registry, id string, change func(id string) ([]string, error)) error {
	if uuid.Validate(id) != nil && !registry.Has(id) {
		return fmt.Errorf("invalid canary ID: %s", printable.Line(id))
	}
	declared := registry.Declared(id)
	lines, err := change(id)
	if errors.Is(err, canary.ErrNotFound) {
		lines = []string{"Canary not found: " + id}
	} else if err != nil {
		return err
	}
	if declared {
		fmt.Fprintln(cmd.ErrOrStderr(), "grith: the old value is in config/filters/canary.toml, and stays in force until you delete it there")
	}
	return printLines(cmd.OutOrStdout(), lines...)
}

func canaryValue(cmd *cobra.Command) (string, error) {
	generate, _ := cmd.Flags().GetBool("generate") // the flag is declared
	return canary.ChooseValue(optionalFlag(cmd, "value"), generate)
}

// optionalFlag returns a string flag's value, or nil if it was not given.
func optionalFlag(cmd *cobra.Command, name string) *string {
	if flag := cmd.Flag(name); flag.Changed {
		return new(flag.Value.String())
	}
	return nil
}

// printLines writes lines that may hold someone else's text.
func printLines(out io.Writer, lines ...string) error {
	for _, line := range lines {
		if _, err := fmt.Fprintln(out, printable.Line(line)); err != nil {
			return err
		}
	}
	return nil
}
