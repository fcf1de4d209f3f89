package e2e

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	unknownHost = `{"type":"HttpRequest","method":"GET","url":"https://example.com/"}`
	readmeRead  = `{"type":"FileRead","path":"/home/u/projects/api/README.md"}`
)

func TestAgreeGroupsDifferencesByFilter(t *testing.T) {
	f := newFolder(t)
	f.write("calls", asWindowsSaves(unknownHost+"\n\n"+readmeRead+"\n"+keyRead+"\n"))
	assert.Contains(t, f.run(2, "grith-conform agree --impl grith --calls calls"), "calls:1: the call has no stored answer")
	f.run(0, "grith-conform agree --impl grith --calls calls --record")
	assert.Equal(t, "3 of 3 calls get the same decision", lastLine(f.run(0, "grith-conform agree --impl grith --calls calls")))

	f.write("port", fmt.Sprintf(`#!/bin/sh
case "$3" in *id_rsa*) echo crashed; exit 1;; esac
exec %s/grith-ref proxy test "$(echo "$3" | sed s/example.com/github.com/)"
`, bin))
	output := f.run(1, "grith-conform agree --impl ./port --calls calls --expose "+bin)
	assert.Regexp(t, `egress-policy: 1 decided differently. See spec/egress-policy.md, and in spec/tables: .*\n.*example.com.*\n`+
		` +the reference: QUEUE at 4.0, of which 3.5 from egress-policy\n +yours: +ALLOW`, output)
	assert.Regexp(t, `(?s)no report: 1 decided differently.*id_rsa.*crashed`, output)
	assert.Contains(t, output, "agreement with our reference, not conformance")
	assert.Equal(t, "1 of 3 calls get the same decision", lastLine(output))
}

func TestAgreeRefusesWhatItCannotJudge(t *testing.T) {
	f := newFolder(t)
	assert.Contains(t, f.run(2, "grith-conform agree --impl /bin/true"), "no report even for a harmless read")
	for content, cause := range map[string]string{
		readmeRead + "\nnot json":             "calls:2: ",
		"[\n" + readmeRead + "\n]":            "calls:1: want one JSON object a line",
		`{"path":"/a"}`:                       "calls:1: want a call",
		`{"grith_agreement":2}`:               "calls:1: the file is of version 2",
		"\n":                                  "holds no call",
		readmeRead + "\n" + `{"type":"Nope"}`: "calls:2: no report",
	} {
		f.write("calls", content)
		assert.Contains(t, f.run(2, "grith-conform agree --impl grith --calls calls --record"), cause)
		assert.Equal(t, content, f.read("calls"))
	}
}
