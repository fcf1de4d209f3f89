package supervisor

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/journal"
)

// sessionWithoutDaemon would panic on any call that it cannot answer by itself.
func sessionWithoutDaemon(t testing.TB) *Session {
	home := t.TempDir()
	project := filepath.Join(home, "projects", "api")
	require.NoError(t, os.MkdirAll(project, 0o755))
	t.Setenv("HOME", home)
	t.Chdir(project)
	cfg, err := config.Load(config.Options{})
	require.NoError(t, err)
	s, err := newSession(cfg, Options{Command: []string{"claude"}})
	require.NoError(t, err)
	s.survey()
	s.buildFence()
	// The default would also note each new file for the daemon, at the price of a look at its folder.
	s.gate.Journal, err = journal.Open(journal.Options{Completeness: "decisions", Spools: t.TempDir()}, nil)
	require.NoError(t, err)
	t.Cleanup(s.gate.Journal.Close)
	journal.Excerpt("", 0) // waits for the patterns that Open loads in the background, whose allocations would be counted too
	return s
}

func routineOpens(s *Session) map[string]*intercept.Event {
	open := func(path string, flags int, exists bool) *intercept.Event {
		return &intercept.Event{Op: intercept.Open{Path: intercept.Path{Name: path, Exists: exists}, Flags: flags}}
	}
	return map[string]*intercept.Event{
		"project read":  open(s.workspace.Launch+"/src/Server/main.go", os.O_RDONLY, true),
		"project write": open(s.workspace.Launch+"/build/Main.o", os.O_WRONLY|os.O_CREATE, false),
		"library":       open("/usr/lib/x86_64-linux-gnu/libc.so.6", os.O_RDONLY, true),
		"missing":       open("/usr/local/include/stdio.h", os.O_RDONLY, false),
		"noise":         open("/proc/self/maps", os.O_RDONLY, true),
	}
}

// Matching ignores case, which copies a path that has a capital letter in it.
func TestRoutineOpensAllocateAtMostTwice(t *testing.T) {
	s := sessionWithoutDaemon(t)
	for name, ev := range routineOpens(s) {
		require.True(t, s.Decide(ev).Allows(), name)
		assert.LessOrEqual(t, testing.AllocsPerRun(100, func() { s.Decide(ev) }), 2.0, name)
	}
}

func BenchmarkRoutineOpen(b *testing.B) {
	s := sessionWithoutDaemon(b)
	for name, ev := range routineOpens(s) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				s.Decide(ev)
			}
		})
	}
}
