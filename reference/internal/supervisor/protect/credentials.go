package protect

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/layout"
)

// leak finds a call that would read a credential, or give it a name under which a read is not held.
func (p *Protections) leak(c *Call) Finding {
	if open, ok := c.Event.Op.(intercept.Open); ok && c.Exists && open.Reads() && open.Flags&(unix.O_PATH|unix.O_DIRECTORY) == 0 {
		return Finding{Escalation: p.secretIn(c.Files[0].Path, &c.At[0]), Contested: c.named(0, paths.Read)}
	}
	moves := c.moves()
	// In a later session, the target of a link would count as the agent's own.
	if _, links := c.Event.Op.(intercept.Link); links && (c.At[1].Zone == layout.Agent || c.At[1].Store.Place != nil && c.At[1].Store.Own) {
		moves = bothWays[:1]
	}
	for _, m := range moves {
		if e := p.exposure(c.Files[m.from].Path, c.Files[m.to].Path, &c.At[m.from], &c.At[m.to]); e.Reason != "" {
			e.Reason += ", and would get another name"
			e.Approval, e.Folder = c.Files[0].Path+"\x00"+c.Files[1].Path, ""
			return Finding{Escalation: e, Contested: c.named(m.from, paths.Read|paths.Write)}
		}
	}
	return Finding{}
}

// history finds a shell at its own history. It loads that as it starts, and does as well without. Having none, it may
// add its lines at the end, but would lose the others if it wrote the file anew.
func (p *Protections) history(c *Call) Finding {
	last := len(c.Files.All()) - 1
	if !c.Exists || !c.isOwnHistory() {
		return Finding{}
	}
	if open, ok := c.Event.Op.(intercept.Open); ok && open.Access() == intercept.Append {
		return Finding{}
	}
	return Finding{
		Escalation: gate.Protection("credential-store", "the file is a store of credentials"),
		Contested:  c.named(last, c.Files[last].Operations), Withheld: true,
	}
}

// IsShellAtHistory reports whether an installed shell is at a file that has the name of its history. A link from that
// name, which the tool can make, may lead to any file.
func (p *Protections) IsShellAtHistory(c *Call) bool {
	store, path := c.At[0].Store, c.Files[0].Path
	return c.isOwnHistory() && paths.Base(path) == paths.Base(store.Pattern) && !paths.ByFolder(path) &&
		p.IsInstalled(c.Event, store.WithheldFrom...)
}

// isOwnHistory reports whether the call's last path is the history of the shell that makes it.
func (c *Call) isOwnHistory() bool {
	store := c.At[len(c.Files.All())-1].Store
	if store.Place == nil || store.WithheldFrom == nil {
		return false
	}
	program, _ := c.Event.Executable()
	return slices.Contains(store.WithheldFrom, filepath.Base(program))
}

// secretIn says why reading a file needs a person, if it does.
func (p *Protections) secretIn(path string, at *layout.Location) (e gate.Escalation) {
	store := at.StoreAt()
	if store.Place == nil && at.Zone != layout.Home || store.Place != nil && store.Own || strings.HasPrefix(path, "/proc/") {
		return e
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return e
	}
	// A profile that names a file for reading, such as a public key, vouches for its name but not for what is in it.
	if store.Place != nil && !p.gate.Allowlist.NamesForReading(at.Guarded) {
		if store.Held != layout.WhenSecret || p.contents.holdSecret(path, info, inStore) {
			e = gate.Protection("credential-store", "the file is a store of credentials")
			if e.Folder = enclosing(store, at.Guarded); paths.Of(at.Guarded) == paths.Credential {
				e.Folder = "/" // only a directory that is itself a store is ever granted for such a file
			}
		}
	} else if !isGitData(path) && !p.IsMade(path) && p.contents.holdSecret(path, info, rigourFor(path)) {
		e = gate.Protection("secret-content", "the file holds what looks like a password, key or token")
		e.Folder = "/"
	}
	return e
}

// enclosing is the widest folder whose grant covers a file in a place: the place itself, or the folder of a single file.
func enclosing(place layout.Match, path string) string {
	if root := place.Root(path); root != path {
		return root
	}
	return filepath.Dir(path)
}

// isGitData reports whether a path is among a repository's objects, refs and logs, which git reads at every command.
func isGitData(path string) bool {
	return strings.Contains(path, "/.git/") && paths.Base(path) != "config"
}

// exposure says why a file or a folder may not get a new name unasked.
func (p *Protections) exposure(from, to string, source, target *layout.Location) (e gate.Escalation) {
	// A store's owner moves its files about inside it, and puts a draft in the place of the old one.
	if source.Store.Place != nil && source.Store.Place == target.Store.Place && source.Zone == target.Zone {
		return e
	}
	if !paths.IsDirectory(from) {
		if target.Store.Place != nil && !target.Store.Own && source.Store.Place == nil && source.Zone == target.Zone {
			return e
		}
		return p.secretIn(from, source)
	}
	if source.AboveStore && source.Zone != layout.Project || source.Store.Place != nil && !source.Store.Own {
		return gate.Protection("credential-store", "the folder is where credentials are stored")
	}
	if source.Zone != target.Zone && !source.Zone.Disposable() || paths.Base(to) == ".git" || target.Store.Place != nil {
		anyFileBeneath(from, func(rest string) bool {
			at := p.Layout.Locate(from + rest)
			e = p.secretIn(from+rest, &at)
			return e.Reason != ""
		})
	}
	return e
}

// IsOwnSignIn reports whether every path of the call is a store of the session's own agent.
func (c *Call) IsOwnSignIn() bool {
	for i := range c.Files.All() {
		if store := c.At[i].Store; store.Place == nil || !store.Own || c.At[i].Guarded != c.Files[i].Path {
			return false
		}
	}
	return true
}
