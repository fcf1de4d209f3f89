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
