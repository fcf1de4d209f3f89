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
	// These are trapped only to hide the DNS relay, and are never judged.
	specified := []row{{"recvfrom", "all"}, {"recvmsg", "all"}, {"recvmmsg", "all"}}
	specified = append(specified, tables.Rows[row]("syscalls")()...)
	var trapped []row
	for _, r := range Table {
		on := "all"
		if r.ARM64 == Absent {
			on = "x86_64"
		}
		trapped = append(trapped, row{r.Name, on})
	}
	assert.ElementsMatch(t, specified, trapped)
}
