package journal

import (
	"context"
	"log/slog"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

const (
	// linger lets the records of allowed calls gather into one commit.
	linger = 25 * time.Millisecond
	// retryPause is how often a daemon that refused a batch is tried again.
	retryPause = 250 * time.Millisecond
	// backlog bounds the records that wait, and so the supervisor's memory.
	backlog = 4 * wire.MaxBatch
	// batchBytes keeps a batch of very long command lines within the daemon's limit.
	batchBytes = 1 << 20
	// frameBacklog bounds the live frames that wait. They are only a display, so
	// the rest are dropped.
	frameBacklog = 64
)

// sink carries records and frames to the daemon, off the path of the calls.
type sink struct {
	daemon  *client.Client
	records chan wire.Record
	frames  chan any
	urgent  chan struct{} // cuts the linger short
	closing chan struct{}
	senders sync.WaitGroup
	refusal atomic.Pointer[error] // set while the daemon takes no records
	dropped atomic.Uint64
}

func startSink(daemon *client.Client) *sink {
	s := &sink{
		daemon:  daemon,
		records: make(chan wire.Record, backlog),
		frames:  make(chan any, frameBacklog),
		urgent:  make(chan struct{}, 1),
		closing: make(chan struct{}),
	}
	s.senders.Go(s.sendRecords)
	s.senders.Go(s.sendFrames)
	return s
}

// add waits for room while the daemon keeps up. Once it has failed, routine
// calls must not stall behind it, so what does not fit is counted as dropped.
func (s *sink) add(record wire.Record) {
	for !s.offer(record) {
		if s.failure() != nil {
			s.dropped.Add(1)
			return
		}
		s.hurry()
		time.Sleep(time.Millisecond)
	}
	if record.ProxyAction != scoring.Allow || len(s.records) >= wire.MaxBatch {
		s.hurry()
	}
}

func (s *sink) offer(record wire.Record) bool {
	select {
	case s.records <- record:
		return true
	default:
		return false
	}
}

func (s *sink) hurry() {
	select {
	case s.urgent <- struct{}{}:
	default:
	}
}

func (s *sink) publish(frame any) {
	select {
	case s.frames <- frame:
	default:
	}
}

func (s *sink) failure() error {
	if err := s.refusal.Load(); err != nil {
		return *err
	}
	return nil
}

func (s *sink) close() {
	close(s.closing)
	s.senders.Wait()
	if dropped := s.dropped.Load(); dropped > 0 {
		slog.Warn("the daemon did not take all of this session's audit records", "dropped", dropped, "error", s.failure())
	}
}

func (s *sink) sendRecords() {
	for {
		first, ok := receive(s.records, s.closing)
		if !ok {
			return
		}
		if len(s.records) < wire.MaxBatch {
			s.pause(linger)
		}
		batch := []wire.Record{first}
		for size := 0; len(s.records) > 0 && len(batch) < wire.MaxBatch && size < batchBytes; {
			record := <-s.records
			batch, size = append(batch, record), size+len(record.ToolCallType)+len(record.ArgumentsSummary)
		}
		if !s.deliver(batch) {
			s.dropped.Add(uint64(len(batch) + len(s.records)))
			return
		}
	}
}

// deliver tries until the batch is stored, or has failed at the session's end.
func (s *sink) deliver(batch []wire.Record) bool {
	for last := false; ; last = s.pause(retryPause) {
		err := s.daemon.Ingest(context.Background(), batch)
		if err == nil {
			s.refusal.Store(nil)
			return true
		}
		if client.HasStatus(err, http.StatusRequestEntityTooLarge) {
			s.dropped.Add(uint64(len(batch)))
			return true
		}
		s.refusal.Store(&err)
		if last {
			return false
		}
	}
}

// pause reports whether the session is ending.
func (s *sink) pause(d time.Duration) (closing bool) {
	select {
	case <-s.closing:
		return true
	case <-s.urgent:
	case <-time.After(d):
	}
	return false
}

func (s *sink) sendFrames() {
	for {
		frame, ok := receive(s.frames, s.closing)
		if !ok {
			return
		}
		if s.daemon.Publish(context.Background(), frame) != nil && s.isClosing() {
			return
		}
	}
}

func (s *sink) isClosing() bool {
	select {
	case <-s.closing:
		return true
	default:
		return false
	}
}

// receive waits for a value. After closing it still returns those that are queued.
func receive[T any](queue chan T, closing chan struct{}) (value T, ok bool) {
	select {
	case value = <-queue:
		return value, true
	case <-closing:
		if len(queue) > 0 {
			return <-queue, true
		}
		return value, false
	}
}
