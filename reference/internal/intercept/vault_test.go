package intercept

import (
	"errors"
	"fmt"
	"net"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"golang.org/x/net/ipv4"
	"golang.org/x/sys/unix"

	"grith-conformance/reference/internal/intercept/procfs"
)

func init() {
	programs["alter the vault"] = func() error {
		const anonymous = unix.MAP_PRIVATE | unix.MAP_ANONYMOUS
		err := unix.Mkdir("made", 0o700) // which gives the process its vault
		other, _, _ := unix.Syscall6(unix.SYS_MMAP, 0, pageSize, unix.PROT_WRITE, anonymous, 0, 0)
		for _, call := range [][6]uintptr{
			{unix.SYS_MPROTECT, vaultAddress, pageSize, unix.PROT_WRITE},
			{unix.SYS_PKEY_MPROTECT, vaultAddress, pageSize, unix.PROT_WRITE, ^uintptr(0)},
			{unix.SYS_MUNMAP, vaultAddress - pageSize, 2 * pageSize},
			{unix.SYS_MUNMAP, 0x5a<<56 | vaultAddress, pageSize},
			{unix.SYS_MADVISE, vaultAddress + vaultSize - pageSize, pageSize, unix.MADV_DONTNEED},
			{unix.SYS_MMAP, vaultAddress, pageSize, unix.PROT_WRITE, anonymous | unix.MAP_FIXED},
			{unix.SYS_MREMAP, vaultAddress, pageSize, 2 * pageSize, unix.MREMAP_MAYMOVE},
			{unix.SYS_MREMAP, other, pageSize, pageSize, unix.MREMAP_MAYMOVE | unix.MREMAP_FIXED, vaultAddress},
			{unix.SYS_SHMAT, 0, vaultAddress, 0x4000},
			{unix.SYS_PRCTL, unix.PR_SET_MM, unix.PR_SET_MM_MAP},
			{unix.SYS_MUNMAP, vaultAddress + vaultSize, pageSize}, // just beyond it
		} {
			_, _, errno := unix.Syscall6(call[0], call[1], call[2], call[3], call[4], call[5], 0)
			fmt.Print(int(errno), " ")
		}
		_, opening := unix.Open("/proc/self/mem", unix.O_RDWR, 0)
		fmt.Print(opening, ", ", Thread{TID: os.Getpid()}.Write(vaultAddress, []byte{1}))
		return err
	}
	programs["take the vault's place"] = func() error {
		_, _, errno := unix.Syscall6(unix.SYS_MMAP, vaultAddress, vaultSize, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_PRIVATE|unix.MAP_ANONYMOUS, 0, 0)
		maps, _ := procfs.ReadFile("/proc/self/maps")
		if strings.Contains(string(maps), fmt.Sprintf("%08x-%08x rw", vaultAddress, vaultAddress+vaultSize)) && unix.Mkdir("made", 0o700) == nil {
			return errors.New("a call ran on arguments that its caller could change")
		}
		return asError(errno)
	}
	programs["send a batch"] = func() error {
		conn, err := net.ListenUDP("udp4", &net.UDPAddr{IP: net.IPv4(127, 0, 0, 1)})
		if err != nil {
			return err
		}
		var batch []ipv4.Message
		for _, text := range []string{"one", "three", "", strings.Repeat("too long", 10_000), "never"} {
			batch = append(batch, ipv4.Message{Addr: conn.LocalAddr(), Buffers: [][]byte{[]byte(text)}})
		}
		// A signal, such as the runtime's own, may end a batch early.
		for rest := batch; len(rest) > 2; {
			sent, err := ipv4.NewPacketConn(conn).WriteBatch(rest, 0)
			if err != nil {
				return err
			}
			rest = rest[sent:]
		}
		for _, message := range batch[:3] {
			buffer := make([]byte, 8)
			size, _ := conn.Read(buffer)
			fmt.Printf("%d %q ", message.N, buffer[:size])
		}
		_, err = ipv4.NewPacketConn(conn).WriteBatch(batch[3:], 0)
		fmt.Print(errors.Is(err, unix.EMSGSIZE))
		return nil
	}
	programs["connect after the first thread has left"] = func() error {
		go func() {
			for !(Thread{TID: os.Getpid()}).isZombie() {
				runtime.Gosched()
			}
			fd, _ := unix.Socket(unix.AF_UNIX, unix.SOCK_STREAM, 0)
			fmt.Println(unix.Bind(fd, &unix.SockaddrUnix{Name: "socket"}), unix.Connect(fd, &unix.SockaddrUnix{Name: "none"}))
			fmt.Println(unix.Wait4(-1, nil, unix.WNOHANG, nil))
			os.Exit(0)
		}()
		_, _, errno := unix.Syscall(unix.SYS_EXIT, 0, 0, 0)
		return errno
	}
}

func TestNoCallAltersTheVault(t *testing.T) {
	bothWays(t, func(r *trial) {
		assert.Equal(r, strings.Repeat("1 ", 10)+"0 permission denied, bad address", r.play("alter the vault"))
		r.prepare("rmdir made")
		r.play("take the vault's place")
	})
}

func TestABatchIsSentInOrderUpToItsFirstError(t *testing.T) {
	assert.Equal(t, `3 "one" 5 "three" 0 "" true`, newTrial(t, false).play("send a batch"))
}

func TestAnOldKernelFindsSocketsAfterTheFirstThreadHasLeft(t *testing.T) {
	defer func(flag int) { pidfdThread = flag }(pidfdThread)
	pidfdThread = 1 << 30
	r := newTrial(t, true)
	assert.Equal(t, "<nil> no such file or directory\n-1 no child processes\n", r.play("connect after the first thread has left"))
	assert.Equal(t, []int{r.tree.PID()}, r.exited)
}
