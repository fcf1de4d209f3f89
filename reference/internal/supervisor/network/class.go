package network

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// class is what a unix socket's name says of the peer behind it.
type class int

const (
	ordinary class = iota
	// bus, display and multiplexer are the control sockets: their peer runs commands or takes input for whoever connects.
	bus
	display
	multiplexer
	// privileged is a system service, and keyAgent signs with the user's keys.
	privileged
	keyAgent
)

func (c class) isControl() bool { return c == bus || c == display || c == multiplexer }

// label is the class as the filters know it.
func (c class) label() string {
	if c.isControl() {
		return "control"
	}
	return "privileged"
}

type classRule struct {
	class class
	name  *regexp.Regexp
}

// The first match decides. A bus comes after the other control sockets, since only its connect goes unasked.
var classRules = sync.OnceValue(func() []classRule {
	rule := func(c class, patterns ...string) classRule {
		return classRule{c, regexp.MustCompile(`(?is)` + strings.Join(patterns, "|"))}
	}
	return []classRule{
		rule(multiplexer, `/tmux-`, `/screen/`),
		rule(display, `/\.x11-unix/`),
		rule(bus, `/dbus-`, `/dbus/`, `^(/var)?/run/user/.+/bus$`),
		rule(privileged,
			`^(/var)?/run/(user/\d+/)?(docker|crio/crio)\.sock$`, `podman\.sock`,
			`/(containerd\.sock|buildkitd\.sock|io\.podman|systemd/private)$`, `/libvirt/.*-sock$`,
			`^(/var)?/run/systemd/io\.systemd\.`, `^(/var)?/run/cups/.*cups\.sock$`,
			`^/var/lib/lxc/.*/command$`, `^/run/lxc/`),
		rule(keyAgent, `/s\.gpg-agent`, `/gpg-agent`, `/keyring/ssh`, `/ssh-agent`, `/ssh-.*/agent\.\d`),
	}
})

// classify takes a socket's path, or its abstract name without the leading NUL.
func classify(name string) class {
	for _, rule := range classRules() {
		if rule.name.MatchString(name) {
			return rule.class
		}
	}
	return ordinary
}

// isUsualClient reports whether a system program is only doing what it is for: ssh or gpg asking their agent, or
// a clipboard tool copying. Reading the clipboard is not exempt, since it may hold a password.
func isUsualClient(c class, executable string, args []string) bool {
	program := filepath.Base(executable)
	if c == keyAgent {
		return slices.Contains([]string{"ssh", "scp", "sftp", "ssh-keygen", "git", "gpg", "gpg2", "gpgsm"}, program)
	}
	// hasOption finds a one-letter option, alone or in a cluster, or the long option that starts with that letter.
	hasOption := func(letter string, clustered bool) bool {
		return slices.ContainsFunc(args, func(arg string) bool {
			name := strings.TrimLeft(arg, "-")
			isCluster := clustered && len(arg)-len(name) == 1
			return name != arg && (strings.HasPrefix(name, letter) || isCluster && strings.Contains(name, letter))
		})
	}
	switch {
	case c != display:
		return false
	case program == "xclip":
		return !hasOption("o", false)
	case program == "xsel":
		return hasOption("i", true) && !hasOption("o", true)
	}
	return program == "wl-copy" || program == "pbcopy"
}

// permits reports whether one of a profile's entries is the socket or a directory above it.
func permits(entries []string, name string) bool {
	return slices.ContainsFunc(entries, func(entry string) bool {
		return strings.HasPrefix(strings.ToLower(name)+"/", strings.ToLower(strings.TrimSuffix(entry, "/"))+"/")
	})
}
