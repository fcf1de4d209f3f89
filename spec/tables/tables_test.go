package tables

import (
	"io/fs"
	"net/netip"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// plain gives a value the Go types that the library would.
func plain(v value) any {
	switch {
	case v.isString():
		return v.text()
	case v[0] == '[':
		items := []any{}
		for item := range v.items() {
			items = append(items, plain(item))
		}
		return items
	case v[0] == '{':
		cells := map[string]any{}
		for name, cell := range v.cells() {
			cells[name] = plain(cell)
		}
		return cells
	case v == "true", v == "false":
		return v == "true"
	}
	if whole, err := strconv.ParseInt(string(v), 0, 64); err == nil {
		return whole
	}
	var number float64
	v.store(reflect.ValueOf(&number).Elem())
	return number
}

func assertReadsAsTheLibrary(t *testing.T, name, text string) {
	var want map[string]any
	require.NoError(t, toml.Unmarshal([]byte(text), &want), name)
	assert.Equal(t, want, plain(value("{"+text+"\n}")), name)
}

func TestEveryTableReadsAsInATOMLLibrary(t *testing.T) {
	names, err := fs.Glob(files, "*.toml")
	require.NoError(t, err)
	require.NotEmpty(t, names)
	for _, name := range names {
		assertReadsAsTheLibrary(t, name, string(must(files.ReadFile(name))))
		assert.NotEmpty(t, allRows(strings.TrimSuffix(name, ".toml")), name)
	}
}

func TestAwkwardValues(t *testing.T) {
	for _, text := range []string{
		`a = ""`, `a = ''`, `a = "\\"`, `a = "\\\"]"`, `a = 'c:\'`, `a = "\t\u00e9é"`, `a = '''it's'''`, `a = '''"a'''''`, "a = '''\nb'''",
		`a=[1,-2,1_000,0.5]`, `a = [[], ["}"], [{ b = "#" }]]`, "# it's\na = [ # [\n  true, # \"\n]# }\nb = 1#",
	} {
		assertReadsAsTheLibrary(t, text, text)
	}
}

func TestARowFillsAStruct(t *testing.T) {
	type Inner struct{ Port uint16 }
	type row struct {
		Inner
		Range  netip.Prefix `toml:"cidr,omitempty"`
		Score  *float64
		Nested []Inner
		Own    bool `toml:"-"`
	}
	var got row
	Decode(`{ port = 53, cidr = "10.0.0.0/8", score = 2, nested = [{ port = 1 }], own = true, other = "x" }`, reflect.ValueOf(&got).Elem())
	assert.Equal(t, row{Inner{53}, netip.MustParsePrefix("10.0.0.0/8"), new(2.0), []Inner{{1}}, false}, got)

	for _, bad := range []string{`{ port = 65536 }`, `{ port = "53" }`, `{ cidr = "x" }`, `{ nested = 1 }`, `{ cidr = "x }`} {
		assert.Panics(t, func() { Decode(bad, reflect.ValueOf(&got).Elem()) }, bad)
	}
}
