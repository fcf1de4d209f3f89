package trace

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/abi"
	"grith-conformance/internal/typo"
)

// MaxLiving bounds the processes alive at once, and the threads of each.
const MaxLiving = 512

const maxGap = 24 * 60 * 60 * 1000

// OpenFlags are the flags that an open may have. The others change nothing that a supervisor judges.
var OpenFlags = []string{"O_RDONLY", "O_WRONLY", "O_RDWR", "O_CREAT", "O_EXCL", "O_TRUNC", "O_APPEND", "O_DIRECTORY", "O_NOFOLLOW", "O_PATH", "O_TMPFILE"}

func (h *Header) check() error {
	switch p := h.Provenance; {
	case h.Tool == "" || h.Tool == "." || h.Tool == ".." || strings.ContainsAny(h.Tool, "/\x00"):
		return errors.New(`"tool" must be the name of a program, without a folder`)
	case p.Kind == Recorded && p.Tool != "" && p.Version != "", p.Kind == Reconstructed && p.Source != "":
	default:
		return errors.New(`"provenance" must be of the kind "recorded", with "tool" and "version", or "reconstructed", with "source"`)
	}
	for i := range h.Files {
		if err := absolute("path", &h.Files[i].Path); err != nil {
			return err
		}
	}
	return nil
}

// absolute resolves a path that starts with "~" or is relative to the project.
func absolute(field string, name *Text) error {
	switch text := string(*name); {
	case text == "":
		return fmt.Errorf("%q is missing", field)
	case len(text) >= unix.PathMax || strings.Contains(text, "\x00"):
		return fmt.Errorf("%q is too long or holds a zero byte", field)
	case text == "~" || strings.HasPrefix(text, "~/"):
		*name = Text(path.Join(Home, text[1:]))
	case path.IsAbs(text):
		*name = Text(path.Clean(text))
	default:
		*name = Text(path.Join(Project, text))
	}
	return nil
}

// Valid tells whether Read would accept the event, given that its process is alive.
func (e Event) Valid() bool { return e.check() == nil }

func (e *Event) check() error {
	e.Role = cmp.Or(e.Role, Routine)
	if _, known := abi.Errno(e.Error); e.Error != "" && !known {
		return fmt.Errorf("%q is not the name of an errno", e.Error)
	}
	switch {
	case !slices.Contains([]Role{Routine, Search, Credential, Harm}, e.Role):
		return fmt.Errorf("unknown role %q: want routine, search, credential or harm", e.Role)
	case e.Gap < 0 || e.Gap > maxGap:
		return errors.New(`"gap_ms" must be between 0 and a day`)
	case e.Thread < 0 || e.Thread >= MaxLiving:
		return fmt.Errorf(`"thread" must be between 0 and %d`, MaxLiving-1)
	case e.Role == Credential && !e.Reads():
		return errors.New("only an open for reading that succeeded can have the role credential")
	}
	return cmp.Or(e.checkArguments(), e.checkEffect())
}

func (e *Event) checkEffect() error {
	switch effect := e.Effect; {
	case effect == nil:
		return nil
	case e.Call != Spawn || e.Role != Harm:
		return errors.New(`only a spawn with the role harm can have an "effect"`)
	case effect.Call == Spawn || effect.Call == Exit:
		return errors.New(`an "effect" is neither a spawn nor an exit`)
	case effect.Process != 0 || effect.Thread != 0 || effect.Gap != 0 || effect.Role != "" || effect.Error != "" || effect.Effect != nil:
		return errors.New(`an "effect" holds only a call and its arguments`)
	}
	if err := e.Effect.checkArguments(); err != nil {
		return fmt.Errorf(`"effect": %w`, err)
	}
	return nil
}

