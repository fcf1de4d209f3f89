package trap

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"grith-conformance/spec/tables"
)

func TestTrapsTheSyscallsOfTheSpec(t *testing.T) {
	type row struct {
		Syscall string `toml:"syscall"`
		On      string `toml:"on"`
	}
	specified := tables.Rows[row]("syscalls")()
	var trapped []row
	for _, r := range Table {
		if r.Unjudged {
			continue
		}
		on := "all"
		if r.ARM64 == Absent {
			on = "x86_64"
		}
		trapped = append(trapped, row{r.Name, on})
	}
	assert.ElementsMatch(t, specified, trapped)
}
