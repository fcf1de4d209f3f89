package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring/filter/canary"
	"grith-conformance/reference/internal/scoring/policy"
)

func newCanaryCommand(a *app.App) *cobra.Command {
	withRegistry := func(run func(*cobra.Command, *canary.Registry, []string) error) func(*cobra.Command, []string) error {
		return a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			return run(cmd, canary.Load(app.Reporting(policy.AsDocumented(cfg.Paths)), cfg.Paths.Canaries()), args)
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
		return say(cmd, "none", canary.Token{})
	}
	err = say(cmd, "heading", canary.Token{}, "count", strconv.Itoa(len(tokens)))
	for _, token := range tokens {
		err = cmp.Or(err, say(cmd, "token", token))
	}
	return err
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
	return say(cmd, "added", token)
}

func removeCanary(cmd *cobra.Command, registry *canary.Registry, args []string) error {
	return changeCanary(cmd, registry, args[0], "removed", func(id string) (canary.Token, error) {
		return canary.Token{ID: id}, registry.Remove(id)
	})
}

func rotateCanary(cmd *cobra.Command, registry *canary.Registry, args []string) error {
	value, err := canaryValue(cmd)
	if err != nil {
		return err
	}
	return changeCanary(cmd, registry, args[0], "rotated", func(id string) (canary.Token, error) {
		return registry.Rotate(id, uuid.NewString(), value)
	})
}

// changeCanary prints the message done about the token that change returns. As in grith, an id that no token has is
// not a failure.
func changeCanary(cmd *cobra.Command, registry *canary.Registry, id, done string, change func(id string) (canary.Token, error)) error {
	if uuid.Validate(id) != nil && !registry.Has(id) {
		return errors.New(canary.Say("bad-id", "id", printable.Line(id)))
	}
	declared := registry.Declared(id)
	token, err := change(id)
	if errors.Is(err, canary.ErrNotFound) {
		return say(cmd, "unknown", canary.Token{ID: id})
	} else if err != nil {
		return err
	}
	if declared {
		fmt.Fprintln(cmd.ErrOrStderr(), "grith: the old value is in a rule file such as config/filters/canary.toml, and stays in force until you delete it there")
	}
	return say(cmd, done, token, "old_id", id)
}

// say prints a message about a token, whose text may be someone else's.
func say(cmd *cobra.Command, message string, token canary.Token, values ...string) error {
	values = append(values, "id", token.ID, "label", token.Label, "value", token.Value)
	for i, value := range values {
		values[i] = printable.Line(value)
	}
	_, err := fmt.Fprintln(cmd.OutOrStdout(), canary.Say(message, values...))
	return err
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
