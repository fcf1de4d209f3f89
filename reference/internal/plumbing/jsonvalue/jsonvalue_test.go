package jsonvalue

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func TestSyntaxErrorsGiveCauseAndPlace(t *testing.T) {
	for text, want := range map[string]string{
		"not json":   "expected ident at line 1 column 2",
		"":           "EOF while parsing a value at line 1 column 0",
		"{":          "EOF while parsing an object at line 1 column 1",
		"{} x":       "trailing characters at line 1 column 4",
		`{"a": nul}`: "expected ident at line 1 column 10",
		"{'a':1}":    "at line 1 column 2",
		"[1\n 2]":    "at line 2 column 2",
		`{"a" 1}`:    "at line 1 column 6",
	} {
		_, err := Parse([]byte(text))
		require.ErrorContains(t, err, want, text)
	}
}

func TestNestingLimit(t *testing.T) {
	nested := func(depth int) []byte { return []byte(strings.Repeat("[", depth) + strings.Repeat("]", depth)) }
	_, err := Parse(nested(MaxDepth))
	require.NoError(t, err)
	_, err = Parse(nested(MaxDepth + 1))
	require.ErrorContains(t, err, "recursion limit")
}

func TestAShortTextCannotStandForMuchMemory(t *testing.T) {
	for item, count := range map[string]int{"{},": maxContainers, "0,": maxTokens} {
		require.ErrorIs(t, Decode([]byte("["+strings.Repeat(item, count)+"0]"), new(any)), ErrTooMany)
	}
}

func TestOutputIsCanonical(t *testing.T) {
	value, err := Parse([]byte(` {"b": 1, "a": [true, null, "<\u00e9\/\u0001\t\ud83d\ude00\udcff>"], "b": 2.50} `))
	require.NoError(t, err)
	require.Equal(t, `{"a":[true,null,"<é/\u0001\t😀\udcff>"],"b":2.50}`, string(Append(nil, value)))
}

func FuzzAnyBytesSurviveAsAString(f *testing.F) {
	for _, seed := range []string{"", "/a/é", "\xff\xfe", "\xed\xb3\xbf", `\udcff`, "\"\\\n\x00", "\ufffd"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		encoded := AppendString(nil, text)
		require.True(t, json.Valid(encoded) && utf8.Valid(encoded))
		decoded, err := Parse(encoded)
		require.NoError(t, err)
		require.Equal(t, text, decoded)
	})
}

func FuzzParseAgreesWithTheStandardLibrary(f *testing.F) {
	for _, seed := range []string{`{"a":[1,-2.5e3,"\u00e9\n"],"b":{}}`, `[1,]`, `nul`, `-`, `1.`, `"\u12"`, `{"a":1 "b":2}`, "[]\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		got, err := Parse(text)
		if !utf8.Valid(text) || bytes.Contains(bytes.ToLower(text), []byte(`\ud`)) || len(text) > MaxDepth {
			return // raw bytes, surrogates and depth are where the two differ on purpose
		}
		require.Equal(t, json.Valid(text), err == nil, "%v", err)
		if err == nil {
			var want any
			decoder := json.NewDecoder(bytes.NewReader(text))
			decoder.UseNumber()
			require.NoError(t, decoder.Decode(&want))
			require.Equal(t, want, got)
		}
	})
}
