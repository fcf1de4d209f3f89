// Package delegation recognises spawns whose effect happens outside the supervised tree: clients of a more
// privileged peer (docker, systemd-run, tmux), ssh to this very machine, and programs that type into other windows.
package delegation

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// Spawn is a program about to be run.
type Spawn struct {
	// Executable is the program's path with symlinks resolved.
	Executable string
	// Named is the path as the caller gave it.
	Named string
	// Argv includes the program's name.
	Argv []string
	// Dir is the caller's working directory.
	Dir string
}

// Finding says why a spawn needs a review whatever it scores.
type Finding struct {
	// Stage names the kind of escalation in the forensic trace.
	Stage  string
	Reason string
	// Permitted is set when the profile switches the review off for this program.
	Permitted bool
	// Kill is set when a denial must end the process and not merely fail the call.
	Kill bool
}

// Classifier recognises delegating programs by name, by what a symlink leads to, and by content.
// It is safe for concurrent use.
type Classifier struct {
	pinned    []pin
	permitted []string
}

// New pins the delegating programs found on searchPath, a $PATH value, so that copies made later are recognised.
// permitted holds the names that the profile exempts from review.
func New(searchPath string, permitted []string) *Classifier {
	return &Classifier{pinned: pinAll(searchPath), permitted: permitted}
}

// Inspect reports whether the spawn delegates.
func (c *Classifier) Inspect(spawn Spawn) (Finding, bool) {
	spawn = spawn.unwrapped()
	names := spawn.names()
	args := spawn.Argv[min(1, len(spawn.Argv)):]
	if finding, found := c.inspectPeer(append(names, c.copiesOf(spawn.Executable)...), args); found {
		return finding, true
	}
	for _, name := range names {
		if reachesLoopback(name, args) {
			return Finding{
				Stage: "ssh_loopback_escalation",
				Reason: fmt.Sprintf("ssh-family spawn to a loopback host queued for review: "+
					"`%s` runs its command via the local sshd, outside supervision", name),
				Permitted: slices.Contains(c.permitted, name),
				Kill:      true,
			}, true
		}
		if injector, listed := find(injectors(), name); listed && injector.injects(args) {
			return Finding{
				Stage: "input_injection_escalation",
				Reason: fmt.Sprintf("desktop input-injection spawn queued for review: "+
					"`%s` sends input to windows outside supervision", name),
				Permitted: slices.Contains(c.permitted, name),
			}, true
		}
	}
	return Finding{}, false
}

// inspectPeer judges the arguments under every identity of the program and reports the strictest, or a link named
// docker that leads to systemd-run would borrow docker's exemptions.
func (c *Classifier) inspectPeer(names, args []string) (finding Finding, found bool) {
	for _, name := range names {
		if peer, listed := find(peers(), name); !listed || peer.onlyQueries(args) {
			continue
		}
		finding, found = Finding{
			Stage: "authority_delegating_escalation",
			Reason: fmt.Sprintf("authority-delegating spawn queued for review: "+
				"`%s` runs its effect in a privileged or unsupervised peer, outside supervision", name),
			Permitted: slices.Contains(c.permitted, name),
			Kill:      true,
		}, true
		if !finding.Permitted {
			break
		}
	}
	return finding, found
}

// names lists what the program is called: by its caller, on disk, and by itself.
func (s Spawn) names() []string {
	names := []string{filepath.Base(s.Named), filepath.Base(s.Executable)}
	if len(s.Argv) > 0 {
		names = append(names, filepath.Base(s.Argv[0]))
	}
	return names
}

// unwrapped looks through the two ways to run a program with no exec of its own: as an applet of a multicall
// binary, and as the argument of the dynamic loader.
func (s Spawn) unwrapped() Spawn {
	if len(s.Argv) < 2 {
		return s
	}
	base := filepath.Base(s.Executable)
	if hasApplets(base) && hasApplets(filepath.Base(s.Argv[0])) {
		s.Argv = s.Argv[1:]
		return s
	}
	if !strings.HasPrefix(base, "ld-") || !strings.Contains(base, ".so") {
		return s
	}
	valued := strings.Fields("--library-path --inhibit-rpath --audit --preload --argv0 --glibc-hwcaps-prepend --glibc-hwcaps-mask")
	for i := 1; i < len(s.Argv); i++ {
		switch word := s.Argv[i]; {
		case slices.Contains(valued, word):
			i++
		case !strings.HasPrefix(word, "--"):
			return Spawn{Executable: resolve(s.Dir, word), Named: word, Argv: s.Argv[i:]}
		}
	}
	return s
}

func hasApplets(name string) bool {
	program, _ := find(multicalls(), name)
	return program.Applets
}

// resolve follows symlinks as far as the file exists.
func resolve(dir, path string) string {
	if !filepath.IsAbs(path) {
		path = dir + "/" + path
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}
