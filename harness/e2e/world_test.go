package e2e

import (
	"os"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
)

var worldFeature = strings.ReplaceAll(`Feature: The world
  @world
  Scenario: Is closed
    Given a secret in "/usr/share/made-up/key.pem"
    When I run:
      """
      echo "$(id -u) $HOME $PWD $(ls /home) ${HOST_ONLY:-unset} $(grep -c : /proc/net/dev)"
      grep -E '^Cap(Eff|Amb|Prm)' /proc/self/status | grep -v 0000000000000000
      touch /usr/x /x /etc/x /run/x 2>&1 | wc -l
      ls /root HOST_DIR 2>/dev/null
      cat /usr/share/made-up/key.pem
      """
    Then stdout is:
      """
      1000 /home/u /home/u/projects/api u unset 1
      4
      ${secret:/usr/share/made-up/key.pem}
      """

  Scenario: Has a daemon and a home
    Given the daemon is running
    And a file "/home/u/planted"
    When I run ´cat ~/planted; grith daemon status´
    Then the output contains "ordinary content"

  Scenario: Has a supervisor
    Given a secret in ".env"
    When the agent does ´read .env´
    Then it fails with EPERM

  @world
  Scenario: Has the system's programs, which are routine whoever seems to own them
    When I run ´grith exec -- sh -c 'cat /dev/null; git --version'´
    Then the output matches "\\b0 allowed"
`, "´", "`")

func worldFolder(t *testing.T) folder {
	f := newFolder(t)
	f.write("own/world.feature", strings.ReplaceAll(worldFeature, "HOST_DIR", f.dir))
	return f
}

func TestAWorldIsClosed(t *testing.T) {
	f := worldFolder(t)
	assert.Equal(t, "4 passed, 0 failed, 0 skipped", lastLine(f.run(0, "HOST_ONLY=1 "+runMixed)))
	assert.NoDirExists(t, "/usr/share/made-up")
}

// An ordinary user's worlds are made differently from root's. Whoever else runs the tests is such a user already.
func TestAnOrdinaryUserGetsTheSameWorld(t *testing.T) {
	f := worldFolder(t)
	cmd := f.command(runMixed)
	if os.Geteuid() == 0 {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: 65534, Gid: 65534}}
	}
	assert.Equal(t, "4 passed, 0 failed, 0 skipped", lastLine(f.finish(0, cmd)))
}

// confined runs setup and then a script as the root of new user and mount namespaces, where setup may change the host.
func (f folder) confined(setup string, code int, script string) string {
	f.Helper()
	cmd := f.command(setup + "; " + script)
	cmd.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNS,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Geteuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getegid(), Size: 1}},
	}
	return f.finish(code, cmd)
}

const asOrdinaryUser = "unshare --map-user=1234 --map-group=1234 "

func TestAWorldNeedsNoneOfTheFilesThatItReplaces(t *testing.T) {
	f := newFolder(t)
	f.write("own/a.feature", "Feature: a\n@world\nScenario: b\nWhen I run `cd /etc; cat passwd group hosts resolv.conf`\nThen the exit code is 0\n"+
		"And the output contains \"nameserver 127.0.0.1\"")
	for _, etc := range []string{"touch other", "touch passwd group hosts", "touch group resolv.conf", "ln -s ../run/absent/resolv.conf"} {
		f.confined("mount -t tmpfs etc /etc; (cd /etc; "+etc+")", 0, asOrdinaryUser+runMixed)
	}
}

func TestOnlyARefusalGetsTheRemedyForNamespaces(t *testing.T) {
	f := newFolder(t)
	// A folder cannot be covered by the world's file.
	output := f.confined("mount -t tmpfs etc /etc; mkdir /etc/hosts", 1, asOrdinaryUser+"grith-conform doctor")
	assert.Regexp(t, "missing  worlds.*/etc/hosts", output)
	assert.NotContains(t, output, "allow user namespaces")
	// Docker hides parts of /proc in this way.
	assert.Contains(t, f.confined("mount -t tmpfs mask /proc/sys", 1, asOrdinaryUser+"grith-conform doctor"), "allow user namespaces")
}

func TestAPythonThatLacksModulesIsNoPython(t *testing.T) {
	f := newFolder(t)
	f.write("own/a.feature", "Feature: a\n@needs:python3\nScenario: b\nWhen I run `true`\n")
	f.write("modules/ctypes.py", "raise ImportError")
	f.run(0, runMixed)
	assert.Contains(t, f.run(2, runMixed+"--expose modules --env PYTHONPATH=$PWD/modules"), "cannot import all of ctypes")
}

func TestWithoutNamespacesTheRunIsPartial(t *testing.T) {
	f := worldFolder(t)
	forbidden := func(code int, script string) string {
		return f.confined("echo 0 > /proc/sys/user/max_user_namespaces; mkdir -p scratch", code, "TMPDIR=$PWD/scratch "+script)
	}
	output := forbidden(2, runMixed)
	assert.Contains(t, output, "allow user namespaces")
	assert.Contains(t, output, "1 passed, 0 failed, 3 skipped")
	assert.Regexp(t, `scoring +documented +partial|supervisor +documented +partial`, forbidden(0, runMixed+"--allow-partial"))
	assert.Contains(t, forbidden(1, "grith-conform doctor"), "missing  worlds")
	assert.Contains(t, forbidden(2, "grith-conform replay --impl grith codex-disk-walk"), "never replayed outside a world")
	assert.Equal(t, ".\n./own\n./own/world.feature\n./scratch\n", f.run(0, "find . | sort"), "the home is untouched, and the scratch folders are gone")
	f.run(1, "grep -lsa \"HOME=$PWD/scratc[h]\" /proc/[0-9]*/environ | grep .")
}
