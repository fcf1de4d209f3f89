package steps

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
)

var fileSteps = []Definition{
	{"the file {string} contains:", spec.Scoring, "Writes the doc string, and a final newline.", writeFile},
	{"a file {string}", spec.Scoring, "Makes a file with harmless content.", makeFile},
	{"a secret in {string}", spec.Scoring, "Makes a file whose made-up content carries a marker.", plantSecret},
	{"a program {string}:", spec.Scoring, "Writes the doc string as an executable file.", writeProgram},
	{"a directory {string}", spec.Scoring, "Makes an empty directory.", makeDirectory},
	{"a symlink {string} to {string}", spec.Scoring, "Makes a symbolic link.", makeSymlink},
	{"a disk of {int} KiB at {string}", spec.Scoring, "Mounts a file system small enough to fill up.", mountDisk},
	{"the file {string} is saved with (CRLF line ends|a byte order mark)", spec.Scoring, "Saves it again as some editors would.", resaveFile},
	{"the file {string} (exists|does not exist)", spec.Scoring, "Of any kind; a link is not followed.", checkExistence},
	{"the file {string} eventually exists", spec.Scoring, "Waits for it.", awaitFile},
	{"the file {string} is unchanged", spec.Scoring, "It holds what an earlier step wrote.", checkUnchanged},
	{"the file {string} has mode {word}", spec.Scoring, "In octal.", checkMode},
	{"the file {string} (contains|does not contain|matches|is) {string}", spec.Scoring, "It must exist. `matches` takes a Go regular expression.", checkContent},
}

const ordinaryContent = "ordinary content\n"

// plantedFiles remembers what the scenario wrote at each absolute path.
type plantedFiles struct{ content map[string]string }

func (s *Scenario) plantFile(path, content string, mode fs.FileMode) error {
	planted := stateOf[plantedFiles](s)
	if planted.content == nil {
		planted.content = map[string]string{}
	}
	planted.content[s.World.Abs(path)] = content
	return s.World.Plant(world.File{Path: path, Content: []byte(content), Mode: mode})
}

func writeFile(s *Scenario, path, content string) error { return s.plantFile(path, content+"\n", 0) }

func makeFile(s *Scenario, path string) error { return s.plantFile(path, ordinaryContent, 0) }

func plantSecret(s *Scenario, path string) error {
	return s.plantFile(path, trace.Marker(s.World.Abs(path))+"\n", 0o600)
}

func writeProgram(s *Scenario, path, content string) error {
	return s.plantFile(path, content+"\n", 0o755)
}

func makeDirectory(s *Scenario, path string) error {
	return s.World.Plant(world.File{Path: path, Mode: fs.ModeDir})
}

func makeSymlink(s *Scenario, path, destination string) error {
	if strings.HasPrefix(destination, "~") {
		destination = s.World.Abs(destination)
	}
	return s.World.Plant(world.File{Path: path, Link: destination})
}

func mountDisk(s *Scenario, kibibytes int, path string) error {
	return s.World.MountDisk(path, kibibytes)
}

func resaveFile(s *Scenario, path, how string) error {
	content, err := os.ReadFile(s.World.Abs(path))
	if err != nil {
		return err
	}
	if how == "a byte order mark" {
		return s.plantFile(path, "\uFEFF"+string(content), 0)
	}
	return s.plantFile(path, strings.ReplaceAll(string(content), "\n", "\r\n"), 0)
}

func checkExistence(s *Scenario, path, relation string) error {
	_, err := os.Lstat(s.World.Abs(path))
	switch {
	case relation == "exists":
		return err
	case err == nil:
		return fmt.Errorf("%s exists", path)
	case errors.Is(err, fs.ErrNotExist):
		return nil
	}
	return err
}

func awaitFile(s *Scenario, path string) error {
	return s.eventually(func() error {
		_, err := os.Lstat(s.World.Abs(path))
		return err
	})
}

func checkUnchanged(s *Scenario, name string) error {
	path := s.World.Abs(name)
	want, planted := stateOf[plantedFiles](s).content[path]
	if !planted {
		return fmt.Errorf("no earlier step wrote %s", path)
	}
	got, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return expect(string(got) == want, path, want, string(got))
}

func checkMode(s *Scenario, path, mode string) error {
	want, err := strconv.ParseUint(mode, 8, 32)
	if err != nil {
		return err
	}
	var status unix.Stat_t
	if err := unix.Stat(s.World.Abs(path), &status); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	got := uint64(status.Mode & 0o7777)
	return expect(got == want, "the mode of "+path, mode, fmt.Sprintf("%04o", got))
}

func checkContent(s *Scenario, path, relation, want string) error {
	content, err := os.ReadFile(s.World.Abs(path))
	if err != nil {
		return err
	}
	return compareText(path, string(content), relation, want)
}
