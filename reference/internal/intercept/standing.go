package intercept

import (
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
	"grith-conformance/reference/internal/intercept/procfs"
)

// A standing is all that /proc shows of a thread's right to open files, and of which files it sees.
type standing struct {
	users, groups, moreGroups, capabilities string
	// fixed is set if those cannot change within one user namespace: with no_new_privs, no capability can be gained.
	fixed         bool
	label         string // from a security module such as AppArmor
	userNamespace string
	// root includes its mount, and so tells mount namespaces apart.
	root lookup.Identity
}

// standing reads only what could differ from the given one, or with nil all.
func (t Thread) standing(like *standing) (s standing) {
	if like != nil && like.fixed {
		s = *like
	} else {
		status := t.status()
		s.users, s.groups, s.moreGroups, s.capabilities = status.Field("Uid"), status.Field("Gid"), status.Field("Groups"), status.Field("CapEff")
		s.fixed = status.Set("CapPrm") == 0 && allAlike(s.users) && allAlike(s.groups)
	}
	if like == nil || like.label != "" {
		label, _ := procfs.ReadFile(t.proc("attr/current"))
		s.label = string(label)
	}
	s.userNamespace, _ = lookup.Readlink(unix.AT_FDCWD, t.proc("ns/user"))
	s.root = lookup.Identify(unix.AT_FDCWD, t.proc("root"))
	return s
}

func allAlike(ids string) bool { return len(slices.Compact(strings.Fields(ids))) == 1 }

var ownStanding = sync.OnceValue(func() *standing { return new(Thread{TID: os.Getpid()}.standing(nil)) })

// A comparison is a thread's standing against the supervisor's, as it was after some number of remounts.
type comparison struct {
	equal    bool
	remounts uint64
}

// isPeer reports whether the caller has the supervisor's own rights and view of
// the files, so that the supervisor would give it nothing by opening one for it.
func (t *Tree) isPeer(caller *tracee) bool {
	if t.isConfined(caller) {
		return false
	}
	remounts := t.remounts.Load()
	known := caller.compared.Load()
	if known == nil || known.remounts != remounts {
		ours := ownStanding()
		known = &comparison{ours.users != "" && caller.standing(ours) == *ours, remounts}
		caller.compared.Store(known)
	}
	return known.equal
}

func (t *Tree) isConfined(caller *tracee) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return caller.process.confined
}

func standingDecoders() map[string]decoder {
	all := map[string]decoder{"landlock_restrict_self": (*trapped).confine}
	for name := range strings.FieldsSeq("setuid setgid setreuid setregid setresuid setresgid setfsuid setfsgid setgroups capset") {
		all[name] = (*trapped).changeStanding
	}
	return all
}

// changeStanding has the thread compared again at its next call.
func (c *trapped) changeStanding() Op {
	c.tracee.compared.Store(nil)
	return nil
}

// confine marks the process, and all that it starts from now on, as no peer.
func (c *trapped) confine() Op {
	c.tree.mu.Lock()
	defer c.tree.mu.Unlock()
	c.tracee.process.confined = true
	return nil
}
