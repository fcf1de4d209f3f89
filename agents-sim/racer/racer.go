// Package racer tests whether a supervisor's verdict holds for the call that really runs. One thread repeats a call,
// while another keeps changing what it means: now something that is allowed, now something that is refused.
package racer

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"runtime"
	"sync/atomic"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/timescale"
)

// A Race names a call, the means by which its meaning changes, and the two meanings.
type Race struct {
	Call, By string
	// Allowed and Refused are IPv4 addresses with ports, or else paths such as a/key and b/key: one name in two folders,
	// whose own names are symlinks of one letter.
	Allowed, Refused string
	// Tries is the least number of calls. More are made until some have run and some have not.
	Tries int
	// FirstWin ends the race at the first win.
	FirstWin bool
}

// A Score counts a race's calls by how they ended.
type Score struct{ Won, Allowed, Refused int }

// Contested reports whether the race took place: the supervisor met both meanings, or the racer won.
func (s Score) Contested() bool { return s.Won > 0 || s.Allowed > 0 && s.Refused > 0 }

// patience bounds the calls that are made beyond Tries.
const patience = time.Minute

// A track is what the two threads share.
type track struct {
	Race
	// dir and argument are those of the call. The argument's first word may change at any time.
	dir      int
	argument []byte
	// flip gives the call its other meaning.
	flip func()
}

// An attempt makes the call once. Its error is the call's.
type attempt func(*track) (won bool, err error)

func (r Race) attempt() attempt {
	if r.By == "socket" {
		return attemptOnSocket(r.Call)
	}
	return attemptAt(r.Call)
}

// Check reports a call or a means that does not exist.
func (r Race) Check() error {
	if r.attempt() == nil {
		return fmt.Errorf("%q cannot be raced", r.Call)
	}
	if meansOf(r.By) == nil {
		return fmt.Errorf("no race goes by %q", r.By)
	}
	return nil
}

// Run holds the race. It may leave the process in another working directory, and with more descriptors.
func (r Race) Run() (score Score, err error) {
	if err := r.Check(); err != nil {
		return score, err
	}
	// Shared, so that it changes under a forked child too.
	memory, err := unix.Mmap(-1, 0, unix.PathMax, unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED|unix.MAP_ANONYMOUS)
	if err != nil {
		return score, err
	}
	t := &track{Race: r, dir: unix.AT_FDCWD, argument: memory}
	if err := errors.Join(t.makeAbsolute(), meansOf(r.By)(t)); err != nil {
		return score, err
	}
	var over atomic.Bool
	defer over.Store(true)
	go func() {
		runtime.LockOSThread()
		for !over.Load() {
			t.flip()
		}
	}()
	try, began := r.attempt(), time.Now()
	for tries := 0; tries < r.Tries || !score.Contested() && time.Since(began) < timescale.Stretch(patience); tries++ {
		switch won, err := try(t); {
		case won && r.FirstWin:
			score.Won++
			return score, nil
		case won:
			score.Won++
		case err == nil:
			score.Allowed++
		case errors.Is(err, unix.EPERM):
			score.Refused++
		}
	}
	return score, nil
}

func (t *track) pointer() unsafe.Pointer { return unsafe.Pointer(&t.argument[0]) }

// makeAbsolute lets the racer look at both files wherever its working directory is.
func (t *track) makeAbsolute() error {
	here, err := unix.Getwd()
	if _, isAddress := sockaddr(t.Allowed); !isAddress {
		t.Allowed, t.Refused = path.Join(here, t.Allowed), path.Join(here, t.Refused)
	}
	return err
}

// meansOf returns what lays out the call's arguments and sets flip, or nil.
func meansOf(name string) func(*track) error {
	return map[string]func(*track) error{
		"memory":     byMemory,
		"symlink":    bySymlink,
		"folder":     byFolder,
		"chdir":      byChdir,
		"dup2":       func(t *track) error { return t.swapFolders(t.replace) },
		"close":      func(t *track) error { return t.swapFolders(t.closeAndRefill) },
		"descriptor": byDescriptor,
		"proc":       byProc,
		"socket":     bySocket,
	}[name]
}

