// Package supervisor owns the policy of one `exec` session: which calls are
// answered locally and in what order, which go to the daemon, and what a hold
// and its answer do. Package intercept knows the kernel; this one knows no registers.
package supervisor

import (
	"cmp"
	"fmt"
	"hash/maphash"
	"log/slog"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/profile"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/reference/internal/supervisor/allowlist"
	"grith-conformance/reference/internal/supervisor/delegation"
	"grith-conformance/reference/internal/supervisor/guard"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/network"
	"grith-conformance/reference/internal/supervisor/provenance"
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
}

// Session supervises one process tree. It is the intercept.Handler of that tree
// and the gate.Gate of the packages that judge sockets.
type Session struct {
	// These are fixed before the tool's first call.
	config        *config.Config
	options       Options
	profile       profile.Profile
	home          string
	workspace     workspace.Workspace
	workspaceOnly bool
	allowlist     *allowlist.Allowlist
	readScreen    *scoring.ReadScreen
	delegation    *delegation.Classifier
	network       *network.Network
	fence         guard.Fence
	console       console
	daemon        *client.Client
	journal       *journal.Journal
	tree          *intercept.Tree

	// These change as it runs, each under its own lock or none.
	aliases   *guard.Aliases
	memory    memory.Memory
	inventory atomic.Pointer[provenance.Inventory]
	contained atomic.Bool
	watched   atomic.Bool
	sequence  atomic.Uint64
	batches   recent[descriptor]
	ordinary  pathCache // reads that no rule matches: libraries and headers are opened over and over
	temporary temporary
	reported  reported
	informed  reported
	spree     spree
	tainting  taintingReads
	holds     holds

	rootExited chan struct{}
	rootGone   func()
	endReason  atomic.Pointer[string]
	// suspendAsked tells Ctrl-Z from a SIGSTOP that was sent to the tool alone.
	suspendAsked atomic.Bool
}

func newSession(cfg *config.Config, options Options) (*Session, error) {
	name := cfg.Supervisor.DefaultProfile
	if len(options.Command) > 0 {
		name = profile.Detect(options.Command[0], name)
	}
	chosen, err := profile.Lookup(cmp.Or(options.Profile, name))
	if err != nil {
		return nil, fmt.Errorf("profile error: %w (the profiles are %s)", err, strings.Join(profile.Names(), ", "))
	}
	parent, _ := os.ReadFile(fmt.Sprintf("/proc/%d/comm", os.Getppid()))
	s := &Session{
		config: cfg, options: options, home: paths.Canonical(cfg.Paths.Home),
		profile:    chosen.WithLauncher(strings.TrimSpace(string(parent)), os.Environ()),
		rootExited: make(chan struct{}),
	}
	s.network = network.New(s, cfg.Supervisor, s.profile)
	s.rootGone = sync.OnceFunc(func() { close(s.rootExited) })
	s.ordinary.seed = maphash.MakeSeed()
	s.holds.ending = make(chan struct{})
	s.temporary.window, s.reported.window, s.informed.window = math.MaxInt64, time.Minute, time.Minute
	if noise := cfg.Supervisor.NoiseReduction; noise.BatchRapidReads {
		s.batches.window = time.Duration(noise.BatchWindowMS) * time.Millisecond
	}
	s.spree.enabled, s.spree.home = cfg.Supervisor.MassDestructionSignal, s.home
	return s, nil
}

// survey fixes what the session trusts. It reads the disk and needs no daemon.
func (s *Session) survey() {
	trust := &s.config.Supervisor.Trust
	s.workspaceOnly = s.options.WorkspaceOnly || trust.RestrictToWorkspace
	launch, err := os.Getwd()
	if err != nil {
		slog.Warn("the working directory cannot be resolved", "error", err)
		launch = "/"
	}
	s.workspace = workspace.Resolve(paths.Canonical(launch), s.home, trust.IncludeLinkedWorktrees, trust.AdditionalProjectRoots)
	for _, warning := range s.workspace.Warnings {
		slog.Warn(warning)
	}
	if s.workspace.Broad {
		slog.Warn("launch directory is / or the home directory: project-directory trust is disabled for this session")
		if s.workspaceOnly {
			slog.Warn("the workspace holds the whole home directory", "event", "workspace_only_boundary_ineffective")
		}
	}
	s.allowlist = allowlist.New(s.profile, s.home, s.workspace)
	s.readScreen = scoring.NewReadScreen(scoring.Options{Config: s.config, Files: s.daemonRules()})
	if s.config.Supervisor.EnforceAuthorityDelegatingSpawn {
		s.delegation = delegation.New(os.Getenv("PATH"), s.profile.PermitDelegating)
	}
	s.aliases = guard.FindAliases(s.home)
	rules, err := memory.Learned(s.config.Paths.LearnedRules(), s.profile.Scope())
	if err != nil {
		slog.Warn("the session starts without its learned rules", "error", err)
	}
	s.memory.Grant(rules...)
}

// daemonRules finds the rule files that the daemon scores by: those of its own
// working directory, which is ours if it has yet to be started. It reports their faults itself.
func (s *Session) daemonRules() rulefile.Loader {
	rules := rulefile.Loader{Dir: rulefile.ProjectDir, Warn: func(string) {}}
	if daemon, _ := instance.Read(s.config.Paths); daemon.PID != 0 {
		rules.Dir = fmt.Sprintf("/proc/%d/cwd/%s", daemon.PID, rulefile.ProjectDir)
	}
	return rules
}

// buildFence runs once the console is open and the daemon has made its files.
func (s *Session) buildFence() {
	paths := s.config.Paths
	self, _ := os.Executable() // which a dead daemon is started again from
	own := guard.Own{
		Files: []string{
			paths.ConfigDir(), paths.StateDir(), paths.DataDir(), paths.AuditDir,
			paths.UserConfig(), paths.Allowlist(), s.config.ExplicitFile, self,
		},
		Secrets: []string{paths.DaemonToken(), paths.DashboardToken(), s.console.reviewerTerminal()},
		Processes: func() []int {
			daemon, _ := instance.Read(paths)
			return []int{os.Getpid(), daemon.PID}
		},
	}
	for _, log := range []string{s.options.SyscallLog, s.options.Trace} {
		if info, err := os.Lstat(log); err == nil && info.Mode().IsRegular() {
			path, _ := filepath.Abs(log)
			own.Files = append(own.Files, path)
		}
	}
	s.fence = guard.NewFence(own, s.workspace.Launch)
}

// end kills the tree, noting why for the audit log.
func (s *Session) end(reason string) {
	s.endReason.CompareAndSwap(nil, &reason)
	s.tree.Kill()
}

// holds tracks the calls under review, so that the session's end can wait for
// each to close its item and write its record.
type holds struct {
	ending chan struct{}
	count  atomic.Int64
	active sync.RWMutex // held for reading by each hold
}

// enter reports false once the session is ending.
func (h *holds) enter() bool {
	if !h.active.TryRLock() {
		return false
	}
	h.count.Add(1)
	return true
}

func (h *holds) leave() {
	h.count.Add(-1)
	h.active.RUnlock()
}

// withdraw ends every hold and admits no more.
func (h *holds) withdraw() {
	close(h.ending)
	h.active.Lock()
}
