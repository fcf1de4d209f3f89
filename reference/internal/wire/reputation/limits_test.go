package reputation

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"grith-conformance/spec/tables"
)

func TestTheLimitsAreThoseOfTheSpec(t *testing.T) {
	type limit struct {
		Name  string
		Value float64
	}
	assert.Equal(t, []limit{
		{"least-count", leastCount}, {"greatest-count", greatestCount}, {"heaviest-approval", heaviestApproval}, {"heaviest-denial", heaviestDenial},
	}, tables.Rows[limit]("learned-limits")())
}
