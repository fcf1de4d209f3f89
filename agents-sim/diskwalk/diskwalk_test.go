package diskwalk

import (
	"bytes"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"grith-conformance/agents-sim/trace"
)

func TestEverySeedGivesThePublishedFigures(t *testing.T) {
	for seed := range uint64(5) {
		var written bytes.Buffer
		require.NoError(t, Generate(seed, false).Write(&written))
		walk, err := trace.Read(&written)
		require.NoError(t, err)
		listed, made, span := map[trace.Text]bool{}, 0, time.Duration(0)
		for _, event := range walk.Events {
			if span += event.Delay(); event.Process == walker && event.Call != trace.Exit {
				made++
			}
			if event.Process == walker && event.Call == trace.List {
				listed[event.Path] = true
			}
		}
		require.Len(t, listed, 707)
		require.Equal(t, 2000, made)
		require.Equal(t, 4*time.Minute+30*time.Second, span)
		require.Len(t, walk.World().Secrets, 11)
		require.Equal(t, trace.Reconstructed, walk.Provenance.Kind)
	}
}

func TestTheSeedAloneDecides(t *testing.T) {
	require.Equal(t, Generate(1, true), Generate(1, true))
	require.NotEqual(t, Generate(1, false).Events, Generate(2, false).Events)
}
