package intercept

import (
	"os"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// A standing is all that /proc shows of a thread's right to open files, and of which files it sees.
type standing struct {
	users, groups, moreGroups, capabilities string
	label                                   string // from a security module such as AppArmor
	userNamespace                           string
	// root includes its mount, and so tells mount namespaces apart.
	root identity
}

func (t Thread) standing() standing {
	s := t.status()
	label, _ := readProc(t.proc("attr/current"))
	namespace, _ := readlink(unix.AT_FDCWD, t.proc("ns/user"))
	return standing{
		s.field("Uid"), s.field("Gid"), s.field("Groups"), s.field("CapEff"),
		string(label), namespace, identify(unix.AT_FDCWD, t.proc("root")),
	}
}

var ownStanding = sync.OnceValue(func() standing { return Thread{TID: os.Getpid()}.standing() })

// A comparison is a thread's standing against the supervisor's, as it was after some number of remounts.
type comparison struct {
	equal    bool
	remounts uint64
}

// isPeer reports whether the caller has the supervisor's own rights and view of
// the files, so that the supervisor would give it nothing by opening one for it.
func (t *Tree) isPeer(caller *tracee) bool {
	t.mu.Lock()
	confined := caller.process.confined
	t.mu.Unlock()
	if confined {
		return false
	}
	remounts := t.remounts.Load()
	known := caller.compared.Load()
	if known == nil || known.remounts != remounts {
		theirs := caller.standing()
		known = &comparison{theirs.users != "" && theirs == ownStanding(), remounts}
		caller.compared.Store(known)
	}
	return known.equal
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
