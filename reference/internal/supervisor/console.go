package supervisor

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"grith-conformance/reference/internal/config/logging"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/terminal"
)

// console is how the tool and the person at the terminal are connected.
type console struct {
	// terminal is nil in a session with nobody to ask.
	terminal *terminal.Terminal
	// files become the tool's standard streams.
	files []*os.File
	// ownTerminal says that files are a pseudo-terminal made for the tool.
	ownTerminal bool
}

// openConsole passes the streams through untouched, unless both stdin and stdout
// are terminals.
func (s *Session) openConsole() (err error) {
	c := &s.console
	c.files = []*os.File{os.Stdin, os.Stdout, os.Stderr}
	if terminalName(os.Stdin) == "" || terminalName(os.Stdout) == "" {
		return nil
	}
	c.ownTerminal = s.config.Supervisor.PTYForwarding && s.options.Attach == 0
	if c.terminal, err = terminal.Open(os.Stdin, os.Stdout, c.ownTerminal); err != nil {
		return fmt.Errorf("cannot take over the terminal: %w", err)
	}
	s.gate.Prompter = c.terminal
	for i, file := range c.files {
		if c.ownTerminal && terminalName(file) != "" {
			c.files[i] = c.terminal.Tool()
		}
	}
	if terminalName(os.Stderr) != "" {
		s.sendNoticesTo(c.terminal)
	}
	return nil
}

// connect gives the tool its streams, and has the supervisor stop when job
// control stops the tool, so that the shell gets its terminal back.
func (s *Session) connect(command *intercept.Command) {
	c := &s.console
	command.Files, command.Terminal = c.files, c.ownTerminal
	command.OnStop = func(byJobControl bool) {
		if c.terminal == nil {
			s.suspendIfAsked()
		} else if byJobControl {
			c.terminal.Suspend(s.tree.Suspend)
		}
	}
}

// suspendIfAsked stops a supervisor that has had SIGTSTP, once its tool has stopped.
// Ctrl-Z reaches both at once, so either may be heard of first, and each calls this.
func (s *Session) suspendIfAsked() {
	if s.tree.RootStopped() && s.suspendAsked.Swap(false) {
		s.tree.Suspend(func() {})
	}
}

func (s *Session) closeConsole() {
	if s.console.terminal != nil {
		s.console.terminal.Close()
		s.sendNoticesTo(os.Stderr)
	}
}

// toolTerminals lists the terminals among the tool's streams.
func (c *console) toolTerminals() []string {
	var names []string
	for _, file := range c.files {
		if name := terminalName(file); name != "" {
			names = append(names, name)
		}
	}
	return names
}

// reviewerTerminal is the terminal on which prompts are answered, if the tool
// has no business with it.
func (c *console) reviewerTerminal() string {
	if !c.ownTerminal {
		return ""
	}
	return terminalName(os.Stdin)
}

// terminalName returns the device's path, or "" if file is not a terminal.
func terminalName(file *os.File) (name string) {
	// File.Fd would put the descriptor in blocking mode.
	if raw, err := file.SyscallConn(); err == nil {
		_ = raw.Control(func(fd uintptr) {
			if term.IsTerminal(int(fd)) {
				name, _ = os.Readlink("/proc/self/fd/" + strconv.Itoa(int(fd)))
			}
		})
	}
	return name
}

// notices prints log records as short lines for a person, since they appear
// among the tool's own output. supervisor.log keeps the structured form.
type notices struct {
	out   io.Writer
	level slog.Level
}

func (s *Session) sendNoticesTo(out io.Writer) {
	logging.StartWith(notices{out, logging.Level(s.config)}, s.config)
}

func (n notices) Enabled(_ context.Context, level slog.Level) bool { return level >= n.level }

func (n notices) Handle(_ context.Context, record slog.Record) error {
	var line strings.Builder
	message := record.Message
	record.Attrs(func(attr slog.Attr) bool {
		if attr.Key == gate.Remedy {
			message, _, _ = strings.Cut(message, " — ") // grith's remedies, which ours replaces
		}
		line.WriteString("  " + attr.Key + ": " + printable.Line(attr.Value.String()) + "\n")
		return true
	})
	_, err := io.WriteString(n.out, "grith: "+printable.Line(message)+"\n"+line.String())
	return err
}

func (n notices) WithAttrs([]slog.Attr) slog.Handler { return n }
func (n notices) WithGroup(string) slog.Handler      { return n }
