package memory

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhatASessionRemembersIsBounded(t *testing.T) {
	var m Memory
	for i := range 3 * recentLimit {
		m.ClaimTemporary(fmt.Sprint("/tmp/", i))
	}
	assert.LessOrEqual(t, len(m.temporary.noted), recentLimit)
	assert.True(t, m.InTemporary(fmt.Sprint("/tmp/", 3*recentLimit-1, "/x")))
}
