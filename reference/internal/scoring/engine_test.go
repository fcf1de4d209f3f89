package scoring

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

const perPhase = 3

// engineOf returns an engine with no meta-rules, whose filters give these scores.
func engineOf(scores []float64) *Engine {
	e := &Engine{thresholds: Thresholds{Allow: 3, Deny: 8}, usage: slices.Repeat([]*Usage{{}}, len(scores))}
	for i, score := range scores {
		fixed := func(*call.Context) filter.Result { return filter.Match("fixed", score, filter.Notice, "") }
		e.stages = append(e.stages, Stage{"fixed", filter.Phase(1 + i/perPhase), filter.Func(fixed)})
	}
	return e
}

func total(scores []float64) (sum float64) {
	for _, score := range scores {
		sum += score
	}
	return sum
}

func TestPropertiesOfThePipeline(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	stops := map[int]int{}
	for range 2000 {
		scores := make([]float64, 3*perPhase)
		for i := range scores {
			scores[i] = float64(random.IntN(16)-4) / 2 // halves add up exactly, and often land on a line
		}
		decision := engineOf(scores).Evaluate(new(call.Context))
		ran := len(decision.Results)
		stops[ran]++

		require.Equal(t, total(scores[:ran]), decision.Score, "the composite is the sum")
		require.Equal(t, decision.Score <= 3, decision.Action == Allow)
		require.Equal(t, decision.Score > 8, decision.Action == Deny)
		require.True(t, ran == len(scores) || decision.Action == Deny, "an early stop follows only a score above the line")
		for end := perPhase; end < ran; end += perPhase {
			require.LessOrEqual(t, total(scores[:end]), 8.0, "no phase follows a score above the line")
		}
		for phase := range slices.Chunk(scores, perPhase) {
			random.Shuffle(perPhase, func(i, j int) { phase[i], phase[j] = phase[j], phase[i] })
		}
		shuffled := engineOf(scores).Evaluate(new(call.Context))
		require.Equal(t, decision.Score, shuffled.Score, "order within a phase is irrelevant")
	}
	require.Len(t, stops, 3, "the pipeline ends after each whole phase, and nowhere else")
}

func TestAFilterThatPanicsCountsAsNoMatch(t *testing.T) {
	e := engineOf([]float64{1, 5, 2})
	e.stages[1].Filter = filter.Func(func(*call.Context) filter.Result { panic("made up") })
	decision := e.Evaluate(new(call.Context))
	require.Equal(t, 3.0, decision.Score)
	require.Equal(t, filter.Result{Filter: "fixed"}, decision.Results[1])
}

// optionsWith returns the default options with one rule file.
func optionsWith(tb testing.TB, name, text string) Options {
	tb.Setenv("HOME", tb.TempDir())
	cfg, dir := config.Default(), tb.TempDir()
	require.NoError(tb, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	return Options{Config: cfg, Files: rulefile.Loader{Sources: rulefile.Folder(dir), Report: func(fault rulefile.Fault) { tb.Error(fault.Text) }}}
}

func TestReadScreenKnowsTheUsersRules(t *testing.T) {
	screen := NewReadScreen(optionsWith(t, "allowlist.toml", `
		allow = [{ pattern = "*.txt" }]
		deny = [{ pattern = "*.csv", plugins = ["codex"] }]`))
	for path, want := range map[string]bool{
		"/srv/a.txt": false, "/etc/hosts": false, "/srv/a.csv": true, "/srv/a.tfstate": true, "/srv/token": true,
	} {
		require.Equal(t, want, screen.Worth(path), path)
	}
}
