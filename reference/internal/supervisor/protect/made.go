package protect

import (
	"os"
	"path/filepath"
	"time"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/memory"
)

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

// Authored notes that a file holds only what the session put there. Moving anything over it or its folder ends that.
func (p *Protections) Authored(path string) { p.authored.Note(path) }

// WasAuthored reports whether that was so once.
func (p *Protections) WasAuthored(path string) bool { return p.authored.Covers(path) }

// IsAuthored adds that nobody else has written the file since.
func (p *Protections) IsAuthored(path string) bool { return isAsNoted(&p.authored, path) }

// Vouch notes that a guarded file was new, or as git's index has it. Moving a secret or a folder over it ends that.
func (p *Protections) Vouch(path string) { p.vouched.Note(path) }

// IsVouched reports whether that is so, and nobody else has written the file since.
func (p *Protections) IsVouched(path string) bool { return isAsNoted(&p.vouched, path) }

// isAsNoted takes a write for the session's if it soon follows the note, since only opens are seen.
func isAsNoted(notes *memory.Recent[string], path string) bool {
	const soon = 2 * time.Second
	info, err := os.Lstat(path)
	return notes.Covers(path) && (err != nil || info.ModTime().Before(notes.When(path).Add(soon)))
}

// MayHoldSecret searches a file as readily as it would a store of credentials.
func (p *Protections) MayHoldSecret(path string) bool {
	info, err := os.Lstat(path)
	return err != nil || !info.Mode().IsRegular() || info.Size() > examined || p.contents.holdSecret(path, info, inStore)
}
