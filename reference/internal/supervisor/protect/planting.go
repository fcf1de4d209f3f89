package protect

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/layout"
	"grith-conformance/spec/tables"
)

var commandKeys = tables.Column("git-command-keys", "key")

// planting finds a call that would leave code where it is run later, outside the session.
func (p *Protections) planting(c *Call) Finding {
	switch op := c.Event.Op.(type) {
	case intercept.Open:
		if c.Files[0].Changes() {
			return p.plants(c, 0, "")
		}
	case intercept.Chmod:
		if kind := c.At[0].StartUp; kind.Place != nil && op.Mode&0o111 != 0 && kind.Kind != layout.GitConfig {
			if info, err := os.Lstat(op.Path.Name); err == nil && info.Mode().IsRegular() && info.Mode()&0o111 == 0 {
				return p.plants(c, 0, "")
			}
		}
	case intercept.Link:
		// The file could be changed later through its other name.
		if finding := p.plants(c, 1, c.Files[0].Path); finding.Reason != "" || op.Symbolic {
			return finding
		}
		return p.plants(c, 0, "")
	case intercept.Rename:
		for _, m := range c.moves() {
			if finding := p.plants(c, m.to, c.Files[m.from].Path); finding.Reason != "" {
				return finding
			}
		}
	}
	return Finding{}
}

// plants judges the call's path i, which gets its content from source if that is known.
func (p *Protections) plants(c *Call, i int, source string) Finding {
	target, at := c.Files[i].Path, &c.At[i]
	place, why := p.startUp(target, at), ""
	link, isLink := c.Event.Op.(intercept.Link)
	switch isFolder := source != "" && paths.IsDirectory(source); {
	case place.Place != nil:
		if !p.isExcused(c, i, place, source) {
			why = "the file is run later, outside this session"
		}
	case at.AboveStartUp && !at.Zone.Disposable() && (isFolder || isLink && link.Symbolic) && !p.isCheckout(c, i):
		why = "files in the folder are run later, outside this session"
	case isFolder && !isLink && c.At[1-i].Zone.Disposable() && !at.Zone.Disposable() && p.bringsHooks(source, target):
		why = "the folder holds git hooks or settings that are run later, outside this session"
	}
	if why == "" {
		return Finding{}
	}
	finding := Finding{Escalation: gate.Protection("planted-code", why), Contested: c.named(i, paths.Write)}
	finding.Folder = enclosing(place, at.Guarded)
	return finding
}

// startUp adds to the map the repositories whose folder is not named .git, which are known by what they hold.
func (p *Protections) startUp(file string, at *layout.Location) layout.Match {
	dir, name := filepath.Split(file)
	if parent, ok := strings.CutSuffix(dir, "/hooks/"); ok {
		dir, name = parent+"/", "hooks/"+name
	} else if name != "config" {
		return at.StartUp
	}
	if at.StartUp.Place != nil || at.Zone.Disposable() || !paths.IsDirectory(dir+"refs") || !paths.IsDirectory(dir+"objects") {
		return at.StartUp
	}
	return p.Layout.Locate("/.git/" + name).StartUp
}

// isExcused recognises the ordinary work that writes start-up files.
func (p *Protections) isExcused(c *Call, i int, place layout.Match, source string) bool {
	target := c.Files[i].Path
	if place.Own || p.isInLaunchedFolder(target, place) {
		return true // the agent's own, or the project that the user has given it
	}
	switch place.Kind {
	case layout.Program:
		return p.gate.Allowlist.InProject(target)
	case layout.Tracked:
		// husky writes its stubs anew at every npm install. They only call the hooks beside them.
		return p.isCheckout(c, i) || strings.Contains(target, "/.husky/_/") || !c.Exists && p.isCopied(c.Event, target, place)
	case layout.Hook:
		return strings.HasSuffix(target, ".sample") || p.IsInstalled(c.Event, "git-lfs") ||
			!strings.Contains(target, "/hooks/") && p.isCheckout(c, i) || !c.Exists && p.isCopied(c.Event, target, place)
	case layout.GitConfig:
		return source == target+".lock" && !addsCommand(source, target) || !c.Exists && p.isCopied(c.Event, target, place)
	}
	return false
}

