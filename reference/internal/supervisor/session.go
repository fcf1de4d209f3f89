// Package supervisor runs one `exec` session: it starts the tool, hands each of its
// calls to the package for that family of calls, and reports to the daemon. Package
// intercept knows the kernel; this one and those beneath it know no registers.
package supervisor

import (
	"cmp"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/profile"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/policy"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/reference/internal/supervisor/allowlist"
	"grith-conformance/reference/internal/supervisor/delegation"
	"grith-conformance/reference/internal/supervisor/files"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/guard"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/network"
	"grith-conformance/reference/internal/supervisor/privileged"
	"grith-conformance/reference/internal/supervisor/protect"
	"grith-conformance/reference/internal/supervisor/spawn"
	"grith-conformance/reference/internal/supervisor/workspace"
	"grith-conformance/reference/internal/wire/instance"
)

// Options are the flags and arguments of `exec`.
type Options struct {
	// Command is the tool and its arguments. With Attach it only names the tool, and may be empty.
	Command           []string
	Attach            int
	Profile, Project  string
	WorkspaceOnly     bool
	AllowQueued       bool
	SyscallLog, Trace string
	// Policy is the rules of the user and of the project.
	Policy policy.Policy
}

// Session supervises one process tree, whose intercept.Handler it is.
type Session struct {
	config    *config.Config
	options   Options
	views     []scoring.Options // of options.Policy
	workspace workspace.Workspace
	console   console
	tree      *intercept.Tree

	// Each family of calls has its judge, and the gate decides for them all.
	gate       *gate.Gate
	files      *files.Judge
	spawns     spawn.Judge
	network    *network.Network
	privileged privileged.Judge

	rootExited chan struct{}
	rootGone   func()
	endReason  atomic.Pointer[string]
	// suspendAsked tells Ctrl-Z from a SIGSTOP that was sent to the tool alone.
	suspendAsked atomic.Bool
}

func newSession(cfg *config.Config, options Options) (*Session, error) {
	chosen, isBuiltIn, err := chooseProfile(cfg, options)
	if err != nil {
		return nil, fmt.Errorf("profile error: %w", err)
	}
	if !isBuiltIn {
		options.Policy.Destinations = map[string][]string{chosen.Name: chosen.Destinations}
	}
	s := &Session{config: cfg, options: options, rootExited: make(chan struct{})}
	if s.views, err = options.Policy.Views(cfg.WithoutProject()); err != nil {
		return nil, err
	}
	s.gate = gate.New(cfg, chosen)
	s.gate.AllowQueued, s.gate.EndSession, s.spawns.Gate = options.AllowQueued, s.end, s.gate
	s.network = network.New(s.gate)
	s.rootGone = sync.OnceFunc(func() { close(s.rootExited) })
	return s, nil
}

// chooseProfile also reports whether the daemon's own copy of the profile is the same.
func chooseProfile(cfg *config.Config, options Options) (_ profile.Profile, isBuiltIn bool, err error) {
	home := paths.Canonical(cfg.Paths.Home)
	catalog, err := profile.Load(cfg.Paths.Profiles(), home)
	if err != nil {
		return profile.Profile{}, false, err
	}
	name := cfg.Supervisor.DefaultProfile
	if len(options.Command) > 0 {
		name = catalog.Detect(options.Command[0], name)
	}
	chosen, err := catalog.Lookup(cmp.Or(options.Profile, name))
	if err != nil {
		return chosen, false, fmt.Errorf("%w (the profiles are %s)", err, strings.Join(catalog.Names(), ", "))
	}
	parent, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", os.Getppid()))
	return chosen.WithLauncher(strings.TrimSpace(string(parent)), os.Environ()).WithMovedPlaces(home, os.Getenv), catalog.IsBuiltIn(), nil
}

