package agree

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"grith-conformance/spec/release"
)

func TestAnAnswerIsStoredOnlyWhereItChanges(t *testing.T) {
	var c Case
	decisions := []string{"DENY", "QUEUE", "QUEUE", "DENY"}
	for i, r := range release.All() {
		c.store(r, &Answer{Decision: decisions[i]})
	}
	for i, r := range release.All() {
		assert.Equal(t, decisions[i], c.answerIn(r).Decision, r)
	}
	assert.Len(t, c.Since, 2)
}
