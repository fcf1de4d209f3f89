// Package cli is the command line: the global flags, the list of commands, and exit codes.
package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/wire/version"
)

const (
	exitFailure = 1
	exitUsage   = 2
)

// Run executes a command line, program name first, and returns the exit code.
func Run(argv []string) int {
	// Cobra checks commands, flags and arguments before it runs any hook, so an error that
	// arrives before this one has run is a mistake on the command line.
	parsed := false
	root := newRoot(filepath.Base(argv[0]))
	var badRelease error // for --version, which cobra answers before any hook
	useRelease := func() error {
		parsed = true
		return config.UseRelease(root.PersistentFlags().Lookup("config").Value.String())
	}
	root.PersistentPreRunE = func(*cobra.Command, []string) error { return useRelease() }
	cobra.AddTemplateFunc("versionLine", func() string {
		if badRelease = useRelease(); badRelease != nil {
			return ""
		}
		return version.Line() + "\n"
	})
	root.SetArgs(argv[1:])

	root.SetOut(app.Stdout)
	err := root.Execute()
	err = cmp.Or(err, badRelease)
	if _, quiet := errors.AsType[app.Exit](err); app.Stdout.Err != nil && (err == nil || quiet) {
		err, parsed = fmt.Errorf("the output could not be written: %w", app.Stdout.Err), true
	}
	if err == nil {
		return 0
	}
	if code, ok := errors.AsType[app.Exit](err); ok {
		return int(code)
	}
	if _, usage := errors.AsType[app.UsageError](err); usage || !parsed {
		fmt.Fprintf(os.Stderr, "error: %v\n\nFor more information, try '--help'.\n", err)
		return exitUsage
	}
	fmt.Fprintf(os.Stderr, "Error: %v\n", err)
	return exitFailure
}

func newRoot(name string) *cobra.Command {
	a := new(app.App)
	root := &cobra.Command{
		Use:   name,
		Short: "Supervise a coding agent: score its syscalls, then allow, hold or deny each",
		Example: `  grith exec -- claude
  grith proxy test '{"type":"FileRead","path":"/home/u/.ssh/id_rsa"}'
  grith daemon start`,
		Version:           version.Line(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		CompletionOptions: cobra.CompletionOptions{DisableDefaultCmd: true},
	}
	root.SetVersionTemplate("{{versionLine}}")
	root.Flags().BoolP("version", "V", false, "print the version")

	flags := root.PersistentFlags()
	flags.StringVar(&a.ConfigFile, "config", "", "read one more configuration `file`, below the GRITH_* variables")
	flags.StringVar(&a.LogLevel, "log-level", "", "log at this `level`: trace, debug, info, warn or error")
	flags.BoolVar(&a.NoColor, "no-color", false, "print no ANSI colour")
	flags.StringVar(&a.Project, "project", "", "the project's `name` (default: that of the working directory)")
	flags.Bool("skip-onboarding", false, "accepted for compatibility: there is no first-run setup")

	help := root.HelpFunc()
	root.SetHelpFunc(func(cmd *cobra.Command, args []string) {
		cmd.Example, cmd.Long = version.Hint(cmd.Example), version.Hint(cmd.Long)
		help(cmd, args)
	})
	root.AddCommand(commands(a)...)
	for _, command := range root.Commands() {
		requireSubcommand(command)
	}
	return root
}

// requireSubcommand makes a command that only groups others fail when none is named. Left
// alone, cobra prints the help and exits 0, even for a misspelt subcommand.
func requireSubcommand(group *cobra.Command) {
	if group.Runnable() {
		return
	}
	group.RunE = func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return app.UsageError(fmt.Sprintf("unknown command %q for %q", args[0], cmd.CommandPath()))
		}
		fmt.Fprint(os.Stderr, version.Hint(cmd.UsageString()))
		return app.Exit(exitUsage)
	}
}