// survey fixes what the session trusts. It reads the disk and needs no daemon.
func (s *Session) survey() {
	trust := &s.config.Supervisor.Trust
	workspaceOnly := s.options.WorkspaceOnly || trust.RestrictToWorkspace
	launch, err := os.Getwd()
	if err != nil {
		slog.Warn("the working directory cannot be resolved", "error", err)
		launch = "/"
	}
	s.workspace = workspace.Resolve(paths.Canonical(launch), s.gate.Home, trust.IncludeLinkedWorktrees, trust.AdditionalProjectRoots)
	for _, warning := range s.workspace.Warnings {
		slog.Warn(warning)
	}
	if s.workspace.Broad {
		slog.Warn("launch directory is / or the home directory: project-directory trust is disabled for this session")
		if workspaceOnly {
			slog.Warn("the workspace holds the whole home directory", "event", "workspace_only_boundary_ineffective")
		}
	}
	s.gate.Allowlist = allowlist.New(s.gate.Profile, s.gate.Home, s.workspace)
	environ := s.environ()
	s.network.FindPeers(func(name string) string { return environ[name] })
	s.spawns.Protections = protect.New(s.gate, s.workspace, s.agent(), environ)
	s.network.BorrowsAgent = s.spawns.Protections.BorrowsAgent
	s.files = files.New(s.gate, s.workspace, s.spawns.Protections)
	s.files.Screen = policy.NewScreen(s.views)
	s.files.WorkspaceOnly, s.privileged = workspaceOnly, privileged.Judge{Gate: s.gate, Files: s.files}
	if s.config.Supervisor.EnforceAuthorityDelegatingSpawn {
		s.spawns.Delegation = delegation.New(os.Getenv("PATH"), s.gate.Profile.PermitDelegating)
	}
	rules, err := memory.Learned(s.config.Paths.LearnedRules(), s.gate.Profile.Scope())
	if err != nil {
		slog.Warn("the session starts without its learned rules", "error", err)
	}
	s.gate.Memory.Grant(rules...)
	standing, _ := memory.SavedStanding(s.config.Paths.LearnedRules()) // the same file, whose fault is reported
	s.gate.Memory.Stand(standing...)
}

// agent names the tool as the tables of sign-ins and settings do: by its profile, or by its command if it has none of its own.
func (s *Session) agent() string { return cmp.Or(s.gate.Profile.Agent, s.tool()) }

// environ is the environment with which the tool starts, or in which it is already running.
func (s *Session) environ() map[string]string {
	attached, _ := intercept.Leader(s.options.Attach).Environ()
	variables := map[string]string{}
	for _, entry := range append(os.Environ(), attached...) {
		name, value, _ := strings.Cut(entry, "=")
		variables[name] = value
	}
	return variables
}

// buildFence runs once the console is open and the daemon has made its files.
func (s *Session) buildFence() {
	paths := s.config.Paths
	self, _ := os.Executable() // which a dead daemon is started again from
	own := guard.Own{
		Files: []string{
			paths.ConfigDir(), paths.StateDir(), paths.UserConfig(), paths.Profiles(), paths.Allowlist(), s.config.ExplicitFile, self,
		},
		Secrets: []string{paths.DaemonToken(), paths.DashboardToken(), s.console.reviewerTerminal()},
		Records: []string{paths.DataDir(), paths.AuditDir, paths.Canaries()},
		Processes: func() []int {
			daemon, _ := instance.Read(paths)
			return []int{os.Getpid(), daemon.PID}
		},
	}
	// Named one by one, since each may be a link into a folder of dotfiles.
	own.Files = append(own.Files, filepath.Join(paths.ConfigDir(), rulefile.AdditionsDir))
	for _, source := range s.options.Policy.UserRules {
		own.Files = append(own.Files, source.Path)
	}
	for _, log := range []string{s.options.SyscallLog, s.options.Trace} {
		if info, err := os.Lstat(log); err == nil && info.Mode().IsRegular() {
			path, _ := filepath.Abs(log)
			own.Records = append(own.Records, path)
		}
	}
	s.files.Fence = guard.NewFence(own, s.workspace.Launch)
}

// end kills the tree, noting why for the audit log.
func (s *Session) end(reason string) {
	s.endReason.CompareAndSwap(nil, &reason)
	s.tree.Kill()
}

// Decide answers one trapped call.
func (s *Session) Decide(ev *intercept.Event) intercept.Verdict {
	if verdict, isFile := s.files.Decide(ev); isFile {
		return verdict
	}
	switch op := ev.Op.(type) {
	case intercept.Exec:
		return s.spawns.Decide(ev, op)
	case intercept.Connect, intercept.Bind, intercept.Listen, intercept.Send, intercept.Receive, intercept.Vsock:
		return s.network.Decide(ev)
	}
	return s.privileged.Decide(ev)
}

// Exited notes the end of a process.
func (s *Session) Exited(pid int) {
	s.gate.Programs.Exited(pid)
	s.spawns.Tethers.Exited(pid, s.tree)
	s.files.Protections.Forget(pid)
	if pid == s.gate.Journal.RootPID {
		s.rootGone()
	}
}
