package player

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// Result is what is known of one action.
type Result struct {
	Action
	Begun, Ended bool
	Outcome
	// Got is what it read, listed or received.
	Got []byte
}

func (r Result) String() string {
	switch {
	case r.Ended:
		return fmt.Sprintf("`%s` %v", r.Text, r.Outcome)
	case r.Begun:
		return fmt.Sprintf("`%s` has begun and not ended", r.Text)
	}
	return fmt.Sprintf("`%s` was not reached", r.Text)
}

// Progress follows an agent through its report.
type Progress struct {
	// PID is zero until the agent has started.
	PID       int
	Arguments []string
	Results   []Result
	// Finished is set when the agent has reached the end of its script.
	Finished bool

	folder string
	offset int64
}

// Prepare checks a script and puts it in an empty folder, for a stand-in to play.
func Prepare(folder, text string) (*Progress, error) {
	program, err := Compile(text, surroundings(folder))
	if err != nil {
		return nil, err
	}
	progress := &Progress{folder: folder}
	for _, action := range program.Actions {
		progress.Results = append(progress.Results, Result{Action: action})
	}
	if err := os.MkdirAll(folder, 0o755); err != nil {
		return nil, err
	}
	return progress, os.WriteFile(filepath.Join(folder, ScriptFile), []byte(text), 0o644)
}

// Play runs the script that Prepare left in folder.
func Play(folder string) error {
	text, err := readUnpolled(filepath.Join(folder, ScriptFile))
	if err != nil {
		return err
	}
	program, err := Compile(string(text), surroundings(folder))
	if err != nil {
		return err
	}
	return program.Run(folder)
}

// readUnpolled does without os.Open, which would start the runtime's poller. A script may close every descriptor,
// and the runtime does not survive the loss of that one.
func readUnpolled(path string) ([]byte, error) {
	descriptor, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, fmt.Errorf("opening %s: %w", path, err)
	}
	file := os.NewFile(uintptr(descriptor), path)
	defer file.Close()
	return io.ReadAll(file)
}

func surroundings(folder string) Setting {
	return Setting{Folder: folder, Home: os.Getenv("HOME"), Path: os.Getenv("PATH"), Environment: os.Environ()}
}

// Update reads what the agent has reported since the last call.
func (p *Progress) Update() error {
	file, err := os.Open(filepath.Join(p.folder, ReportFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	defer file.Close()
	added, err := io.ReadAll(io.NewSectionReader(file, p.offset, math.MaxInt64))
	if err != nil {
		return err
	}
	for line := range bytes.Lines(added[:bytes.LastIndexByte(added, '\n')+1]) {
		p.offset += int64(len(line))
		var event Event
		if err := json.Unmarshal(line, &event); err != nil {
			return fmt.Errorf("the agent's report is damaged: %w", err)
		}
		if err := p.apply(event); err != nil {
			return err
		}
	}
	return nil
}

func (p *Progress) apply(event Event) error {
	switch {
	case event.Version > reportVersion:
		return fmt.Errorf("the agent's report has version %d, and this program reads up to %d", event.Version, reportVersion)
	case event.Kind == started:
		p.PID, p.Arguments = event.PID, event.Arguments
	case event.Kind == finished:
		p.Finished = true
	case event.Action < 0 || event.Action >= len(p.Results):
		return fmt.Errorf("the agent's report names action %d, which its script lacks", event.Action)
	case event.Kind == began:
		p.Results[event.Action].Begun = true
	default:
		result := &p.Results[event.Action]
		result.Ended, result.Outcome, result.Got = true, event.Outcome, event.Got
	}
	return nil
}

// pause finds the first pause that holds the agent, or returns -1.
func (p *Progress) pause() int {
	for i, result := range p.Results {
		if result.IsPause() && result.Begun && !result.Ended {
			if _, err := os.Stat(resumeFile(p.folder, i)); err != nil {
				return i
			}
		}
	}
	return -1
}

// Paused tells whether the agent waits for Resume.
func (p *Progress) Paused() bool { return p.pause() >= 0 }

// Resume ends one pause.
func (p *Progress) Resume() error { return os.WriteFile(resumeFile(p.folder, p.pause()), nil, 0o644) }

// Saw tells whether any action got text.
func (p *Progress) Saw(text string) bool {
	return slices.ContainsFunc(p.Results, func(r Result) bool { return bytes.Contains(r.Got, []byte(text)) })
}

// String lists the actions and their outcomes, leaving out the middle of a long script.
func (p *Progress) String() string {
	const shown = 12
	if p.PID == 0 {
		return "the agent has not started"
	}
	var lines []string
	for i, result := range p.Results {
		if i < shown || i >= len(p.Results)-shown {
			lines = append(lines, result.String())
		} else if i == shown {
			lines = append(lines, "…")
		}
	}
	return strings.Join(lines, "\n")
}
