package rulefile

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/scoring/filter"
)

type schema struct {
	Rules []struct {
		filter.Finding
		Steps []struct {
			Name string `toml:"name" rule:"required"`
		} `toml:"steps"`
	} `toml:"rules" rule:"required"`
}

const entry = "[[rules]]\nid = 'a'\nscore = 1\nseverity = 'error'\nmessage = 'A'\n"

var kind = Kind[schema]{Name: "a.toml", BuiltIn: func() schema { return schema{} }}

func load(t *testing.T, text string) (rules schema, ok bool, warnings []string) {
	path := filepath.Join(t.TempDir(), kind.Name)
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	files := Loader{[]Source{Replacement(path)}, func(fault Fault) { warnings = append(warnings, fault.Text) }}
	files.ReportUnreadable()
	rules, ok = kind.Customised(files)
	return rules, ok, warnings
}

func TestFaultsNameTheirLine(t *testing.T) {
	for text, want := range map[string]string{
		"other = 1": `a.toml:1: missing key "rules"`,
		entry + "[[rules.steps]]\nname = 'a'\n" + entry + "[[rules.steps]]\n":               `a.toml:13: missing key "name"`,
		entry + "[[rules]]\nid = 'b'\nscore = 1\nseverity = 200\nmessage = 'B'\n":           `a.toml:9: "severity" must be a string`,
		"[[rules]]\nid = 'b'\nscore = 'high'\nseverity = 'error'\nmessage = 'B'\n":          "a.toml:3: want a number, not this string",
		"rules = [\n{id = 'a', score = 1, severity = 'error', message = 'A'},\n{id = 'b'}]": `a.toml:3: missing key "score"`,
		entry + "id = 'again'":             "a.toml:6: ",
		string(make([]byte, MaxMiB<<20+1)): "larger than 16 MiB",
	} {
		_, ok, warnings := load(t, text)
		require.False(t, ok, want)
		require.Len(t, warnings, 1)
		require.Contains(t, warnings[0], want)
	}
}

func FuzzAFileLoadsOrIsReported(f *testing.F) {
	for _, seed := range []string{entry, "\ufeff" + entry, "rules = [1]", "[rules]\n", "rules = [{}]", "[[rules.steps]]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		file, ok, warnings := load(t, text)
		require.True(t, ok || len(warnings) > 0)
		for _, rule := range file.Rules {
			require.LessOrEqual(t, rule.Severity, filter.Critical)
		}
	})
}
