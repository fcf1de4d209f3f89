package world

import (
	"errors"
	"fmt"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

// startNetwork brings up loopback, the world's only interface, and lets its user bind port 53.
func startNetwork() error {
	up, err := unix.NewIfreq("lo")
	if err != nil {
		return err
	}
	up.SetUint16(unix.IFF_UP | unix.IFF_LOOPBACK | unix.IFF_RUNNING)
	return errors.Join(
		configureInterface(unix.SIOCSIFFLAGS, up),
		os.WriteFile("/proc/sys/net/ipv4/ip_unprivileged_port_start", []byte("0"), 0),
		unix.Sethostname([]byte("world")),
	)
}

// addAddress puts another IPv4 address on loopback, for a peer that must not look local.
func addAddress(address netip.Addr) error {
	if !address.Is4() {
		return fmt.Errorf("%s is not an IPv4 address", address)
	}
	alias, err := unix.NewIfreq(fmt.Sprintf("lo:%x", address.AsSlice()))
	if err != nil {
		return err
	}
	if err := errors.Join(alias.SetInet4Addr(address.AsSlice()), configureInterface(unix.SIOCSIFADDR, alias)); err != nil {
		return err
	}
	// With the default mask, loopback would answer for the address's whole network.
	return errors.Join(alias.SetInet4Addr([]byte{255, 255, 255, 255}), configureInterface(unix.SIOCSIFNETMASK, alias))
}

func configureInterface(request uint, settings *unix.Ifreq) error {
	socket, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(socket)
	return unix.IoctlIfreq(socket, request, settings)
}
