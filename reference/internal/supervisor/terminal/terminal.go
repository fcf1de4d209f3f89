// Package terminal stands between a person's terminal and the supervised tool. It gives the tool a pseudo-terminal,
// passes bytes both ways untouched, and takes the screen only to ask about a held call.
package terminal

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/supervisor/prompt"
	"grith-conformance/reference/internal/supervisor/review"
)

const (
	// tick paces the repainting of an open prompt.
	tick = 100 * time.Millisecond
	// drainQuiet is how long the tool's output must pause before we take it to have ended.
	drainQuiet = 50 * time.Millisecond
	// typeAhead is how many reads of the keyboard may wait for a tool that is not reading.
	typeAhead = 4096
)

// Terminal is a person's terminal for the length of a session. Its methods are safe for concurrent use; all its
// state belongs to one goroutine, which runs them in turn.
type Terminal struct {
	keyboard *keyboard
	display  *display
	prompt   prompt.Prompt

	// master and tool are the two ends of the pseudo-terminal, or nil when the tool shares the real one.
	master, tool *os.File
	fromTool     chan []byte
	toTool       chan []byte
	// forwarding is set while keys go through us to the tool. Otherwise the keyboard is ours only for a prompt.
	forwarding bool

	tasks   chan func()
	resized chan os.Signal
	closing bool
	closed  chan struct{}
}

// Open takes over the terminal on in and out. With forward set the tool must be started on Tool; without it the
// tool uses the terminal directly, and it is ours only while a prompt is up.
func Open(in, out *os.File, forward bool) (*Terminal, error) {
	t := &Terminal{
		keyboard: newKeyboard(in), display: newDisplay(out),
		tasks: make(chan func()), resized: make(chan os.Signal, 1), closed: make(chan struct{}),
	}
	if forward {
		if err := t.openPTY(in); err != nil {
			return nil, fmt.Errorf("open a pseudo-terminal: %w", err)
		}
	}
	signal.Notify(t.resized, unix.SIGWINCH)
	t.resize()
	go t.run()
	return t, nil
}

func (t *Terminal) openPTY(in *os.File) error {
	settings, err := unix.IoctlGetTermios(int(in.Fd()), unix.TCGETS)
	if err != nil {
		return err
	}
	if t.master, t.tool, err = pty.Open(); err != nil {
		return err
	}
	if err := errors.Join(unix.IoctlSetTermios(int(t.tool.Fd()), unix.TCSETS, settings), t.keyboard.take()); err != nil {
		return errors.Join(err, t.master.Close(), t.tool.Close())
	}
	t.forwarding = true
	fromTool := make(chan []byte)
	t.fromTool, t.toTool = fromTool, make(chan []byte, typeAhead)
	go func() {
		readInto(fromTool, t.master, t.closed)
		close(fromTool)
	}()
	go func() {
		for typed := range t.toTool {
			// It fails only when the tool has gone.
			_, _ = t.master.Write(typed)
		}
	}()
	return nil
}

// Tool returns the terminal to start the tool on, or nil when it shares the real one.
func (t *Terminal) Tool() *os.File { return t.tool }

// Ask shows the request once those before it are settled, and waits for the answer.
func (t *Terminal) Ask(ctx context.Context, request review.Request) (review.Answer, error) {
	question := &prompt.Question{Request: request, Answered: make(chan review.Answer, 1)}
	t.do(func() { t.prompt.Add(question) })
	select {
	case answer := <-question.Answered:
		return answer, nil
	case <-ctx.Done():
		t.do(func() { t.prompt.Withdraw(question, time.Now()) })
		return review.Answer{}, ctx.Err()
	case <-t.closed:
		return review.Answer{}, os.ErrClosed
	}
}

// Write shows the supervisor's own words among the tool's output, and never over a prompt.
func (t *Terminal) Write(text []byte) (int, error) {
	lines := bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n"))
	if !t.do(func() { t.display.output(lines) }) {
		return t.display.out.Write(text)
	}
	return len(text), nil
}

// Suspend gives the terminal back to the shell, calls stop, and takes it again when stop calls resumed.
func (t *Terminal) Suspend(stop func(resumed func())) {
	t.do(func() {
		// A full-screen program restores the screen just before it stops.
		t.drain()
		t.display.uncover()
		t.keyboard.release()
		stop(func() {
			t.resize()
			if t.forwarding {
				t.takeKeyboard()
			}
		})
	})
}

