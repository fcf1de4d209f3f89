package supervisor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/profile"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/undo"
)

// Result is a finished session.
type Result struct {
	wire.Snapshot
	Duration time.Duration
	// ExitCode is the tool's own, or 128 plus the signal that ended it.
	ExitCode int
	// Restorable counts the files that `undo` can bring back.
	Restorable int
}

// Run supervises a tool until all its processes have gone. The tool runs no
// instruction before the daemon has registered the session.
func Run(ctx context.Context, cfg *config.Config, options Options) (Result, error) {
	if !cfg.Supervisor.Enabled {
		return Result{}, errors.New("supervisor is disabled in configuration (set supervisor.enabled = true)")
	}
	s, err := newSession(cfg, options)
	if err != nil {
		return Result{}, err
	}
	s.sendNoticesTo(os.Stderr)
	var command intercept.Command
	if options.Attach == 0 {
		if command, err = s.command(); err != nil {
			return Result{}, err
		}
	}
	var surveying sync.WaitGroup
	surveying.Go(s.survey)
	reservation, err := s.reserve(ctx)
	surveying.Wait()
	if err != nil {
		return Result{}, err
	}
	result, err := s.supervise(ctx, command, reservation.ID)
	if err != nil {
		_ = s.gate.Daemon.Release(ctx, reservation.ID) // it lapses by itself if this fails
	}
	return result, err
}

func (s *Session) tool() string {
	if len(s.options.Command) == 0 {
		return fmt.Sprint("pid-", s.options.Attach)
	}
	return printable.UTF8(filepath.Base(s.options.Command[0]))
}

func (s *Session) command() (intercept.Command, error) {
	settings := &s.config.Supervisor
	if settings.AttachMode == "seize" {
		return intercept.Command{}, errors.New(`supervisor.attach_mode = "seize" cannot spawn a tool: set it to "traceme"`)
	}
	environ := toolEnvironment(s.agent())
	args, notices, err := s.gate.Profile.LaunchContract.Apply(profile.Launch{Argv: s.options.Command, Environ: environ, Root: os.Getuid() == 0})
	if err != nil {
		return intercept.Command{}, err
	}
	for _, notice := range notices {
		slog.Warn(notice)
	}
	path, err := exec.LookPath(args[0])
	if errors.Is(err, exec.ErrNotFound) {
		err = errors.New("command not found in PATH: " + printable.Line(args[0]))
	}
	if err != nil && !errors.Is(err, exec.ErrDot) {
		return intercept.Command{}, fmt.Errorf("failed to spawn supervised process: %w", err)
	}
	return intercept.Command{
		Path: path, Args: args, Env: environ,
		PtraceOnly: settings.Platform.ForcePtrace || !settings.Coverage.DenySelfSeccompNotify,
	}, nil
}

func (s *Session) reserve(ctx context.Context) (reservation wire.Reservation, err error) {
	if s.gate.Daemon, err = client.Connect(ctx, s.config); err != nil {
		return reservation, err
	}
	reservation, err = s.gate.Daemon.Reserve(ctx, s.tool(), s.gate.Profile.Name)
	if _, full := errors.AsType[*wire.SessionLimit](err); err != nil && !full {
		err = fmt.Errorf("failed to reserve a supervisor session slot: %w", err)
	}
	return reservation, err
}

func (s *Session) supervise(ctx context.Context, command intercept.Command, reservation uuid.UUID) (_ Result, err error) {
	s.gate.Journal, err = journal.Open(journal.Options{
		Session: uuid.New(), Tool: s.tool(), Project: printable.UTF8(cmp.Or(s.options.Project, filepath.Base(s.workspace.Launch))),
		Completeness: s.config.Audit.Completeness, Spools: s.config.Paths.Spools(), SyscallLog: s.options.SyscallLog, Trace: s.options.Trace,
	}, s.gate.Daemon)
	if err != nil {
		return Result{}, err
	}
	defer s.gate.Journal.Close()
	if err := s.gate.Daemon.InstallPolicy(ctx, s.gate.Journal.Session, &s.options.Policy); err != nil {
		return Result{}, fmt.Errorf("failed to give the daemon the session's rules: %w", err)
	}
	if err := s.openConsole(); err != nil {
		return Result{}, err
	}
	defer s.closeConsole()
	s.buildFence()
	s.files.Protections.Undo = undo.Store(s.config.Paths.UndoStore()).Begin(undo.Header{
		Session: s.gate.Journal.Session.String(), Tool: s.tool(), Project: printable.UTF8(s.workspace.Launch), Started: time.Now(),
	})
	if s.config.Proxy.Spawn.RoutineProvenanceSignal {
		s.pin() // the hashes will lower scores, so they must be taken before the tool can change a file
	}
	signals := sync.OnceValue(catchSignals)
	go signals() // it takes a millisecond, and is needed only once the tool runs
	if err := s.start(command); err != nil {
		return Result{}, err
	}
	s.gate.Journal.RootPID, s.files.Tree, s.files.ToolTerminals = s.tree.PID(), s.tree, s.console.toolTerminals()
	if err := s.gate.Daemon.Activate(ctx, reservation, s.snapshot()); err != nil {
		s.letGo("not_registered")
		_, _ = s.tree.Run(s)
		return Result{}, fmt.Errorf("failed to register the session: %w", err)
	}
	return s.watch(ctx, signals())
}

