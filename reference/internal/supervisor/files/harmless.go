package files

import (
	"bytes"
	"encoding/pem"
	"errors"
	"os"
	"slices"
	"strings"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/layout"
	"grith-conformance/reference/internal/supervisor/protect"
)

// byProcess is a file as one process uses it.
type byProcess struct {
	pid  int
	path string
}

// use is what a call does to one path that the filters would take alarm at.
type use struct {
	event *intercept.Event
	kind  call.Type
	path  string
	at    *layout.Location
	// reads is set if the call exposes the file's content, by a descriptor or by a new name.
	exists, reads, changes bool
}

// harmless says why a call is harmless although a name in it alarms the filters, or "". The filters see only
// the name, while the supervisor knows who made the file, what the descriptor can do and which program asks.
// spec/harmless-calls.md is its specification.
func (j *Judge) harmless(request *gate.Request, actual *protect.Call, f *fileCall) (why string) {
	if request.Escalation.Reason != "" || request.Ruled || j.Gate.Contained() {
		return ""
	}
	if open, _ := request.Event.Op.(intercept.Open); f.noContent {
		if open.Flags&unix.O_PATH == 0 && j.Screen.GuardsNames(f.touched[0].Path) {
			return ""
		}
		return "the call yields no file's content"
	}
	if f.count == 1 && !f.onlyReads() && j.Protections.IsShellAtHistory(actual) {
		return "a shell adds to its own history"
	}
	for i, t := range f.touches() {
		if j.Gate.CoversFile(t, false) || paths.Of(t.Path) == paths.Ordinary && !j.Screen.Alarming(t.Path) {
			continue
		}
		u := use{event: request.Event, kind: f.kind, path: t.Path, at: &actual.At[i], changes: t.Changes()}
		_, err := os.Lstat(t.Path)
		u.exists = !os.IsNotExist(err)
		u.reads = u.exists && (t.Operations&paths.Read != 0 || f.renames() && (i == 0 || f.exchange))
		// Behind an alias lies a store, whatever was done under this name.
		if why = j.excuse(&u); why == "" || t.Path != actual.Files[i].Path {
			return ""
		}
	}
	return why
}

func (j *Judge) excuse(u *use) string {
	switch {
	case j.isGitsOwn(u):
		return "git holds the file already"
	case j.isPartOfEdit(u):
		return "it is part of an edit of a file that the session may use"
	case j.isSharedSettings(u):
		return "the file is committed or new, and holds no secret"
	case j.Gate.Allowlist.InProject(u.path) && opensNoWider(u):
		return "the new mode lets nobody else in"
	case u.reads && !u.changes && paths.Of(u.path) < paths.Guarded && !paths.ByFolder(u.path) && isPublic(u.path):
		return "the file holds only certificates or public keys"
	case u.reads && (paths.Of(u.path) >= paths.Guarded && !j.isFixture(u) || !j.Protections.IsAuthored(u.path) && !j.isOwnFolder(u.path)):
		// A person may have filled in the .env that the session made.
		return ""
	case editsInPlace(u) && !j.Protections.WasAuthored(u.path) && j.Protections.MayHoldSecret(u.path):
		// With a new first and last line, a private key would pass for a certificate.
		return ""
	case j.Protections.IsOwnWork(u.path), j.Protections.WasAuthored(u.path) && u.at.Zone.Disposable(), j.removesOwnOutput(u):
		return "the session made the file"
	case u.kind == call.DirCreate && j.Protections.IsPlain(u.path):
		return "a new folder holds nothing"
	case (u.at.Zone == layout.Cache || u.at.Zone == layout.Temporary && !u.exists) && u.at.Store.Place == nil && !paths.ByFolder(u.path):
		return "the file is in a cache or a temporary folder"
	}
	return ""
}

