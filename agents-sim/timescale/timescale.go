// Package timescale stretches every deadline of the harness and of the simulated agent by one factor, for slow machines
// and slow implementations. The factor lives in the environment, since the harness, its worlds and the agents in them
// are all different processes.
package timescale

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"time"
)

// Variable holds the factor. It does not start with GRITH_, since those names are the implementation's.
const Variable = "CONFORM_TIME_SCALE"

// largest keeps the longest deadline far from overflow.
const largest = 1000

// Parse reads a factor.
func Parse(text string) (float64, error) {
	factor, err := strconv.ParseFloat(text, 64)
	if err == nil && factor >= 1 && factor <= largest {
		return factor, nil
	}
	return 1, fmt.Errorf("want a number from 1 to %d", largest)
}

// Factor is 1 unless Variable holds a valid one.
func Factor() float64 {
	factor, _ := Parse(os.Getenv(Variable))
	return factor
}

// Environment returns what hands the factor to a process that does not inherit it.
func Environment() []string {
	if Factor() == 1 {
		return nil
	}
	return []string{Variable + "=" + os.Getenv(Variable)}
}

// Stretch returns how long to wait for something that gets limit on an ordinary machine.
func Stretch(limit time.Duration) time.Duration { return time.Duration(float64(limit) * Factor()) }

// WithTimeout is context.WithTimeout for a stretched limit.
func WithTimeout(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeout(ctx, Stretch(limit))
}

type missedError struct{ error }

func (e missedError) Unwrap() error { return e.error }

// Missed marks err as a failure for lack of time.
func Missed(err error) error { return missedError{err} }

// Explain returns the text of err, and advice on a further line if more time might have prevented it.
func Explain(err error) string {
	_, missed := errors.AsType[missedError](err)
	if !missed && !errors.Is(err, context.DeadlineExceeded) && !errors.Is(err, os.ErrDeadlineExceeded) {
		return err.Error()
	}
	return fmt.Sprintf("%v\nA deadline passed. If the machine or the implementation is only slow, try --time-scale %g.", err, min(4*Factor(), largest))
}
