package process

import (
	"errors"
	"io"
	"os"
	"sync"

	"golang.org/x/sys/unix"
)

// OutputLimit is how much of one stream is kept. A program that prints more is killed.
const OutputLimit = 16 << 20

// capture collects a stream. Reading it drains the stream first, so that what an ended program printed is complete
// even though a descendant, such as a daemon, still holds the stream open.
type capture struct {
	file     *os.File
	fd       int
	overflow func()
	// observer gets each piece of the stream as it arrives.
	observer io.Writer

	mutex sync.Mutex // guards data, ended, the observer and reads of fd
	data  []byte
	ended bool
}

// newCapture takes over fd, and calls overflow at most once.
func newCapture(fd int, observer io.Writer, overflow func()) (*capture, error) {
	if err := unix.SetNonblock(fd, true); err != nil {
		return nil, err
	}
	c := &capture{file: os.NewFile(uintptr(fd), "output"), fd: fd, observer: observer, overflow: overflow}
	connection, err := c.file.SyscallConn()
	if err != nil {
		return nil, err
	}
	go func() {
		defer c.file.Close()
		// Read fails only once the file is closed, which happens here.
		_ = connection.Read(func(uintptr) bool { return c.drain() })
	}()
	return c, nil
}

// drain reads what is there without waiting, and reports whether the stream has ended.
func (c *capture) drain() bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	var chunk [16 << 10]byte
	for !c.ended {
		count, err := unix.Read(c.fd, chunk[:])
		switch {
		case errors.Is(err, unix.EAGAIN):
			return false
		case errors.Is(err, unix.EINTR):
		case count <= 0:
			c.ended = true
		case len(c.data)+count > OutputLimit:
			c.ended = true
			c.overflow()
		default:
			c.data = append(c.data, chunk[:count]...)
			_, _ = c.observer.Write(chunk[:count]) // its faults are not the program's
		}
	}
	return true
}

// inspect calls look once all that was written has arrived, and lets no more arrive meanwhile.
func (c *capture) inspect(look func()) {
	c.drain()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	look()
}

func (c *capture) String() (text string) {
	if c != nil {
		c.inspect(func() { text = string(c.data) })
	}
	return text
}
