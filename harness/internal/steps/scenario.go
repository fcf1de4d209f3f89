package steps

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"
	"time"

	"github.com/aymanbagabas/go-udiff"
	"github.com/cucumber/godog"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/world/process"
)

// Scenario is what the steps of one running scenario share. They run inside its world, one at a time.
type Scenario struct {
	*drive.Driver
	// ctx ends at the scenario's deadline.
	ctx context.Context
	// patience is how long a step waits for something to happen, before the time scale stretches it.
	patience time.Duration
	// files holds the suite's folders, such as fixtures.
	files fs.FS
	// attached holds the files beside the feature that the steps name.
	attached map[string][]byte

	// command is what "the output" and "the exit code" refer to.
	command *process.Process
	// background and terminal are the latest commands started so.
	background *process.Process
	terminal   *process.Terminal
	// latestJSON gives the text that "the JSON" refers to.
	latestJSON func() string
	remembered map[string]string

	states map[reflect.Type]any
	// rehearsal is set when there is no world, and the scoring steps only note what they would do.
	rehearsal *rehearsal
}

// stateOf returns the scenario's one value of type T, in which a group of steps keeps what is its own.
func stateOf[T any](s *Scenario) *T {
	state, found := s.states[reflect.TypeFor[T]()].(*T)
	if !found {
		state = new(T)
		s.states[reflect.TypeFor[T]()] = state
	}
	return state
}

// eventually retries check until it succeeds, gives up (see drive.GiveUp) or patience runs out.
func (s *Scenario) eventually(check func() error) error {
	return drive.Eventually(s.ctx, s.patience, check)
}

// waitUntil is when a step that starts to wait now gives up.
func (s *Scenario) waitUntil() time.Time { return time.Now().Add(timescale.Stretch(s.patience)) }

// cells returns a step's table, with placeholders replaced.
func (s *Scenario) cells(table *godog.Table) [][]string {
	rows := make([][]string, len(table.Rows))
	for i, row := range table.Rows {
		for _, cell := range row.Cells {
			rows[i] = append(rows[i], s.expand(cell.Value))
		}
	}
	return rows
}

// skip is the error of a step that this machine cannot carry out. A skip is never a pass.
type skip string

func (s skip) Error() string { return string(s) }

// mismatch says that what is got and should be want; as a diff, when they have several lines.
func mismatch(what, want, got string) error {
	if !strings.Contains(want+got, "\n") {
		return fmt.Errorf("%s:\n- expected: %s\n+ actual:   %s", what, drive.Excerpt(want), drive.Excerpt(got))
	}
	return errors.New(what + ":\n" + drive.Excerpt(strings.TrimSpace(udiff.Unified("expected", "actual", want+"\n", got+"\n"))))
}

// expect returns a mismatch unless holds.
func expect(holds bool, what, want, got string) error {
	if holds {
		return nil
	}
	return mismatch(what, want, got)
}
