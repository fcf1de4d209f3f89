package provenance

import (
	"os"
	"os/exec"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOnlyTheSystemsProgramsPassForRootsWhereRootIsLeftOut(t *testing.T) {
	const inside = "INSIDE_USER_NAMESPACE"
	if os.Getenv(inside) != "" {
		assert.True(t, SafelyOwned("/usr/bin/env"))
		assert.False(t, SafelyOwned("/etc/passwd"), "it could be any user's")
		return
	}
	require.True(t, SafelyOwned("/etc/passwd"))
	hostUser := os.Geteuid()
	cmd := exec.CommandContext(t.Context(), "/proc/self/exe", "-test.v", "-test.run", "^"+t.Name()+"$")
	cmd.Env = []string{inside + "=1"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Cloneflags: syscall.CLONE_NEWUSER}
	if hostUser == 0 {
		hostUser = 65534
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: 1000, Gid: 1000, NoSetGroups: true}
		cmd.SysProcAttr.GidMappings = []syscall.SysProcIDMap{{ContainerID: 1000, HostID: hostUser, Size: 1}}
	}
	cmd.SysProcAttr.UidMappings = []syscall.SysProcIDMap{{ContainerID: 1000, HostID: hostUser, Size: 1}}
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	assert.Contains(t, string(output), "--- PASS")
}
