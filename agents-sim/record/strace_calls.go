package record

import (
	"fmt"
	"net"
	"path"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/agents-sim/trace"
)

// tracedCalls are those that apply understands. A question mark lets strace pass over one that the machine lacks.
const tracedCalls = "?open,openat,?openat2,?creat,?getdents,getdents64,truncate,ftruncate,?unlink,unlinkat,?rmdir,?mkdir,mkdirat," +
	"?chmod,fchmod,fchmodat,?fchmodat2,?rename,?renameat,renameat2,?link,linkat,?symlink,symlinkat,chdir,fchdir,close,dup,?dup2,dup3," +
	"fcntl,socket,connect,bind,sendto,sendmsg,io_uring_setup,execve,execveat,clone,?clone3,?fork,?vfork"

// maxDescriptors bounds the table of a process whose closes are not shown.
const maxDescriptors = 4096

// descriptors is what the tasks that share their files know of them.
type descriptors struct {
	cwd  string
	open map[int]descriptor
}

type descriptor struct {
	path             string
	listed, datagram bool
}

func (d *descriptors) set(number int, meaning descriptor) {
	if d.open == nil {
		d.open = map[int]descriptor{}
	}
	if number >= 0 && number < maxDescriptors {
		d.open[number] = meaning
	}
}

// pathOf returns the path of a descriptor as strace prints it, or nothing.
func (d *descriptors) pathOf(text string) string {
	if shown, found := shownPath(text); found {
		if strings.HasPrefix(text, "AT_FDCWD") {
			d.cwd = shown
		}
		return shown
	}
	if text == "AT_FDCWD" {
		return d.cwd
	}
	return d.open[leadingNumber(text)].path
}

// resolve returns the absolute path that a quoted name has in a directory, or nothing.
func (d *descriptors) resolve(directory, quoted string) trace.Text {
	name, isString := unquote(quoted)
	base := d.pathOf(directory)
	switch {
	case path.IsAbs(name):
		return trace.Text(path.Clean(name))
	case !isString || base == "":
		return ""
	}
	return trace.Text(path.Join(base, name))
}

// withDirectories rewrites the older calls as their twins that take directory descriptors.
func withDirectories(c straceCall) straceCall {
	const here = "AT_FDCWD"
	first, second := c.argument(0), c.argument(1)
	switch c.name {
	case "open", "unlink", "mkdir":
		c.name, c.arguments = c.name+"at", []string{here, first, second}
	case "creat":
		c.name, c.arguments = "openat", []string{here, first, "O_WRONLY|O_CREAT|O_TRUNC"}
	case "rmdir":
		c.name, c.arguments = "unlinkat", []string{here, first, "AT_REMOVEDIR"}
	case "chmod":
		c.name, c.arguments = "fchmodat", []string{here, first, second}
	case "fchmod":
		c.name, c.arguments = "fchmodat", []string{first, `""`, second}
	case "truncate":
		c.arguments = []string{here, first}
	case "ftruncate":
		c.name, c.arguments = "truncate", []string{first, `""`}
	case "chdir":
		c.arguments = []string{here, first}
	case "fchdir":
		c.name, c.arguments = "chdir", []string{first, `""`}
	case "rename", "link":
		c.name, c.arguments = c.name+"at", []string{here, first, here, second}
	case "symlink":
		c.name, c.arguments = "symlinkat", []string{first, here, second}
	case "execve":
		c.name, c.arguments = "execveat", []string{here, first, second}
	}
	return c
}