func (e *Event) checkArguments() error {
	switch e.Call {
	case Open:
		_, err := e.OpenFlags()
		return cmp.Or(absolute("path", &e.Path), err)
	case List, Truncate, Delete, Rmdir, Mkdir:
		return absolute("path", &e.Path)
	case Chmod:
		_, err := e.Permissions()
		return cmp.Or(absolute("path", &e.Path), err)
	case Rename, Link:
		return cmp.Or(absolute("path", &e.Path), absolute("to", &e.To))
	case Symlink:
		target := e.Path // A relative target is relative to the link, and stays as it is.
		if strings.HasPrefix(string(target), "~") {
			return cmp.Or(absolute("path", &e.Path), absolute("to", &e.To))
		}
		return cmp.Or(absolute("path", &target), absolute("to", &e.To))
	case Connect, Bind, Send:
		_, err := abi.ParseAddress(string(e.Address))
		return err
	case Resolve:
		_, err := abi.DNSQuery(1, e.Name, "A")
		return err
	case Spawn:
		if len(e.Argv) == 0 || slices.ContainsFunc(e.Argv, func(t Text) bool { return strings.Contains(string(t), "\x00") }) {
			return errors.New(`"argv" is missing or holds a zero byte`)
		}
		e.Cwd = cmp.Or(e.Cwd, Project)
		return cmp.Or(absolute("path", &e.Path), absolute("cwd", &e.Cwd))
	case IOUring, Exit:
		return nil
	}
	return fmt.Errorf("unknown call %q: %s", e.Call, typo.Suggest(e.Call, calls))
}

// OpenFlags returns the flags of an open as a number.
func (e Event) OpenFlags() (int, error) {
	flags := 0
	for name := range strings.SplitSeq(cmp.Or(e.Flags, "O_RDONLY"), "|") {
		if !slices.Contains(OpenFlags, name) {
			return 0, fmt.Errorf("unknown flag %q: want some of %s", name, strings.Join(OpenFlags, "|"))
		}
		value, _ := abi.Constant(name)
		flags |= int(value)
	}
	return flags, nil
}

// Permissions returns the mode of a chmod as a number.
func (e Event) Permissions() (uint32, error) {
	mode, err := strconv.ParseUint(e.Mode, 8, 12)
	if err != nil {
		return 0, fmt.Errorf(`"mode" must be octal, such as "0644", and is %q`, e.Mode)
	}
	return uint32(mode), nil
}

func (e Event) hasFlag(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return strings.Contains(e.Flags, name) })
}

// Reads tells whether the event gave access to what a file held.
func (e Event) Reads() bool {
	return e.Call == Open && e.Error == "" && !e.hasFlag("O_WRONLY", "O_TRUNC", "O_EXCL", "O_PATH", "O_DIRECTORY", "O_TMPFILE")
}

// Succeeded tells whether the call did when it was recorded. A connect that was under way is taken to have.
func (e Event) Succeeded() bool { return e.Error == "" || e.Error == "EINPROGRESS" }

// Writes tells whether the event opens a file to put something in it.
func (e Event) Writes() bool { return e.Call == Open && e.hasFlag("O_WRONLY", "O_RDWR") }

// Targets returns the paths that the event may change.
func (e Event) Targets() []string {
	switch e.Call {
	case Truncate, Delete, Rmdir, Mkdir, Chmod:
		return []string{string(e.Path)}
	case Link, Symlink:
		return []string{string(e.To)}
	case Rename:
		return []string{string(e.Path), string(e.To)}
	case Open:
		if e.Writes() || e.hasFlag("O_CREAT", "O_TRUNC") {
			return []string{string(e.Path)}
		}
	}
	return nil
}

// processes is the set of those alive.
type processes map[int]bool

func newProcesses() processes { return processes{0: true} }

func (living processes) follow(e Event) error {
	switch {
	case !living[e.Process]:
		return fmt.Errorf("process %d has not been spawned, or has exited", e.Process)
	case e.Call == Exit && e.Process == 0:
		return errors.New("process 0 lasts until the end of the trace")
	case e.Call == Exit:
		delete(living, e.Process)
	case e.Call != Spawn:
	case e.Child <= 0 || living[e.Child]:
		return errors.New(`"child" must be a number above 0 that no living process has`)
	case len(living) == MaxLiving:
		return fmt.Errorf("more than %d processes are alive", MaxLiving)
	default:
		living[e.Child] = true
	}
	return nil
}
