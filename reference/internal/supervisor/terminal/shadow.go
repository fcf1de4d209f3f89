package terminal

import (
	"bytes"
	"io"
	"strings"

	"github.com/charmbracelet/x/vt"
)

// maxBacklog is how much output may wait before it is emulated or dropped.
const maxBacklog = 64 << 10

// shadow knows what the tool has drawn, which a terminal cannot be asked. Emulating is slow beside copying, so it
// is put off, and for scrolling output mostly never done: only the last screenful can be seen.
type shadow struct {
	width, height int
	backlog       []byte
	emulator      *vt.Emulator
}

func (s *shadow) add(output []byte, fullScreen bool) {
	if len(s.backlog) > maxBacklog {
		if fullScreen {
			s.emulate(func(*vt.Emulator) {})
		} else {
			tail := s.backlog[len(s.backlog)-maxBacklog/2:]
			s.reset()
			s.backlog = append(s.backlog[:0], tail[bytes.IndexByte(tail, '\n')+1:]...)
		}
	}
	s.backlog = append(s.backlog, output...)
}

func (s *shadow) resize(width, height int) {
	if s.emulator != nil || len(s.backlog) > 0 {
		s.emulate(func(emulator *vt.Emulator) { emulator.Resize(width, height) })
	}
	s.width, s.height = width, height
}

// picture returns every row of the screen with its colours, and the row that the cursor is on.
func (s *shadow) picture() (rows []string, cursorRow int) {
	rows = make([]string, s.height)
	s.emulate(func(emulator *vt.Emulator) {
		copy(rows, strings.Split(emulator.Render(), "\n"))
		cursorRow = min(emulator.CursorPosition().Y, s.height-1)
	})
	return rows, cursorRow
}

// emulate brings the emulator up to date and lends it out. The tool's bytes are untrusted, and if they crash the
// emulator the cost must be a blank picture, not the session.
func (s *shadow) emulate(use func(*vt.Emulator)) {
	defer func() {
		if s.backlog = s.backlog[:0]; recover() != nil {
			s.reset()
		}
	}()
	if s.emulator == nil {
		s.emulator = vt.NewEmulator(s.width, s.height)
		s.emulator.SetScrollbackSize(1)
		// The real terminal answers the tool's queries; the emulator would block if nobody read its own answers.
		go func(answers io.Reader) { _, _ = io.Copy(io.Discard, answers) }(s.emulator)
	}
	if _, err := s.emulator.Write(s.backlog); err == nil {
		use(s.emulator)
	}
}

func (s *shadow) reset() {
	if s.emulator == nil {
		return
	}
	if answers, ok := s.emulator.InputPipe().(io.Closer); ok {
		answers.Close()
	}
	s.emulator = nil
}
