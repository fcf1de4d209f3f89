package daemon

import (
	"crypto/tls"
	"fmt"
	"net"
	"net/netip"
	"strconv"

	"grith-conformance/reference/internal/config"
)

// commandHost is where commands look for the daemon, whatever server.host says.
const commandHost = "127.0.0.1"

// URL is the address of the dashboard.
func (d *Daemon) URL() string { return d.cfg.Server.Origin() }

// ExposureWarning is what a user must be told before a daemon starts with these settings, if anything.
func ExposureWarning(settings config.Server) string {
	address, _ := netip.ParseAddr(settings.Host)
	if address.IsLoopback() || settings.Host == "localhost" || settings.TLS.CertPath != "" {
		return ""
	}
	return fmt.Sprintf("server.host is %q, which is not loopback, and [server.tls] is not set: traffic travels in plain text", settings.Host)
}

func (d *Daemon) listen() error {
	settings := d.cfg.Server
	var secure *tls.Config
	if settings.TLS.CertPath != "" {
		pair, err := tls.LoadX509KeyPair(d.cfg.Paths.Expand(settings.TLS.CertPath), d.cfg.Paths.Expand(settings.TLS.KeyPath))
		if err != nil {
			return fmt.Errorf("cannot use the certificate and key of [server.tls]: %w", err)
		}
		secure = &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}
	}
	for _, host := range []string{settings.Host, commandHost} {
		listener, err := net.Listen("tcp", net.JoinHostPort(host, strconv.Itoa(settings.Port)))
		if err != nil {
			return fmt.Errorf("%w (server.host and server.port set the address)", err)
		}
		if secure != nil {
			listener = tls.NewListener(listener, secure)
		}
		d.listeners = append(d.listeners, listener)
		if bound, ok := listener.Addr().(*net.TCPAddr); ok && (bound.IP.IsUnspecified() || bound.IP.String() == commandHost) {
			break
		}
	}
	return nil
}