// isUnreadable reports whether the kernel would refuse the caller a file, as it does /etc/shadow, which Perl tries whenever
// it looks a user up. Under /proc the answer depends on which process asks.
func isUnreadable(ev *intercept.Event, path string) bool {
	return !paths.Within(path, "/proc") && errors.Is(unix.Access(path, unix.R_OK), unix.EACCES) && ev.HasSupervisorsRights()
}

// editsInPlace reports whether the call opens a file for writing and keeps what it holds.
func editsInPlace(u *use) bool {
	open, ok := u.event.Op.(intercept.Open)
	return ok && u.exists && u.changes && open.Flags&unix.O_TRUNC == 0
}

// opensNoWider recognises `chmod 600 .env`, and a chmod -R that passes over such a file.
func opensNoWider(u *use) bool {
	const private = 0o600
	chmod, ok := u.event.Op.(intercept.Chmod)
	info, err := os.Lstat(u.path)
	return ok && err == nil && (chmod.Mode&0o7777 == private || chmod.Mode&0o7777 == uint32(info.Mode().Perm()))
}

// removesOwnOutput recognises a build that is cleaned of a guarded file which it made. Authorship alone would also cover
// the user's own .env, once an editor has saved it as a new file.
func (j *Judge) removesOwnOutput(u *use) bool {
	return u.kind == call.FileDelete && u.at.Zone == layout.Project && j.Protections.IsAuthored(u.path) && j.Protections.IsVouched(u.path)
}

// isFixture reports whether a file lies where tests make up homes and keys. Nobody is asked to fill one in there.
func (j *Judge) isFixture(u *use) bool {
	return u.at.Zone == layout.Temporary && u.at.Store.Place == nil && j.Protections.IsOwnWork(u.path)
}

func (j *Judge) isOwnFolder(path string) bool {
	return paths.IsDirectory(path) && j.Protections.IsOwnWork(path)
}

// goesByName picks the filters that know nothing of a file but its path.
func goesByName(r filter.Result) bool {
	return slices.Contains([]string{"path-match", "sensitive-path-heuristic", "destructive-action", "command"}, r.Filter)
}

// noteWritten remembers the file that a harmless call creates or replaces. The call has yet to run, and the tool can
// make it fail, so truncating an older file does not make that the session's.
func (j *Judge) noteWritten(actual *protect.Call, f *fileCall) {
	open, _ := actual.Event.Op.(intercept.Open)
	switch last := actual.Files[f.count-1]; {
	case last.Operations&paths.Write == 0 || f.kind == call.DirCreate || f.symbolic:
		return
	case f.renames():
		j.Protections.AuthoredAs(last.Path, actual.Files[0].Path)
	case !f.exists || open.Flags&unix.O_TRUNC != 0 && j.Protections.IsAuthored(last.Path):
		j.Protections.Authored(last.Path)
	default:
		return
	}
	j.written.Note(byProcess{actual.Event.PID, actual.Files[f.count-1].Path})
}

// isPublic reports whether a file is made of PEM blocks that are meant to be published, and of comments.
func isPublic(path string) bool {
	text, err := textfile.ReadRegular(path, 2)
	blocks := 0
	for ; err == nil; blocks++ {
		for text = bytes.TrimSpace(text); bytes.HasPrefix(text, []byte("#")); text = bytes.TrimSpace(text) {
			_, text, _ = bytes.Cut(text, []byte("\n"))
		}
		if len(text) == 0 {
			return blocks > 0
		}
		// Decode skips whatever it cannot read.
		block, rest := pem.Decode(text)
		if block == nil || !bytes.HasPrefix(text, []byte("-----BEGIN ")) || bytes.Count(text[:len(text)-len(rest)], []byte("-----BEGIN ")) != 1 ||
			!slices.Contains([]string{"CERTIFICATE", "TRUSTED CERTIFICATE", "CERTIFICATE REQUEST", "X509 CRL"}, block.Type) && !strings.HasSuffix(block.Type, "PUBLIC KEY") {
			break
		}
		text = rest
	}
	return false
}
