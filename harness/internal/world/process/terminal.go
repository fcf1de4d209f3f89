package process

import (
	"context"
	"io"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Terminal is a program whose three streams are a pseudo-terminal.
type Terminal struct {
	*Process
	screen *vt.Emulator
	// drawn is how much of the output the screen has been given.
	drawn int
}

// StartOnTerminal is Start on a new controlling terminal of 120 columns and 40 rows.
func StartOnTerminal(ctx context.Context, env []string, argv ...string) (*Terminal, error) {
	const columns, rows = 120, 40
	master, slave, err := pty.Open()
	if err != nil {
		return nil, err
	}
	defer master.Close()
	defer slave.Close()
	fd, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	t := &Terminal{Process: prepare(ctx, env, argv), screen: vt.NewEmulator(columns, rows)}
	if t.stdout, err = newCapture(fd, func() { t.kill(errOverflow) }); err != nil {
		return nil, err
	}
	// The emulator blocks until its answers to queries are read. They would come too late to be of use.
	go func() { _, _ = io.Copy(io.Discard, t.screen) }()
	if err := t.Resize(columns, rows); err != nil {
		return nil, err
	}
	t.cmd.Stdin, t.cmd.Stdout, t.cmd.Stderr = slave, slave, slave
	t.cmd.SysProcAttr.Setctty = true
	return t, t.start()
}

// Type sends keys to the program.
func (t *Terminal) Type(keys string) error {
	_, err := t.stdout.file.WriteString(keys)
	return err
}

// Resize changes the window, which sends the program SIGWINCH.
func (t *Terminal) Resize(columns, rows int) error {
	t.draw()
	t.screen.Resize(columns, rows)
	return unix.IoctlSetWinsize(t.stdout.fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(columns), Row: uint16(rows)})
}

// Screen is the text that a person would now see.
func (t *Terminal) Screen() string {
	t.draw()
	return t.screen.String()
}

func (t *Terminal) draw() {
	output := t.Stdout()
	// The emulator fails only once it is closed, which it never is.
	_, _ = t.screen.WriteString(output[t.drawn:])
	t.drawn = len(output)
}
