package protect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/spec/tables"
)

var multicallPrograms = tables.Column("multicall-programs", "program")

// CheckSpawn finds a command line that removes a root recursively, so that it is held before anything is gone.
func (p *Protections) CheckSpawn(ev *intercept.Event, op intercept.Exec, cwd string) Finding {
	p.Forget(ev.PID)
	p.noteHelper(ev, op)
	folder := p.removals.namedBy(op.Path.Name, op.Args, cwd)
	if folder == "" {
		return Finding{}
	}
	finding := p.holdRemoval(ev.PID, folder)
	answered := finding.Answered
	// After a refusal the process is still the shell, which may go on to other things.
	finding.Answered = func(allowed bool) {
		if allowed {
			answered(true)
		}
	}
	return finding
}

// ToolStarted is CheckSpawn for the tool itself, whose start is not judged. Its first deletion is held instead.
func (p *Protections) ToolStarted(pid int, program string, args []string) {
	if folder := p.removals.namedBy(program, args, p.launch); folder != "" {
		p.removals.update(pid, func(s *sweep) { s.target = folder })
	}
}

// namedBy returns the root, or the ancestor of one, that a command line removes, or "".
func (r *removals) namedBy(program string, args []string, cwd string) string {
	if len(args) < 2 {
		return ""
	}
	operands := slices.Concat(removedBy(program, args[1:]), removedBy(args[0], args[1:]))
	if slices.Contains(multicallPrograms(), filepath.Base(args[0])) {
		operands = removedBy(args[1], args[2:])
	}
	named := map[string]bool{}
	for _, operand := range operands {
		path := resolveOperand(operand, cwd)
		if named[path] = true; path != "" && r.threatens(path) {
			return path
		}
	}
	for _, root := range r.roots {
		if len(named) > 1 && namesAllOf(root, named) {
			return root
		}
	}
	return ""
}

// removedBy returns the operands that a command would remove with all that they hold.
func removedBy(program string, args []string) []string {
	switch filepath.Base(program) {
	case "rm":
		if options, operands := split(args); slices.ContainsFunc(options, isRecursive) {
			return operands
		}
	case "rsync":
		options, operands := split(args)
		if len(operands) > 1 && slices.ContainsFunc(options, func(option string) bool { return strings.HasPrefix(option, "--del") }) &&
			strings.HasSuffix(operands[len(operands)-2], "/") {
			return []string{operands[len(operands)-1] + "/"}
		}
	case "find":
		return removedByFind(args)
	}
	return nil
}

func split(args []string) (options, operands []string) {
	for i, arg := range args {
		switch {
		case arg == "--":
			return options, append(operands, args[i+1:]...)
		case strings.HasPrefix(arg, "-"):
			options = append(options, arg)
		default:
			operands = append(operands, arg)
		}
	}
	return options, operands
}

func isRecursive(option string) bool {
	if strings.HasPrefix(option, "--") {
		return strings.HasPrefix("--recursive", option)
	}
	return strings.ContainsAny(option, "rR")
}

// removedByFind returns the starting points of a find that deletes before it has chosen among the files.
func removedByFind(args []string) (starts []string) {
	for len(args) > 0 && slices.Contains([]string{"-H", "-L", "-P"}, args[0]) {
		args = args[1:]
	}
	for ; len(args) > 0 && !strings.HasPrefix(args[0], "-") && args[0] != "(" && args[0] != "!"; args = args[1:] {
		starts = append(starts, args[0])
	}
	if starts == nil {
		starts = []string{"."}
	}
	for i := 0; i < len(args); i++ {
		next := ""
		if i+1 < len(args) {
			next = args[i+1]
		}
		switch arg := args[i]; {
		case arg == "-delete", (arg == "-exec" || arg == "-execdir") && slices.Contains([]string{"rm", "unlink", "shred"}, filepath.Base(next)):
			return starts
		case arg == "-mindepth", arg == "-maxdepth", arg == "-type" && (next == "f" || next == "d"):
			i++
		case !slices.Contains([]string{"-depth", "-xdev", "-mount", "-print"}, arg):
			return nil
		}
	}
	return nil
}

// resolveOperand follows every link but a last one, which is itself what is removed. It returns "" for a missing file.
func resolveOperand(operand, cwd string) string {
	if operand == "" {
		return ""
	}
	if !filepath.IsAbs(operand) {
		operand = cwd + "/" + operand
	}
	dir, name := filepath.Split(operand)
	dir, err := filepath.EvalSymlinks(dir)
	if err != nil {
		return ""
	}
	return filepath.Join(dir, name)
}

// namesAllOf reports whether the operands are what a shell makes of DIR/*, where that is more than one name.
func namesAllOf(dir string, named map[string]bool) bool {
	entries, _ := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(entry os.DirEntry) bool { return entry.Name()[0] == '.' })
	return len(entries) > 1 && !slices.ContainsFunc(entries, func(entry os.DirEntry) bool { return !named[filepath.Join(dir, entry.Name())] })
}
