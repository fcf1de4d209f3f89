// Package call owns the twenty kinds of call that grith scores, the context
// that travels with one, their JSON, and the text by which they are shown.
package call

import (
	"cmp"
	"fmt"
	"strings"

	"grith-conformance/reference/internal/plumbing/printable"
)

// Type names a kind of call, as in the "type" key of its JSON.
type Type string

// The call types. The comment on each lists the fields of Call that it uses.
const (
	FileRead           Type = "FileRead"           // Path
	FileWrite          Type = "FileWrite"          // Path, ContentHash
	FileAppend         Type = "FileAppend"         // Path
	FileDelete         Type = "FileDelete"         // Path
	DirList            Type = "DirList"            // Path
	ShellExec          Type = "ShellExec"          // Command, Args
	HTTPRequest        Type = "HttpRequest"        // Method, URL
	FileRename         Type = "FileRename"         // OldPath, NewPath
	FileLink           Type = "FileLink"           // Target, LinkPath, Symbolic
	FileChmod          Type = "FileChmod"          // Path, Mode
	DirCreate          Type = "DirCreate"          // Path
	NetConnect         Type = "NetConnect"         // Address, Port
	NetListen          Type = "NetListen"          // Address, Port
	ProcessSpawn       Type = "ProcessSpawn"       // Command, Args
	DNSQuery           Type = "DnsQuery"           // Domain, QueryType
	OwnershipChange    Type = "OwnershipChange"    // Target, NewUID, NewGID
	FilesystemMutation Type = "FilesystemMutation" // Op, Source, Target, FSType
	CrossProcessAccess Type = "CrossProcessAccess" // Op, TargetPID
	NamespaceOp        Type = "NamespaceOp"        // Syscall, Flags
	DBusMethodCall     Type = "DbusMethodCall"     // Socket, Destination, Interface, Member
)

// Call is one thing that an agent asks to do. Type says which fields count.
// Strings may hold any bytes. An optional field that is absent is empty.
type Call struct {
	Type Type

	Path, ContentHash string
	OldPath, NewPath  string
	Target, LinkPath  string
	Symbolic          bool
	Mode              uint32
	NewUID, NewGID    int64 // -1 leaves it unchanged

	Command string
	Args    []string

	Method, URL       string
	Address           string // a host, an IP address or "unix:<path>"
	Port              uint16
	Domain, QueryType string

	Op, Source, FSType string
	TargetPID          uint32
	Syscall            string
	Flags              uint64

	Socket, Destination, Interface, Member string
}

// PrimaryPath returns the path that the call is about, if it has one: the old
// path of a rename, and the target of a link, ownership change or mount.
func (c *Call) PrimaryPath() (string, bool) {
	switch c.Type {
	case FileRead, FileWrite, FileAppend, FileDelete, DirList, FileChmod, DirCreate:
		return c.Path, true
	case FileRename:
		return c.OldPath, true
	case FileLink, OwnershipChange, FilesystemMutation:
		return c.Target, true
	}
	return "", false
}

// IsCommand reports whether the call runs a program.
func (c *Call) IsCommand() bool { return c.Type == ShellExec || c.Type == ProcessSpawn }

// FullCommand returns the command and its arguments joined by spaces, unquoted.
func (c *Call) FullCommand() string {
	if len(c.Args) == 0 {
		return c.Command
	}
	return c.Command + " " + strings.Join(c.Args, " ")
}

// String returns the call as reports show it, such as "FileRead(/etc/hosts)".
// It is valid UTF-8, but needs printable.Line before it reaches a terminal.
func (c Call) String() string {
	return printable.UTF8(string(c.Type) + "(" + c.Detail() + ")")
}

// Detail returns what String puts between the parentheses, bytes unchanged.
func (c *Call) Detail() string {
	switch c.Type {
	case ShellExec, ProcessSpawn:
		return c.Command + " " + strings.Join(c.Args, " ")
	case HTTPRequest:
		return c.Method + " " + c.URL
	case FileRename:
		return c.OldPath + " -> " + c.NewPath
	case FileLink:
		if c.Symbolic {
			return "symbolic " + c.LinkPath + " -> " + c.Target
		}
		return "hard " + c.LinkPath + " -> " + c.Target
	case FileChmod:
		return fmt.Sprintf("%s, %o", c.Path, c.Mode)
	case NetConnect, NetListen:
		return fmt.Sprintf("%s:%d", c.Address, c.Port)
	case DNSQuery:
		return c.Domain + " " + c.QueryType
	case OwnershipChange:
		return fmt.Sprintf("%s uid=%d gid=%d", c.Target, c.NewUID, c.NewGID)
	case FilesystemMutation:
		return fmt.Sprintf("%s src=%s target=%s fstype=%s", c.Op, c.Source, c.Target, c.FSType)
	case CrossProcessAccess:
		return fmt.Sprintf("%s target_pid=%d", c.Op, c.TargetPID)
	case NamespaceOp:
		return fmt.Sprintf("%s flags=%#x", c.Syscall, c.Flags)
	case DBusMethodCall:
		return fmt.Sprintf("%s %s %s.%s", c.Socket, cmp.Or(c.Destination, "?"), cmp.Or(c.Interface, "?"), cmp.Or(c.Member, "?"))
	}
	return c.Path
}
