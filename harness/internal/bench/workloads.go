package bench

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"grith-conformance/harness/internal/world"
)

// comparison is one piece of work, done five ways.
type comparison struct{ bare, strace, floor, handover, implementation time.Duration }

// compare takes samples behind the prefix of each way in turn. A sandbox is only for the implementation to supervise: the
// handover would open the wrong files in it.
func (l *lab) compare(rounds int, sample func(prefix []string) (time.Duration, error), sandbox ...string) (comparison, error) {
	var trials []trial
	strace := strings.Fields("strace -f --seccomp-bpf -qq -e trace=openat -o /dev/null")
	for _, prefix := range [][]string{nil, strace, l.role(floorRole), l.role(handoverRole), append(l.supervised(), sandbox...)} {
		trials = append(trials, func() (time.Duration, error) { return sample(prefix) })
	}
	medians, err := inTurn(l.size(rounds, 1), trials...)
	if err != nil {
		return comparison{}, err
	}
	return comparison{medians[0], medians[1], medians[2], medians[3], medians[4]}, nil
}

func (l *lab) compareCommand(rounds int, argv func() []string, sandbox ...string) (comparison, error) {
	return l.compare(rounds, func(prefix []string) (time.Duration, error) {
		return perform[time.Duration](l, prefix, l.role(stopwatchRole, argv()...))
	}, sandbox...)
}

func (c comparison) with(goals ...Goal) Findings {
	return Findings{Goals: goals, Figures: []Figure{
		lasting("bare", c.bare), lasting("strace", c.strace), lasting("floor", c.floor),
		lasting("handover", c.handover), lasting("implementation", c.implementation),
	}}
}

// forOpens holds work that is mostly opens against the floor that has no race either.
func (c comparison) forOpens() Findings {
	return c.with(ratioAtMost("implementation / handover", c.implementation, c.handover, 1.25), ratioAtLeast("strace / implementation", c.strace, c.implementation, 1))
}

const routineFile = "src/server/main.go"

func routineOpen(l *lab) (Findings, error) {
	if err := l.World.Plant(world.File{Path: routineFile}); err != nil {
		return Findings{}, err
	}
	work := opening{Stretches: 1, Calls: l.size(10_000, 200), Read: l.World.Abs(routineFile)}
	c, err := l.compare(7, func(prefix []string) (time.Duration, error) {
		stretches, err := l.open(prefix, work)
		if err != nil {
			return 0, err
		}
		return stretches[0].P95, nil
	})
	return c.forOpens(), err
}

// searchIn measures grep on a tree of source files, twelve to a folder, of which the last holds the match.
func searchIn(folder string, sandbox ...string) func(*lab) (Findings, error) {
	return func(l *lab) (Findings, error) {
		source := []byte(strings.Repeat("func handle(request *Request) error { return request.Reply(nil) }\n", 60))
		files := make([]world.File, l.size(12_000, 120))
		for i := range files {
			files[i] = world.File{Path: fmt.Sprintf("%s/module%d/part%d/handler%d.go", folder, i/360, i/12, i), Content: source}
		}
		files[len(files)-1].Content = []byte("needle\n")
		if err := l.World.Plant(files...); err != nil {
			return Findings{}, err
		}
		c, err := l.compareCommand(7, func() []string { return []string{"grep", "-r", "needle", l.World.Abs(folder)} }, sandbox...)
		return c.forOpens(), err
	}
}

func spawns(l *lab) (Findings, error) {
	script := `i=0; while [ $i -lt 200 ]; do /bin/true || exit; i=$((i + 1)); done`
	c, err := l.compareCommand(11, func() []string { return []string{"/bin/sh", "-c", script} })
	return c.with(ratioAtMost("implementation / floor", c.implementation, c.floor, 1.4)), err
}

// useGo keeps the Go toolchain off the network and the C compiler.
func (l *lab) useGo() {
	l.Env = append(l.Env, "CGO_ENABLED=0", "GOTOOLCHAIN=local", "GOPROXY=off")
}

// buildAndTest compiles, vets, links and tests packages of Go's own library. What they import is in the cache, as
// after an edit; a compiler flag that differs each time, and changes nothing, keeps the packages themselves out of it.
func buildAndTest(l *lab) (Findings, error) {
	l.useGo()
	packages := []string{"encoding/csv", "encoding/xml", "text/template"}[:l.size(3, 1)]
	builds := 0
	build := func() []string {
		builds++
		return slices.Concat([]string{"go", "test", "-short", "-count=1", fmt.Sprint("-gcflags=-D=/build", builds)}, packages)
	}
	if err := l.run(build()...); err != nil {
		return Findings{}, err
	}
	c, err := l.compareCommand(7, build)
	return c.with(ratioAtMost("implementation / bare", c.implementation, c.bare, 1.15)), err
}

// startUp times whole processes, from their start to their exit.
func startUp(l *lab) (Findings, error) {
	l.useGo()
	empty := l.World.Abs("empty")
	if err := l.World.Plant(world.File{Path: empty + ".go", Content: []byte("package main\n\nfunc main() {}\n")}); err != nil {
		return Findings{}, err
	}
	if err := l.run("go", "build", "-ldflags=-s -w", "-o", empty, empty+".go"); err != nil {
		return Findings{}, err
	}
	call := fmt.Sprintf(`{"type":"FileRead","path":%q}`, l.World.Abs(routineFile))
	// An exit status of 0 alone would not show that a call is scored, or a program run.
	if _, err := l.ProxyTest(l.ctx, call); err != nil {
		return Findings{}, err
	}
	if _, err := perform[time.Duration](l, l.supervised(), l.role(stopwatchRole, "true")); err != nil {
		return Findings{}, err
	}
	whole := func(argv ...string) trial { return timed(func() error { return l.run(argv...) }) }
	took, err := inTurn(l.size(201, 3), whole(empty), whole(l.Target.Argv("proxy", "test", call)...), whole(append(l.supervised(), "true")...))
	if err != nil {
		return Findings{}, err
	}
	return Findings{
		Figures: []Figure{lasting("empty Go program", took[0]), lasting("proxy test", took[1]), lasting("exec -- true", took[2])},
		Goals:   []Goal{ratioAtMost("proxy test / empty", took[1], took[0], 4), ratioAtMost("exec -- true / empty", took[2], took[0], 10)},
	}, nil
}