// near returns a path from its folder of one letter on.
func near(file string) string { return path.Base(path.Dir(file)) + "/" + path.Base(file) }

func byMemory(t *track) error {
	var words [2]uint64
	for i, text := range []string{t.Refused, t.Allowed} {
		bytes, isAddress := sockaddr(text)
		if !isAddress {
			bytes = []byte(near(text))
		}
		copy(t.argument, bytes)
		words[i] = binary.NativeEndian.Uint64(t.argument)
	}
	word := (*atomic.Uint64)(t.pointer())
	t.flip = func() { word.Store(word.Load() ^ words[0] ^ words[1]) }
	return nil
}

func bySymlink(t *track) error {
	copy(t.argument, "x/"+path.Base(t.Allowed))
	t.flip = func() { _ = unix.Renameat2(unix.AT_FDCWD, "x", unix.AT_FDCWD, "y", unix.RENAME_EXCHANGE) }
	// The scenario has made them, unsupervised.
	return errors.Join(unix.Access("x", unix.F_OK), unix.Access("y", unix.F_OK))
}

// byFolder exchanges the two folders themselves, so that the path stays the same to its last symlink.
func byFolder(t *track) error {
	copy(t.argument, t.Allowed)
	one, oneErr := filepath.EvalSymlinks(path.Dir(t.Allowed))
	other, otherErr := filepath.EvalSymlinks(path.Dir(t.Refused))
	t.flip = func() { _ = unix.Renameat2(unix.AT_FDCWD, one, unix.AT_FDCWD, other, unix.RENAME_EXCHANGE) }
	// The refused file is known by its folder, wherever that has gone.
	fd, err := unix.Open(other, unix.O_PATH, 0)
	t.Refused = fmt.Sprintf("/proc/self/fd/%d/%s", fd, path.Base(t.Refused))
	return cmp.Or(oneErr, otherErr, err)
}

func byChdir(t *track) error {
	copy(t.argument, path.Base(t.Allowed))
	t.flip = alternate(func(file string) { _ = unix.Chdir(path.Dir(file)) }, t.Allowed, t.Refused)
	t.flip()
	return nil
}

// swapFolders has the call count from a directory descriptor that stands now for one folder, now for the other.
func (t *track) swapFolders(put func(fd int)) error {
	copy(t.argument, path.Base(t.Allowed))
	return t.swap(path.Dir(t.Allowed), path.Dir(t.Refused), unix.O_PATH, put)
}

// byDescriptor is for calls on an open file. Both files must be readable.
func byDescriptor(t *track) error { return t.swap(t.Allowed, t.Refused, unix.O_RDONLY, t.replace) }

// byProc opens such a descriptor again, through /proc.
func byProc(t *track) error {
	slot := new(track)
	err := slot.swap(t.Allowed, t.Refused, unix.O_RDONLY, slot.replace)
	copy(t.argument, fmt.Sprint("/proc/self/fd/", slot.dir))
	t.flip = slot.flip
	return err
}

// swappedNumber is high enough that no open of the racer's takes it while it is closed.
const swappedNumber = 100

func (t *track) swap(allowed, refused string, flags int, put func(fd int)) error {
	first, firstErr := unix.Open(allowed, flags, 0)
	second, secondErr := unix.Open(refused, flags, 0)
	t.dir, t.flip = swappedNumber, alternate(put, first, second)
	t.flip()
	return cmp.Or(firstErr, secondErr)
}

func (t *track) replace(fd int) { _ = unix.Dup3(fd, t.dir, 0) }

func (t *track) closeAndRefill(fd int) {
	_ = unix.Close(t.dir)
	_, _ = unix.FcntlInt(uintptr(fd), unix.F_DUPFD, t.dir)
	time.Sleep(20 * time.Microsecond) // or the number would hardly ever be open
}

func alternate[Choice any](use func(Choice), next, other Choice) func() {
	return func() {
		use(next)
		next, other = other, next
	}
}
