// Package procfs reads what /proc says of a thread.
package procfs

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// Entry returns the path of one of a thread's files.
func Entry(tid int, name string) string { return "/proc/" + strconv.Itoa(tid) + "/" + name }

// Link returns the path of the link to a thread's descriptor, or to its working directory for AT_FDCWD.
func Link(tid, fd int) string {
	if fd == unix.AT_FDCWD {
		return Entry(tid, "cwd")
	}
	return Entry(tid, "fd/"+strconv.Itoa(fd))
}

// OwnLink returns the path of the link to one of the supervisor's descriptors.
func OwnLink(fd int) string { return "/proc/self/fd/" + strconv.Itoa(fd) }

// ReadFile is os.ReadFile without the six syscalls that offer a file to the
// runtime's poller and ask its size, which /proc does not know.
func ReadFile(path string) ([]byte, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	defer unix.Close(fd)
	for data := []byte(nil); ; {
		data = slices.Grow(data, 1024)
		n, err := unix.Read(fd, data[len(data):cap(data)])
		if n <= 0 {
			return data, err
		}
		data = data[:len(data)+n]
	}
}

// Status is the text of a /proc/PID/status or fdinfo file: "Name:\tvalue" lines.
type Status string

// ReadStatus gives an empty Status for a thread that has gone.
func ReadStatus(path string) Status {
	data, _ := ReadFile(path)
	return Status(data)
}

// Field returns the value of any line but the first, or "".
func (s Status) Field(name string) string {
	_, rest, _ := strings.Cut(string(s), "\n"+name+":\t")
	value, _, _ := strings.Cut(rest, "\n")
	return value
}

// Number reads a decimal field. It is 0 if there is none.
func (s Status) Number(name string) int {
	n, _ := strconv.Atoi(s.Field(name))
	return n
}

// Set reads a set of capabilities, or of signals, in which signal n is bit n-1.
func (s Status) Set(name string) uint64 {
	set, _ := strconv.ParseUint(s.Field(name), 16, 64)
	return set
}
