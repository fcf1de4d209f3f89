package canary

import (
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/scoring/rulefile"
)

func TestRegistriesThatShareAFileLoseNothing(t *testing.T) {
	path := filepath.Join(t.TempDir(), "canaries.toml")
	var adders sync.WaitGroup
	for i := range 8 {
		adders.Go(func() {
			_, err := Load(rulefile.Loader{}, path).Add("label", fmt.Sprint("value-", i))
			assert.NoError(t, err)
		})
	}
	adders.Wait()
	tokens, err := Load(rulefile.Loader{}, path).Tokens()
	require.NoError(t, err)
	assert.Len(t, tokens, 8)
}

func TestDamageIsReportedOnceAndKeepsTheLastGoodTokens(t *testing.T) {
	path := filepath.Join(t.TempDir(), "canaries.toml")
	warnings := 0
	registry := Load(rulefile.Loader{Report: func(rulefile.Fault) { warnings++ }}, path)
	token, err := registry.Add("label", "value")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(path, []byte("[[tokens"), 0o600))
	for range 2 {
		tokens, err := registry.Tokens()
		assert.Error(t, err)
		assert.Equal(t, []Token{token}, tokens)
	}
	assert.Equal(t, 1, warnings)
}

func TestTheNumberOfAddedTokensIsBounded(t *testing.T) {
	registry := Load(rulefile.Loader{}, filepath.Join(t.TempDir(), "canaries.toml"))
	require.NoError(t, registry.save(make([]Token, MaxSaved-1)))
	_, err := registry.Add("label", "value")
	require.NoError(t, err)
	_, err = registry.Add("label", "value")
	assert.ErrorIs(t, err, ErrFull)
}
