package intercept

import (
	"fmt"
	"os"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

const writeNew = unix.O_WRONLY | unix.O_CREAT | unix.O_TRUNC

// createEveryWay makes a file by each call that can, and prints what comes of writing to it.
func createEveryWay() error {
	write := func(fd uintptr, _ uintptr, errno unix.Errno) {
		if errno != 0 {
			fmt.Println(errno)
			return
		}
		_, err := unix.Write(int(fd), []byte("planted"))
		fmt.Println(err)
	}
	name := func(text string) *byte { return &[]byte(text + "\x00")[0] }
	here := unix.AT_FDCWD
	write(unix.Syscall(unix.SYS_CREAT, uintptr(unsafe.Pointer(name("creat"))), 0o400, 0))
	write(unix.Syscall(unix.SYS_OPEN, uintptr(unsafe.Pointer(name("open"))), writeNew, 0o400))
	write(unix.Syscall6(unix.SYS_OPENAT, uintptr(here), uintptr(unsafe.Pointer(name("openat"))), writeNew, 0o400, 0, 0))
	_, err := unix.Openat2(here, "openat2", &unix.OpenHow{Flags: writeNew, Mode: 0o400})
	fmt.Println(err)
	return nil
}

func init() { programs["create every way"] = createEveryWay }

func TestAFileThatIsCreatedEmptyCannotBeWritten(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.decide = func(event *Event) Verdict {
			if open, ok := event.Op.(Open); ok && open.Flags&unix.O_CREAT != 0 {
				return CreateEmpty(event)
			}
			return Allow()
		}
		assert.Equal(r, "bad file descriptor\nbad file descriptor\nbad file descriptor\noperation not permitted\n", r.play("create every way"))
		for _, name := range []string{"creat", "open", "openat"} {
			info, err := os.Stat(r.at(name))
			require.NoError(r, err)
			assert.Equal(r, [2]any{os.FileMode(0o400), int64(0)}, [2]any{info.Mode(), info.Size()}, name)
		}
	})
}
