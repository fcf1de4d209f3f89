package network

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"grith-conformance/spec/tables"
)

// class is what a unix socket's name says of the peer behind it.
type class string

const (
	ordinary class = ""
	// bus, display and multiplexer are the control sockets: their peer runs commands or takes input for whoever connects.
	bus         class = "bus"
	display     class = "display"
	multiplexer class = "multiplexer"
	// resolved and nscd look names up for whoever connects.
	resolved class = "resolved"
	nscd     class = "nscd"
	// keyAgent signs with the user's keys. The sockets of any other class are those of system services.
	keyAgent class = "key-agent"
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
	ours  bool // not in grith's list
}

type classRow struct {
	Class   class  `toml:"class"`
	Pattern string `toml:"pattern"`
	Basis   string `toml:"basis"`
}

var classRules = sync.OnceValue(func() (rules []classRule) {
	for _, row := range tables.Rows[classRow]("socket-classes")() {
		rules = append(rules, classRule{row.Class, regexp.MustCompile(`(?is)` + row.Pattern), row.Basis == "hardening"})
	}
	return rules
})

// classify takes a socket's path, or its abstract name without the leading NUL.
func classify(name string) class { return ruleFor(name).class }

func ruleFor(name string) classRule {
	for _, rule := range classRules() {
		if rule.name.MatchString(name) {
			return rule
		}
	}
	return classRule{}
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
