package agree

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestEveryFilterHasItsTablesNamed(t *testing.T) {
	require.Len(t, filterPages(), 18)
	for _, filter := range filterPages() {
		assert.Regexp(t, `^spec/\S+\.md, and in spec/tables: \w`, guide(filter.Name))
	}
}
