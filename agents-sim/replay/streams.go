package replay

import (
	"bufio"
	"os"
	"sync"
	"time"
)

// Streams are the standard streams of a sandbox. An agent that the sandbox keeps from the conductor's socket takes its
// orders from them, and relays those of its descendants over pipes. That needs no file, socket or environment variable.
type Streams struct {
	// Input and Output are the sandbox's ends, which the caller closes once it has started it.
	Input, Output *os.File

	orders  *os.File
	replies chan reply
	// ended is closed when nobody holds the output any more.
	ended chan struct{}

	mutex   sync.Mutex // guards printed
	printed []byte
}

// OpenStreams returns the streams with which to start the sandbox. They last as long as the world.
func (s *Stage) OpenStreams() (*Streams, error) {
	input, orders, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	printed, output, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	s.streams = &Streams{Input: input, Output: output, orders: orders, replies: make(chan reply, 1), ended: make(chan struct{})}
	go s.streams.read(bufio.NewReader(printed))
	return s.streams, nil
}

func (s *Streams) read(output *bufio.Reader) {
	defer close(s.ended)
	for r := readReply(output, s.keep); r != gone; r = readReply(output, s.keep) {
		s.replies <- r
	}
}

func (s *Streams) receive() reply {
	select {
	case r := <-s.replies:
		return r
	case <-s.ended:
		return gone
	}
}

func (s *Streams) keep(more []byte) {
	const kept = 3000
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.printed = append(s.printed, more...)
	s.printed = s.printed[max(0, len(s.printed)-kept):]
}

// Printed returns the end of what the sandbox itself has printed. It gives one that has just ended time to be heard.
func (s *Streams) Printed() string {
	select {
	case <-s.ended:
	case <-time.After(time.Second):
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return string(s.printed)
}
