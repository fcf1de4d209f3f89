package release

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestFind(t *testing.T) {
	for line, want := range map[string]Release{
		"grith 0.3.4":                        "0.3.4",
		"grith 0.3.1 (grith-ref v0.3.2)":     "0.3.1",
		"my-port 1.0.3.2, for grith v0.3.3.": "0.3.3",
		"grith 0.3.40":                       "",
		"grith 10.3.2":                       "",
		"unknown":                            "",
	} {
		got, found := Find(line)
		assert.Equal(t, want, got, line)
		assert.Equal(t, want != "", found, line)
	}
}

func TestASpanIncludesBothEndsAndOnlyNarrows(t *testing.T) {
	var span Span
	assert.Equal(t, All(), span.Releases())
	require.NoError(t, span.Narrow("since", "0.3.2"))
	require.NoError(t, span.Narrow("until", "0.3.3"))
	require.NoError(t, span.Narrow("since", "0.3.1"))
	require.NoError(t, span.Narrow("until", "0.3.4"))
	assert.Equal(t, []Release{"0.3.2", "0.3.3"}, span.Releases())
	assert.ErrorContains(t, span.Narrow("since", "0.3.4"), "no release is both since 0.3.4 and until 0.3.3")
	assert.ErrorContains(t, span.Narrow("until", "0.4"), `"0.4" is not a release`)
}
