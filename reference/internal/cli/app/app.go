// Package app holds what every command shares: the global flags, the configuration that they
// select, and how a command sets the exit code.
package app

import (
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/config/logging"
	"grith-conformance/reference/internal/scoring/policy"
)

// App is the state of one run of the program. Its fields are set once flags are parsed.
type App struct {
	ConfigFile string
	LogLevel   string
	NoColor    bool
	// Project is --project, or empty when the name comes from the working directory.
	Project string
	// Checkout holds the project's own settings and rules, once the configuration is loaded.
	Checkout *policy.Project
}

// Action is a command that needs the configuration.
type Action = func(cmd *cobra.Command, cfg *config.Config, args []string) error

// WithConfig adapts an action to a command's RunE. Until the project is trusted, its settings can only tighten.
func (a *App) WithConfig(run Action) func(*cobra.Command, []string) error {
	return a.configured(run, func() (*policy.Project, error) {
		paths, err := config.FindPaths()
		if err != nil {
			return nil, err
		}
		return policy.Find(paths)
	})
}

// WithConfigAsDocumented is WithConfig for the commands that only show what the working directory's settings do.
func (a *App) WithConfigAsDocumented(run Action) func(*cobra.Command, []string) error {
	return a.configured(run, func() (*policy.Project, error) {
		settings, err := config.ReadProjectLayer(".")
		if settings != nil {
			settings.Trusted = true
		}
		return &policy.Project{Dir: ".", Settings: settings}, err
	})
}

// configured loads and validates the configuration, reporting ignored keys on stderr, and starts logging.
func (a *App) configured(run Action, find func() (*policy.Project, error)) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) (err error) {
		if a.Checkout, err = find(); err != nil {
			return err
		}
		cfg, err := config.Load(config.Options{
			File: a.ConfigFile, LogLevel: a.LogLevel, Project: a.Checkout.Settings,
			Warn: func(message string) { fmt.Fprintln(os.Stderr, "grith:", message) },
		})
		if err != nil {
			return err
		}
		logging.Start(cfg)
		return run(cmd, cfg, args)
	}
}

// Color reports whether stdout may carry ANSI colour.
func (a *App) Color() bool {
	return !a.NoColor && os.Getenv("NO_COLOR") == "" && term.IsTerminal(int(os.Stdout.Fd()))
}

// Exit is an error that ends the program with this code and prints nothing.
type Exit int

func (e Exit) Error() string { return fmt.Sprintf("exit code %d", int(e)) }

// UsageError is a mistake on the command line: exit code 2, and a pointer to --help.
type UsageError string

func (e UsageError) Error() string { return string(e) }

// Stdout is where every command prints. It keeps its first error, so that the program can fail for it.
var Stdout = new(output)

type output struct{ Err error }

func (o *output) Write(text []byte) (int, error) {
	n, err := os.Stdout.Write(text)
	o.Err = cmp.Or(o.Err, err)
	return n, err
}
