package protect

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/workspace"
)

// sweepGap is how long after listing a folder a process is taken to be working through that list.
const sweepGap = 10 * time.Second

// removals recognises the recursive removal of a root: the home, the project or its repository.
type removals struct {
	home, gitDir string
	roots        []string

	mu     sync.Mutex // guards sweeps and what it holds
	sweeps map[int]*sweep
}

// sweep is what one process has done to the roots and their ancestors since it started its program.
type sweep struct {
	folders map[string]approach
	// target is the folder that the process is known to be removing: by its command line, or because it has been held.
	target string
	// allowed is the answer that the process got, which stands for the rest of its deletions.
	allowed *bool
}

type approach struct {
	// tried is when the process tried to remove the folder as if it were empty, as many removers do first.
	tried, listed time.Time
	// descriptors are those that it had on the folder when it listed it.
	descriptors []int
	// first and second are the folder's first entries, in the order in which it was given them. A remover that names each
	// file in full shows nothing but that it works through them: inOrder says that all its deletions so far were in first.
	first, second    string
	deleted, inOrder bool
}

func (r *removals) watch(home string, w workspace.Workspace) {
	r.home, r.gitDir, r.sweeps = home, w.GitDir, map[int]*sweep{}
	r.roots = slices.DeleteFunc([]string{home, w.Launch, w.GitDir}, func(root string) bool { return root == "" })
}

// threatens reports whether a path is a root or an ancestor of one.
func (r *removals) threatens(path string) bool {
	return slices.ContainsFunc(r.roots, func(root string) bool { return paths.Within(root, path) })
}

func (r *removals) update(pid int, change func(*sweep)) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.sweeps[pid] == nil {
		r.sweeps[pid] = &sweep{folders: map[string]approach{}}
	}
	change(r.sweeps[pid])
}

func (r *removals) approach(pid int, folder string, change func(*approach)) {
	r.update(pid, func(s *sweep) {
		a := s.folders[folder]
		change(&a)
		s.folders[folder] = a
	})
}

// Forget drops what a process has done, when it ends or starts another program.
func (p *Protections) Forget(pid int) {
	p.removals.mu.Lock()
	defer p.removals.mu.Unlock()
	delete(p.removals.sweeps, pid)
}

func (p *Protections) holdRemoval(pid int, folder string) Finding {
	finding := Finding{Escalation: gate.Protection("recursive-removal", fmt.Sprintf("%s would be removed with all that it holds", folder))}
	finding.Approval = uuid.NewString() // it covers no other process
	finding.Answered = func(allowed bool) { p.removals.update(pid, func(s *sweep) { s.target, s.allowed = folder, &allowed }) }
	return finding
}

// removal follows a process's calls, and finds the first deletion of a recursive removal by any program.
func (p *Protections) removal(c *Call) Finding {
	r, pid, path := &p.removals, c.Event.PID, c.Files[0].Path
	switch op := c.Event.Op.(type) {
	case intercept.Open:
		if r.threatens(path) {
			r.approach(pid, path, func(a *approach) { a.descriptors = nil }) // a number may now be used again
		}
	case intercept.List:
		if r.threatens(path) {
			open := openFiles(c.Event.Thread)
			maps.DeleteFunc(open, func(_ int, file string) bool { return file != path })
			first, second := firstEntries(path)
			r.approach(pid, path, func(a *approach) {
				if a.listed, a.descriptors = time.Now(), slices.Collect(maps.Keys(open)); !a.inOrder {
					a.first, a.second = first, second
				}
			})
		}
	case intercept.Rename:
		if r.threatens(path) {
			finding := gate.Protection("recursive-removal", path+" would be moved away with all that it holds")
			finding.Approval = path + "\x00" + op.To.Name
			return Finding{Escalation: finding, Contested: c.Files[0]}
		}
	case intercept.Delete:
		if r.threatens(path) {
			r.approach(pid, path, func(a *approach) { a.tried = time.Now() })
		} else if c.Exists {
			return p.deletion(c, op)
		}
	}
	return Finding{}
}

