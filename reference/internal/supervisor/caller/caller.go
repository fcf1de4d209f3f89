// Package caller says which program a process is running. For a script that is more than its executable: npm is a
// file that node runs, and a grant to npm is no grant to node.
package caller

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/regularfile"
	"grith-conformance/spec/tables"
)

// WithRole lists the file names of the programs that have a role in the specification's table.
var WithRole = tables.Groups("program-roles", "role", "program")

// Programs is safe for concurrent use. Its zero value is ready.
type Programs struct {
	// scripts holds, by pid, the files that a process may be interpreting. They are noted at its exec, since many
	// programs then overwrite their command line.
	scripts sync.Map
}

// Started notes that a process executes file, with args, in the folder cwd.
func (p *Programs) Started(pid int, file, cwd string, args []string) {
	scripts := []string{file}
	if len(args) > 1 && filepath.IsAbs(args[1]) {
		scripts = append(scripts, args[1])
	} else if len(args) > 1 {
		scripts = append(scripts, filepath.Join(cwd, args[1]))
	}
	p.scripts.Store(pid, scripts)
}

// Exited forgets a process.
func (p *Programs) Exited(pid int) { p.scripts.Delete(pid) }

// Of lists what a thread is running: its script, those of its ancestors as far as they have the same interpreter, as
// a test runner and its workers do, and last its executable.
func (p *Programs) Of(thread intercept.Thread) (programs []string) {
	executable, err := thread.Executable()
	if err != nil {
		return nil
	}
	for running := executable; running == executable; running, _ = thread.Executable() {
		if scripts, ok := p.scripts.Load(thread.PID); ok {
			for _, script := range scripts.([]string) {
				if interpreterOf(script) == executable {
					programs = append(programs, paths.Canonical(script))
				}
			}
		}
		thread = intercept.Leader(thread.Parent())
	}
	return append(programs, executable)
}

// interpreterOf returns the program that a script's first line names, or "". One that env would find is looked for in
// our own $PATH, which the tool cannot change.
func interpreterOf(script string) string {
	if info, err := os.Stat(script); err != nil || !info.Mode().IsRegular() {
		return "" // an argument may name a device, which even an open can disturb
	}
	file, _, err := regularfile.Open(script)
	if err != nil {
		return ""
	}
	defer file.Close()
	const kernelLimit = 256
	line, _ := bufio.NewReader(io.LimitReader(file, kernelLimit)).ReadString('\n')
	line, isScript := strings.CutPrefix(line, "#!")
	words := slices.DeleteFunc(strings.Fields(line), func(word string) bool { return filepath.Base(word) == "env" || word[0] == '-' })
	if !isScript || len(words) == 0 {
		return ""
	}
	interpreter, _ := Find(words[0])
	return interpreter
}

// Find resolves a program's name as a shell would, and then its links.
func Find(name string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	path, err = filepath.Abs(path)
	return paths.Canonical(path), err
}
