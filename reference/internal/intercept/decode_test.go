package intercept

import (
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"strings"
	"testing"
	"unsafe"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/lookup"
)

func TestAccessGoesByEffect(t *testing.T) {
	for flags, want := range map[int]Access{
		unix.O_RDONLY:                                Read,
		unix.O_RDONLY | unix.O_CREAT:                 Read,
		unix.O_RDONLY | unix.O_APPEND:                Read,
		unix.O_PATH | unix.O_RDWR:                    Read,
		unix.O_RDONLY | unix.O_TRUNC:                 Write,
		unix.O_WRONLY:                                Write,
		unix.O_ACCMODE:                               Write,
		unix.O_RDWR | unix.O_APPEND:                  Write,
		unix.O_WRONLY | unix.O_APPEND:                Append,
		unix.O_WRONLY | unix.O_APPEND | unix.O_TRUNC: Write,
	} {
		assert.Equal(t, want, Open{Path{Exists: true}, flags}.Access(), "flags %#o", flags)
	}
	assert.Equal(t, Write, Open{Path{}, unix.O_CREAT}.Access())
}

func init() {
	programs["change files"] = func() error {
		sub, err := unix.Open("sub", unix.O_DIRECTORY, 0)
		const cwd = unix.AT_FDCWD
		return errors.Join(err,
			unix.Symlinkat("../file", sub, "link"),
			unix.Linkat(sub, "link", cwd, "followed", unix.AT_SYMLINK_FOLLOW),
			unix.Linkat(sub, "link", sub, "same", 0),
			unix.Fchmodat(sub, "link", unix.S_IFREG|0o4755, 0),
			unix.Fchownat(sub, "link", -1, os.Getgid(), unix.AT_SYMLINK_NOFOLLOW),
			unix.Truncate("sub/link", 0),
			unix.Renameat2(sub, "link", cwd, "followed", unix.RENAME_EXCHANGE),
			unix.Unlinkat(sub, "same", 0),
			unix.Mknodat(sub, "fifo", unix.S_IFIFO|0o600, 0),
		)
	}
	programs["pass bad arguments"] = func() error {
		cwd := unix.AT_FDCWD
		pages, err := unix.Mmap(-1, 0, 2*os.Getpagesize(), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS)
		edge := os.Getpagesize()
		if err := errors.Join(err, unix.Mprotect(pages[edge:], unix.PROT_NONE)); err != nil {
			return err
		}
		for _, name := range []string{"edge\x00", "torn"} {
			start := pages[edge-len(name):]
			copy(start, name)
			_, _, errno := unix.Syscall(unix.SYS_MKDIRAT, uintptr(cwd)&^(1<<40), uintptr(unsafe.Pointer(&start[0])), 0o700)
			fmt.Println(asError(errno))
		}
		fmt.Println(unix.Mkdirat(999, "x", 0), unix.Mkdir("", 0), unix.Mkdir(strings.Repeat("x/", 3000), 0))
		return nil
	}
	programs["open by handle"] = func() error {
		handle, _, err := unix.NameToHandleAt(unix.AT_FDCWD, "file", 0)
		if err == nil {
			_, err = unix.OpenByHandleAt(unix.AT_FDCWD, handle, unix.O_WRONLY)
		}
		return err
	}
	programs["exchange datagrams"] = func() error {
		conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return err
		}
		batch := []ipv4.Message{
			{Addr: conn.LocalAddr(), Buffers: [][]byte{[]byte("on"), []byte("e")}},
			{Addr: conn.LocalAddr(), Buffers: [][]byte{[]byte("three")}},
		}
		sent, err := ipv4.NewPacketConn(conn).WriteBatch(batch, 0)
		fmt.Println(sent, batch[0].N, batch[1].N, err)
		_, sender, err := conn.ReadFromUDPAddrPort(make([]byte, 8))
		fmt.Println(sender, err)
		_, err = ipv4.NewPacketConn(conn).ReadBatch(batch[1:], 0)
		fmt.Println(batch[1].Addr, string(batch[1].Buffers[0]))
		return err
	}
}

