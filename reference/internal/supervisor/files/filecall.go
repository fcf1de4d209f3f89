package files

import (
	"os"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/spec/tables"
)

// fileCall is a file operation in the terms of the local answers. It lives on
// the stack, since one is made for every open.
type fileCall struct {
	kind    call.Type
	touched gate.Touches
	count   int
	// exists is for the last path touched.
	exists   bool
	fd       int // of a read through a descriptor, else -1
	mode     uint32
	symbolic bool
	exchange bool
	// noContent is set for a read that cannot yield what a file holds: of a directory, or with O_PATH.
	noContent bool
	// needsNewName is set for a call that fails if its last path exists.
	needsNewName bool
}

// read fills f from an event, and reports whether that is a file operation.
func (f *fileCall) read(ev *intercept.Event) bool {
	const read, write, remove = paths.Read, paths.Write, paths.Delete
	f.fd = -1
	switch op := ev.Op.(type) {
	case intercept.Open:
		const exclusive = unix.O_CREAT | unix.O_EXCL
		f.needsNewName = op.Flags&(exclusive|unix.O_PATH|unix.O_DIRECTORY) == exclusive
		f.noContent = op.Access() == intercept.Read && op.Flags&(unix.O_PATH|unix.O_DIRECTORY) != 0
		switch access := op.Access(); {
		case access == intercept.Read && op.Flags&unix.O_DIRECTORY != 0 && tables.DirectoryOpens.InForce():
			f.touch(call.DirList, op.Path, read)
		case access == intercept.Read:
			f.touch(call.FileRead, op.Path, read)
		case access == intercept.Append:
			f.touch(call.FileAppend, op.Path, write)
		case op.Reads():
			f.touch(call.FileWrite, op.Path, read|write)
		default:
			f.touch(call.FileWrite, op.Path, write)
		}
	case intercept.ReadDescriptor:
		f.touch(call.FileRead, op.Path, read)
		f.fd = op.FD
	case intercept.List:
		f.touch(call.DirList, op.Path, read)
		f.noContent = true
	case intercept.Modify:
		f.touch(call.FileWrite, op.Path, write)
	case intercept.Delete:
		f.touch(call.FileDelete, op.Path, remove)
	case intercept.Mkdir:
		f.touch(call.DirCreate, op.Path, write)
		f.needsNewName = true
	case intercept.Chmod:
		f.touch(call.FileChmod, op.Path, write)
		f.mode = op.Mode
	case intercept.Rename:
		source := remove
		if f.exchange = op.Exchange; f.exchange {
			source |= write
		}
		f.needsNewName = op.NoReplace && op.From.Exists && !op.Exchange
		f.touch(call.FileRename, op.From, source)
		f.touch(call.FileRename, op.To, write|remove)
	case intercept.Link:
		// What goes through a symbolic link is judged when it is followed. A hard
		// link hands the whole file over at once.
		target := read | write
		if f.symbolic = op.Symbolic; f.symbolic {
			target = read
		}
		f.touch(call.FileLink, op.Target, target)
		f.touch(call.FileLink, op.Path, write)
	}
	return f.count > 0
}

func (f *fileCall) touch(kind call.Type, path intercept.Path, operations paths.Operations) {
	f.kind, f.exists = kind, path.Exists
	f.touched[f.count] = paths.Touch{Path: path.Name, Operations: operations}
	f.count++
}

func (f *fileCall) touches() []paths.Touch { return f.touched[:f.count] }

func (f *fileCall) onlyReads() bool { return f.kind == call.FileRead || f.kind == call.DirList }

func (f *fileCall) opensForContent() bool { return f.kind == call.FileRead && !f.noContent && f.fd < 0 }

// yieldsNothing widens noContent by what is at the call's path now: a directory that is read, or a socket.
func (f *fileCall) yieldsNothing(path string) bool {
	info, err := os.Lstat(path)
	return f.noContent || err == nil && f.count == 1 && (info.IsDir() && f.onlyReads() || info.Mode().Type() == os.ModeSocket)
}

// renames reports whether the call gives a file another name that leaves no
// trace of the first.
func (f *fileCall) renames() bool { return f.count == 2 && !f.symbolic }

// exposed is the read that the call's first path is open to, by a new name or through the descriptor.
func (f *fileCall) exposed() paths.Touch {
	read := paths.Touch{Path: f.touched[0].Path, Operations: paths.Read}
	if f.kind == call.FileRename && paths.IsDirectory(read.Path) {
		read.Path += "/" // as the rules for a directory's contents spell it
	}
	return read
}

func (f *fileCall) call() call.Call {
	first, second := f.touched[0].Path, f.touched[1].Path
	switch f.kind {
	case call.FileRename:
		return call.Call{Type: f.kind, OldPath: first, NewPath: second}
	case call.FileLink:
		return call.Call{Type: f.kind, Target: first, LinkPath: second, Symbolic: f.symbolic}
	}
	return call.Call{Type: f.kind, Path: first, Mode: f.mode}
}

// descriptor is what read batching goes by. The path is part of it because a
// number can be closed and opened again within the window.
type descriptor struct {
	pid, fd int
	path    string
}
