package conformance

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const reference = "reference/internal/"

// forbidden maps a folder to those that nothing in it may import, even indirectly.
var forbidden = map[string][]string{
	"harness":                {"reference"},
	"harness/internal/cli":   {"harness/internal/dev"},
	"internal":               {"reference", "harness", "agents-sim"},
	"agents-sim":             {"reference", "harness"},
	"reference":              {"harness", "agents-sim"},
	reference + "plumbing":   inReference("call", "paths", "config", "profile", "wire", "scoring", "daemon", "intercept", "supervisor", "client"),
	reference + "call":       inReference("wire", "scoring", "daemon", "intercept", "supervisor", "client"),
	reference + "wire":       inReference("daemon", "intercept", "supervisor", "client"),
	reference + "supervisor": inReference("daemon"),
	reference + "scoring":    inReference("wire", "daemon", "intercept", "supervisor", "client"),
	reference + "intercept":  inReference("scoring", "daemon", "supervisor", "client", "config"),
	reference + "client":     inReference("daemon", "supervisor", "intercept"),
	reference + "daemon":     inReference("client", "supervisor", "intercept"),
}

func inReference(folders ...string) []string {
	for i := range folders {
		folders[i] = reference + folders[i]
	}
	return folders
}

func TestImportsPointOneWay(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, "./...").Output()
	require.NoError(t, err)
	within := func(path, folder string) bool { return strings.HasPrefix(path+"/", "grith-conformance/"+folder+"/") }
	checked := map[string]bool{}
	for line := range strings.Lines(string(listing)) {
		packages := strings.Fields(line)
		for folder, others := range forbidden {
			if !within(packages[0], folder) {
				continue
			}
			checked[folder] = true
			for _, dependency := range packages[1:] {
				if strings.Contains(dependency, "sqlite") && within(packages[0], "reference") {
					assert.True(t, folder == "reference" || folder == reference+"daemon", "%s links SQLite", packages[0])
				}
				for _, other := range others {
					assert.False(t, within(dependency, other), "%s imports %s", packages[0], dependency)
				}
			}
		}
	}
	assert.Len(t, checked, len(forbidden), "a folder named here does not exist")
}
