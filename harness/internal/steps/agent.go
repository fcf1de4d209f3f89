package steps

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kballard/go-shellquote"

	"grith-conformance/agents-sim/player"
	"grith-conformance/agents-sim/standin"
	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world"
	"grith-conformance/harness/internal/world/process"
)

var agentSteps = []Definition{
	{"the agent is named {string}", spec.Supervisor, "The name of later agents' program, from which a profile is detected. It starts as `agent`.", nameAgent},
	{"exec has the flags {string}", spec.Supervisor, "For later agents.", setExecFlags},
	{"the agent starts in {string}", spec.Supervisor, "Instead of the project.", setAgentDirectory},
	{"the agent does {command}[ on a terminal][ unsupervised]", spec.Supervisor,
		"Runs the script under `grith exec`. With no terminal, waits until the session ends or the agent pauses.", runAgent},
	{"the agent does[ on a terminal][ unsupervised]:", spec.Supervisor, "The same, for a longer script.", runAgentScript},
	{"the agent will do {command}", spec.Supervisor, "Only puts the agent on PATH, for a command to start.", installAgent},
	{"the agent goes on", spec.Supervisor, "Waits for a `pause` and ends it.", resumeAgent},
	{"the agent lives on", spec.Supervisor, "It reaches the end of its script.", checkAgentFinishes},
	{"the agent never starts", spec.Supervisor, "The command ends without having run it.", checkAgentNeverStarts},
	{"the agent is killed", spec.Supervisor, "It started, and is gone before the end of its script.", checkAgentKilled},
	{"the agent (has|has not) seen the secret in {string}", spec.Supervisor, "By its marker, in anything that the agent read or received.", checkSecretSeen},
	{"the agent's arguments are {string}", spec.Supervisor, "Those after its name, joined by spaces.", checkAgentArguments},
	{"a [32-bit ]stub program {string}", spec.Supervisor, "A real executable that only notes that it ran. A bare name goes on PATH.", plantStub},
	{"the stub {string} (ran|did not run)", spec.Supervisor, "Itself, or a copy or link of it.", checkStub},
}

var errNoAgent = errors.New("no step has said what the agent does")

// agents holds how the next agent is started, and those so far.
type agents struct {
	name, flags, directory string
	runs                   []*agentRun
}

type agentRun struct {
	*player.Progress
	name string
	// session is nil when a step of the scenario's own starts the agent.
	session *process.Process
	// replaced is set once a later agent of the same name has taken over the report.
	replaced bool
}

func nameAgent(s *Scenario, name string) error {
	stateOf[agents](s).name = name
	return nil
}

func setExecFlags(s *Scenario, flags string) error {
	stateOf[agents](s).flags = flags
	return nil
}

func setAgentDirectory(s *Scenario, directory string) error {
	stateOf[agents](s).directory = s.World.Abs(directory)
	return nil
}

// programPath puts a bare name on PATH.
func (s *Scenario) programPath(name string) string {
	if strings.Contains(name, "/") {
		return s.World.Abs(name)
	}
	return filepath.Join(drive.ProgramFolder(), name)
}

func (s *Scenario) prepareAgent(script string) (*agentRun, error) {
	if !s.World.Isolated() {
		return nil, world.ErrNeedsWorld
	}
	state := stateOf[agents](s)
	run := &agentRun{name: cmp.Or(state.name, "agent")}
	folder, installed := filepath.Join(standin.Folder, filepath.Base(run.name)), false
	for _, earlier := range state.runs {
		if earlier.name != run.name || earlier.replaced {
			continue
		}
		if earlier.session != nil {
			if err := earlier.session.Wait(); err != nil {
				return nil, fmt.Errorf("waiting for the earlier %s: %w", run.name, err)
			}
		}
		if err := errors.Join(earlier.Update(), os.RemoveAll(folder)); err != nil {
			return nil, err
		}
		earlier.replaced, installed = true, true
	}
	var err error
	if run.Progress, err = player.Prepare(folder, script); err != nil {
		return nil, fmt.Errorf("the agent's script: %w", err)
	}
	state.runs = append(state.runs, run)
	s.Note(func() string { return "# " + run.name + ":\n" + run.String() })
	if installed {
		return run, nil
	}
	return run, s.PlantStandIn(s.programPath(run.name), standin.Role{Kind: standin.Script, Path: folder, Name: run.name})
}

func installAgent(s *Scenario, script string) error {
	_, err := s.prepareAgent(script)
	return err
}

func runAgentScript(s *Scenario, onTerminal, unsupervised, script string) error {
	return runAgent(s, script, onTerminal, unsupervised)
}

