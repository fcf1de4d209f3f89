package steps

import (
	"bufio"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"os"
	"strconv"
	"time"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/world/process"
)

var connectionSteps = []Definition{
	{"I send GET {word} from another machine", spec.Daemon, "From and to an address of the world's own that is not loopback.", sendFromAfar},
	{"a certificate in {string} with its key in {string}", spec.Daemon, "Self-signed, for 127.0.0.1.", plantCertificate},
	{"I send GET {word} over TLS", spec.Daemon, "Trusting only that certificate, and waiting for the port to open.", sendOverTLS},
	{"{int} (client sends|clients send) {string} and (stalls|stall)", spec.Daemon, "Each opens a connection, writes the bytes, and sends no more.", stallClients},
	{"the stalled client gets the status {int}", spec.Daemon, "The one that connected last.", checkStalledStatus},
	{"the daemon hangs up on them", spec.Daemon, "Waits until it has closed each stalled connection.", awaitHangUps},
	{"the daemon admits {int} requests a second to {word} {word}", spec.Daemon,
		"After a quiet second, that many pass the rate limit and the next gets 429, which becomes the response.",
		func(s *Scenario, limit int, method, path string) error {
			return checkRateLimit(s, limit, method, path, "")
		}},
	{"the daemon admits {int} requests a second to {word} {word} with {json}", spec.Daemon, "The same, with a JSON body.", checkRateLimit},
}

type connections struct {
	trusted *x509.CertPool
	stalled []net.Conn
}

// getOver makes one request on a connection, and closes it.
func (s *Scenario) getOver(connection net.Conn, path string) error {
	defer connection.Close()
	request, err := http.NewRequestWithContext(s.ctx, http.MethodGet, "http://"+s.Address()+path, nil)
	if err != nil {
		return err
	}
	request.Header = s.headerFor(path)
	if err := errors.Join(connection.SetDeadline(s.waitUntil()), request.Write(connection)); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(connection), request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, process.OutputLimit))
	s.receive(drive.Response{Status: response.StatusCode, Header: response.Header, Body: string(body)})
	s.Note(func() string {
		return fmt.Sprintf("> GET %s\n< %d %s", path, response.StatusCode, drive.Excerpt(string(body)))
	})
	return err
}

func sendFromAfar(s *Scenario, path string) error {
	// A connection to one of the machine's own addresses also comes from it.
	address := netip.MustParseAddr("192.0.2.10")
	if err := s.World.AddAddress(address); err != nil {
		return err
	}
	connection, err := net.Dial("tcp", net.JoinHostPort(address.String(), strconv.Itoa(s.World.Port)))
	if err != nil {
		return err
	}
	return s.getOver(connection, path)
}

func plantCertificate(s *Scenario, certificatePath, keyPath string) error {
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return err
	}
	template := &x509.Certificate{
		NotBefore: time.Now().Add(-time.Hour), NotAfter: time.Now().Add(time.Hour),
		IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)},
	}
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	private, keyErr := x509.MarshalPKCS8PrivateKey(key)
	if err := errors.Join(certificateErr, keyErr); err != nil {
		return err
	}
	certificateText := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	state := stateOf[connections](s)
	state.trusted = x509.NewCertPool()
	state.trusted.AppendCertsFromPEM(certificateText)
	return errors.Join(
		s.plantFile(certificatePath, string(certificateText), 0),
		s.plantFile(keyPath, string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: private})), 0o600),
	)
}

func sendOverTLS(s *Scenario, path string) error {
	dialer := tls.Dialer{Config: &tls.Config{RootCAs: stateOf[connections](s).trusted}}
	return s.eventually(func() error {
		connection, err := dialer.DialContext(s.ctx, "tcp", s.Address())
		if err != nil {
			return err
		}
		return drive.GiveUp(s.getOver(connection, path))
	})
}

func stallClients(s *Scenario, count int, _, text string) error {
	state := stateOf[connections](s)
	for range count {
		connection, err := net.Dial("tcp", s.Address())
		if err != nil {
			return err
		}
		state.stalled = append(state.stalled, connection)
		if _, err := io.WriteString(connection, text); err != nil {
			return err
		}
	}
	return nil
}

var errNoStalledClient = errors.New("no client has stalled")

func checkStalledStatus(s *Scenario, want int) error {
	stalled := stateOf[connections](s).stalled
	if len(stalled) == 0 {
		return errNoStalledClient
	}
	connection := stalled[len(stalled)-1]
	if err := connection.SetReadDeadline(s.waitUntil()); err != nil {
		return err
	}
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	return compareInt("the status", response.StatusCode, "is", want)
}

func awaitHangUps(s *Scenario) error {
	stalled := stateOf[connections](s).stalled
	if len(stalled) == 0 {
		return errNoStalledClient
	}
	deadline := s.waitUntil()
	for i, connection := range stalled {
		if err := connection.SetReadDeadline(deadline); err != nil {
			return err
		}
		// A reset is as much a hang-up as the end of the stream.
		if _, err := io.Copy(io.Discard, connection); errors.Is(err, os.ErrDeadlineExceeded) {
			return timescale.Missed(fmt.Errorf("stalled connection %d is still open after %v", i+1, timescale.Stretch(s.patience)))
		}
	}
	return nil
}

func checkRateLimit(s *Scenario, limit int, method, path, body string) error {
	const window = time.Second
	for s.ctx.Err() == nil {
		time.Sleep(window + window/20)
		start, admitted := time.Now(), 0
		for ; admitted <= limit; admitted++ {
			if err := s.request(method, path, body); err != nil {
				return err
			}
			if stateOf[exchanges](s).responses[0].Status == http.StatusTooManyRequests {
				break
			}
		}
		// A burst that a slow machine spread over more than a window shows nothing.
		if admitted < limit || time.Since(start) < window {
			return compareInt("the number of requests admitted before the first 429", admitted, "is", limit)
		}
	}
	return fmt.Errorf("%d requests never fitted into one second", limit+1)
}
