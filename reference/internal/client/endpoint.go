package client

import (
	"bytes"
	"context"
	"crypto/tls"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/wire/instance"
)

// endpoint is where a daemon is expected. Whatever server.host says, it listens on 127.0.0.1.
type endpoint struct {
	port      int
	url       string
	transport *http.Transport
}

const maxIdleConnections = 16

// locate prefers the pid file's port to the configured one, since the settings may have changed
// after the daemon started.
func locate(cfg *config.Config, record instance.Record) *endpoint {
	if record.Named() {
		return newEndpoint(record.Port, record.Identity.Certificate)
	}
	certificate := cfg.Server.TLS.CertPath
	if certificate != "" {
		certificate = cfg.Paths.Expand(certificate)
	}
	return newEndpoint(cfg.Server.Port, certificate)
}

func newEndpoint(port int, certificate string) *endpoint {
	address := fmt.Sprintf("127.0.0.1:%d", port)
	// The transport has no Proxy, so the token cannot leave the machine through HTTP_PROXY.
	e := &endpoint{port: port, url: "http://" + address, transport: &http.Transport{
		MaxIdleConnsPerHost: maxIdleConnections,
		IdleConnTimeout:     time.Minute,
		DisableCompression:  true,
		TLSNextProto:        map[string]func(string, *tls.Conn) http.RoundTripper{}, // no HTTP/2 to set up
	}}
	if certificate != "" {
		e.url = "https://" + address
		e.transport.TLSClientConfig = pinnedTo(certificate)
	}
	return e
}

var errUnclaimed = errors.New("what answers on the daemon's port is not this user's daemon")

// vouchedFor returns a transport whose connections are kept only if a daemon holds this
// user's lock. Anyone can take a free port, copy a health report and allow every call, also in
// the middle of a session.
func (e *endpoint) vouchedFor(paths config.Paths) http.RoundTripper {
	dial := func(ctx context.Context, network, address string) (net.Conn, error) {
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err == nil && !instance.IsClaimed(paths) {
			conn.Close()
			return nil, errUnclaimed
		}
		return conn, err
	}
	if strings.HasPrefix(e.url, "http://") {
		return &directTransport{dial: dial}
	}
	transport := e.transport.Clone()
	transport.DialContext = dial
	return transport
}

// pinnedTo accepts only a certificate that is in the file. It is usually issued for a public
// name, or self-signed, so the usual check of name and issuer could not pass on 127.0.0.1.
func pinnedTo(path string) *tls.Config {
	return &tls.Config{
		InsecureSkipVerify: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			text, err := os.ReadFile(path)
			if err != nil {
				return err
			}
			for block, rest := pem.Decode(text); block != nil; block, rest = pem.Decode(rest) {
				if block.Type == "CERTIFICATE" && bytes.Equal(block.Bytes, state.PeerCertificates[0].Raw) {
					return nil
				}
			}
			return errors.New("the server's certificate is not the one in " + path)
		},
	}
}
