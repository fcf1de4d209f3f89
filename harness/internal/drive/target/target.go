// Package target describes the implementation under test, and how to start it inside a world.
package target

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"grith-conformance/harness/internal/world"
	"grith-conformance/spec/release"
)

// quietEnvironment keeps an implementation from calling out, opening a browser or asking first-run questions.
var quietEnvironment = []string{
	"GRITH_NO_UPDATE_CHECK=1",
	"GRITH_NO_PROFILE_UPDATE=1",
	"GRITH_SKIP_ONBOARDING=1",
	"GRITH_AUTO_OPEN_DASHBOARD=false",
}

// Target is an implementation of grith's command line.
type Target struct {
	Path string
	// Args stand between the program and each command's own arguments.
	Args []string
	// Env holds NAME=VALUE pairs.
	Env []string
	// Expose lists further host paths that the implementation needs.
	Expose []string
	// Filters is a folder of rule files to put in force, and RuleFiles is its content by name, once it has been read.
	Filters   string
	RuleFiles map[string]string
	// Release is the one of grith that the implementation is taken for. Empty means the first.
	Release release.Release
}

// Resolve checks that the target exists, and makes its paths absolute.
func (t Target) Resolve() (Target, error) {
	program, err := exec.LookPath(t.Path)
	if err != nil {
		return t, fmt.Errorf("cannot run the implementation: %w", err)
	}
	// A program may look for its files beside its real self.
	if program, err = filepath.EvalSymlinks(program); err != nil {
		return t, err
	}
	if t.Path, err = filepath.Abs(program); err != nil {
		return t, err
	}
	for _, pair := range t.Env {
		if name, _, found := strings.Cut(pair, "="); !found || name == "" {
			return t, fmt.Errorf("--env %q: want NAME=VALUE", pair)
		}
	}
	t.Expose = slices.Clone(t.Expose)
	for i, path := range t.Expose {
		if _, err := os.Stat(path); err != nil {
			return t, fmt.Errorf("--expose: %w", err)
		}
		if t.Expose[i], err = filepath.Abs(path); err != nil {
			return t, err
		}
	}
	return t, nil
}

// Argv is the command line that runs the target with args.
func (t Target) Argv(args ...string) []string {
	return slices.Concat([]string{t.Path}, t.Args, args)
}

// World returns the options of a world in which the target runs, also under the name grith.
func (t Target) World() world.Options {
	return world.Options{
		Expose:   append(slices.Clone(t.Expose), t.Path),
		Env:      slices.Concat(quietEnvironment, t.Env),
		Programs: map[string]string{"grith": "#!/bin/sh\nexec " + shellquote.Join(t.Argv()...) + " \"$@\"\n"},
	}
}

// Fingerprint returns the SHA-256 of the target's program in hex, and whether that is a script, whose hash says nothing
// of the build that it starts.
func (t Target) Fingerprint() (hash string, script bool, err error) {
	program, err := os.ReadFile(t.Path)
	return fmt.Sprintf("%x", sha256.Sum256(program)), bytes.HasPrefix(program, []byte("#!")), err
}

// FiltersHash returns the SHA-256 of the rule files in hex, or nothing if there are none.
func (t Target) FiltersHash() string {
	if len(t.RuleFiles) == 0 {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", t.RuleFiles)))
}
