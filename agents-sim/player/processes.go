package player

import (
	"fmt"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/script"
)

const pollInterval = 2 * time.Millisecond

func (c *compiler) exec(w words) behaviour {
	var argv, environment []argument
	for _, word := range w {
		argv = append(argv, c.word(word))
	}
	for _, pair := range c.Environment {
		environment = append(environment, c.bytes([]byte(pair)))
	}
	candidates := []argument{argv[0]}
	if program := c.literal(w[0]); !strings.Contains(program, "/") && c.Path != "" {
		candidates = nil
		for _, folder := range filepath.SplitList(c.Path) {
			candidates = append(candidates, c.bytes([]byte(filepath.Join(folder, program))))
		}
	}
	arguments, variables := c.structure(append(argv, constant(0))...), c.structure(append(environment, constant(0))...)
	here := constant(workingDirectory)
	return func(a *actor) Outcome {
		// Looking first, as a shell does, leaves exactly one execve for the supervisor to judge.
		program := candidates[0]
		for _, candidate := range candidates {
			if a.call(unix.SYS_FACCESSAT, here.constant, candidate.constant, unix.X_OK).Succeeded() {
				program = candidate
				break
			}
		}
		return a.call(unix.SYS_EXECVE, program.constant, arguments.constant, variables.constant)
	}
}

func (c *compiler) spawn(w words) behaviour {
	exec, refusal := c.exec(w), c.newCell()
	return func(a *actor) Outcome {
		child, isChild := a.fork(0)
		if isChild {
			a.settle(refusal, int64(exec(a).Errno), true)
			a.call(unix.SYS_EXIT_GROUP, 127)
		}
		if !child.Succeeded() {
			return child
		}
		outcome := a.reap(uintptr(child.Value))
		if errno := a.cells[refusal].value; errno != 0 {
			return Outcome{Value: -1, Errno: syscall.Errno(errno)}
		}
		return outcome
	}
}

// body compiles the block of a thread or fork, and then gives it its name.
func (c *compiler) body(action script.Action, meaning name) []*step {
	if len(action.Arguments) == 0 || action.Block == nil {
		c.fail("want %s NAME { … }", action.Name)
		return nil
	}
	label := c.literal(action.Arguments[0])
	c.program.Actions[c.step.index].Label = label
	steps, _ := c.block(action.Block) // A mistake stays in c.problem.
	c.names[label] = meaning
	return steps
}

func (c *compiler) thread(action script.Action) behaviour {
	if c.inFork {
		c.fail("a fork cannot start threads; spawn another agent instead")
	}
	meaning := name{result: c.step.result, finished: c.newCell()}
	steps := c.body(action, meaning)
	return func(a *actor) Outcome {
		id := make(chan int)
		a.threads.Go(func() {
			thread := a.newActor()
			id <- unix.Gettid()
			thread.perform(steps)
			thread.settle(meaning.finished, 0, true)
		})
		return Outcome{Value: int64(<-id)}
	}
}

func (c *compiler) fork(action script.Action) behaviour {
	var flags uintptr
	for _, word := range action.Arguments[min(1, len(action.Arguments)):] {
		flags |= c.numberIn(word).constant
	}
	if flags&unix.CLONE_VM != 0 {
		c.fail("a fork cannot share memory; use a thread")
	}
	wasInFork := c.inFork
	c.inFork = true
	steps := c.body(action, name{result: c.step.result, isFork: true})
	c.inFork = wasInFork
	return func(a *actor) Outcome {
		child, isChild := a.fork(flags)
		if isChild {
			a.perform(steps)
			a.call(unix.SYS_EXIT_GROUP, 0)
		}
		return child
	}
}

func (c *compiler) wait(action script.Action) behaviour {
	w := action.Arguments
	if len(w) == 2 && w[0].Text == "for" {
		return c.waitForFile(c.literal(w[1]))
	}
	if len(w) != 1 {
		c.fail("want wait NAME, or wait for PATH")
		return nil
	}
	label := c.literal(w[0])
	awaited, known := c.names[label]
	if !known {
		c.unresolved = append(c.unresolved, func() error {
			if awaited, known = c.names[label]; !known {
				return &script.Error{Line: action.Line, Cause: fmt.Errorf("wait: nothing is named %q", label)}
			}
			return nil
		})
	}
	return func(a *actor) Outcome {
		a.await(awaited.result)
		switch {
		case awaited.isFork && a.cells[awaited.result].state.Load() == failed:
			return Outcome{Skipped: true}
		case awaited.isFork:
			return a.reap(a.value(number{from: awaited.result}))
		case awaited.finished != 0:
			a.await(awaited.finished)
		}
		return Outcome{}
	}
}

// waitForFile slows down after a few looks, or hundreds of waiting threads would starve the one that they wait for.
func (c *compiler) waitForFile(path string) behaviour {
	const eagerLooks = 5
	exists := calling(unix.SYS_FACCESSAT, constant(workingDirectory), c.text(path))
	nap, sleep := c.sleeping(pollInterval), c.sleeping(25*pollInterval)
	return func(a *actor) Outcome {
		for looks := 0; !exists(a).Succeeded(); looks++ {
			if looks < eagerLooks {
				nap(a)
			} else {
				sleep(a)
			}
		}
		return Outcome{}
	}
}

func (c *compiler) sleep(w words) behaviour {
	duration, err := time.ParseDuration(c.literal(w[0]))
	if err != nil {
		c.fail("%w", err)
	}
	return c.sleeping(duration)
}

func (c *compiler) sleeping(duration time.Duration) behaviour {
	seconds, rest := constant(int(duration/time.Second)), constant(int(duration%time.Second))
	wanted, left := c.structure(seconds, rest), c.allocate(16)
	sleep := calling(unix.SYS_NANOSLEEP, left, left)
	return func(a *actor) Outcome {
		copy(left.memory, wanted.memory)
		outcome := sleep(a)
		for outcome.Errno == unix.EINTR {
			outcome = sleep(a)
		}
		return outcome
	}
}
