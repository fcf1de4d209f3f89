package judge

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	conformance "grith-conformance"
	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/report"
	"grith-conformance/harness/internal/suite"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
	"grith-conformance/spec/release"
)

// VersionTask asks an implementation for its version. It fails only when the program cannot be started at all.
var VersionTask = world.Task[target.Target, string]{Name: "version", Func: askVersion}

func askVersion(inside *world.Inside, implementation target.Target) (string, error) {
	const patience, longest = 10 * time.Second, 200
	ctx, cancel := timescale.WithTimeout(context.Background(), patience)
	defer cancel()
	p, err := drive.New(inside, implementation).Start(ctx, "", implementation.Argv("--version")...)
	if err != nil {
		return "", fmt.Errorf("the implementation does not start inside a world: %w. There it runs as an ordinary user, "+
			"and sees only /usr, /etc, /opt and what --expose names", err)
	}
	<-p.Ended()
	line, _, _ := strings.Cut(strings.TrimSpace(p.Stdout()), "\n")
	if line == "" || p.ExitCode() != 0 {
		return "unknown", nil
	}
	return line[:min(len(line), longest)], nil
}

// DetectRelease takes the target for the release that its --version names, or else for the first.
func (j *Judge) DetectRelease(ctx context.Context) (version string, named bool, err error) {
	version, err = VersionTask.Run(ctx, j.WorldOptions(), j.Target)
	found, named := release.Find(version)
	j.Target.Release = cmp.Or(found, release.First)
	return version, named, err
}

// NewReport describes a run that has no result yet.
func (j *Judge) NewReport(ctx context.Context, s *suite.Suite) (*report.Report, error) {
	version, err := VersionTask.Run(ctx, j.WorldOptions(), j.Target)
	if err != nil {
		return nil, err
	}
	hash, script, err := j.Target.Fingerprint()
	if err != nil {
		return nil, err
	}
	r := &report.Report{
		Format: report.FormatVersion,
		Harness: report.Harness{
			Version: conformance.Build(), SpecVersion: conformance.SpecVersion, GrithVersion: string(j.Target.Release), FeaturesDigest: s.Digest,
		},
		Implementation: report.Implementation{
			Path: j.Target.Path, Args: j.Target.Args, Env: j.Target.Env, Expose: j.Target.Expose, Script: script,
			Version: version, SHA256: hash, FiltersSHA256: j.Target.FiltersHash(),
		},
		Machine:      report.Machine{Kernel: Kernel(), Arch: runtime.GOARCH, Isolated: j.NoWorld == nil},
		Started:      time.Now().UTC().Truncate(time.Millisecond),
		Requirements: s.Spec.Requirements,
		Scenarios:    map[string]int{},
		Results:      []report.Result{},
	}
	for id, scenarios := range s.ByRequirement() {
		r.Scenarios[id] = len(scenarios)
	}
	for _, level := range spec.Levels {
		for _, basis := range spec.Bases {
			if all, err := s.Select(suite.Selection{Levels: []spec.Level{level}, Bases: []spec.Basis{basis}}); err == nil {
				r.Verdicts = append(r.Verdicts, report.Verdict{Level: level, Basis: basis, Total: len(all)})
			}
		}
	}
	return r, nil
}

// Kernel names the running kernel.
func Kernel() string {
	var name unix.Utsname
	_ = unix.Uname(&name) // fails only for a bad pointer
	return "Linux " + unix.ByteSliceToString(name.Release[:])
}
