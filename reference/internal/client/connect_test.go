package client

import (
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/plumbing/atomicfile"
	"grith-conformance/reference/internal/plumbing/process"
	"grith-conformance/reference/internal/wire/instance"
	"grith-conformance/reference/internal/wire/version"
)

// otherDaemon plays a daemon that is not this build: a server for its health, a child for its
// process, and the files that name both.
type otherDaemon struct {
	cfg      *config.Config
	process  process.Process
	requests atomic.Int32 // other than for its health
}

func stage(t *testing.T, implementation string, format int) *otherDaemon {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("GRITH_CONFIG_DIR", "")
	child := exec.Command("sleep", "60")
	require.NoError(t, child.Start())
	t.Cleanup(func() { _, _ = child.Process.Kill(), child.Wait() })
	d := &otherDaemon{process: process.Find(child.Process.Pid)}

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/api/health" {
			d.requests.Add(1)
		}
		api.JSON(w, http.StatusOK, instance.Health{
			Status: "healthy", Version: version.Grith(), ProtocolVersion: version.Protocol, InstanceID: "one",
			Implementation: implementation, Build: "another",
		})
	}))
	t.Cleanup(server.Close)
	port := server.Listener.Addr().(*net.TCPAddr).Port
	t.Setenv("GRITH_SERVER_PORT", fmt.Sprint(port))
	var err error
	d.cfg, err = config.Load(config.Options{})
	require.NoError(t, err)

	identity, _ := json.Marshal(instance.Identity{
		InstanceID: "one", PID: d.process.PID, Port: port, Format: format, Implementation: implementation, StartedTicks: d.process.Started,
	})
	require.NoError(t, atomicfile.WriteVolatile(d.cfg.Paths.Identity(), identity))
	require.NoError(t, atomicfile.WriteVolatile(d.cfg.Paths.PIDFile(), fmt.Appendf(nil, "%d\n%d", d.process.PID, port)))
	return d
}

func TestAnotherImplementationsDaemonIsLeftAlone(t *testing.T) {
	d := stage(t, "", 0)
	// Moving the port is not enough: the files under HOME are still that daemon's.
	for _, port := range []int{d.cfg.Server.Port, 1} {
		d.cfg.Server.Port = port
		found, err := Survey(t.Context(), d.cfg)
		require.NoError(t, err)
		require.Equal(t, Daemon, found.Occupant)

		_, err = found.approach(t.Context())
		var refusal *Refusal
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, "version_mismatch", refusal.Code)
		assert.Contains(t, refusal.Explanation, "server.port")
		_, stopped := found.Stop(t.Context())
		assert.False(t, stopped)
	}
	assert.True(t, d.process.Alive())
	assert.Zero(t, d.requests.Load())
}

func TestAnotherBuildIsStoppedOnlyWhenIdentified(t *testing.T) {
	for _, identified := range []bool{true, false} {
		d := stage(t, version.Implementation, 1)
		if !identified {
			require.NoError(t, os.Remove(d.cfg.Paths.PIDFile()))
		}
		found, err := Survey(t.Context(), d.cfg)
		require.NoError(t, err)
		c, err := found.approach(t.Context())
		assert.Nil(t, c)
		assert.Equal(t, identified, err == nil)
		assert.Equal(t, identified, !d.process.Alive())
	}
}

func TestANewerIdentityFileIsRefused(t *testing.T) {
	_, err := Survey(t.Context(), stage(t, version.Implementation, 2).cfg)
	assert.ErrorContains(t, err, "has format 2")
}
