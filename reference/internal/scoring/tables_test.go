package scoring

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
	"grith-conformance/spec/tables"
)

// These tests cover the parts of the specification that the reference holds as code.

func TestTheFiltersRunAsTheTableSays(t *testing.T) {
	type row struct {
		Name  string
		Phase filter.Phase
	}
	options := Options{Config: &config.Config{}}
	var listed []row
	for _, stage := range New(options).list(options) {
		listed = append(listed, row{stage.Name, stage.Phase})
	}
	assert.Equal(t, tables.Rows[row]("filters")(), listed)
}

var callTypes = tables.Rows[struct {
	Type        call.Type
	Fields      []string
	PrimaryPath string `toml:"primary_path"`
	Touches     []string
	Example     string
}]("call-types")

func TestCallsHaveTheFieldsAndPathsOfTheTable(t *testing.T) {
	var types []call.Type
	for _, row := range callTypes() {
		types = append(types, row.Type)
		c, _, err := call.Parse([]byte(row.Example))
		require.NoError(t, err)

		written, err := json.Marshal(c)
		require.NoError(t, err)
		var object map[string]any
		require.NoError(t, json.Unmarshal(written, &object))
		assert.ElementsMatch(t, append([]string{"type"}, row.Fields...), slices.Collect(maps.Keys(object)))
		text := func(field string) string {
			value, _ := object[field].(string)
			return value
		}

		primary, _ := c.PrimaryPath()
		assert.Equal(t, text(row.PrimaryPath), primary, row.Type)

		var touches []pathname.Access
		for _, touch := range row.Touches {
			operation, field, _ := strings.Cut(touch, " ")
			touches = append(touches, pathname.Access{Path: text(field), Operation: pathname.Operation(operation)})
		}
		assert.Equal(t, touches, pathname.Accesses(&c), row.Type)
	}
	assert.Equal(t, call.Types(), types)
}

// Each field of each type is left out, and given each kind of value and the numbers on both sides of every limit.
func TestTheSchemaAcceptsExactlyTheCallsThatTheReferenceDoes(t *testing.T) {
	schema, err := jsonschema.NewCompiler().Compile("../../../spec/schemas/call.schema.json")
	require.NoError(t, err)
	accepted := func(text string) bool {
		value, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
		require.NoError(t, err)
		_, _, refusal := call.Parse([]byte(text))
		assert.Equal(t, refusal == nil, schema.Validate(value) == nil, text)
		return refusal == nil
	}
	values := strings.Fields(`null true "" "a" [] ["a"] [1] [null] {} 0 -1 1.5 65535 65536 4294967295 4294967296
		9223372036854775807 9223372036854775808 -9223372036854775808 -9223372036854775809 18446744073709551615 18446744073709551616`)
	for _, value := range values {
		assert.False(t, accepted(value))
	}
	for _, row := range callTypes() {
		assert.True(t, accepted(row.Example))
		for _, key := range append([]string{"type", "extra"}, row.Fields...) {
			for _, value := range append([]string{"absent"}, values...) {
				var object map[string]json.RawMessage
				require.NoError(t, json.Unmarshal([]byte(row.Example), &object))
				if object[key] = json.RawMessage(value); value == "absent" {
					delete(object, key)
				}
				text, err := json.Marshal(object)
				require.NoError(t, err)
				accepted(string(text))
			}
		}
	}
}
