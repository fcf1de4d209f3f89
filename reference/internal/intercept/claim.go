package intercept

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
)

// An anchor is something that threads share, and from which a call's arguments count.
type anchor uint8

const (
	descriptors anchor = 1 << iota
	workingDir
)

// A claim says what the meaning of a call rests on, and what the call may
// change of the meaning of others. Two calls whose claims clash never run at
// once, so the kernel finds what the supervisor found.
type claim struct {
	// route holds the text of every path and symlink that was looked up.
	route []string
	// anyName stands for symlinks whose text was not seen.
	anyName bool
	// entries are the names, without their directories, that the call makes, removes or moves.
	entries []string
	// remounts is set for a call that may change what any path means.
	remounts bool

	uses, changes anchor
	// kin says whose anchors those are.
	kin kin
	// jumps is set when a path leads through a link in /proc, and abroad when that is another process's.
	jumps, abroad bool

	// lingers is set for a call that may still look something up, or install a
	// descriptor, after it has slept. Any other has done so before it sleeps.
	lingers bool
}

func (a *claim) empty() bool {
	return len(a.route) == 0 && !a.remounts && a.uses|a.changes == 0
}

func (a *claim) renames() bool { return a.remounts || len(a.entries) > 0 }

// restOn adds what one of the call's paths rests on.
func (a *claim) restOn(basis lookup.Basis) {
	a.route, a.anyName = append(a.route, basis.Route...), a.anyName || basis.AnyName
	if basis.Jumps {
		a.uses, a.jumps, a.abroad = descriptors|workingDir, true, a.abroad || basis.Abroad
	}
}

func (a *claim) clashes(b *claim) bool { return a.disturbs(b) || b.disturbs(a) }

func (a *claim) disturbs(b *claim) bool {
	switch {
	case a.changes&b.uses != 0 && (b.abroad || a.kin.mayBe(b.kin)):
		return true
	case len(b.route) == 0:
		return false
	}
	return a.remounts || slices.ContainsFunc(a.entries, b.looksUp)
}

// looksUp goes by the name alone, which no mount can disguise. A namesake in
// another directory costs only a short wait.
func (a *claim) looksUp(entry string) bool {
	for _, text := range a.route {
		for name := range strings.SplitSeq(text, "/") {
			// Some file systems ignore case, and take two spellings of an accent for one.
			if a.anyName || strings.EqualFold(name, entry) || !isASCII(name) && !isASCII(entry) {
				return true
			}
		}
	}
	return false
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// countFrom notes that the call depends on a descriptor, or on the working directory for AT_FDCWD.
func (c *trapped) countFrom(fd int) {
	if fd == unix.AT_FDCWD {
		c.claim.uses |= workingDir
	} else {
		c.claim.uses |= descriptors
	}
}

// completeClaim adds what follows from the decoded call as a whole.
func (c *trapped) completeClaim() {
	alter := func(names ...string) {
		for _, name := range names {
			c.claim.entries = append(c.claim.entries, path.Base(name))
		}
	}
	switch op := c.Op.(type) {
	case Open:
		c.claim.changes |= descriptors
		if op.Flags&unix.O_CREAT != 0 && !op.Path.Exists {
			alter(op.Path.Name)
		}
	case Modify:
		if !op.Path.Exists {
			alter(op.Path.Name)
		}
	case Delete:
		alter(op.Path.Name)
	case Mkdir:
		alter(op.Path.Name)
	case Rename:
		alter(op.From.Name, op.To.Name)
	case Link:
		alter(op.Path.Name)
	case Bind:
		if len(c.claim.route) > 0 {
			alter(op.To.Path)
		}
	case Connect:
		// One that waits for room in a unix socket's queue looks the path up again.
		c.claim.lingers = len(c.claim.route) > 0
		if op.To.Family == unix.AF_UNSPEC { // makes an accepted socket as good as a new one
			c.claim.changes |= descriptors
		}
	case Send:
		c.claim.lingers = len(c.claim.route) > 0
	case Mount:
		c.claim.remounts, c.claim.changes = true, descriptors|workingDir
	case Exec:
		// What the kernel has loaded is judged again before it runs.
		c.claim, c.copied = claim{}, copied{}
	}
	var alone bool
	if c.claim.kin, alone = c.tree.kinOf(c.tracee); alone && !c.claim.abroad {
		c.claim.uses = 0
	}
}
