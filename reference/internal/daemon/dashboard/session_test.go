package dashboard_test

import (
	"io"
	"os/exec"
	"path/filepath"

	"github.com/chromedp/chromedp"
	"github.com/creack/pty"
	"github.com/stretchr/testify/require"
)

// supervise runs a shell script in a session with a terminal, so that its calls are held.
func (s *site) supervise(script string) *exec.Cmd {
	s.write("api/task.sh", script)
	session := s.program("exec", "--", "sh", "task.sh")
	terminal, err := pty.Start(session)
	require.NoError(s.t, err)
	go func() { _, _ = io.Copy(io.Discard, terminal) }()
	s.t.Cleanup(func() {
		_ = session.Process.Kill()
		terminal.Close()
	})
	return session
}

func realSession(s *site) {
	s.answer("deny") // the card of the step before last
	s.awaitCount(".review", 0)
	s.write("api/.env", "COLOUR=blue\n")
	s.write("api/old.go", "package main\n")
	session := s.supervise("echo // edited >> main.go; echo > notes.md; rm old.go; echo > ../report.txt; read line < .env; exit 3\n")

	s.awaitText(".review .target", "report.txt")
	s.awaitText(".review .process", "sh")
	s.photograph("held")
	s.answer("allow-always")
	s.awaitText(".review .target", ".env")
	s.awaitCount(".review [name=learn], .review [name=allow-always]", 0) // no rule is kept for a secret
	s.answer("deny")
	require.ErrorContains(s.t, session.Wait(), "exit status 3")
	require.NoError(s.t, s.supervise("echo again > ../report.txt\n").Wait(), "what was always allowed is not held again")
	require.FileExists(s.t, filepath.Join(s.home, "report.txt"))

	s.click(`nav a[href="#history"]`)
	s.awaitCount("a.past", 2)
	s.awaitText("a.past:last-child", "exit 3")
	s.photograph("sessions")
	s.click("a.past:last-child")
	s.awaitText("#story-queued li:first-child", "Answered “allow always” in the dashboard")
	s.awaitText("#story-queued li:last-child", "refused")
	s.awaitText("#story-commands", "rm old.go")
	s.await(`/changed\s+\S+main.go[^]*created\s+\S+notes.md[^]*deleted\s+\S+old.go/.test(document.getElementById("story-files").innerText)`)
	s.awaitText("#story-restorable", "none")
	s.photograph("story")
	s.do(chromedp.EmulateViewport(390, 800))
	s.await("innerWidth === 390 && document.documentElement.scrollWidth <= 390")
	s.photograph("story-phone")
	s.do(chromedp.EmulateViewport(1280, 800))

	s.click(".story-head a")
	s.awaitText("#session-filter", "Session")
	s.awaitCount(".record", 4) // its start, the two held calls and its end
	s.photograph("session-log")
}
