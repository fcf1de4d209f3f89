package intercept

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func kernelAtLeast(major, minor int) bool {
	var name unix.Utsname
	var hasMajor, hasMinor int
	if unix.Uname(&name) == nil {
		_, _ = fmt.Sscanf(unix.ByteSliceToString(name.Release[:]), "%d.%d", &hasMajor, &hasMinor)
	}
	return hasMajor > major || hasMajor == major && hasMinor >= minor
}

// checkKernel asks for the newest thing that interception needs, mount ids from statx, and for the one call that a
// container may forbid while it allows ptrace.
func checkKernel() error {
	if !kernelAtLeast(5, 8) {
		return errors.New("supervision needs Linux 5.8 or newer")
	}
	if _, err := unix.PidfdGetfd(-1, 0, 0); !errors.Is(err, unix.EBADF) {
		return fmt.Errorf("pidfd_getfd: %w (in Docker, add --cap-add SYS_PTRACE)", err)
	}
	return nil
}

// canNotify reports whether user notification is worth using: before its
// synchronous wake-up it is no faster than ptrace.
func canNotify() bool { return canRestartInterrupted && kernelAtLeast(6, 6) }

// PtraceScope returns the kernel's restriction of ptrace, or "" where it has none.
func PtraceScope() string {
	scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	return strings.TrimSpace(string(scope))
}

// explainRefusal adds the likely remedy to an error from starting a trace.
func explainRefusal(err error) error {
	if !errors.Is(err, unix.EPERM) {
		return err
	}
	if scope := PtraceScope(); scope != "" && scope != "0" {
		return fmt.Errorf("ptrace: %w (kernel.yama.ptrace_scope is %s: starting a program needs at most 1 and attaching needs 0, or else CAP_SYS_PTRACE)", err, scope)
	}
	return fmt.Errorf("ptrace: %w (the process may have a tracer already or belong to another user, or a container may forbid ptrace)", err)
}