func TestFileCallsNameBothEndsAndFollowAsTheKernelDoes(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.prepare("mkdir sub; touch file")
		r.play("change files")
		assert.Subset(r, r.ops, []Op{
			Link{r.existing("file"), r.missing("sub/link"), true},
			Link{r.existing("file"), r.missing("followed"), false},
			Link{r.existing("sub/link"), r.missing("sub/same"), false},
			Chmod{r.existing("file"), 0o4755},
			Chown{r.existing("sub/link"), -1, os.Getgid()},
			Modify{r.existing("file")},
			Rename{r.existing("sub/link"), r.existing("followed"), true, false},
			Delete{r.existing("sub/same"), true},
			Modify{r.missing("sub/fifo")},
		})
	})
}

func TestBadArgumentsFailAsTheyDoUnsupervised(t *testing.T) {
	bothWays(t, func(r *trial) {
		assert.Equal(r, "<nil>\nbad address\nbad file descriptor no such file or directory file name too long\n", r.play("pass bad arguments"))
		assert.Contains(r, r.ops, Mkdir{r.missing("edge")})
	})
}

func TestAHandleIsJudgedAsItsFile(t *testing.T) {
	bothWays(t, func(r *trial) {
		r.prepare("touch file")
		handle, _, err := unix.NameToHandleAt(unix.AT_FDCWD, r.at("file"), 0)
		if err == nil {
			_, err = unix.OpenByHandleAt(-1, handle, lookup.PathOnly)
		}
		if os.Getuid() != 0 || !errors.Is(err, unix.EBADF) {
			r.Skipf("needs root, and a file system with handles: %v", err)
		}
		r.play("open by handle")
		assert.Contains(r, r.ops, Open{r.existing("file"), unix.O_WRONLY})
	})
}

func TestAHandlerCanSendInTheCallersPlaceAndRenameTheSender(t *testing.T) {
	r := newTrial(t, false)
	r.decide = func(event *Event) Verdict {
		switch op := event.Op.(type) {
		case Send:
			fd, err := event.Dup(op.Socket.FD)
			assert.NoError(t, err)
			defer unix.Close(fd)
			for _, message := range op.Messages {
				data, err := event.Gather(message.Data, 100)
				assert.NoError(t, err)
				to := &unix.SockaddrInet4{Addr: message.To.IP.Addr().As4(), Port: int(message.To.IP.Port())}
				assert.NoError(t, unix.Sendto(fd, []byte(strings.ToUpper(string(data))), 0, to))
			}
			return event.Sent(len(op.Messages))
		case Receive:
			return RewriteSender(func(netip.AddrPort) netip.AddrPort { return netip.MustParseAddrPort("192.0.2.1:53") })
		}
		return Allow()
	}
	assert.Equal(t, "2 3 5 <nil>\n192.0.2.1:53 <nil>\n192.0.2.1:53 THREE\n", r.play("exchange datagrams"))
}

func FuzzParseAddress(f *testing.F) {
	f.Add([]byte("\x02\x00\x00\x35\x7f\x00\x00\x01"))
	f.Add([]byte("\x0a\x00\x01\xbb" + strings.Repeat("\x01", 24)))
	f.Add([]byte("\x01\x00/run/a\x00junk"))
	f.Add([]byte("\x01\x00\x00abstract\x00name"))
	f.Add([]byte("\x02\x00\x00"))
	f.Fuzz(func(t *testing.T, raw []byte) {
		address := parseAddress(raw)
		if address.IP.IsValid() {
			require.Equal(t, address.Family == unix.AF_INET, address.IP.Addr().Is4())
			require.EqualValues(t, int(raw[2])<<8|int(raw[3]), address.IP.Port())
		}
		require.Contains(t, string(raw), address.Path)
		require.True(t, address.Abstract || !strings.Contains(address.Path, "\x00"))
	})
}
