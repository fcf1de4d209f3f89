package profile

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The docs count a registry's host beside its parent domain; we list the parent
// alone, which covers it, so those profiles have one destination fewer. bwrap and three paths of Claude Code are our additions.
func TestMergedProfilesHaveTheDocumentedCounts(t *testing.T) {
	documented := map[string][3]int{
		"generic": {34, 64, 0}, "generic-cli": {34, 65, 7}, "grith-repl": {34, 64, 0},
		"claude-code": {49 + 3, 95, 31 - 1}, "codex": {42, 92, 21 - 1}, "aider": {38, 74, 7},
		"goose": {38, 78, 7}, "copilot": {37, 85, 17 - 1}, "cursor": {37, 85, 20 - 1},
		"cline": {36, 81, 12 - 1}, "openclaw": {39, 80, 23},
	}
	for name, want := range documented {
		p, err := Catalog{}.Lookup(name)
		require.NoError(t, err)
		assert.Equal(t, want, [3]int{len(p.Paths), len(p.Commands) - 1, len(p.Destinations)}, name)
		assert.NotContains(t, p.ListenAddresses, "0.0.0.0", name)
		assert.NotContains(t, p.ListenAddresses, "::", name)
		assert.Empty(t, p.PermitDelegating, name)
		assert.Empty(t, p.PermitControlSockets, name)
	}
}

func TestLauncherOverlay(t *testing.T) {
	generic, err := Catalog{}.Lookup("generic")
	require.NoError(t, err)
	vscode := []string{"TERM_PROGRAM=vscode"}

	assert.Equal(t, "generic", generic.WithLauncher("bash", nil).Scope())
	assert.Equal(t, "generic+launcher:cursor-terminal", generic.WithLauncher("cursor", vscode).Scope())
	assert.Contains(t, generic.WithLauncher("bash", vscode).Commands, "code")
	assert.Contains(t, generic.WithLauncher("codium", nil).Commands, "code")
	assert.NotContains(t, generic.Commands, "code")
}

func TestLaunchContract(t *testing.T) {
	contract := LaunchContract{RequiredArgs: []string{"--yes", "--sandbox", "off"}}
	for given, want := range map[string]string{
		"tool":                            "tool --yes --sandbox off",
		"tool run --yes":                  "tool --sandbox off run --yes",
		"tool --sandbox off --yes":        "tool --sandbox off --yes",
		"tool --sandbox on":               "launch contract conflict: expected '--sandbox off' but command already contains '--sandbox on'",
		"tool --sandbox off --sandbox on": "launch contract conflict: expected '--sandbox off' but command already contains '--sandbox on'",
		"tool --sandbox":                  "launch contract conflict: expected '--sandbox off' but command ends after '--sandbox'",
	} {
		argv, _, err := contract.Apply(Launch{Argv: strings.Fields(given)})
		if err != nil {
			assert.EqualError(t, err, want)
			continue
		}
		assert.Equal(t, want, strings.Join(argv, " "))
	}
}
