package conformance

import (
	"maps"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheArchitecturePageShowsTheImports(t *testing.T) {
	page, err := os.ReadFile("docs/architecture.md")
	require.NoError(t, err)
	shown := map[string]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `(\\w+)` \\|[^|\n]*\\|([^|\n]*)\\|$").FindAllStringSubmatch(string(page), -1) {
		shown[row[1]] = strings.TrimSpace(strings.ReplaceAll(row[2], "`", ""))
	}

	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./"+reference+"...").Output()
	require.NoError(t, err)
	imports := map[string]map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		folders := regexp.MustCompile(reference+`(\w+)`).FindAllStringSubmatch(line, -1)
		own := folders[0][1]
		if imports[own] == nil {
			imports[own] = map[string]bool{}
		}
		for _, folder := range folders {
			imports[own][folder[1]] = true
		}
		delete(imports[own], own)
	}
	actual := map[string]string{}
	for folder, others := range imports {
		actual[folder] = strings.Join(slices.Sorted(maps.Keys(others)), ", ")
	}
	assert.Equal(t, actual, shown)
}
