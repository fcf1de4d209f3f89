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
)

// App is the state of one run of the program. Its fields are set once flags are parsed.
type App struct {
	ConfigFile string
	LogLevel   string
	NoColor    bool
	// Project is --project, or empty when the name comes from the working directory.
	Project string
}

// Config loads and validates the configuration, reporting ignored keys on stderr, and starts logging.
func (a *App) Config() (*config.Config, error) {
	cfg, err := config.Load(config.Options{
		File:     a.ConfigFile,
		LogLevel: a.LogLevel,
		Warn:     func(message string) { fmt.Fprintln(os.Stderr, "grith:", message) },
	})
	if err == nil {
		logging.Start(cfg)
	}
	return cfg, err
}

// WithConfig adapts a function that needs the configuration to a command's RunE.
func (a *App) WithConfig(run func(cmd *cobra.Command, cfg *config.Config, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		cfg, err := a.Config()
		if err != nil {
			return err
		}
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
