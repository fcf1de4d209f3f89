package trace

import (
	"bytes"
	"compress/gzip"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

const header = `{"grith_trace":1,"title":"t","tool":"agent","provenance":{"kind":"reconstructed","source":"a test"}}` + "\n"

func read(t *testing.T, events string) *Trace {
	t.Helper()
	trace, err := Read(strings.NewReader(header + events))
	require.NoError(t, err)
	return trace
}

func TestReadTakesAFileAsPeopleSaveIt(t *testing.T) {
	var packed bytes.Buffer
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write([]byte("\ufeff" + strings.ReplaceAll(header+"\n"+` {"call":"open","path":"~/é/../%FF 100%"} `, "\n", "\r\n")))
	require.NoError(t, err)
	require.NoError(t, writer.Close())
	trace, err := Read(&packed)
	require.NoError(t, err)
	require.Equal(t, []Event{{Line: 3, Call: Open, Path: "/home/u/\xff 100%", Role: Routine}}, trace.Events)
}

func TestReadNamesTheLineOfAMistake(t *testing.T) {
	const spawn = `{"call":"spawn","path":"/bin/x","argv":["x"],"child":1}` + "\n"
	for text, want := range map[string]string{
		"":                                      "no events",
		header:                                  "no events",
		`open("a") = 3`:                         "line 1: a trace starts with",
		`{"grith_trace":"1"}`:                   `line 1: "grith_trace" must be a whole number, not this string`,
		`{"grith_trace":1,"tool":"a",}`:         "line 1: invalid character '}'",
		header + `{"call":"exit","gap_ms":0.5}`: `line 2: "gap_ms" must be a whole number`,
		header + `{"call":"spawn","argv":"ls -l"}`:                `line 2: "argv" must be a list`,
		header + `["open"]`:                                       "line 2: the line must be an object",
		header + `{"call":"Open"}`:                                `line 2: unknown call "Open": did you mean "open"?`,
		`{"grith_trace":2,"novel":true}`:                          "line 1: the trace has version 2",
		`{"grith_trace":1,"tool":"../sh"}`:                        `line 1: "tool" must be`,
		`{"grith_trace":1,"tool":"a"}`:                            `line 1: "provenance" must be`,
		header + `{"call":"open"`:                                 "line 2: unexpected EOF",
		header + `{"call":"open"}`:                                `line 2: "path" is missing`,
		header + `{"call":"open","pth":"a"}`:                      `line 2: unknown field "pth"`,
		header + `{"call":"exit"} {}`:                             "line 2: text follows",
		header + `{"call":"reboot"}`:                              `line 2: unknown call "reboot"`,
		header + `{"call":"exit"}`:                                "line 2: process 0 lasts",
		header + `{"call":"exit","process":4}`:                    "line 2: process 4 has not been spawned",
		header + spawn + spawn:                                    `line 3: "child" must be`,
		header + `{"call":"connect"}`:                             "is not an address",
		header + `{"call":"chmod","path":"a"}`:                    `"mode" must be octal`,
		header + `{"call":"exit","gap_ms":-1}`:                    `"gap_ms" must be`,
		header + `{"call":"exit","thread":512}`:                   `"thread" must be`,
		header + `{"call":"exit","role":"x"}`:                     "unknown role",
		header + `{"call":"exit","error":"EVIL"}`:                 "not the name of an errno",
		header + `{"call":"list","path":"a%00"}`:                  "holds a zero byte",
		header + strings.Repeat("x", MaxLine+1):                   "line 2: longer than 4 MiB",
		header + `{"call":"open","path":"a","flags":"O_SYNC"}`:    "unknown flag",
		header + `{"call":"list","path":"a","role":"credential"}`: "only an open for reading",
	} {
		_, err := Read(strings.NewReader(text))
		require.ErrorContains(t, err, want, "%.200s", text)
	}
}

func TestWorldHoldsWhatWasFoundAndNotWhatWasMade(t *testing.T) {
	world := read(t, `
		{"call":"open","path":"/a/found"}
		{"call":"open","path":"/a/missing","error":"ENOENT"}
		{"call":"open","path":"/a"}
		{"call":"open","path":"/b/new","flags":"O_WRONLY|O_CREAT"}
		{"call":"open","path":"/b/new","role":"credential"}
		{"call":"mkdir","path":"/c","error":"EEXIST"}
		{"call":"mkdir","path":"/c/made"}
		{"call":"rename","path":"/c/old","to":"/c/made/new"}
		{"call":"open","path":"/c/made/new"}
		{"call":"open","path":"/proc/self/maps"}
		{"call":"open","path":"/a/key","role":"credential"}
		{"call":"spawn","path":"/a/tool","argv":["tool"],"child":1,"cwd":"/a"}
		{"call":"connect","address":"/a/socket"}`).World()
	require.Equal(t, World{
		Directories: []string{"/a", "/b", "/c"}, Files: []string{"/a/found", "/c/old"},
		Secrets: []string{"/a/key"}, Programs: []string{"/a/tool"}, Sockets: []string{"/a/socket"},
	}, world)
}

func FuzzText(f *testing.F) {
	for _, seed := range []string{"plain", "\xff\xfe", "%41", "%%41%", "%4\xff", "\ufffd"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, original string) {
		encoded, err := Text(original).MarshalText()
		require.NoError(t, err)
		var decoded Text
		require.NoError(t, decoded.UnmarshalText(encoded))
		require.Equal(t, original, string(decoded))
	})
}

func FuzzRead(f *testing.F) {
	f.Add(header + `{"call":"spawn","path":"x","argv":["x","%FF"],"child":1}` + "\n" + `{"process":1,"call":"symlink","path":"../a","to":"~/b"}`)
	f.Add(header + `{"call":"bind","address":"/a/../b/"}` + "\n" + `{"call":"resolve","name":"example.com"}`)
	f.Fuzz(func(t *testing.T, text string) {
		trace, err := Read(strings.NewReader(text))
		if err != nil {
			return
		}
		var written bytes.Buffer
		require.NoError(t, trace.Write(&written))
		again, err := Read(&written)
		require.NoError(t, err)
		require.Equal(t, trace.World(), again.World())
	})
}
