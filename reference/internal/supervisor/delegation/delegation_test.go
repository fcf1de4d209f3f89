package delegation

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func spawnOf(commandLine string) Spawn {
	argv := strings.Fields(commandLine)
	return Spawn{Executable: "/usr/bin/" + argv[0], Named: "/usr/bin/" + argv[0], Argv: argv, Dir: "/"}
}

func TestCommandLines(t *testing.T) {
	for commandLine, delegates := range map[string]bool{
		"docker":                             false,
		"docker -H unix:///run/x.sock ps":    false,
		"docker -H ps prune":                 true,
		"docker logs exec":                   true,
		"docker container ls":                true,
		"systemctl -t service list-units":    false,
		"tmux":                               true,
		"crontab":                            true,
		"busybox crontab jobs":               true,
		"busybox ls":                         false,
		"ld-linux.so.2 --argv0 at /bin/ls":   false,
		"ld-linux.so.2 --argv0 ls /bin/at x": true,
		"git commit -m docker":               false,
		"ssh -vp22 LOCALHOST.":               true,
		"ssh -l localhost box":               false,
		"ssh -oHostName=127.0.0.1 box":       true,
		"ssh ssh://u@[::1]:22":               true,
		"ssh u@::ffff:127.0.0.1":             true,
		"ssh 127.1":                          true,
		"ssh 2130706433":                     true,
		"ssh 128.0.0.1":                      false,
		"ssh 127.example.com":                false,
		"ssh box echo localhost":             false,
		"scp localhost box:":                 false,
		"scp -P 22 a u@[::1]:b":              true,
		"scp box:u@localhost:x .":            false,
		"sftp localhost:/srv":                true,
		"xdotool search --name term":         false,
		"xdotool search --name term key a":   true,
	} {
		_, found := New("", nil).Inspect(spawnOf(commandLine))
		assert.Equal(t, delegates, found, commandLine)
	}
}

func TestPermissionKeepsTheKill(t *testing.T) {
	classifier := New("", []string{"docker"})
	finding, _ := classifier.Inspect(spawnOf("docker run app"))
	assert.True(t, finding.Permitted && finding.Kill)

	disguised := spawnOf("docker run app")
	disguised.Executable = "/usr/bin/systemd-run"
	finding, _ = classifier.Inspect(disguised)
	assert.False(t, finding.Permitted, "a permitted name must not cover another program")
}

func TestPinsTheContentAtTheStart(t *testing.T) {
	dir := t.TempDir()
	write := func(name, content string) Spawn {
		path := filepath.Join(dir, name)
		require.NoError(t, os.WriteFile(path, []byte(content), 0o755))
		return Spawn{Executable: path, Named: path, Argv: []string{name}}
	}
	write("at", "original")
	classifier := New(dir, nil)
	write("at", "replaced")

	_, found := classifier.Inspect(write("copy", "original"))
	assert.True(t, found)
	_, found = classifier.Inspect(write("same-size", "replaced"))
	assert.False(t, found)
}

func FuzzInspect(f *testing.F) {
	f.Add("ssh", "-o HostName=::1 u@[")
	f.Add("ld-linux.so.2", "--argv0")
	f.Add("docker", "-H")
	f.Fuzz(func(t *testing.T, program, args string) {
		finding, found := New("", nil).Inspect(Spawn{Executable: program, Argv: strings.Split(program+" "+args, " ")})
		assert.Equal(t, found, finding.Reason != "")
	})
}
