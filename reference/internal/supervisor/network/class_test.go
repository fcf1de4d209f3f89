package network

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestClassify(t *testing.T) {
	for want, names := range map[class]string{
		multiplexer: "/tmp/tmux-0/default /run/screen/S-u/1.x /tmp/tmux-0/dbus-name",
		display:     "/tmp/.X11-unix/X0",
		bus:         "/run/user/1000/bus /run/dbus/system_bus_socket /tmp/dbus-AbCd",
		"privileged": "/run/docker.sock /var/run/docker.sock /run/user/7/docker.sock /run/crio/crio.sock /x/podman.sock " +
			"/x/containerd.sock /x/buildkitd.sock /x/io.podman /run/systemd/private /run/libvirt/virtqemud-sock " +
			"/run/systemd/io.systemd.Manager /run/cups/cups.sock /var/lib/lxc/box/command /run/lxc/lock",
		keyAgent: "/h/.gnupg/S.gpg-agent.ssh /x/gpg-agent /run/user/7/keyring/ssh /x/ssh-agent.socket /tmp/ssh-x/agent.1",
		ordinary: "/tmp/docker.sock /run/user/1000/busy /run/systemd/journal/socket /run/systemd/userdb/io.systemd.Home " +
			"/tmp/nscd/socket /tmp/screenshots/s /tmp/ssh-x/agent.log /x/containerd.sock.old /run/libvirt/sock",
	} {
		for name := range strings.FieldsSeq(names) {
			assert.Equal(t, want, classify(name), name)
		}
	}
}

func TestUsualClients(t *testing.T) {
	for commandLine, usual := range map[string]bool{
		"xclip -selection clipboard": true,
		"xclip -sel c -o":            false,
		"xclip -out":                 false,
		"xsel -bi":                   true,
		"xsel --input":               true,
		"xsel -bio":                  false,
		"xsel --clipboard":           false,
		"xdotool key a":              false,
		"ssh box":                    false,
	} {
		args := strings.Fields(commandLine)
		assert.Equal(t, usual, isUsualClient(display, "/usr/bin/"+args[0], args), commandLine)
	}
	assert.True(t, isUsualClient(keyAgent, "/usr/bin/ssh", nil))
	assert.False(t, isUsualClient(keyAgent, "/usr/bin/python3", nil))
	assert.False(t, isUsualClient(multiplexer, "/usr/bin/xclip", nil))
}

func TestPermitsWholeComponents(t *testing.T) {
	entries := []string{"/tmp/.x11-unix/", "/tmp/tmux-1/a"}
	assert.True(t, permits(entries, "/tmp/.X11-unix/X0"))
	assert.True(t, permits(entries, "/tmp/tmux-1/a"))
	assert.False(t, permits(entries, "/tmp/tmux-1/ab"))
}
