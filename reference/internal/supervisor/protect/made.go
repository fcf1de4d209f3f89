package protect

import (
	"os"
	"path/filepath"
	"syscall"
	"time"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/layout"
)

// Allowed keeps track of a call that is about to run.
func (p *Protections) Allowed(c *Call) {
	last := len(c.Files.All()) - 1
	created := !c.Exists && c.Files[last].Operations&paths.Write != 0
	for _, m := range c.moves() {
		from, to := c.Files[m.from].Path, c.Files[m.to].Path
		p.authored.Forget(func(note authorship) bool { return paths.Within(note.path, to) })
		// Saving by a rename keeps a file what it was, since the draft's own name has been judged.
		p.vouched.Forget(func(file string) bool {
			return paths.Within(file, to) && (file != to || paths.Of(from) >= paths.Guarded && !p.IsAuthored(from))
		})
		// A folder in a cache may hold the documents that an earlier call moved there.
		carries := p.Layout.HoldsAliases(from)
		if !carries && (p.IsMade(from) || isExpendable(from, &c.At[m.from])) {
			continue
		}
		created = false
		// Undo has a copy of a small file that is linked. Every local clone links git's objects, which it never changes.
		if _, links := c.Event.Op.(intercept.Link); links && c.At[m.from].Store.Place == nil && (isGitData(from) || isSmall(from)) {
			p.noteLinked(from)
			continue
		}
		// Something older than the session is now there.
		p.made.Forget(func(made string) bool { return paths.Within(to, made) || paths.Within(made, to) })
		if carries || hides(&c.At[m.from], &c.At[m.to]) {
			p.Layout.Moved(from, to)
		}
	}
	_, isFolder := c.Event.Op.(intercept.Mkdir)
	if path, zone := c.Files[last].Path, c.At[last].Zone; created && (zone.Kept() || isFolder && zone == layout.Temporary) && !p.IsMade(path) {
		p.made.Note(path)
	}
}

// isExpendable reports whether the tool could have copied a file and deleted it, unasked and with no undo.
func isExpendable(path string, at *layout.Location) bool {
	return at.Store.Place == nil &&
		(at.Zone.Disposable() || at.Zone == layout.Project && paths.Of(at.Guarded) < paths.Guarded && !paths.IsDirectory(path))
}

func isSmall(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && info.Size() <= renamedSize
}

// hides reports whether a file would be less protected under its new name.
func hides(from, to *layout.Location) bool {
	return from.AboveStore || from.Store.Place != nil && from.Store.Place != to.Store.Place || from.Zone.Kept() && from.Zone != to.Zone
}

// IsMade reports whether the session created path, or a folder above it, outside the project and the caches.
func (p *Protections) IsMade(path string) bool { return p.madeRoot(path) != "" }

func (p *Protections) madeRoot(path string) string {
	for ; path != "/" && path != "."; path = filepath.Dir(path) {
		if p.made.Covers(path) {
			return path
		}
	}
	return ""
}

// IsOwnWork is IsMade for a place that no program looks in by itself. A session that had to create ~/.ssh or ~/.config
// has not made those its own.
func (p *Protections) IsOwnWork(path string) bool {
	root := p.madeRoot(path)
	return root != "" && p.IsPlain(root)
}

// IsPlain reports whether nothing special is expected at a path or beneath it.
func (p *Protections) IsPlain(path string) bool {
	at := p.Layout.Locate(path)
	return at.Store.Place == nil && at.StartUp.Place == nil && !at.AboveStore && !at.AboveStartUp &&
		paths.Of(at.Guarded) < paths.Guarded && !paths.ByFolder(path)
}

// authorship is a note on whichever file is at a path, or with an inode on that file alone.
type authorship struct {
	path  string
	inode uint64
}

// Authored notes that a file holds only what the session put there. Moving anything over it or its folder ends that.
func (p *Protections) Authored(path string) { p.authored.Note(authorship{path: path}) }

// AuthoredAs is Authored for a file that is about to get a new name. The call may yet fail and leave an older file
// there, so the note is for this file alone.
func (p *Protections) AuthoredAs(path, source string) {
	if stat, ok := lstat(source); ok {
		p.authored.Note(authorship{path, stat.Ino})
	}
}

// authoredAt is the time of the latest note on the file at a path, or the zero time.
func (p *Protections) authoredAt(path string) time.Time {
	noted := p.authored.When(authorship{path: path})
	if stat, ok := lstat(path); ok && noted.IsZero() {
		return p.authored.When(authorship{path, stat.Ino})
	}
	return noted
}

// WasAuthored reports whether that was so once.
func (p *Protections) WasAuthored(path string) bool { return !p.authoredAt(path).IsZero() }

// IsAuthored adds that nobody else has written the file since.
func (p *Protections) IsAuthored(path string) bool { return isAsNoted(path, p.authoredAt(path)) }

// Vouch notes that a guarded file was new, or as git's index has it. Moving a secret or a folder over it ends that.
func (p *Protections) Vouch(path string) { p.vouched.Note(path) }

// IsVouched reports whether that is so, and nobody else has written the file since.
func (p *Protections) IsVouched(path string) bool { return isAsNoted(path, p.vouched.When(path)) }

// isAsNoted takes a write for the session's if it soon follows the note, since only opens are seen. The time of the
// last write would not do alone: the tool can set it back, and so does `cp -p`.
func isAsNoted(path string, noted time.Time) bool {
	const soon = 2 * time.Second
	stat, exists := lstat(path)
	return !noted.IsZero() && (!exists || max(stat.Mtim.Nano(), stat.Ctim.Nano()) < noted.Add(soon).UnixNano())
}

func lstat(path string) (stat syscall.Stat_t, ok bool) {
	err := syscall.Lstat(path, &stat)
	return stat, err == nil
}

// MayHoldSecret searches a file as readily as it would a store of credentials.
func (p *Protections) MayHoldSecret(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || !info.Mode().IsRegular() || info.Size() > examined || p.contents.holdSecret(path, info, inStore)
}

// MayBeSecret is MayHoldSecret for a text.
func (p *Protections) MayBeSecret(text string) bool {
	return len(text) > examined || p.contents.isSecret(text, inStore)
}
