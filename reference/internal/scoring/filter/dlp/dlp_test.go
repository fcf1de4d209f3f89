package dlp

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"grith-conformance/reference/internal/scoring/rulefile"
)

func TestRedactMasksEveryMatch(t *testing.T) {
	key := "AKIA" + strings.Repeat("A", 16)
	assert.Equal(t, "[REDACTED:aws-key] db[REDACTED:url-credential]host [REDACTED:aws-key] \xff",
		Load(rulefile.Loader{}).Redact(key+" db://me:pw@host "+key+" \xff"))
}

func TestBuiltInPatternsCompile(t *testing.T) {
	gate := Load(rulefile.Loader{})
	assert.Len(t, gate.patterns, 11)
	for _, p := range gate.patterns {
		assert.NotNil(t, p.in(p.Keyword), p.ID)
	}
}
