package files

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/reference/internal/supervisor/workspace"
)

// isGitsOwn recognises git at a branch with an alarming name, or at a committed file that has one. Whoever can run
// `git show` has that file's content already, and it cannot be lost.
func (j *Judge) isGitsOwn(u *use) bool {
	if !j.Protections.IsInstalled(u.event, "git") {
		return false
	}
	if repository, _, ok := strings.Cut(u.path, "/refs/"); ok && paths.Of(u.path) < paths.Guarded && !paths.ByFolder(u.path) &&
		paths.IsDirectory(strings.TrimSuffix(repository, "/logs")+"/objects") && (!u.reads || isReference(u.path)) {
		return true
	}
	if !j.gitMayVouch(u.path) {
		return false
	}
	// git reads back what it has just written, before the index has it.
	justWritten := j.written.Covers(byProcess{u.event.PID, u.path}) && j.Protections.IsAuthored(u.path)
	return !u.exists || paths.IsDirectory(u.path) && !u.reads || justWritten || isInIndex(u.path)
}

var referenceStart = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(?:$|ref: refs/|[0-9a-f]{40}(?:[0-9a-f]{24})?\s)`) })

// isReference reports whether a file begins as a branch or its log does. The tool can call any folder refs.
func isReference(path string) bool {
	const logMiB = 16
	text, err := textfile.ReadRegular(path, logMiB)
	return paths.IsDirectory(path) || err == nil && referenceStart().Match(text)
}

// gitMayVouch leaves out the guarded files of other repositories, one of which may be the user's home.
func (j *Judge) gitMayVouch(path string) bool {
	return j.Gate.Allowlist.InProject(path) || j.Protections.IsOwnWork(path) ||
		paths.Of(path) < paths.Guarded && !paths.ByFolder(path) && workspace.GitFolder(filepath.Dir(path)) != ""
}

// isSharedSettings recognises a file such as .env.development or .docker/Dockerfile, which a team commits, and the .env
// that the session copies from a sample. Anyone may add a secret to either, so the content is searched each time.
func (j *Judge) isSharedSettings(u *use) bool {
	isNew := !u.exists && (u.kind == call.FileWrite || u.kind == call.FileAppend) &&
		j.Gate.Allowlist.InProject(u.path) && paths.Of(u.path) == paths.Guarded && !j.mayRead(u.path)
	if !j.gitMayVouch(u.path) || !isNew && !j.Protections.IsVouched(u.path) && (!u.exists || !isInIndex(u.path)) ||
		u.exists && j.Protections.MayHoldSecret(u.path) && !j.holdsOnlyPlaceholders(u.path) {
		return false
	}
	j.Protections.Vouch(u.path)
	return true
}

// isGitTidying recognises git deleting an object that it has packed, or a file that it can check out again.
func (j *Judge) isGitTidying(ev *intercept.Event, path string) bool {
	if !j.Protections.IsInstalled(ev, "git") {
		return false
	}
	repository, _, isObject := strings.Cut(path, "/objects/")
	return isObject && paths.IsDirectory(repository+"/refs") || paths.IsDirectory(path) || isInIndex(path)
}

// isInIndex reports whether the index of a file's working tree names the file's present content. The hash is searched
// for and not parsed out: nobody could have put it there without knowing the content.
func isInIndex(path string) bool {
	const fileMiB, indexMiB = 4, 256
	content, err := textfile.ReadRegular(path, fileMiB)
	folder := workspace.GitFolder(filepath.Dir(path))
	if err != nil || folder == "" {
		return false
	}
	index, _ := textfile.ReadRegular(folder+"/index", indexMiB)
	blob := append(fmt.Appendf(nil, "blob %d\x00", len(content)), content...)
	short, long := sha1.Sum(blob), sha256.Sum256(blob)
	return bytes.Contains(index, short[:]) || bytes.Contains(index, long[:])
}
