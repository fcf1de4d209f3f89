package files

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/caller"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/reference/internal/supervisor/protect"
)

// beginsEdit reports whether an editor is opening a file. A store is left out: saving one can score a denial.
func (j *Judge) beginsEdit(actual *protect.Call, f *fileCall) bool {
	return f.kind == call.FileRead && !f.noContent && paths.Of(f.touched[0].Path) < paths.Credential &&
		j.Protections.IsInstalled(actual.Event, caller.WithRole("editor")...)
}

// mayRead reports whether a person has let the session read a file.
func (j *Judge) mayRead(path string) bool {
	return j.Gate.Memory.Has(memory.GrantsFor(paths.Touch{Path: path, Operations: paths.Read})...)
}

// isPartOfEdit recognises an editor that saves the file which it was approved to open, and any program's swap file or
// backup of a file that it may read. It could as well put that content under a plain name.
func (j *Judge) isPartOfEdit(u *use) bool {
	if j.editing.Covers(byProcess{u.event.PID, u.path}) {
		return true
	}
	return (!u.exists || j.Protections.IsAuthored(u.path) || !u.reads && j.Protections.WasAuthored(u.path)) && !paths.ByFolder(u.path) &&
		slices.ContainsFunc(originalsOf(u.path), func(original string) bool {
			read := paths.Touch{Path: original, Operations: paths.Read}
			return j.Gate.CoversFile(read, false) || j.Protections.IsVouched(original) || j.Gate.HasStandingGrant(u.event, read)
		})
}

var editorSuffix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\.(?:sw[a-px]|swpx|un~)$`) })

// originalsOf lists the files of which path could be the swap file or the backup.
func originalsOf(path string) []string {
	dir, name := filepath.Split(path)
	if original := editorSuffix().ReplaceAllString(name, ""); original != name {
		return []string{dir + original, dir + strings.TrimPrefix(original, ".")}
	}
	if original, ok := paths.CutBackupSuffix(path); ok {
		return []string{original}
	}
	return nil
}
