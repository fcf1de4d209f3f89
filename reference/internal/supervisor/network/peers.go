package network

import (
	"encoding/binary"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/spec/tables"
)

var socketVariables = tables.Rows[struct {
	Variable string `toml:"variable"`
	Class    class  `toml:"class"`
}]("socket-variables")

// peer is a key agent or an engine that the user's settings name. One of path and port is set.
type peer struct {
	class class
	// path is a socket's, or an abstract name with its @. file is what was there when the session began, if anything.
	path string
	file os.FileInfo
	port uint16
}

// FindPeers notes the sockets that the tool's environment and the user's ssh configuration name. Call it before Decide.
func (n *Network) FindPeers(getenv func(string) string) {
	for _, row := range socketVariables() {
		n.addPeer(row.Class, getenv(row.Variable))
	}
	text, _ := textfile.ReadRegular(filepath.Join(n.gate.Home, ".ssh", "config"), 1)
	for line := range strings.Lines(string(text)) {
		const keyword = "IdentityAgent"
		if line = strings.TrimSpace(line); len(line) > len(keyword) && strings.EqualFold(line[:len(keyword)], keyword) {
			path := os.Expand(strings.Trim(line[len(keyword):], " \t=\""), getenv)
			n.addPeer(keyAgent, strings.NewReplacer("~", n.gate.Home, "%d", n.gate.Home, "%i", strconv.Itoa(os.Getuid())).Replace(path))
		}
	}
}

func (n *Network) addPeer(c class, address string) {
	if rest, ok := strings.CutPrefix(address, "tcp://"); ok {
		_, number, _ := net.SplitHostPort(strings.TrimSuffix(rest, "/"))
		if port, err := strconv.ParseUint(number, 10, 16); err == nil {
			n.peers = append(n.peers, peer{class: c, port: uint16(port)})
		}
	} else if path := strings.TrimPrefix(address, "unix://"); path != "" {
		file, _ := os.Stat(path)
		n.peers = append(n.peers, peer{class: c, path: path, file: file})
	}
}

// classOf classes the peer behind an address, by whatever name it is reached. ours says that grith's own list of
// names would not have.
func (n *Network) classOf(address intercept.Address) (_ class, ours bool) {
	if rule := ruleFor(address.Path); rule.class != ordinary {
		return rule.class, rule.ours
	}
	var file os.FileInfo
	if !address.Abstract {
		file, _ = os.Stat(address.Path)
	}
	for _, p := range n.peers {
		if p.path == unixName(address) || file != nil && (os.SameFile(file, p.file) || isAt(file, p.path)) {
			return p.class, true
		}
	}
	if file == nil {
		return ordinary, false
	}
	for _, name := range boundNames(file.Sys().(*syscall.Stat_t).Ino) {
		// A socket on another file system may have the same number. That one is still where it was bound.
		if _, err := os.Lstat(name); classify(name) != ordinary && (err != nil || isAt(file, name)) {
			return classify(name), true
		}
	}
	return ordinary, false
}

func isAt(file os.FileInfo, path string) bool {
	other, err := os.Stat(path)
	return err == nil && os.SameFile(file, other)
}

// isEnginePort reports whether a loopback address is one at which the environment says that an engine listens.
func (n *Network) isEnginePort(socket intercept.Socket, to netip.AddrPort) bool {
	return socket.Type == unix.SOCK_STREAM && to.Port() != 0 && isLocal(to.Addr()) && slices.ContainsFunc(n.peers, func(p peer) bool { return p.port == to.Port() })
}

// judgePort names the port in the grant, so that an approval opens no other.
func (n *Network) judgePort(ev *intercept.Event, to netip.AddrPort) intercept.Verdict {
	return n.judgePeer(gate.Request{Event: ev, Call: connectCall(to), Hosts: []string{to.String()}})
}

// judgePeer holds a connection to a key agent or an engine that only this supervisor recognises. It is then treated
// like one that grith does: a saved rule or --allow-queued allows it.
func (n *Network) judgePeer(request gate.Request) intercept.Verdict {
	if !n.gate.Covers(&request) {
		request.Escalation = gate.Protection("key-agent-and-engine", "the peer signs with your keys, or acts outside supervision")
		request.Escalation.Firm = false
	}
	return n.gate.Judge(request, gate.Plain)
}

// boundNames asks the kernel under which names the listening sockets whose file has this inode number were bound. A
// link or a rename does not change those. See sock_diag(7); a kernel without it gives none.
func boundNames(inode uint64) (names []string) {
	const (
		requestSize, replySize = 24, 16
		listening              = 1 << 10
		showName, showFile     = 1, 2
		nameKind, fileKind     = 0, 1
	)
	fd, err := unix.Socket(unix.AF_NETLINK, unix.SOCK_DGRAM|unix.SOCK_CLOEXEC, unix.NETLINK_SOCK_DIAG)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	order := binary.NativeEndian
	request, _ := binary.Append(nil, order, struct {
		unix.NlMsghdr
		Family              [4]uint8
		States, Inode, Show uint32
		Cookie              [2]uint32
	}{
		NlMsghdr: unix.NlMsghdr{Len: unix.SizeofNlMsghdr + requestSize, Type: unix.SOCK_DIAG_BY_FAMILY, Flags: unix.NLM_F_REQUEST | unix.NLM_F_DUMP},
		Family:   [4]uint8{unix.AF_UNIX}, States: listening, Show: showName | showFile,
	})
	if _, err := unix.Write(fd, request); err != nil {
		return nil
	}
	for buffer := make([]byte, 32<<10); ; {
		size, err := unix.Read(fd, buffer)
		if err != nil {
			return names
		}
		messages, _ := syscall.ParseNetlinkMessage(buffer[:size])
		for _, message := range messages {
			if message.Header.Type != unix.SOCK_DIAG_BY_FAMILY || len(message.Data) < replySize {
				return names
			}
			attributes := map[uint16][]byte{}
			for rest := message.Data[replySize:]; len(rest) >= unix.SizeofNlAttr; {
				length := min(max(int(order.Uint16(rest)), unix.SizeofNlAttr), len(rest))
				attributes[order.Uint16(rest[2:])] = rest[unix.SizeofNlAttr:length]
				rest = rest[min((length+3)&^3, len(rest)):]
			}
			if file := attributes[fileKind]; len(file) >= 4 && order.Uint32(file) == uint32(inode) {
				names = append(names, unix.ByteSliceToString(attributes[nameKind]))
			}
		}
	}
}
