package cli

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"golang.org/x/sys/unix"

	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/knownfail"
	"grith-conformance/harness/internal/textfile"
)

// outputFlags names the files to which a report is written.
type outputFlags struct {
	json, junit, html, knownFailing string
	// startingList is the list that a new knownFailing file starts as, and scenarios is the whole suite, where it is at hand.
	startingList string
	scenarios    []suite.Scenario
}

func (f *outputFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.json, "json", "", "write the report as JSON to `FILE`")
	cmd.Flags().StringVar(&f.junit, "junit", "", "write the report as JUnit XML to `FILE`")
	cmd.Flags().StringVar(&f.html, "html", "", "write the report as one self-contained page to `FILE`")
	cmd.Flags().StringVar(&f.knownFailing, "write-known-failing", "", "add the failures to the list in `FILE`, and take out what passed")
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
	_, err := f.updatedList(&report.Report{})
	return err
}

func (f *outputFlags) write(reports ...*report.Report) error {
	if len(reports) > 1 && f.json+f.knownFailing != "" {
		return errors.New("--json and --write-known-failing take the disjoint shards of one run, and these reports are not")
	}
	r := reports[0]
	return errors.Join(
		writeOutput(f.junit, func() ([]byte, error) { return report.JUnit(reports) }),
		writeOutput(f.html, func() ([]byte, error) { return report.HTML(reports) }),
		writeOutput(f.json, r.JSON),
		writeOutput(f.knownFailing, func() ([]byte, error) { return f.updatedList(r) }),
	)
}

func (f *outputFlags) updatedList(r *report.Report) (updated []byte, err error) {
	text := f.startingList
	if info, missing := os.Stat(f.knownFailing); missing == nil && info.Mode().IsRegular() {
		if text, err = textfile.Read(f.knownFailing); err != nil {
			return nil, err
		}
	}
	all, total := f.scenarios, 0
	for _, v := range r.Verdicts {
		total += v.Total
	}
	if all == nil && len(r.Results) == total {
		for _, result := range r.Results {
			all = append(all, suite.Scenario{ID: result.ID, Requirements: result.Requirements})
		}
	}
	return knownfail.Update(f.knownFailing, text, r.Results, all)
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
