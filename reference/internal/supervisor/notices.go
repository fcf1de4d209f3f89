package supervisor

import (
	"context"
	"io"
	"log/slog"
	"strings"

	"grith-conformance/reference/internal/config/logging"
	"grith-conformance/reference/internal/plumbing/printable"
)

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
	line.WriteString("grith: " + printable.Line(record.Message) + "\n")
	record.Attrs(func(attr slog.Attr) bool {
		line.WriteString("  " + attr.Key + ": " + printable.Line(attr.Value.String()) + "\n")
		return true
	})
	_, err := io.WriteString(n.out, line.String())
	return err
}

func (n notices) WithAttrs([]slog.Attr) slog.Handler { return n }
func (n notices) WithGroup(string) slog.Handler      { return n }