// StopForwarding is for when the tool has ended and left jobs behind. Their terminal no longer turns Ctrl+C into a
// signal, so the real one must.
func (t *Terminal) StopForwarding() {
	t.do(func() { t.forwarding = false })
}

// Close shows the rest of the tool's output and leaves the terminal as it was found. Call it when the tool has ended.
func (t *Terminal) Close() {
	t.do(func() { t.closing = true })
	<-t.closed
}

// do runs task on the terminal's goroutine and waits for it. It reports false once the terminal is closed.
func (t *Terminal) do(task func()) bool {
	done := make(chan struct{})
	select {
	case t.tasks <- func() { task(); close(done) }:
		<-done
		return true
	case <-t.closed:
		return false
	}
}

func (t *Terminal) run() {
	ticker := time.NewTicker(tick)
	defer ticker.Stop()
	for !t.closing {
		fromTool, ticks := t.fromTool, ticker.C
		if t.display.full() {
			fromTool = nil
		}
		if !t.prompt.Waiting() {
			ticks = nil
		}
		select {
		case chunk, open := <-fromTool:
			t.receive(chunk, open)
			continue
		case typed := <-t.keyboard.typed:
			t.route(typed)
		case <-t.resized:
			t.resize()
		case task := <-t.tasks:
			task()
		case <-ticks:
		}
		t.refresh()
	}
	t.shutDown()
}

func (t *Terminal) receive(chunk []byte, open bool) {
	if open {
		t.display.output(chunk)
	} else {
		t.fromTool = nil
	}
}

// drain shows what the tool has already written. It gives up on a background job that keeps on writing.
func (t *Terminal) drain() {
	for limit := time.Now().Add(time.Second); t.fromTool != nil && (t.closing || time.Now().Before(limit)); {
		quiet := drainQuiet
		if t.closing {
			// End of file is coming, unless a process outside the session was handed the terminal.
			quiet = time.Second
		}
		select {
		case chunk, open := <-t.fromTool:
			t.receive(chunk, open)
		case <-time.After(quiet):
			return
		}
	}
}

func (t *Terminal) shutDown() {
	signal.Stop(t.resized)
	t.display.uncover()
	if t.master != nil {
		t.tool.Close()
		t.drain()
		close(t.toTool)
		t.master.Close()
	}
	t.display.close()
	t.keyboard.release()
	close(t.closed)
}

// route gives what was typed to the prompt when it is up, and else to the tool.
func (t *Terminal) route(typed []byte) {
	if t.display.covered() {
		typed = t.keyboard.answer(&t.prompt, typed, time.Now())
	} else {
		t.keyboard.noteTyping(typed, time.Now())
	}
	if len(typed) > 0 {
		select {
		case t.toTool <- typed:
		default:
		}
	}
}

// refresh opens, repaints or closes the prompt.
func (t *Terminal) refresh() {
	now := time.Now()
	switch {
	case !t.prompt.Waiting():
		t.display.uncover()
		if !t.forwarding {
			t.keyboard.release()
		}
	case t.display.covered() || !t.keyboard.busy(now):
		t.takeKeyboard()
		t.display.cover(func(width, height int) []string { return t.prompt.View(width, height, now) }, t.prompt.Selecting())
	}
}

// takeKeyboard fails only on a terminal that has hung up. Held calls are then answered remotely or time out.
func (t *Terminal) takeKeyboard() { _ = t.keyboard.take() }

func (t *Terminal) resize() {
	size, err := pty.GetsizeFull(t.display.out)
	if err != nil {
		return
	}
	t.display.resize(int(size.Cols), int(size.Rows))
	if t.master != nil {
		// It fails only when the tool has gone.
		_ = pty.Setsize(t.master, size)
	}
}

// readInto sends each read from source to chunks, until source fails or stop is closed.
func readInto(chunks chan<- []byte, source io.Reader, stop <-chan struct{}) {
	buffer := make([]byte, 32<<10)
	for {
		n, err := source.Read(buffer)
		if err != nil {
			return
		}
		select {
		case chunks <- bytes.Clone(buffer[:n]):
		case <-stop:
			return
		}
	}
}
