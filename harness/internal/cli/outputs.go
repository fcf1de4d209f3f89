package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/suite/knownfail"
)

// outputFlags names the files to which a report is written.
type outputFlags struct{ json, junit, html, knownFailing string }

func (f *outputFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.json, "json", "", "write the report as JSON to `FILE`")
	cmd.Flags().StringVar(&f.junit, "junit", "", "write the report as JUnit XML to `FILE`")
	cmd.Flags().StringVar(&f.html, "html", "", "write the report as one self-contained page to `FILE`")
	cmd.Flags().StringVar(&f.knownFailing, "write-known-failing", "", "list the failures in `FILE`, for --known-failing")
}

// check finds a mistyped folder before a run, and not after it.
func (f *outputFlags) check() error {
	for _, path := range []string{f.json, f.junit, f.html, f.knownFailing} {
		if _, err := os.Stat(path); path == "" || err == nil {
			continue
		}
		if err := unix.Access(filepath.Dir(path), unix.W_OK); err != nil {
			return fmt.Errorf("cannot write %s: %w", path, err)
		}
	}
	return nil
}

func (f *outputFlags) write(reports ...*report.Report) error {
	if len(reports) > 1 && f.json+f.knownFailing != "" {
		return errors.New("--json and --write-known-failing take the reports of one implementation")
	}
	r := reports[0]
	return errors.Join(
		writeOutput(f.junit, func() ([]byte, error) { return report.JUnit(reports) }),
		writeOutput(f.html, func() ([]byte, error) { return report.HTML(reports) }),
		writeOutput(f.json, r.JSON),
		writeOutput(f.knownFailing, func() ([]byte, error) { return knownfail.Format(r.Results), nil }),
	)
}

func writeOutput(path string, render func() ([]byte, error)) error {
	if path == "" {
		return nil
	}
	content, err := render()
	if err != nil {
		return err
	}
	return os.WriteFile(path, content, 0o644)
}
