package execcmd

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/wire/undo"
	"grith-conformance/reference/internal/wire/version"
)

type undoOptions struct{ yes, overwrite, forget bool }

// NewUndo returns the `undo` command.
func NewUndo(a *app.App) *cobra.Command {
	var options undoOptions
	cmd := &cobra.Command{
		Use:   "undo [flags] [SESSION [PATH...]]",
		Short: "Restore the files that a session deleted or overwrote",
		Long: `Restore the files that a session deleted or overwrote outside its project.

It lists what it would restore, and asks. A file that has changed since the session is
left as it is, and the old one is put beside it. With PATH, only what lies there is
restored. With no arguments, list the sessions that can be undone.`,
		Example: `  grith undo
  grith undo 9c4f1a2b
  grith undo --yes 9c4f1a2b ~/Documents`,
		RunE: a.WithConfig(func(_ *cobra.Command, cfg *config.Config, args []string) error {
			store := undo.Store(cfg.Paths.UndoStore())
			switch {
			case len(args) == 0 && options == undoOptions{}:
				return listUndoable(store)
			case len(args) == 0 || options.forget && len(args) > 1:
				return app.UsageError(version.Hint("name one session; `grith undo` lists them"))
			}
			session, err := store.Find(args[0])
			if err != nil {
				return fmt.Errorf("cannot undo %s: %w (`%s undo` lists the sessions)", printable.Line(args[0]), err, version.Command())
			}
			if options.forget {
				return forget(session, options)
			}
			var only []string
			for _, path := range args[1:] {
				only = append(only, cfg.Paths.Expand(path), paths.Canonical(cfg.Paths.Expand(path)))
			}
			return restore(session, only, options)
		}),
	}
	flags := cmd.Flags()
	flags.BoolVarP(&options.yes, "yes", "y", false, "do not ask")
	flags.BoolVar(&options.overwrite, "overwrite", false, "also replace the files that have changed since the session")
	flags.BoolVar(&options.forget, "forget", false, "restore nothing, and remove the session's copies from the store")
	cmd.MarkFlagsMutuallyExclusive("overwrite", "forget")
	return cmd
}

func listUndoable(store undo.Store) error {
	sessions, err := store.Sessions()
	if err == nil && sessions == nil {
		fmt.Fprintln(app.Stdout, "No session has anything to undo.")
	}
	for _, s := range sessions {
		fmt.Fprintln(app.Stdout, printable.Line(fmt.Sprintf("%.8s  %s  %s kept  %s in %s",
			s.Session, s.Started.Local().Format(time.DateTime), app.Count(len(s.Entries), "item"), s.Tool, s.Project)))
	}
	return err
}

func forget(session undo.Session, options undoOptions) error {
	if agreed, err := confirm(fmt.Sprintf("Remove the only copy of %s?", app.Count(len(session.Entries), "item")), options); !agreed {
		return err
	}
	if err := session.Forget(); err != nil {
		return err
	}
	fmt.Fprintln(app.Stdout, "The session's copies are removed.")
	return nil
}

func restore(session undo.Session, only []string, options undoOptions) error {
	steps := slices.DeleteFunc(session.Plan(options.overwrite), func(step undo.Step) bool {
		return only != nil && !paths.WithinAny(string(step.Path), only)
	})
	if len(steps) == 0 {
		fmt.Fprintln(app.Stdout, "Nothing to restore.")
		return nil
	}
	for _, step := range steps {
		fmt.Fprintln(app.Stdout, printable.Line(describe(step)))
	}
	if agreed, err := confirm(fmt.Sprintf("Restore %s?", app.Count(len(steps), "item")), options); !agreed {
		return err
	}
	restored, replaced := 0, false
	for _, step := range steps {
		if err := session.Restore(step); err != nil {
			fmt.Fprintln(os.Stderr, printable.Line(fmt.Sprintf("grith: cannot restore %s: %v", step.Path, err)))
			continue
		}
		restored, replaced = restored+1, replaced || step.Action != undo.Recreate && step.Target == string(step.Path)
	}
	fmt.Fprintf(app.Stdout, "Restored %s.\n", app.Count(restored, "item"))
	if replaced {
		fmt.Fprintln(app.Stdout, "What they replaced is in", printable.Line(session.ReplacedDir()))
	}
	if restored < len(steps) {
		return fmt.Errorf("%s could not be restored; the store still has the copies", app.Count(len(steps)-restored, "item"))
	}
	return nil
}

func describe(step undo.Step) string {
	line := fmt.Sprintf("  %-13s  %s", step.Action, step.Path)
	if step.Mode.IsDir() {
		line += "/"
	}
	switch {
	case step.Target != string(step.Path):
		line += " (later work is left as it is; the old file becomes " + paths.Base(step.Target) + ")"
	case step.Action == undo.Beside:
		line += " (later work will be overwritten)"
	}
	return line
}

func confirm(question string, options undoOptions) (agreed bool, err error) {
	if options.yes {
		return true, nil
	}
	agreed, answered := app.Confirm(question)
	if !answered {
		fmt.Fprintln(app.Stdout)
		return false, errors.New("no answer, so nothing was changed; pass --yes to go ahead without one")
	}
	if !agreed {
		fmt.Fprintln(app.Stdout, "Nothing was changed.")
	}
	return agreed, nil
}
