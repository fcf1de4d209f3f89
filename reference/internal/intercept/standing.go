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
	userNamespace, _ := lookup.Readlink(unix.AT_FDCWD, t.proc("ns/user"))
	if like != nil && like.fixed && like.userNamespace == userNamespace {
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
	s.userNamespace, s.root = userNamespace, lookup.Identify(unix.AT_FDCWD, t.proc("root"))
	return s
}

func allAlike(ids string) bool { return len(slices.Compact(strings.Fields(ids))) == 1 }

var ownStanding = sync.OnceValue(func() *standing { return new(Thread{TID: os.Getpid()}.standing(nil)) })

// HasSupervisorsRights reports whether the thread has the supervisor's own user, groups and capabilities.
func (t Thread) HasSupervisorsRights() bool {
	own := ownStanding()
	s := t.standing(own)
	return s.users == own.users && s.groups == own.groups && s.moreGroups == own.moreGroups && s.capabilities == own.capabilities
}

// A footing says whether the supervisor would give a caller nothing by opening a file for it.
type footing int

const (
	// apart may have fewer rights than the supervisor.
	apart footing = iota
	// A tenant has at least the supervisor's rights, in namespaces of its own, as bubblewrap makes them.
	tenant
	// A peer has the supervisor's own rights and view of the files.
	peer
)

func (s standing) against(ours *standing) footing {
	switch {
	case ours.users == "":
		return apart
	case s == *ours:
		return peer
	// With no capability of its own, the supervisor may do to a file only what its user and groups may.
	case ours.fixed && s.users == ours.users && s.groups == ours.groups && s.moreGroups == ours.moreGroups && s.label == ours.label:
		return tenant
	}
	return apart
}

// A comparison is a thread's footing, as it was after some number of remounts.
type comparison struct {
	footing  footing
	remounts uint64
}

func (t *Tree) footingOf(caller *tracee) footing {
	if t.isConfined(caller) {
		return apart
	}
	remounts := t.remounts.Load()
	known := caller.compared.Load()
	if known == nil || known.remounts != remounts {
		ours := ownStanding()
		known = &comparison{caller.standing(ours).against(ours), remounts}
		caller.compared.Store(known)
	}
	return known.footing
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

// confine marks the process, and all that it starts from now on, as apart.
func (c *trapped) confine() Op {
	c.tree.mu.Lock()
	defer c.tree.mu.Unlock()
	c.tracee.process.confined = true
	return nil
}
