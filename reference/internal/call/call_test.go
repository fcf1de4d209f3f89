package call

import (
	"encoding/json"
	"testing"

	"github.com/google/uuid"
	"github.com/stretchr/testify/require"
)

func TestContextKeepsAPathThatIsNotUTF8(t *testing.T) {
	const path = "/srv/caf\xe9"
	sent := NewContext("supervisor", uuid.New(), Call{Type: FileRead, Path: path},
		Caller{PID: 7, Args: []string{"a", path}}.Arguments(&Call{Type: FileRead, Path: path}))
	sent.SourceTaint = TaintMedium
	text, err := json.Marshal(sent)
	require.NoError(t, err)

	var got Context
	require.NoError(t, json.Unmarshal(text, &got))
	require.NoError(t, got.Validate())
	require.Equal(t, sent.Call, got.Call)
	require.Equal(t, TaintMedium, got.SourceTaint)
	require.Equal(t, `FileRead(/srv/caf\xe9)`, got.Call.String())
	for _, arguments := range []Arguments{sent.Arguments, got.Arguments} {
		require.Equal(t, []string{"a", path}, arguments.Caller().Args)
		require.Equal(t, `{"path":"/srv/caf\udce9","pid":7}`, string(arguments.JSON("process_args", "process", "cwd")))
		require.EqualValues(t, 7, arguments.Caller().PID)
	}
}

func TestAnEmptyContextIsRefused(t *testing.T) {
	require.ErrorContains(t, new(Context).Validate(), "call_type")
	require.ErrorContains(t, json.Unmarshal([]byte(`{"source_taint":"Vast"}`), new(Context)), "Vast")
}

func FuzzParsedCallsSurviveTheirOwnJSON(f *testing.F) {
	for _, kind := range Types() {
		seed, err := json.Marshal(Call{Type: kind, Path: "/a\xff", Args: []string{"b"}, Source: "c", Port: 1, NewUID: -1})
		require.NoError(f, err)
		f.Add(seed)
	}
	f.Add([]byte(`{"type":"NetConnect","address":"a","port":65536}`))
	f.Add([]byte(`["FileRead"]`))
	f.Fuzz(func(t *testing.T, text []byte) {
		first, _, err := Parse(text)
		if err != nil {
			require.Zero(t, first)
			return
		}
		written, err := json.Marshal(first)
		require.NoError(t, err)
		second, _, err := Parse(written)
		require.NoError(t, err)
		require.Equal(t, first.String(), second.String())
	})
}
