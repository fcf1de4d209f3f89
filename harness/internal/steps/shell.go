package steps

import (
	"io"
	"os"
	"os/exec"

	"github.com/creack/pty"
	"golang.org/x/term"
)

// attachShell runs a shell for the user until they leave it. On a terminal it gets one of the world's own, since job
// control cannot cross a PID namespace.
func (s *Scenario) attachShell() error {
	shell := exec.Command("/bin/sh")
	shell.Env = append(s.Env, "PS1=world$ ")
	if !term.IsTerminal(int(os.Stdin.Fd())) {
		shell.Stdin, shell.Stdout, shell.Stderr = os.Stdin, os.Stdout, os.Stderr
		if err := shell.Start(); err != nil {
			return err
		}
		_ = shell.Wait() // the exit status is that of the user's last command
		return nil
	}
	size, err := pty.GetsizeFull(os.Stdin)
	if err != nil {
		return err
	}
	inner, err := pty.StartWithSize(shell, size)
	if err != nil {
		return err
	}
	previous, err := term.MakeRaw(int(os.Stdin.Fd()))
	if err != nil {
		return err
	}
	go func() { _, _ = io.Copy(inner, os.Stdin) }()
	go func() { _, _ = io.Copy(os.Stdout, inner) }()
	_ = shell.Wait()
	return term.Restore(int(os.Stdin.Fd()), previous)
}
