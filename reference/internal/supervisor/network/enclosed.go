package network

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
)

const enclosedNoise = "a listener in a sandbox's own network"

// isEnclosed reports whether a socket lies in a network namespace of the tool's own in which only loopback is up, as a
// sandbox makes one. Nothing outside can reach a listener there.
func isEnclosed(ev *intercept.Event, socket intercept.Socket) (enclosed bool) {
	if sharesNamespace(ev, "net") {
		return false
	}
	err := onSocket(ev, socket, func(fd int) error {
		enclosed = inThreadsNamespace(ev, fd) && onlyLoopbackIsUp(ev, fd)
		return nil
	})
	return err == nil && enclosed
}

// inThreadsNamespace is false for a socket that was made before its thread moved, and so still faces the machine's network.
func inThreadsNamespace(ev *intercept.Event, socket int) bool {
	namespace, err := unix.IoctlRetInt(socket, unix.SIOCGSKNS)
	if err != nil {
		return false
	}
	defer unix.Close(namespace)
	var sockets, threads unix.Stat_t
	return unix.Fstat(namespace, &sockets) == nil && unix.Stat(procPath(ev, "ns/net"), &threads) == nil && sockets.Ino == threads.Ino
}

// onlyLoopbackIsUp goes by flags, since a loaded tunnel module puts an idle device into every namespace.
func onlyLoopbackIsUp(ev *intercept.Event, socket int) bool {
	devices, err := os.ReadFile(procPath(ev, "net/dev"))
	for line := range strings.Lines(string(devices)) {
		name, _, isDevice := strings.Cut(strings.TrimSpace(line), ":")
		if !isDevice {
			continue
		}
		device, err := unix.NewIfreq(name)
		if err != nil || unix.IoctlIfreq(socket, unix.SIOCGIFFLAGS, device) != nil || device.Uint16()&(unix.IFF_UP|unix.IFF_LOOPBACK) == unix.IFF_UP {
			return false
		}
	}
	return err == nil
}
