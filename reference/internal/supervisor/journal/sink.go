package journal

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/spool"
)

const (
	// linger lets the records of allowed calls gather into one commit.
	linger = 100 * time.Millisecond
	// retryPause is how often a daemon that refused a batch is tried again.
	retryPause = 250 * time.Millisecond
	// backlogBytes is how far a session may run ahead of a daemon that is taking its records.
	backlogBytes = 2 << 20
	// frameBacklog bounds the live frames that wait. They are only a display, so
	// the rest are dropped.
	frameBacklog = 64
)

// sink writes records to the session's spool, and carries them and the frames to the
// daemon off the path of the calls.
type sink struct {
	daemon *client.Client
	// spool is nil if none could be made. Then, and when its disk is full, each record waits for the daemon.
	spool    *spool.Spool
	activity wire.Record // the template for notes

	frames  chan any
	written chan struct{} // wakes the sender
	urgent  chan struct{} // cuts the linger short
	closing chan struct{}
	senders sync.WaitGroup
	refusal atomic.Pointer[error] // set while the daemon takes no records
	// dropped counts the records that neither the spool nor the daemon took, and confessed those that the log knows of.
	dropped, confessed atomic.Uint64
}

func startSink(daemon *client.Client, dir string, activity wire.Record) *sink {
	s := &sink{
		daemon: daemon, activity: activity, frames: make(chan any, frameBacklog),
		written: make(chan struct{}, 1), urgent: make(chan struct{}, 1), closing: make(chan struct{}),
	}
	var err error
	if s.spool, err = spool.Create(dir, activity); err != nil {
		slog.Warn("the session has no spool, so each record waits for the daemon", "error", err)
	} else {
		s.senders.Go(s.sendRecords)
	}
	s.senders.Go(s.sendFrames)
	return s
}

// add reports whether the record is safe: in the spool, or else in the log.
func (s *sink) add(record wire.Record) bool {
	if s == nil { // a rehearsal
		return true
	}
	makeStorable(&record)
	if s.spool == nil || s.spool.Add(&record) != nil {
		return s.sendNow(record)
	}
	if o, _ := record.Outcome(); o != wire.AutoAllowed {
		signal(s.urgent)
	}
	s.keepPace()
	return true
}

func (s *sink) note(note wire.Note) {
	note.Text = Excerpt(note.Text, callText)
	if s.spool == nil || s.spool.Note(note) != nil {
		record := s.activity
		record.Restamp()
		record.SetNotes(note)
		s.sendNow(record)
		return
	}
	s.keepPace()
}

// standby keeps a record for the case that this process dies before it adds another with the same id.
func (s *sink) standby(record wire.Record) {
	if makeStorable(&record); s.spool != nil {
		_ = s.spool.Standby(&record) // on a full disk the final record still goes to the daemon
	}
}

// keepPace waits while the daemon is catching up. Routine calls must not stall behind one that has failed.
func (s *sink) keepPace() {
	for signal(s.written); s.spool.Backlog() > backlogBytes && s.failure() == nil; time.Sleep(time.Millisecond) {
		signal(s.urgent)
	}
}

func (s *sink) sendNow(record wire.Record) bool {
	err := s.send([]wire.EncodedRecord{record.Encoded()})
	if err != nil {
		s.dropped.Add(1)
	}
	return err == nil
}

func (s *sink) send(records []wire.EncodedRecord) error {
	err := s.daemon.Ingest(context.Background(), records...)
	if err != nil {
		s.refusal.Store(&err)
		return err
	}
	s.refusal.Store(nil)
	if lost := s.dropped.Load(); lost > s.confessed.Load() {
		gap := wire.NewGap(s.activity.SessionID, fmt.Sprintf("%d of the session's records so far are lost: neither its spool nor the daemon could take them", lost))
		if s.daemon.Ingest(context.Background(), gap.Encoded()) == nil {
			s.confessed.Store(lost)
		}
	}
	return nil
}

func signal(wake chan struct{}) {
	select {
	case wake <- struct{}{}:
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

func (s *sink) sendRecords() {
	for {
		select {
		case <-s.closing:
			return
		case <-s.written:
		}
		for wait := linger; s.pause(wait) && s.spool.Deliver(s.send) != nil; {
			wait = retryPause
		}
	}
}

// pause reports whether the session goes on.
func (s *sink) pause(d time.Duration) bool {
	select {
	case <-s.closing:
		return false
	case <-s.urgent:
	case <-time.After(d):
	}
	return true
}

// close delivers the rest, starting the daemon for that if it has gone.
func (s *sink) close() {
	close(s.closing)
	s.senders.Wait()
	if lost := s.dropped.Load(); lost > 0 {
		slog.Warn("some of this session's audit records are lost", "records", lost)
	}
	if s.spool == nil {
		return
	}
	err := s.failure()
	if !errors.Is(err, context.DeadlineExceeded) { // a daemon that hangs is not waited for twice
		if err = s.spool.Deliver(s.send); s.daemon.Revive(context.Background(), err) {
			err = s.spool.Deliver(s.send)
		}
	}
	if err != nil {
		slog.Warn("the daemon has not taken all of this session's audit records; they are kept until it can", "error", err)
	}
	_ = s.spool.Close() // a file that stays is found by the daemon
}

func (s *sink) sendFrames() {
	for {
		select {
		case frame := <-s.frames:
			_ = s.daemon.Publish(context.Background(), frame)
		case <-s.closing:
			for len(s.frames) > 0 && s.failure() == nil && s.daemon.Publish(context.Background(), <-s.frames) == nil {
			}
			return
		}
	}
}
