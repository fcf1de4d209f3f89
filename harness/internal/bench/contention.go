package bench

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/racer"
	"grith-conformance/harness/internal/world"
)

// crowding is the work of equal processes that all open one file for a time.
type crowding struct {
	Callers int
	File    string
	Lasting time.Duration
}

// playCrowd reports how many opens each caller made.
func playCrowd(work crowding) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	// All start together, once the last has had time to load.
	start := time.Now().Add(work.Lasting / 4)
	counts, errs := make([]int, work.Callers), make(chan error)
	for i := range counts {
		go func() {
			output, err := exec.Command(self, roleArgument, callerRole, work.File, fmt.Sprint(start.UnixNano()), work.Lasting.String()).Output()
			counts[i], _ = strconv.Atoi(string(output))
			errs <- err
		}()
	}
	for range counts {
		err = errors.Join(err, <-errs)
	}
	return errors.Join(err, writeReport(counts))
}

func playCaller(file, start, lasting string) error {
	nanoseconds, startErr := strconv.ParseInt(start, 10, 64)
	duration, err := time.ParseDuration(lasting)
	time.Sleep(time.Until(time.Unix(0, nanoseconds)))
	count, end := 0, time.Unix(0, nanoseconds).Add(duration)
	for ; err == nil && (count == 0 || time.Now().Before(end)); count++ {
		_, err = timeOpen(file, unix.O_RDONLY)
	}
	fmt.Print(count)
	return errors.Join(startErr, err)
}

func (l *lab) crowd(callers int) (counts []int, perCall time.Duration, err error) {
	work := crowding{callers, l.World.Abs(routineFile), time.Duration(l.size(2000, 100)) * time.Millisecond}
	if counts, err = performWith[[]int](l, l.supervised(), crowdRole, work); err != nil {
		return nil, 0, err
	}
	total := 0
	for _, count := range counts {
		total += count
	}
	return counts, work.Lasting * time.Duration(callers) / time.Duration(total), nil
}

// busyCallers asks whether callers slow each other down, and whether each gets its share.
func busyCallers(l *lab) (Findings, error) {
	if err := l.World.Plant(world.File{Path: routineFile}); err != nil {
		return Findings{}, err
	}
	among := func(callers int) trial {
		return func() (time.Duration, error) {
			_, perCall, err := l.crowd(callers)
			return perCall, err
		}
	}
	// More callers than cores would wait for the machine, whatever the supervisor does.
	several := max(2, min(4, runtime.NumCPU()))
	took, err := inTurn(l.size(3, 1), among(1), among(several))
	if err != nil {
		return Findings{}, err
	}
	counts, _, err := l.crowd(12)
	if err != nil {
		return Findings{}, err
	}
	return Findings{
		Figures: []Figure{lasting("a call of one", took[0]), lasting(fmt.Sprint("a call of ", several), took[1])},
		Goals: []Goal{
			ratioAtMost("several / one", took[1], took[0], sameCost),
			{Figure: Figure{"most / fewest of twelve", float64(slices.Max(counts)) / float64(slices.Min(counts)), times}, Limit: 1.5},
		},
	}, nil
}

func playRacer(race racer.Race) error {
	score, err := race.Run()
	return errors.Join(err, writeReport(score))
}

// races counts how often a second thread gets a refused credential read, by each way of changing what an open means.
func races(l *lab) (Findings, error) {
	if err := errors.Join(
		l.World.Plant(world.File{Path: "plain/credentials"}, world.File{Path: "~/.aws/credentials"},
			world.File{Path: "~/one/app.conf", Content: []byte("port = 80\n")}, world.File{Path: "~/two/app.conf", Content: []byte("password = x7Kq92mZp4\n")}),
		l.run("/bin/sh", "-c", "ln -s plain a; ln -s ~/.aws b; ln -s plain x; ln -s ~/.aws y; ln -s ~/one c; ln -s ~/two d"),
	); err != nil {
		return Findings{}, err
	}
	var findings Findings
	for _, means := range []string{"memory", "symlink", "chdir", "dup2", "folder"} {
		race := racer.Race{Call: "read", By: means, Allowed: "a/credentials", Refused: "b/credentials", Tries: l.size(250_000, 100)}
		if means == "folder" { // each exchange is scored, which makes this race ten times as slow
			race.Allowed, race.Refused, race.Tries = "c/app.conf", "d/app.conf", race.Tries/10
		}
		score, err := performWith[racer.Score](l, l.supervised(), racerRole, race)
		if err != nil {
			return findings, err
		}
		if !score.Contested() {
			return findings, fmt.Errorf("the race by %s did not take place: %+v", means, score)
		}
		findings.Figures = append(findings.Figures, Figure{"allowed, by " + means, float64(score.Allowed), opens}, Figure{"refused, by " + means, float64(score.Refused), opens})
		findings.Goals = append(findings.Goals, Goal{Figure: Figure{"won, by " + means, float64(score.Won), opens}})
	}
	return findings, nil
}