// isInLaunchedFolder reports whether the session was launched in a start-up folder of the target's kind that holds it. The
// folder is looked up anew, since a row for the file's own name may have decided the target's place.
func (p *Protections) isInLaunchedFolder(target string, place layout.Match) bool {
	anyFile := filepath.Join(p.launch, "x")
	folder := p.Layout.Locate(anyFile).StartUp
	root := folder.Root(anyFile)
	return folder.Place != nil && folder.Kind == place.Kind && root != anyFile && paths.Within(target, root)
}

// isCheckout reports whether git is writing a working tree: the project's, or one that the session has made.
func (p *Protections) isCheckout(c *Call, i int) bool {
	target := c.Files[i].Path
	return (p.gate.Allowlist.InProject(target) || p.IsMade(target) || isInWorkingTree(target, p.gate.Home)) && p.IsInstalled(c.Event, "git")
}

func isInWorkingTree(file, home string) bool {
	for dir := file; !paths.Within(home, dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir + "/.git"); err == nil {
			return true
		}
	}
	return false
}

// isCopied reports whether git is copying a hook from the user's template, or cp a repository. The only file that
// either then has open has the same name, and is one that the tool could not have written unasked.
func (p *Protections) isCopied(ev *intercept.Event, target string, copied layout.Match) bool {
	if !p.IsInstalled(ev, "git", "cp") {
		return false
	}
	var sources []string
	for fd, file := range openFiles(ev.Thread) {
		if info, err := os.Lstat(file); fd > unix.Stderr && (err != nil || info.Mode().IsRegular()) && !ev.InheritedFromUser(fd) {
			sources = append(sources, file)
		}
	}
	if len(sources) != 1 || paths.Base(sources[0]) != paths.Base(target) {
		return false
	}
	at := p.Layout.Locate(sources[0])
	place := p.startUp(sources[0], &at)
	return strings.HasPrefix(sources[0], "/usr/") ||
		place.Place != nil && !place.Own && (place.Kind != layout.Tracked || copied.Kind == layout.Tracked || !p.IsMade(sources[0]) && at.Zone != layout.Project)
}

// openFiles returns the names of a process's open files, by descriptor.
func openFiles(thread intercept.Thread) map[int]string {
	files := map[int]string{}
	entries, _ := os.ReadDir(fmt.Sprintf("/proc/%d/fd", thread.TID))
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if file := openFile(thread, fd); filepath.IsAbs(file) {
			files[fd] = file
		}
	}
	return files
}

func openFile(thread intercept.Thread, fd int) string {
	file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", thread.TID, fd))
	return file
}

// bringsHooks reports whether a folder from a place where anything may be written would put hooks to work at target.
func (p *Protections) bringsHooks(source, target string) bool {
	return anyFileBeneath(source, func(rest string) bool {
		place := p.Layout.Locate(target + rest).StartUp
		return place.Place != nil && (place.Kind == layout.Hook && !strings.HasSuffix(rest, ".sample") ||
			place.Kind == layout.GitConfig && addsCommand(source+rest, target+rest))
	})
}

// addsCommand reports whether a draft of a git configuration makes git run something that the current one does not.
func addsCommand(draft, current string) bool {
	settings, err := layout.ReadGitConfig(draft)
	before, _ := layout.ReadGitConfig(current)
	return err != nil && !errors.Is(err, fs.ErrNotExist) ||
		slices.ContainsFunc(settings, func(s layout.GitSetting) bool { return runsCommand(s) && !slices.Contains(before, s) })
}

func runsCommand(s layout.GitSetting) bool {
	if slices.Contains([]string{"", "true", "false", "cat", "/dev/null"}, s.Value) {
		return false
	}
	return strings.HasPrefix(s.Value, "!") || strings.HasPrefix(s.Value, "ext::") ||
		strings.HasPrefix(s.Key, "alias.") && strings.HasPrefix(s.Value, "-") ||
		s.Key != "submodule.path" && slices.ContainsFunc(commandKeys(), func(pattern string) bool {
			matches, _ := path.Match(pattern, s.Key)
			return matches
		})
}