func (s *Session) start(command intercept.Command) (err error) {
	if pid := s.options.Attach; pid != 0 {
		fmt.Fprintf(os.Stderr, "Attaching to PID %d with profile '%s'...\n", pid, s.gate.Profile.Name)
		fmt.Fprintf(os.Stderr, "grith: attaching is weaker than starting the tool, since %s\n", intercept.AttachLimit)
		if s.tree, err = intercept.Attach(pid); err != nil {
			return fmt.Errorf("failed to attach to process %d: %w", pid, err)
		}
		return nil
	}
	s.connect(&command)
	if s.tree, err = intercept.Start(command); err != nil {
		return fmt.Errorf("failed to spawn supervised process: %w", err)
	}
	s.gate.Programs.Started(s.tree.PID(), command.Path, s.workspace.Launch, command.Args)
	s.files.Protections.ToolStarted(s.tree.PID(), command.Path, command.Args)
	return nil
}

// letGo ends the session early. A process that was running before it is left running.
func (s *Session) letGo(reason string) {
	if s.options.Attach == 0 {
		s.end(reason)
		return
	}
	s.endReason.CompareAndSwap(nil, &reason)
	s.tree.Detach()
}

func (s *Session) watch(ctx context.Context, signals <-chan os.Signal) (Result, error) {
	started := time.Now()
	s.recordStart()
	running, finish := context.WithCancel(ctx)
	var attendants sync.WaitGroup
	attendants.Go(func() { s.sendHeartbeats(running) })
	attendants.Go(func() { s.relaySignals(running, signals) })
	defer time.AfterFunc(inventoryDelay, func() { s.publishInventory(running) }).Stop()

	status, err := s.tree.Run(s)

	s.network.Close()
	finish()
	attendants.Wait()
	s.gate.Close()
	restorable, undoErr := s.files.Protections.Undo.End()
	if undoErr != nil {
		slog.Warn("undo will not be able to tell this session's changes from later ones", "error", undoErr)
	}
	reason := wire.ToolExited
	if err != nil {
		reason, err = "interceptor_error", fmt.Errorf("supervisor loop failed: %w", err)
	}
	result := Result{Snapshot: s.snapshot(), Duration: time.Since(started), ExitCode: exitCode(status), Restorable: restorable}
	s.gate.Journal.End(*cmp.Or(s.endReason.Load(), &reason), result.ExitCode, map[string]any{
		"duration_secs":         result.Duration.Seconds(),
		"containment_triggered": s.gate.Contained(), "audit_records_dropped": int(s.gate.Journal.Dropped()),
	})
	_ = s.gate.Daemon.Unregister(ctx, result.ID) // a daemon that missed this reaps the session
	return result, err
}

func (s *Session) recordStart() {
	roots := s.workspace.Roots()
	details := map[string]any{"profile": s.gate.Profile.Name, "workspace_roots": roots, "workspace_only": nil, "yama_ptrace_scope": intercept.PtraceScope()}
	if s.files.WorkspaceOnly {
		details["workspace_only"] = roots
	}
	s.gate.Journal.Start(details, wire.Note{Kind: wire.NoteCommand, Text: strings.Join(s.options.Command, " ")},
		wire.Note{Kind: wire.NoteDirectory, Text: s.workspace.Launch}, wire.Note{Kind: wire.NoteProfile, Text: s.gate.Profile.Name})
}

func exitCode(status syscall.WaitStatus) int {
	if status.Signaled() {
		return 128 + int(status.Signal())
	}
	return max(status.ExitStatus(), 0)
}