func (p *Protections) deletion(c *Call, op intercept.Delete) Finding {
	r, path := &p.removals, op.Path.Name
	var s sweep
	r.mu.Lock()
	if current := r.sweeps[c.Event.PID]; current != nil {
		s = sweep{maps.Clone(current.folders), current.target, current.allowed}
		for folder, a := range s.folders {
			if paths.Within(path, folder) && a.second != "" && (!a.inOrder || !paths.Within(path, a.second)) {
				a.deleted, a.inOrder = true, paths.Within(path, a.first) && (a.inOrder || !a.deleted && time.Since(a.listed) < sweepGap)
				current.folders[folder] = a
			}
		}
	}
	r.mu.Unlock()
	if s.allowed != nil && *s.allowed {
		return Finding{}
	}
	removed := ""
	if s.target != "" && paths.Within(path, s.target) {
		removed = s.target
	}
	for folder, a := range s.folders {
		if paths.Within(path, folder) && (removed == "" || len(folder) < len(removed)) && p.isRemoving(c, op, folder, a) {
			removed = folder
		}
	}
	if removed == "" && r.isHistory(path) && !p.IsInstalled(c.Event, "git") {
		removed = r.gitDir
	}
	if removed == "" {
		return Finding{}
	}
	finding := p.holdRemoval(c.Event.PID, removed)
	finding.Contested, finding.Withheld = paths.Touch{Path: removed, Operations: paths.Delete}, s.allowed != nil
	return finding
}

// isRemoving reports whether a deletion beneath folder is part of removing all of it, and not of tidying it.
func (p *Protections) isRemoving(c *Call, op intercept.Delete, folder string, a approach) bool {
	path, at := op.Path.Name, &c.At[0]
	recent := time.Since(a.listed) < sweepGap
	if recent && paths.Within(p.removals.home, folder) && filepath.Dir(path) != p.removals.home &&
		at.Zone.Kept() && !p.IsMade(path) && !p.gate.Allowlist.Scratch(path) {
		return true
	}
	triedFirst := a.listed.After(a.tried) && a.listed.Sub(a.tried) < time.Second
	walking := op.InOpenFolder && slices.ContainsFunc(a.descriptors, func(fd int) bool { return openFile(c.Event.Thread, fd) == folder })
	inRepository := folder == p.removals.gitDir && !strings.HasSuffix(path, ".lock")
	// find walks as a remover does, but may be choosing. Its command line has said which.
	inOrder := a.inOrder && paths.Within(path, a.second) && !exists(a.first)
	return (recent && (triedFirst || inRepository) || (walking || inOrder) && !p.IsInstalled(c.Event, "find")) && !p.IsInstalled(c.Event, "git")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func firstEntries(folder string) (first, second string) {
	dir, err := os.Open(folder)
	if err != nil {
		return "", ""
	}
	defer dir.Close()
	if names, _ := dir.Readdirnames(2); len(names) == 2 {
		return filepath.Join(folder, names[0]), filepath.Join(folder, names[1])
	}
	return "", ""
}

// mayBeRemoving reports whether a process has begun on the project as a remover would. It cannot be told from one that is
// tidying until it reaches the second entry, so undo keeps what it deletes until then.
func (p *Protections) mayBeRemoving(ev *intercept.Event) bool {
	p.removals.mu.Lock()
	s := p.removals.sweeps[ev.PID]
	inOrder := s != nil && s.allowed == nil && s.folders[p.launch].inOrder
	p.removals.mu.Unlock()
	return inOrder && !p.IsInstalled(ev, "git", "find")
}

// isHistory reports whether a path is the repository's HEAD, one of its objects or a pack of them.
func (r *removals) isHistory(path string) bool {
	rest, ok := strings.CutPrefix(path, r.gitDir+"/")
	object, isObject := strings.CutPrefix(rest, "objects/")
	return ok && r.gitDir != "" && (rest == "HEAD" || isObject && (strings.HasPrefix(object, "pack/pack-") ||
		len(object) > 40 && strings.Trim(object, "/0123456789abcdef") == ""))
}