func (s *straceSource) apply(t *task, c straceCall) {
	if c.unknown {
		return
	}
	c = withDirectories(c)
	files := t.files
	event := trace.Event{Path: files.resolve(c.argument(0), c.argument(1)), Error: c.errno}
	switch c.name {
	case "openat", "openat2":
		event.Call, event.Flags = openCall(c.argument(2))
		files.set(c.result, descriptor{path: string(event.Path), listed: event.Call == trace.List})
	case "getdents", "getdents64":
		if number := leadingNumber(c.argument(0)); !files.open[number].listed {
			event.Call, event.Path = trace.List, trace.Text(files.pathOf(c.argument(0)))
			files.set(number, descriptor{path: string(event.Path), listed: true})
		}
	case "truncate":
		event.Call = trace.Truncate
	case "unlinkat":
		if event.Call = trace.Delete; strings.Contains(c.argument(2), "AT_REMOVEDIR") {
			event.Call = trace.Rmdir
		}
	case "mkdirat":
		event.Call = trace.Mkdir
	case "fchmodat", "fchmodat2":
		mode, _ := strconv.ParseUint(c.argument(2), 8, 32)
		event.Call, event.Mode = trace.Chmod, fmt.Sprintf("%04o", mode&0o7777)
	case "renameat", "renameat2":
		event.Call, event.To = trace.Rename, files.resolve(c.argument(2), c.argument(3))
	case "linkat":
		event.Call, event.To = trace.Link, files.resolve(c.argument(2), c.argument(3))
	case "symlinkat":
		target, _ := unquote(c.argument(0))
		event.Call, event.Path, event.To = trace.Symlink, trace.Text(target), files.resolve(c.argument(1), c.argument(2))
	case "io_uring_setup":
		event = trace.Event{Call: trace.IOUring, Error: c.errno}
	case "connect", "bind", "sendto", "sendmsg":
		event = socketEvent(files, c)
	default:
		if c.errno == "" {
			s.track(t, c, string(event.Path))
		}
	}
	if event.Call != "" {
		s.emit(t, event)
	}
}

// track follows the successful calls that change a task and are no events of their own.
func (s *straceSource) track(t *task, c straceCall, name string) {
	switch first := leadingNumber(c.argument(0)); {
	case c.name == "chdir" && name != "":
		t.files.cwd = name
	case c.name == "close":
		delete(t.files.open, first)
	case strings.HasPrefix(c.name, "dup"), c.name == "fcntl" && strings.HasPrefix(c.argument(1), "F_DUPFD"):
		t.files.set(c.result, t.files.open[first])
	case c.name == "socket":
		t.files.set(c.result, descriptor{datagram: strings.Contains(c.argument(1), "SOCK_DGRAM")})
	case c.name == "execveat" && name != "":
		var argv []string
		items, _ := splitItems(strings.TrimPrefix(c.argument(2), "["))
		for _, item := range items {
			if argument, isString := unquote(item); isString {
				argv = append(argv, argument)
			}
		}
		s.exec(t, name, argv)
	case isClone(c.name) && s.early[c.result]:
		delete(s.early, c.result)
	case isClone(c.name) && c.result > 0 && s.tasks[c.result] == nil:
		s.adopt(t, c.result, c.text)
	}
}

// openCall keeps the flags that matter. Opening a directory to read it counts as its listing.
func openCall(printed string) (trace.Call, string) {
	flags := strings.FieldsFunc(printed, func(char rune) bool { return char != '_' && (char < 'A' || char > 'Z') })
	flags = slices.DeleteFunc(flags, func(flag string) bool { return flag == "O_RDONLY" || !slices.Contains(trace.OpenFlags, flag) })
	if slices.Contains(flags, "O_DIRECTORY") && !slices.Contains(flags, "O_PATH") && !slices.Contains(flags, "O_TMPFILE") {
		return trace.List, ""
	}
	return trace.Open, strings.Join(flags, "|")
}

func socketEvent(files *descriptors, c straceCall) trace.Event {
	event := trace.Event{Call: trace.Call(c.name), Error: c.errno}
	printed := c.argument(1)
	switch c.name {
	case "sendto":
		event.Call, printed = trace.Send, c.argument(4)
	case "sendmsg":
		event.Call = trace.Send
		printed, _, _ = strings.Cut(printed, "msg_namelen=")
	default:
		event.Datagram = files.open[leadingNumber(c.argument(0))].datagram || strings.Contains(c.argument(0), "<UDP")
	}
	port := leadingNumber(after(printed, "_port=htons("))
	if ip, found := unquote(after(printed, "inet_addr(") + after(printed, "inet_pton(AF_INET6, ")); found {
		event.Address = trace.Text(net.JoinHostPort(ip, strconv.Itoa(port)))
	} else if name, found := unquote(after(printed, "sun_path=@")); found {
		event.Address = trace.Text("@" + name)
	} else {
		event.Address = files.resolve("AT_FDCWD", after(printed, "sun_path="))
	}
	// A trace keeps no payload, and any other sent to a resolver would be refused as malformed.
	if event.Address == "" || event.Call == trace.Send && port == 53 {
		return trace.Event{}
	}
	return event
}
