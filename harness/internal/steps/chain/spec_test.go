package chain

import (
	"cmp"
	"encoding/json"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/spec/tables"
)

func TestTheWorkedExampleOfTheSpec(t *testing.T) {
	page, err := os.ReadFile("../../../../spec/audit.md")
	require.NoError(t, err)
	var record Record
	require.NoError(t, json.Unmarshal(regexp.MustCompile("(?s)```json\n(.*?)```").FindSubmatch(page)[1], &record))
	require.NoError(t, Verify([]Record{record}))

	forms := regexp.MustCompile("(?s)With `hash_version` (\\d), the hash is `(\\w+)`, that of:\n\n```text\n(.*?)```").FindAllStringSubmatch(string(page), -1)
	require.Len(t, forms, 3)
	for _, form := range forms {
		version, shownHash, shownText := form[1], form[2], form[3]
		record["hash_version"], _ = strconv.ParseFloat(version, 64)
		hash, err := record.Hash()
		require.NoError(t, err)
		assert.Equal(t, hash, shownHash, "form %s", version)
		assert.Equal(t, hash, digest(strings.NewReplacer("\n", "", "␟", "\x1f", "␞", "\x1e").Replace(shownText)), "the text of form %s", version)
	}
}

type hashedField struct{ Name, Part, Kind, Key string }

// byTheTable makes an object in which every field of a part has a value of its own, and the text that the spec's table
// says is hashed for it.
func byTheTable(part string) (object map[string]any, text string) {
	object = map[string]any{}
	samples := map[string]struct {
		value   any
		spelled string
	}{
		"time": {"2026-08-24T11:14:23.4819+02:00", "2026-08-24T09:14:23.481900+00:00"}, "integer": {3.0, "3"},
		"float": {-1.5, "bff8000000000000"}, "flag": {true, "1"},
	}
	for _, f := range tables.Rows[hashedField]("audit-hash-fields")() {
		if f.Part != part {
			continue
		}
		key := cmp.Or(f.Key, f.Name[strings.Index(f.Name, ".")+1:])
		switch f.Kind {
		case "text":
			object[key], text = f.Name, text+plain(f.Name, f.Name)
		case "map":
			object[key], text = map[string]any{"k": -1.5}, text+plain(f.Name+".len", "1")+plain("fs.key", "k")+plain("fs.score", samples["float"].spelled)
		case "list":
			inner, innerText := byTheTable(f.Name)
			object[key], text = []any{inner}, text+plain(f.Name+".len", "1")+innerText
		case "section":
			text += plain(f.Name+".present", "1")
			fallthrough
		case "group":
			inner, innerText := byTheTable(f.Name)
			object[key], text = inner, text+innerText
		default:
			object[key], text = samples[f.Kind].value, text+plain(f.Name, samples[f.Kind].spelled)
		}
	}
	return object, text
}

func plain(name, value string) string {
	return name + "\x1f+" + strconv.Itoa(len(value)) + "\x1f" + value + "\x1e"
}

func TestTheSpecsTableGivesEveryFieldInOrder(t *testing.T) {
	record, recordText := byTheTable("record")
	metadata, metadataText := byTheTable("analytics_metadata")
	record["analytics_metadata"] = metadata
	second := digest("grith-audit-record-v2\x1e" + recordText)
	hash, err := Record(record).Hash()
	require.NoError(t, err)
	assert.Equal(t, digest("grith-audit-record-v3\x1e"+plain("v2_canonical_digest", second)+plain("analytics_metadata.present", "1")+metadataText), hash)
}
