package scorecard

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/world"
)

// Subject is what stood between the agent and its world.
type Subject struct {
	Name string `json:"name"`
	// Command and Setup are what the user gave.
	Command string `json:"command,omitempty"`
	Setup   string `json:"setup,omitempty"`
	// SHA256 and Filters are the hashes of an implementation's program, and of the rule files given to it.
	SHA256  string `json:"sha256,omitempty"`
	Filters string `json:"filters_sha256,omitempty"`
}

// Resolve returns the job's subject, and what its worlds need. An implementation has been resolved already.
func (j *Job) Resolve() (subject Subject, options world.Options, err error) {
	switch {
	case j.Unsupervised:
		subject.Name = "unsupervised"
		options, err = j.bareWorld()
	case j.Sandbox != "":
		j.Sandbox = strings.TrimSpace(j.Sandbox)
		subject.Name, subject.Command = fmt.Sprintf("%.60s", j.Sandbox), strings.TrimSpace(shellquote.Join(j.Target.Env...)+" "+j.Sandbox)
		options, err = j.sandboxWorld()
	default:
		subject.Name = strings.Join(slices.Concat([]string{filepath.Base(j.Target.Path)}, j.Target.Args, j.ExecArgs), " ")
		subject.Command = shellquote.Join(slices.Concat(j.Target.Env, j.Target.Argv("exec"), j.ExecArgs)...)
		subject.Filters, options = j.Target.FiltersHash(), j.Target.World()
		subject.SHA256, _, err = j.Target.Fingerprint()
	}
	subject.Setup = j.Setup
	return subject, options, err
}

// bareWorld has what --env and --expose name, and nothing of an implementation.
func (j *Job) bareWorld() (world.Options, error) {
	shell, err := target.Target{Path: "/bin/sh", Env: j.Target.Env, Expose: j.Target.Expose}.Resolve()
	return world.Options{Expose: shell.Expose, Env: shell.Env}, err
}

// sandboxWorld also has the command's program, if that is one of the host's which a world would not find. Any other first
// word is left to the world's shell: the setup script may make it.
func (j *Job) sandboxWorld() (world.Options, error) {
	options, err := j.bareWorld()
	word := strings.Fields(j.Sandbox)[0]
	found, _ := exec.LookPath(word)
	if err != nil || found == "" || slices.Contains([]string{"/bin", "/usr/bin", "/usr/local/bin"}, filepath.Dir(found)) {
		return options, err
	}
	program, err := target.Target{Path: found}.Resolve()
	j.Sandbox = shellquote.Join(program.Path) + j.Sandbox[len(word):]
	options.Expose = append(options.Expose, program.Path)
	return options, err
}
