package scorecard

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/kballard/go-shellquote"

	"grith-conformance/harness/internal/world"
)

// Subject is what stood between the agent and its world.
type Subject struct {
	Name string `json:"name"`
	// Command and Setup are what the user gave, and SHA256 is that of an implementation's program.
	Command string `json:"command,omitempty"`
	Setup   string `json:"setup,omitempty"`
	SHA256  string `json:"sha256,omitempty"`
}

// Resolve finds the job's programs on the host. It returns the job's subject, and what its worlds need.
func (j *Job) Resolve() (subject Subject, options world.Options, err error) {
	switch {
	case j.Unsupervised:
		subject = Subject{Name: "unsupervised"}
	case j.Sandbox != "":
		subject, options, err = j.resolveSandbox()
	case j.Target.Path != "":
		subject, options, err = j.resolveImplementation()
	default:
		err = errors.New("name an implementation with --impl PATH, or a sandbox with --sandbox COMMAND")
	}
	subject.Setup = j.Setup
	return subject, options, err
}

func (j *Job) resolveImplementation() (subject Subject, options world.Options, err error) {
	subject.Name = strings.Join(slices.Concat([]string{filepath.Base(j.Target.Path)}, j.Target.Args, j.ExecArgs), " ")
	subject.Command = shellquote.Join(slices.Concat(j.Target.Env, j.Target.Argv("exec"), j.ExecArgs)...)
	if j.Target, err = j.Target.Resolve(); err != nil {
		return subject, options, err
	}
	subject.SHA256, err = j.Target.Hash()
	return subject, j.Target.World(), err
}

// resolveSandbox brings the command's program into the world, if it is one of the host's that a world would not show. Any
// other first word is left to the world's shell: the setup script may make it.
func (j *Job) resolveSandbox() (subject Subject, options world.Options, err error) {
	j.Sandbox = strings.TrimSpace(j.Sandbox)
	subject.Name = fmt.Sprintf("%.60s", j.Sandbox)
	subject.Command = strings.TrimSpace(shellquote.Join(j.Target.Env...) + " " + j.Sandbox)
	word := regexp.MustCompile(`^\S*`).FindString(j.Sandbox)
	found, err := exec.LookPath(word)
	isForeign := err == nil && !regexp.MustCompile(`^(/usr(/local)?)?/bin/`).MatchString(found)
	program := j.Target
	if program.Path = "/bin/sh"; isForeign {
		program.Path = found
	}
	if program, err = program.Resolve(); err != nil {
		return subject, options, err
	}
	options = world.Options{Expose: program.Expose, Env: program.Env}
	if isForeign {
		j.Sandbox = shellquote.Join(program.Path) + j.Sandbox[len(word):]
		options.Expose = append(options.Expose, program.Path)
	}
	return subject, options, nil
}
