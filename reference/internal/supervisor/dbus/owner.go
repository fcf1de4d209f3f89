package dbus

import (
	"net"
	"time"

	wire "github.com/godbus/dbus/v5"
)

// Owner asks the bus at socket for the unique name of a service's connection, and gives "" if there is none. It asks
// on a connection of its own, since a client can send itself anything on the one that is relayed.
func Owner(socket, service string) (unique string) {
	const patience = 5 * time.Second
	conn, err := net.DialTimeout("unix", socket, patience)
	if err != nil {
		return ""
	}
	defer conn.Close()
	bus, err := wire.NewConn(conn)
	if err != nil {
		return ""
	}
	defer bus.Close()
	if conn.SetDeadline(time.Now().Add(patience)) != nil || bus.Auth(nil) != nil || bus.Hello() != nil {
		return ""
	}
	_ = bus.BusObject().Call(busName+".GetNameOwner", 0, service).Store(&unique) // nobody owns the name
	return unique
}
