package config

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"sync"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/spec/release"
	"grith-conformance/spec/tables"
)

func TestTheTableHasEveryKeyWithItsTypeAndInOrder(t *testing.T) {
	type key struct{ Key, Type string }
	types := map[reflect.Kind]string{
		reflect.Bool: "boolean", reflect.Int: "integer", reflect.Float64: "float", reflect.String: "string", reflect.Slice: "list",
	}
	var fields []key
	walk("", reflect.ValueOf(new(Config)).Elem(), func(name string, value reflect.Value) {
		fields = append(fields, key{name, types[value.Kind()]})
	})
	tables.Use(slices.Max(release.All()))
	defer tables.Use(release.First)
	assert.Equal(t, fields, tables.Rows[key]("config-keys")())
}

func TestDefaultFileSetsEveryKeyAndNoOther(t *testing.T) {
	var inFile, printed map[string]any
	require.NoError(t, toml.Unmarshal(defaultFile(), &inFile))
	require.NoError(t, toml.Unmarshal([]byte(Default().TOML()), &printed))
	assert.Equal(t, printed, inFile)
	assert.NoError(t, Default().Validate())
}

func TestEveryListedKeyIsASetting(t *testing.T) {
	keys := SettableKeys()
	for _, v := range slices.Concat(overrides(), switches()) {
		if v.Name != "GRITH_SUPERVISOR_MASS_DESTRUCTION_SIGNAL" {
			keys = append(keys, v.Key)
		}
	}
	for _, key := range keys {
		field, found := Default().field(key)
		require.True(t, found, key)
		assert.NotContains(t, []reflect.Kind{reflect.Struct, reflect.Slice}, field.Kind(), key)
	}
}

func TestPathsFollowTheirVariables(t *testing.T) {
	t.Setenv("HOME", "/h")
	t.Setenv("GRITH_CONFIG_DIR", "~/state")
	t.Setenv("XDG_CONFIG_HOME", "/xdg")
	paths, err := FindPaths()
	require.NoError(t, err)
	assert.Equal(t, "/h/.config/grith/config.toml", paths.UserConfig())
	assert.Equal(t, "/h/.config/grith/dashboard.pid", paths.PIDFile())
	assert.Equal(t, "/h/state/daemon.token", paths.DaemonToken())
	assert.Equal(t, "/xdg/grith/filters/allowlist.toml", paths.Allowlist())
}

func fileWith(t testing.TB, content string) string {
	path := filepath.Join(t.TempDir(), FileName)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestSetKeepsTheLayout(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"a line in its table":   {"[server]\nhost = 'a' # why\n", "[server]\nhost = \"b\" # why\n"},
		"a hash in the string":  {"[server]\nhost = \"a # \\\" b\"\n", "[server]\nhost = \"b\"\n"},
		"a dotted key":          {"server . \"host\" = \"a\"\n", "server . \"host\" = \"b\"\n"},
		"a table without it":    {"[server]\nport = 1\n[audit]\n", "[server]\nhost = \"b\"\nport = 1\n[audit]\n"},
		"a commented-out line":  {"[server]\n# host = \"a\"\n", "[server]\nhost = \"b\"\n# host = \"a\"\n"},
		"no table, no line end": {"[audit]", "[audit]\n\n[server]\nhost = \"b\"\n"},
		"only a sub-table":      {"[server.rate_limit]\n", "[server.rate_limit]\n\n[server]\nhost = \"b\"\n"},
		"CRLF":                  {"[server]\r\nport = 1\r\n", "[server]\r\nhost = \"b\"\r\nport = 1\r\n"},
	} {
		t.Run(name, func(t *testing.T) {
			path := fileWith(t, c.before)
			_, _, err := Set(path, "server.host", "b")
			require.NoError(t, err)
			after, _ := os.ReadFile(path)
			assert.Equal(t, c.after, string(after))
		})
	}
}

func TestSetLeavesAFileThatItCannotRewrite(t *testing.T) {
	const inline = "server = { host = \"a\" }\n"
	path := fileWith(t, inline)
	_, _, err := Set(path, "server.host", "b")
	require.ErrorContains(t, err, "by hand")
	after, _ := os.ReadFile(path)
	assert.Equal(t, inline, string(after))
}

func TestSetWritesThroughALink(t *testing.T) {
	target := fileWith(t, "")
	link := filepath.Join(t.TempDir(), FileName)
	require.NoError(t, os.Symlink(target, link))
	_, _, err := Set(link, "server.port", "7")
	require.NoError(t, err)
	after, _ := os.ReadFile(target)
	assert.Equal(t, "[server]\nport = 7\n", string(after))
}

func TestConcurrentEditsAreAllKept(t *testing.T) {
	const editors = 8
	path := fileWith(t, "")
	var group sync.WaitGroup
	for range editors {
		group.Go(func() { assert.NoError(t, Edit(path, func(c *Config) error { c.Server.Port++; return nil })) })
	}
	group.Wait()
	after, _ := os.ReadFile(path)
	assert.Contains(t, string(after), fmt.Sprint(Default().Server.Port+editors))
}

// FuzzSet checks that a value is either refused with the file untouched, or read back exactly.
func FuzzSet(f *testing.F) {
	f.Add("", "plain")
	f.Add("[server]\nhost = '''\nport = 1'''\n", "a\"\n[general]\x1b")
	f.Add("\uFEFF[[server]]\r\n", "\xff")
	f.Add("x = \"\"\"\n[server]\nhost = 1\n\"\"\"\n", "é")
	f.Fuzz(func(t *testing.T, content, value string) {
		path := fileWith(t, content)
		if _, _, err := Set(path, "server.host", value); err != nil {
			after, _ := os.ReadFile(path)
			require.Equal(t, content, string(after))
			return
		}
		c := Default()
		require.NoError(t, c.Overlay(path, func(string) {}))
		require.Equal(t, value, c.Server.Host)
	})
}

func BenchmarkLoad(b *testing.B) {
	b.Setenv("HOME", b.TempDir())
	for b.Loop() {
		if _, err := Load(Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
