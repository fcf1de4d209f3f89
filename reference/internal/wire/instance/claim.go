package instance

import (
	"cmp"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/atomicfile"
	"grith-conformance/reference/internal/plumbing/process"
	"grith-conformance/reference/internal/wire/version"
)

// handoverTimeout is how long a daemon that has given up its port may take to finish.
const handoverTimeout = 10 * time.Second

// Claim makes this process the one daemon of a home directory.
type Claim struct {
	Identity Identity
	Tokens   Tokens

	paths config.Paths
	lock  *os.File
}

func lockPath(paths config.Paths) string { return filepath.Join(paths.ConfigDir(), "daemon.lock") }

// IsClaimed reports whether a daemon of ours runs for this home. Unlike the files, it is never stale.
func IsClaimed(paths config.Paths) bool { return process.HoldsLock(lockPath(paths)) }

// Acquire waits for the previous daemon to finish, then writes the tokens, daemon.json and the
// pid file. The caller must already hold the port, which settles a race between daemons.
func Acquire(cfg *config.Config) (*Claim, error) {
	paths := cfg.Paths
	if err := os.MkdirAll(paths.ConfigDir(), 0o700); err != nil {
		return nil, err
	}
	lock, err := os.OpenFile(lockPath(paths), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if process.AwaitLock(lock, handoverTimeout) != nil {
		lock.Close()
		return nil, fmt.Errorf("another daemon, on another port, holds %s", lock.Name())
	}
	self := process.Find(os.Getpid())
	c := &Claim{paths: paths, lock: lock, Identity: Identity{
		InstanceID: uuid.NewString(), PID: os.Getpid(), Port: cfg.Server.Port,
		Version: version.Grith(), ProtocolVersion: version.Protocol,
		AuditPath: filepath.Join(paths.AuditDir, "audit.db"),
		Format:    identityFormat, Implementation: version.Implementation, StartedTicks: self.Started,
	}}
	if cert := cfg.Server.TLS.CertPath; cert != "" {
		c.Identity.Certificate = paths.Expand(cert)
	}
	if err := c.publish(); err != nil {
		c.Release()
		return nil, err
	}
	return c, nil
}

func (c *Claim) publish() error {
	const tokenBytes = 32
	c.Tokens = Tokens{
		Daemon:    RandomHex(tokenBytes),
		Dashboard: cmp.Or(ReadToken(c.paths.DashboardToken()), RandomHex(tokenBytes)),
	}
	identity, err := json.MarshalIndent(c.Identity, "", "  ")
	if err != nil {
		return err
	}
	// A kept dashboard token is written again, which also restores its mode.
	for _, file := range []struct{ path, content string }{
		{c.paths.DashboardToken(), c.Tokens.Dashboard},
		{c.paths.DaemonToken(), c.Tokens.Daemon},
		{c.paths.Identity(), string(identity) + "\n"},
		{c.paths.PIDFile(), fmt.Sprintf("%d\n%d", c.Identity.PID, c.Identity.Port)},
	} {
		if err := atomicfile.WriteVolatile(file.path, []byte(file.content)); err != nil {
			return err
		}
	}
	return nil
}

// Release removes what describes this daemon, keeping the dashboard token, and frees the lock.
func (c *Claim) Release() {
	for _, path := range []string{c.paths.PIDFile(), c.paths.Identity(), c.paths.DaemonToken(), c.paths.OpenedMarker()} {
		_ = os.Remove(path) // a file that stays behind is recognised as stale
	}
	c.lock.Close()
}

// RandomHex returns n random bytes in hexadecimal.
func RandomHex(n int) string {
	secret := make([]byte, n)
	_, _ = rand.Read(secret) // documented never to fail
	return hex.EncodeToString(secret)
}

// Tokens are the daemon's two secrets.
type Tokens struct {
	Daemon    string
	Dashboard string
}
