package protect

import (
	"errors"
	"io/fs"
	"os"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/layout"
)

// renamedSize bounds a file that is kept only because it is renamed, as an editor does before it writes the new one.
const renamedSize = 16 << 20

// Casualty is a file from before the session that a call would destroy.
type Casualty struct {
	// Path is where it is, and Origin where undo would put it.
	Path, Origin string
	Size         int64
	// Required is false where the file is kept if it can be, and nobody is asked if not.
	Required bool
}

// Casualties lists what undo must keep before the call runs.
func (p *Protections) Casualties(c *Call) (all []Casualty) {
	if shared, ok := p.linkedCasualty(c); ok {
		return []Casualty{shared}
	}
	for i, touch := range c.Files.All() {
		at := &c.At[i]
		_, deletes := c.Event.Op.(intercept.Delete)
		kept := at.Zone.Kept() || deletes && at.Zone == layout.Project && p.mayBeRemoving(c.Event)
		if !touch.Changes() || !kept || strings.HasPrefix(touch.Path, "/proc/") || strings.HasPrefix(touch.Path, "/sys/") {
			continue
		}
		info, err := os.Lstat(touch.Path)
		if err != nil || info.Mode().Type()&^(os.ModeDir|os.ModeSymlink) != 0 || p.IsMade(touch.Path) {
			continue
		}
		destroys, required := info.Mode().IsRegular(), at.Zone != layout.Agent && at.Zone != layout.Project
		switch op := c.Event.Op.(type) {
		case intercept.Delete:
			destroys = true
		case intercept.Open:
			// An agent has its databases open for writing in every session.
			destroys = destroys && op.Access() == intercept.Write && (required || op.Flags&unix.O_TRUNC != 0)
		case intercept.Modify:
		case intercept.Link:
			// It could be truncated under its new name.
			destroys, required = destroys && i == 0 && !isGitData(touch.Path) && info.Size() <= renamedSize, false
		case intercept.Rename:
			if destroys = !info.IsDir(); i == 0 && !op.Exchange {
				destroys, required = destroys && info.Size() <= renamedSize, false
			}
		default:
			destroys = false
		}
		// Putting back a sign-in that the agent has since refreshed would sign its user out.
		if destroys && (deletes || at.Store.Place == nil || !at.Store.Own) {
			all = append(all, Casualty{touch.Path, at.Origin, info.Size(), required})
		}
	}
	return all
}

type fileID struct{ device, inode uint64 }

// noteLinked remembers a file of git's that gets a second name, and of which undo takes no copy until it is needed.
func (p *Protections) noteLinked(path string) {
	if stat, ok := lstat(path); ok && isGitData(path) {
		p.linked.LoadOrStore(fileID{stat.Dev, stat.Ino}, path)
		p.hasLinked.Store(true)
	}
}

// linkedCasualty finds such a file when it is overwritten or truncated, under whatever name.
func (p *Protections) linkedCasualty(c *Call) (Casualty, bool) {
	open, opens := c.Event.Op.(intercept.Open)
	_, modifies := c.Event.Op.(intercept.Modify)
	if overwrites := modifies || opens && open.Access() == intercept.Write; !overwrites || !c.Exists || !p.hasLinked.Load() {
		return Casualty{}, false
	}
	stat, _ := lstat(c.Files[0].Path)
	noted, ok := p.linked.Load(fileID{stat.Dev, stat.Ino})
	if !ok {
		return Casualty{}, false
	}
	path := noted.(string)
	original, _ := lstat(path)
	at := p.Layout.Locate(path)
	return Casualty{path, at.Origin, stat.Size, true}, original.Ino == stat.Ino && at.Zone.Kept()
}

// loss finds a call that would destroy a file that cannot be kept.
func (p *Protections) loss(c *Call) Finding {
	return firstLoss(c, p.Casualties(c), p.Undo.CanKeep)
}

// Keep has undo keep the casualties of an allowed call. It returns a finding if it fails where that was not foreseen.
func (p *Protections) Keep(c *Call, casualties []Casualty) Finding {
	if finding := firstLoss(c, casualties, p.Undo.Keep); p.stands(c, &finding) {
		return finding
	}
	return Finding{}
}

func firstLoss(c *Call, casualties []Casualty, keep func(path, origin string) error) Finding {
	for _, casualty := range casualties {
		if err := keep(casualty.Path, casualty.Origin); err != nil && casualty.Required && !errors.Is(err, fs.ErrNotExist) {
			last := len(c.Files.All()) - 1
			finding := Finding{Escalation: gate.Protection("undo", "the old file cannot be kept: "+err.Error())}
			finding.Folder, finding.Contested = "/", c.named(last, c.Files[last].Operations)
			return finding
		}
	}
	return Finding{}
}
