package execcmd

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBriefDuration(t *testing.T) {
	for seconds, want := range map[int64]string{
		59: "59s", 60: "1m", 3599: "59m", 3*3600 + 5*60: "3h5m", 24*3600 - 1: "23h59m", 69 * 3600: "2d21h",
	} {
		assert.Equal(t, want, briefDuration(seconds))
	}
}

func TestGrouped(t *testing.T) {
	for n, want := range map[uint64]string{0: "0", 999: "999", 1000: "1,000", 12003045: "12,003,045"} {
		assert.Equal(t, want, grouped(n))
	}
}
