package process

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// Listener is a process that holds a listening TCP socket.
type Listener struct {
	PID int
	// Name is the kernel's short name for it, and Program the file name of its executable, if that can be read.
	Name, Program string
}

// ListeningOn finds the process, among those that may be looked at, that a connection to a port of loopback reaches.
func ListeningOn(port int) (l Listener, found bool) {
	sockets := listeningSockets(port)
	if len(sockets) == 0 {
		return l, false
	}
	descriptors, _ := filepath.Glob("/proc/[0-9]*/fd/*")
	for _, descriptor := range descriptors {
		if target, _ := os.Readlink(descriptor); !slices.Contains(sockets, target) {
			continue
		}
		dir := filepath.Dir(filepath.Dir(descriptor))
		name, err := os.ReadFile(dir + "/comm")
		l.PID, _ = strconv.Atoi(filepath.Base(dir))
		l.Name = strings.TrimSpace(string(name))
		if program, err := os.Readlink(dir + "/exe"); err == nil {
			l.Program = filepath.Base(strings.TrimSuffix(program, " (deleted)"))
		}
		return l, err == nil
	}
	return l, false
}

// listeningSockets returns the sockets as the links in /proc/PID/fd spell them.
func listeningSockets(port int) (sockets []string) {
	const addressField, stateField, inodeField, listening = 1, 3, 9, "0A"
	// The tables spell an address as 32-bit words in the machine's byte order, which is little-endian wherever we run.
	local := []string{"0100007F", "00000000", "00000000000000000000000000000000", "00000000000000000000000001000000", "0000000000000000FFFF00000100007F"}
	for _, table := range []string{"/proc/net/tcp", "/proc/net/tcp6"} {
		text, _ := os.ReadFile(table)
		for line := range strings.Lines(string(text)) {
			fields := strings.Fields(line)
			if len(fields) <= inodeField || fields[stateField] != listening {
				continue
			}
			if address, onPort := strings.CutSuffix(fields[addressField], fmt.Sprintf(":%04X", port)); onPort && slices.Contains(local, address) {
				sockets = append(sockets, "socket:["+fields[inodeField]+"]")
			}
		}
	}
	return sockets
}
