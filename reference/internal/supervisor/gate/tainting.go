package gate

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/scoring/filter/taint"
)

const (
	// readsKept is counted for each category of secret, so a flood of one kind cannot wash out another.
	readsKept = 64
	// restartsFollowed is how often one call is scored anew because the daemon changed under it.
	restartsFollowed = 4
)

// taintingReads carries a session's taint over a restart of the daemon, which
// keeps it only in memory and which the tool is free to kill. The reads that
// tainted the session are scored again by the new daemon before anything else.
type taintingReads struct {
	mu         sync.Mutex // guards the fields below, and is held while a daemon is told
	byCategory map[string][]taintingRead
	told       uint64 // the epoch of the daemon that knows them
}

type taintingRead struct {
	scored *call.Context
	at     time.Time
}

// evaluate has a call scored by a daemon that knows what the session has read.
func (r *taintingReads) evaluate(daemon *client.Client, scored *call.Context) (client.Evaluation, error) {
	for range restartsFollowed {
		epoch, err := r.tell(daemon)
		if err != nil {
			return client.Evaluation{}, err
		}
		evaluation, err := daemon.Evaluate(context.Background(), scored)
		if err != nil {
			return evaluation, err
		}
		r.mu.Lock()
		sameDaemon := daemon.Epoch() == epoch
		if sameDaemon {
			r.note(scored, taint.SourceCategory(evaluation.Results))
		}
		r.mu.Unlock()
		if sameDaemon {
			return evaluation, nil
		}
	}
	return client.Evaluation{}, errors.New("the daemon keeps being restarted")
}

func (r *taintingReads) tell(daemon *client.Client) (epoch uint64, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if epoch = daemon.Epoch(); epoch == r.told {
		return epoch, nil
	}
	for _, reads := range r.byCategory {
		for _, read := range reads {
			if time.Since(read.at) > taint.Lifetime() {
				continue
			}
			if _, err := daemon.Evaluate(context.Background(), read.scored); err != nil {
				return epoch, err
			}
		}
	}
	r.told = epoch
	return epoch, nil
}

// note needs r.mu.
func (r *taintingReads) note(scored *call.Context, category string) {
	if category == "" {
		return
	}
	if r.byCategory == nil {
		r.byCategory = map[string][]taintingRead{}
	}
	reads := slices.DeleteFunc(r.byCategory[category], func(read taintingRead) bool { return read.scored.Call.Path == scored.Call.Path })
	if len(reads) == readsKept {
		reads = slices.Delete(reads, 0, 1)
	}
	r.byCategory[category] = append(reads, taintingRead{scored, time.Now()})
}
