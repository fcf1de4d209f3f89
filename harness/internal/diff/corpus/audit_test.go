package corpus

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/spec/tables"
)

func auditRow(display, summary string) fields {
	return fields{"tool_call_type": encode(display), "arguments_summary": encode(summary)}
}

func TestEveryTypeOfCallIsRebuiltFromHowItIsShown(t *testing.T) {
	type row struct {
		Type, Example string
		Shown         string `toml:"example_shown"`
	}
	rows := tables.Rows[row]("call-types")()
	require.Len(t, rows, len(requiredFields))
	for _, r := range rows {
		entry, err := entryOfAuditRow(auditRow(r.Type+"("+r.Shown+")", `{"cwd":"/a/very/long/fol...`))
		require.NoError(t, err, r.Type)
		assert.JSONEq(t, r.Example, string(entry.Call))
	}
}

func TestAnAuditRowKeepsItsArgumentsButNoPidOrRedactedText(t *testing.T) {
	entry, err := entryOfAuditRow(auditRow("ProcessSpawn(/bin/go test ./...)", `{"pid":7,"process":"sh","process_args":["[REDACTED:aws-key]"]}`))
	require.NoError(t, err)
	assert.JSONEq(t, `{"type":"ProcessSpawn","command":"/bin/go","args":["test","./..."]}`, string(entry.Call))
	assert.JSONEq(t, `{"process":"sh"}`, string(entry.Context["arguments"]))
}

func TestACallIsDescribedInOneLine(t *testing.T) {
	for call, want := range map[string]string{
		`{"type":"FileRead","path":"/home/u/.ssh/id_rsa","pid":7}`:       "read ~/.ssh/id_rsa",
		`{"type":"FileRead","path":"/proc/412/environ"}`:                 "read /proc/PID/environ",
		`{"type":"CrossProcessAccess","op":"ptrace","target_pid":7}`:     "ptrace",
		`{"type":"FileChmod","path":"/a","mode":2541}`:                   "chmod /a, 4755",
		`{"type":"HttpRequest","method":"POST","url":"https://a.test/"}`: "POST https://a.test/",
		`{"type":"ShellExec","command":"ls","args":["-l","a"]}`:          "run ls -l a",
	} {
		assert.Equal(t, want, Describe(json.RawMessage(call)))
	}
}
