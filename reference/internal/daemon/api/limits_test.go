package api

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"grith-conformance/reference/internal/plumbing/jsonvalue"
	"grith-conformance/spec/tables"
)

func TestTheLimitsAreThoseOfTheSpec(t *testing.T) {
	type limit struct {
		Name  string
		Value float64
	}
	assert.Equal(t, []limit{
		{"body-bytes", MaxBodyBytes}, {"nesting", jsonvalue.MaxDepth}, {"header-bytes", maxHeaderBytes},
		{"request-seconds", readTimeout.Seconds()}, {"backlog-frames", backlog},
	}, tables.Rows[limit]("api-limits")())
}
