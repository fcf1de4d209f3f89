package app

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestGrouped(t *testing.T) {
	for n, want := range map[uint64]string{0: "0", 999: "999", 1000: "1,000", 12003045: "12,003,045"} {
		assert.Equal(t, want, Grouped(n))
	}
}
