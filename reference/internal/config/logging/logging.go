// Package logging sends the operational log to stderr at the configured level, and warnings and
// errors also to supervisor.log.
package logging

import (
	"log/slog"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/config"
)

var levels = map[string]slog.Level{
	"trace": slog.LevelDebug - 4, "debug": slog.LevelDebug, "info": slog.LevelInfo, "warn": slog.LevelWarn, "error": slog.LevelError,
}

// Start sets the default logger.
func Start(cfg *config.Config) {
	StartWith(slog.NewTextHandler(os.Stderr, &slog.HandlerOptions{Level: Level(cfg)}), cfg)
}

// Level is the least level that the console shows.
func Level(cfg *config.Config) slog.Level { return levels[cfg.General.LogLevel] }

// StartWith sets the default logger, with console in the place of the lines on stderr.
func StartWith(console slog.Handler, cfg *config.Config) {
	slog.SetDefault(slog.New(slog.NewMultiHandler(
		console,
		slog.NewTextHandler(appender(cfg.Paths.SupervisorLog()), &slog.HandlerOptions{Level: slog.LevelWarn}),
	)))
}

// maxLogBytes is the size at which supervisor.log becomes supervisor.log.1, in place of the one before.
const maxLogBytes = 5 << 20

// appender opens its file for each line. Warnings are rare, a run without one touches nothing,
// and the user may move the file away at any time.
type appender string

func (path appender) Write(line []byte) (int, error) {
	if err := os.MkdirAll(filepath.Dir(string(path)), 0o700); err != nil {
		return 0, err
	}
	file, err := os.OpenFile(string(path), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.Size()+int64(len(line)) > maxLogBytes {
		// Of two processes that get here at once, the second must not put a new file over the old one.
		if unix.Flock(int(file.Fd()), unix.LOCK_EX) == nil {
			if now, err := os.Stat(string(path)); err == nil && os.SameFile(info, now) && info.Size() > 0 && os.Rename(string(path), string(path)+".1") == nil {
				return path.Write(line)
			}
		}
	}
	return file.Write(line)
}
