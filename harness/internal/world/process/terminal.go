package process

import (
	"context"

	"github.com/charmbracelet/x/vt"
	"github.com/creack/pty"
	"golang.org/x/sys/unix"
)

// Terminal is a program whose three streams are a pseudo-terminal.
type Terminal struct {
	*Process
	screen *vt.Emulator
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
	if t.stdout, err = newCapture(fd, t.screen, func() { t.kill(errOverflow) }); err != nil {
		return nil, err
	}
	go t.answerQueries()
	if err := t.Resize(columns, rows); err != nil {
		return nil, err
	}
	t.cmd.Stdin, t.cmd.Stdout, t.cmd.Stderr = slave, slave, slave
	t.cmd.SysProcAttr.Setctty = true
	return t, t.start()
}

// answerQueries gives the program the emulator's answers, such as which keyboard protocols it has. The emulator
// blocks until they are read, so an answer for which the program has left no room is dropped.
func (t *Terminal) answerQueries() {
	input, err := t.stdout.file.SyscallConn()
	var answer [1024]byte
	for err == nil {
		var count int
		count, err = t.screen.Read(answer[:])
		_ = input.Control(func(fd uintptr) { _, _ = unix.Write(int(fd), answer[:count]) })
	}
}

// Type sends keys to the program.
func (t *Terminal) Type(keys string) error {
	_, err := t.stdout.file.WriteString(keys)
	return err
}

// Resize changes the window, which sends the program SIGWINCH.
func (t *Terminal) Resize(columns, rows int) error {
	t.stdout.inspect(func() { t.screen.Resize(columns, rows) })
	return unix.IoctlSetWinsize(t.stdout.fd, unix.TIOCSWINSZ, &unix.Winsize{Col: uint16(columns), Row: uint16(rows)})
}

// Screen is the text that a person would now see.
func (t *Terminal) Screen() (text string) {
	t.stdout.inspect(func() { text = t.screen.String() })
	return text
}
