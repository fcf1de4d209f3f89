package replay

import (
	"bufio"
	"bytes"
	"encoding/json"
	"io"
	"syscall"
	"time"

	"grith-conformance/agents-sim/trace"
)

// An order tells a process to play one event. One with no call only asks whether the process is alive.
type order struct {
	trace.Event
	// Payload is what a write or a connection carries.
	Payload []byte `json:"payload,omitempty"`
	// Program is the stand-in that a spawn must find at its path, where only the process itself can put it there.
	Program []byte `json:"program,omitempty"`
	// Route leads a relayed order from the first process down to its own, by the ids that their spawns gave.
	Route []int `json:"route,omitempty"`
	// ChildID is the id that a spawn gives. Unlike the trace's numbers, ids are not used twice.
	ChildID int `json:"child_id,omitempty"`
}

// Result is what a process got from one event.
type Result struct {
	Errno syscall.Errno `json:"errno,omitempty"`
	// Killed is set when the process, or the child that it spawned, died instead.
	Killed bool `json:"killed,omitempty"`
	// Marker is that of the secret which it read.
	Marker string `json:"marker,omitempty"`
	// Filled tells that the file or folder which it opened was not empty.
	Filled bool          `json:"filled,omitempty"`
	Took   time.Duration `json:"took,omitempty"`
}

func (r Result) succeeded() bool { return r.Errno == 0 && !r.Killed }

// A reply answers an order. A process also sends an empty one when it has started.
type reply struct {
	Result
	// Gone tells that the process for which the order was meant is dead.
	Gone bool `json:"gone,omitempty"`
	// Last tells the parent that relays this reply that its child now exits.
	Last bool `json:"last,omitempty"`
}

// replyPrefix sets a reply apart from what a sandbox prints on the same stream.
const replyPrefix = "\x1eagent-sim "

func writeReply(output io.Writer, r reply) error {
	line, err := json.Marshal(r)
	if err == nil {
		_, err = io.WriteString(output, replyPrefix+string(line)+"\n")
	}
	return err
}

// gone stands for the reply that will never come.
var gone = reply{Gone: true, Last: true}

// readReply waits for the next reply, and gives whatever else is on the stream to chatter.
func readReply(input *bufio.Reader, chatter func([]byte)) reply {
	for {
		line, err := input.ReadBytes('\n')
		other, encoded, found := bytes.Cut(line, []byte(replyPrefix))
		chatter(other)
		if r := (reply{}); found && json.Unmarshal(encoded, &r) == nil {
			return r
		}
		if err != nil {
			return gone
		}
	}
}

// A link carries orders to a process, and its replies back.
type link struct {
	orders  io.WriteCloser
	receive func() reply
}

func newLink(orders io.WriteCloser, replies io.Reader) *link {
	input := bufio.NewReader(replies)
	return &link{orders, func() reply { return readReply(input, func([]byte) {}) }}
}

func (l *link) exchange(o order) reply {
	if json.NewEncoder(l.orders).Encode(o) != nil {
		return gone
	}
	return l.receive()
}
