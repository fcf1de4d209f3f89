package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"grith-conformance/harness/internal/judge"
	"grith-conformance/harness/internal/report"
	"grith-conformance/spec/release"
)

// releaseFlag is --grith. It stays empty unless it is given.
type releaseFlag struct{ release.Release }

func (f *releaseFlag) add(cmd *cobra.Command, byDefault string) {
	cmd.Flags().Var(f, "grith", fmt.Sprintf("the `RELEASE` of grith, one of %s (default: %s)", release.All(), byDefault))
}

func (f *releaseFlag) Set(text string) (err error) {
	f.Release, err = release.Parse(text)
	return err
}

func (f *releaseFlag) String() string { return string(f.Release) }
func (f *releaseFlag) Type() string   { return "release" }

const fromVersion = "the one that the implementation's --version names"

// apply tells the judge which release its implementation is meant to be.
func (f *releaseFlag) apply(cmd *cobra.Command, j *judge.Judge) error {
	if j.Target.Release = f.Release; f.Release != "" {
		return nil
	}
	version, named, err := j.DetectRelease(cmd.Context())
	if err == nil && !named {
		fmt.Fprintf(cmd.ErrOrStderr(), "grith-conform: the implementation's --version (%s) names no release that we know, so it is judged as grith %s; --grith names another\n",
			report.Plain(version), j.Target.Release)
	}
	return err
}
