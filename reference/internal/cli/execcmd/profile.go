package execcmd

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/profile"
	"grith-conformance/reference/internal/profile/drift"
	"grith-conformance/reference/internal/profile/forensics"
)

// NewProfile returns the `profile` command.
func NewProfile() *cobra.Command {
	const example = `  grith exec --trace-syscalls-jsonl ~/trace.jsonl -- claude
  grith profile audit --profile claude-code --trace ~/trace.jsonl
  grith profile audit --profile claude-code --trace ~/trace.jsonl --propose`
	var name, trace string
	var propose bool
	audit := &cobra.Command{
		Use: "audit --profile NAME --trace FILE", Short: "Compare a session's trace with a profile",
		Example: example,
		RunE:    func(*cobra.Command, []string) error { return auditProfile(name, trace, propose) },
	}
	audit.Flags().StringVar(&name, "profile", "", "the profile's `name`")
	audit.Flags().StringVar(&trace, "trace", "", "a `file` written by exec --trace-syscalls-jsonl")
	audit.Flags().BoolVar(&propose, "propose", false, "print only the lines to add to ~/.config/grith/profiles.toml")
	// As an argument check, so that a missing flag counts as a mistake on the command line.
	audit.Args = cobra.MatchAll(cobra.NoArgs, func(cmd *cobra.Command, _ []string) error { return cmd.ValidateRequiredFlags() })
	_ = audit.MarkFlagRequired("profile")
	_ = audit.MarkFlagRequired("trace")
	root := &cobra.Command{Use: "profile", Short: "Work with the supervisor's profiles", Example: example}
	root.AddCommand(audit)
	return root
}

func auditProfile(name, trace string, propose bool) error {
	dirs, err := config.FindPaths()
	if err != nil {
		return err
	}
	places := profile.Places{Home: paths.Canonical(dirs.Home), Project: paths.Canonical(dirs.Expand("."))}
	catalog, err := profile.Load(dirs.Profiles(), places.Home)
	if err != nil {
		return err
	}
	chosen, err := catalog.Lookup(name)
	if err != nil {
		return fmt.Errorf("unknown profile: %s (the profiles are %s)", printable.Line(name), strings.Join(catalog.Names(), ", "))
	}
	chosen = chosen.WithMovedPlaces(places.Home, os.Getenv)
	events, err := readTrace(trace)
	if err != nil {
		return err
	}
	lines := drift.Propose(chosen, places, events)
	switch {
	case propose && lines == nil:
		fmt.Fprintln(os.Stderr, "grith: nothing to propose: no entry of a profile would have spared that session a score")
	case !propose:
		if lines != nil {
			defer fmt.Fprintf(os.Stderr, "\ngrith: --propose prints lines to add to %s\n", printable.Line(dirs.Profiles()))
		}
		lines = append([]string{"Profile Audit: " + name, "Trace: " + trace}, drift.Compare(chosen, places, events).Lines()...)
	}
	for _, line := range lines {
		fmt.Fprintln(app.Stdout, printable.Line(line))
	}
	return nil
}

func readTrace(path string) ([]forensics.Event, error) {
	const mostWarnings = 10
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s (os error 2)\nThere is no trace at %s", "No such file or directory", printable.Line(path))
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()
	skipped := 0
	events, err := forensics.Read(file, func(line int, cause error) {
		if skipped++; skipped <= mostWarnings {
			fmt.Fprintln(os.Stderr, printable.Line(fmt.Sprintf("grith: %s:%d: skipped: %v", path, line, cause)))
		}
	})
	if skipped > mostWarnings {
		fmt.Fprintf(os.Stderr, "grith: %d lines were skipped in all\n", skipped)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return events, nil
}
