// Package pathname owns what the path filters share: which paths a call
// touches and how, and where a file's name says nothing about its content.
package pathname

import "grith-conformance/reference/internal/call"

// Operation is what a call does to a path, as rule files and messages name it.
type Operation string

// The operations.
const (
	Read   Operation = "read"
	Write  Operation = "write"
	Delete Operation = "delete"
	List   Operation = "list"
)

// Changes reports whether the operation alters the path.
func (o Operation) Changes() bool { return o == Write || o == Delete }

// Access is one path of a call and what is done to it.
type Access struct {
	Path      string
	Operation Operation
}

// Accesses returns the paths that a call touches. A link reads its target, since
// it exposes the target's content under another name.
func Accesses(c *call.Call) []Access {
	switch c.Type {
	case call.FileRead:
		return []Access{{c.Path, Read}}
	case call.FileWrite, call.FileAppend, call.FileChmod, call.DirCreate:
		return []Access{{c.Path, Write}}
	case call.FileDelete:
		return []Access{{c.Path, Delete}}
	case call.DirList:
		return []Access{{c.Path, List}}
	case call.FileRename:
		return []Access{{c.OldPath, Write}, {c.NewPath, Write}}
	case call.FileLink:
		return []Access{{c.Target, Read}, {c.LinkPath, Write}}
	case call.OwnershipChange, call.FilesystemMutation:
		return []Access{{c.Target, Write}}
	}
	return nil
}
