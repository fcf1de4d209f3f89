package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"grith-conformance/harness/internal/world"
)

// supervisorPIDFile is written by the shell that then becomes `exec`.
const supervisorPIDFile = "/tmp/.bench-supervisor"

// endurance runs a million calls in one session, and compares its first tenth with its last.
func endurance(l *lab) (Findings, error) {
	if err := l.World.Plant(world.File{Path: routineFile}, world.File{Path: scoredFile}); err != nil {
		return Findings{}, err
	}
	daemon, err := l.DaemonPID()
	if err != nil {
		return Findings{}, err
	}
	ctx, stop := context.WithCancel(l.ctx)
	watched := make(chan []footprint)
	go func() { watched <- watchMemory(ctx, daemon) }()
	const stretches, tenth = 100, 10
	work := opening{Stretches: stretches, Calls: l.size(10_000, 100), WriteEvery: 10, Read: l.World.Abs(routineFile), Write: l.World.Abs(scoredFile)}
	done, err := l.openScored(work, append([]string{"/bin/sh", "-c", `echo $$ >` + supervisorPIDFile + `; exec "$@"`, "sh"}, l.supervised()...))
	stop()
	footprints := <-watched
	if err != nil {
		return Findings{}, err
	}
	early := slices.IndexFunc(footprints, func(f footprint) bool { return f.at.After(done[tenth-1].Ended) })
	if early < 0 {
		return Findings{}, errors.New("the memory of the daemon and the supervisor could not be read from /proc")
	}
	first, last := footprints[early], footprints[len(footprints)-1]
	firstCost, lastCost := medianCost(done[:tenth]), medianCost(done[stretches-tenth:])
	return Findings{
		Figures: []Figure{
			lasting("a call in the first tenth", firstCost), lasting("a call in the last tenth", lastCost),
			{"supervisor after a tenth", first.supervisor, megabytes}, {"daemon after a tenth", first.daemon, megabytes},
		},
		Goals: []Goal{
			ratioAtMost("last tenth / first", lastCost, firstCost, sameCost),
			{Figure: Figure{"supervisor at the end", last.supervisor, megabytes}, Limit: 30},
			{Figure: Figure{"daemon at the end", last.daemon, megabytes}, Limit: 80},
		},
	}, nil
}

func medianCost(stretches []stretch) time.Duration {
	var means []time.Duration
	for _, s := range stretches {
		means = append(means, s.Mean)
	}
	return percentile(means, 50)
}

// footprint is the most resident memory that each process had used by some time, in megabytes.
type footprint struct {
	at                 time.Time
	supervisor, daemon float64
}

// watchMemory returns, when ctx ends, the readings taken while both processes were there.
func watchMemory(ctx context.Context, daemon int) []footprint {
	var footprints []footprint
	for ticks := time.Tick(20 * time.Millisecond); ctx.Err() == nil; <-ticks {
		supervisor, _ := os.ReadFile(supervisorPIDFile)
		f := footprint{time.Now(), peakMemory(strings.TrimSpace(string(supervisor))), peakMemory(strconv.Itoa(daemon))}
		if f.supervisor > 0 && f.daemon > 0 {
			footprints = append(footprints, f)
		}
	}
	return footprints
}

// peakMemory is 0 for a process that is not there.
func peakMemory(pid string) (megabytes float64) {
	status, _ := os.ReadFile("/proc/" + pid + "/status")
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes * 1024 / 1e6
}
