package intercept

import (
	"os"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

func init() {
	programs["open repeatedly"] = func() error {
		for range rounds() {
			fd, err := unix.Open(os.Getenv("FILE"), unix.O_RDONLY, 0)
			if err != nil {
				return err
			}
			unix.Close(fd)
		}
		return nil
	}
}

func rounds() int {
	n, _ := strconv.Atoi(os.Getenv("ROUNDS"))
	return n
}

// allowAll keeps no record.
type allowAll struct{}

func (allowAll) Decide(*Event) Verdict { return Allow() }

func (allowAll) Exited(int) {}

// BenchmarkOpen measures interception alone, with no policy. The listener diverts the open of a device.
func BenchmarkOpen(b *testing.B) {
	for name, file := range map[string]string{"absolute": "$dir/a", "relative": "a", "symlink": "$dir/c", "device": "/dev/null"} {
		for _, way := range []string{"default", "ptrace"} {
			b.Run(name+"/"+way, func(b *testing.B) {
				r := newTrial(b, way == "ptrace")
				r.prepare("touch a; ln -s a c")
				r.handler = allowAll{}
				command := programCommand(b, "open repeatedly")
				command.Env = append(command.Env, "ROUNDS="+strconv.Itoa(b.N), "FILE="+os.Expand(file, func(string) string { return r.dir }))
				b.ReportAllocs()
				b.ResetTimer()
				status, output := r.run(command)
				require.Zero(b, status, output)
			})
		}
	}
}