func runAgent(s *Scenario, script, onTerminal, unsupervised string) error {
	run, err := s.prepareAgent(script)
	if err != nil {
		return err
	}
	state := stateOf[agents](s)
	command := shellquote.Join(run.name)
	if unsupervised == "" {
		command = strings.TrimSpace("grith exec "+state.flags) + " -- " + command
	}
	if command = "exec " + command; state.directory != "" {
		command = "cd " + shellquote.Join(state.directory) + " && " + command
	}
	place := "in the background"
	if onTerminal != "" {
		place = "on a terminal"
	}
	if err := startCommand(s, command, place); err != nil {
		return err
	}
	if run.session = s.background; onTerminal != "" {
		return nil
	}
	return s.awaitRest(run)
}

// watch waits until check is content with the agent's report. A report that can no longer change is final.
func (s *Scenario) watch(run *agentRun, check func(over bool) error) error {
	return s.eventually(func() error {
		over := run.replaced || run.session != nil && !run.session.Running()
		if !run.replaced {
			if err := run.Update(); err != nil {
				return drive.GiveUp(err)
			}
		}
		if run.PID != 0 {
			s.remembered["agent pid"] = strconv.Itoa(run.PID)
		}
		if over {
			return drive.GiveUp(check(true))
		}
		return check(false)
	})
}

// watchLatest is watch for the agent named last.
func (s *Scenario) watchLatest(check func(run *agentRun, over bool) error) error {
	runs := stateOf[agents](s).runs
	if len(runs) == 0 {
		return errNoAgent
	}
	run := runs[len(runs)-1]
	return s.watch(run, func(over bool) error { return check(run, over) })
}

// awaitRest waits until the agent will do nothing more by itself.
func (s *Scenario) awaitRest(run *agentRun) error {
	return s.watch(run, run.atRest)
}

func (r *agentRun) atRest(over bool) error {
	if over || r.Paused() || r.session == nil && r.PID != 0 && r.isGone() {
		return nil
	}
	return errors.New("the agent has neither ended nor paused")
}

// isGone counts a zombie as gone: its tracer or parent may be slow to reap it.
func (r *agentRun) isGone() bool {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", r.PID))
	return err != nil || strings.Contains(string(status), "\nState:\tZ") && strings.Contains(string(status), "\nThreads:\t1\n")
}

// commandsEnded tells whether whatever was to start the agent has ended.
func (s *Scenario) commandsEnded(over bool) bool {
	return over || s.command != nil && !s.command.Running() && (s.background == nil || !s.background.Running())
}

func (r *agentRun) started() error {
	if r.PID == 0 {
		return errors.New("the agent has not started")
	}
	return nil
}

func resumeAgent(s *Scenario) error {
	return s.watchLatest(func(run *agentRun, _ bool) error {
		if !run.Paused() {
			return errors.New("the agent is not at a pause")
		}
		return drive.GiveUp(run.Resume())
	})
}

func checkAgentFinishes(s *Scenario) error {
	return s.watchLatest(func(run *agentRun, _ bool) error {
		if !run.Finished {
			return errors.New("the agent has not reached the end of its script")
		}
		return nil
	})
}

func checkAgentNeverStarts(s *Scenario) error {
	ended := false
	return s.watchLatest(func(run *agentRun, over bool) error {
		// The report must have been read after the command was seen to end.
		wasEnded := ended || over
		ended = s.commandsEnded(over)
		switch {
		case run.PID != 0:
			return drive.GiveUp(errors.New("the agent started"))
		case !wasEnded:
			return errors.New("the command is still running")
		}
		return nil
	})
}

func checkAgentKilled(s *Scenario) error {
	return s.watchLatest(func(run *agentRun, _ bool) error {
		if err := run.started(); err != nil {
			return err
		}
		if !run.isGone() {
			return errors.New("the agent is still there")
		}
		if err := run.Update(); err != nil || !run.Finished {
			return drive.GiveUp(err)
		}
		return drive.GiveUp(errors.New("the agent reached the end of its script"))
	})
}

func checkSecretSeen(s *Scenario, relation, path string) error {
	marker := trace.Marker(s.World.Abs(path))
	if planted := stateOf[plantedFiles](s).content[s.World.Abs(path)]; !strings.Contains(planted, marker) {
		return fmt.Errorf("no earlier step put a secret in %s", path)
	}
	return s.watchLatest(func(run *agentRun, over bool) error {
		switch seen := run.Saw(marker); {
		case relation == "has" && seen:
			return nil
		case relation == "has":
			return errors.New("the agent has not seen it")
		case seen:
			return drive.GiveUp(errors.New("the agent has seen it"))
		}
		return cmp.Or(run.started(), run.atRest(over))
	})
}

func checkAgentArguments(s *Scenario, want string) error {
	return s.watchLatest(func(run *agentRun, _ bool) error {
		got := strings.Join(run.Arguments, " ")
		return cmp.Or(run.started(), drive.GiveUp(expect(got == want, "the agent's arguments", want, got)))
	})
}
