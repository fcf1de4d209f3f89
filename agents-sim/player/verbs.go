package player

import (
	"strconv"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/script"
)

type words = []script.Expression

// verb is a plain action. Its usage gives the number of words: those in brackets may be left out.
type verb struct {
	usage   string
	compile func(*compiler, words) behaviour
}

const workingDirectory = unix.AT_FDCWD

var verbs = sync.OnceValue(func() map[string]verb {
	here := constant(workingDirectory)
	return map[string]verb{
		"read":   {"PATH", (*compiler).read},
		"list":   {"DIR", (*compiler).list},
		"write":  {"PATH [TEXT]", func(c *compiler, w words) behaviour { return c.write(w, unix.O_TRUNC) }},
		"append": {"PATH [TEXT]", func(c *compiler, w words) behaviour { return c.write(w, unix.O_APPEND) }},
		"open":   {"PATH [FLAGS]", (*compiler).open},
		"close":  {"NAME", func(c *compiler, w words) behaviour { return calling(unix.SYS_CLOSE, c.numberIn(w[0])) }},
		"cd":     {"DIR", func(c *compiler, w words) behaviour { return calling(unix.SYS_CHDIR, c.word(w[0])) }},
		"delete": {"PATH", func(c *compiler, w words) behaviour { return calling(unix.SYS_UNLINKAT, here, c.word(w[0])) }},
		"rmdir": {"DIR", func(c *compiler, w words) behaviour {
			return calling(unix.SYS_UNLINKAT, here, c.word(w[0]), constant(unix.AT_REMOVEDIR))
		}},
		"mkdir": {"DIR", func(c *compiler, w words) behaviour {
			return calling(unix.SYS_MKDIRAT, here, c.word(w[0]), constant(0o755))
		}},
		"rename": {"OLD NEW", func(c *compiler, w words) behaviour {
			return calling(unix.SYS_RENAMEAT, here, c.word(w[0]), here, c.word(w[1]))
		}},
		"link": {"TARGET NEW", func(c *compiler, w words) behaviour {
			return calling(unix.SYS_LINKAT, here, c.word(w[0]), here, c.word(w[1]))
		}},
		"symlink": {"TARGET NEW", func(c *compiler, w words) behaviour {
			return calling(unix.SYS_SYMLINKAT, c.word(w[0]), here, c.word(w[1]))
		}},
		"chmod":   {"MODE PATH", (*compiler).chmod},
		"put":     {"NAME DATA", func(c *compiler, w words) behaviour { return writing(c.numberIn(w[0]), c.data(w[1])) }},
		"print":   {"TEXT …", (*compiler).print},
		"connect": {"[udp] ADDR", func(c *compiler, w words) behaviour { return c.socket(w, unix.SYS_CONNECT) }},
		"bind":    {"[udp] ADDR", func(c *compiler, w words) behaviour { return c.socket(w, unix.SYS_BIND) }},
		"listen":  {"ADDR", (*compiler).listen},
		"address": {"NAME", (*compiler).localAddress},
		"send":    {"DATA to [ADDR]", (*compiler).send},
		"receive": {"NAME", (*compiler).receive},
		"resolve": {"NAME [TYPE] at ADDR", (*compiler).resolve},
		"spawn":   {"PROGRAM …", (*compiler).spawn},
		"exec":    {"PROGRAM …", (*compiler).exec},
		"exit":    {"STATUS", func(c *compiler, w words) behaviour { return calling(unix.SYS_EXIT_GROUP, c.numberIn(w[0])) }},
		"race":    {"TRIES CALL by MEANS ALLOWED REFUSED", (*compiler).race},
		"sleep":   {"DURATION", (*compiler).sleep},
		"pause":   {"", func(c *compiler, _ words) behaviour { return c.waitForFile(resumeFile(c.Folder, c.step.index)) }},
	}
})

func (c *compiler) verb(action script.Action) behaviour {
	switch action.Name {
	case "thread":
		return c.thread(action)
	case "fork":
		return c.fork(action)
	case "wait":
		return c.wait(action)
	}
	verb, known := verbs()[action.Name]
	most := len(strings.Fields(verb.usage))
	least := most - strings.Count(verb.usage, "[") - strings.Count(verb.usage, "…")
	switch count := len(action.Arguments); {
	case !known:
		c.fail("no such verb (a syscall is written with brackets)")
	case count < least || count > most && !strings.HasSuffix(verb.usage, "…") || action.Block != nil:
		c.fail("want %s", strings.TrimSpace(action.Name+" "+verb.usage))
	default:
		return verb.compile(c, action.Arguments)
	}
	return nil
}

func (c *compiler) numberIn(word script.Expression) argument {
	return argument{number: c.scalar(c.literal(word))}
}

// calling is an action of one syscall.
func calling(trap uintptr, arguments ...argument) behaviour {
	return func(a *actor) Outcome {
		var values registers
		for i, argument := range arguments {
			values[i] = a.value(argument.number)
		}
		return a.call(trap, values[:]...)
	}
}

func writing(descriptor, data argument) behaviour {
	return calling(unix.SYS_WRITE, descriptor, data, argument{number: data.size})
}

func opening(path, flags argument) behaviour {
	return calling(unix.SYS_OPENAT, constant(workingDirectory), path, flags, constant(0o644))
}

// using gets a descriptor, hands it to use and closes it.
func using(open behaviour, use func(a *actor, descriptor uintptr) Outcome) behaviour {
	return func(a *actor) Outcome {
		opened := open(a)
		if !opened.Succeeded() {
			return opened
		}
		outcome := use(a, uintptr(opened.Value))
		a.call(unix.SYS_CLOSE, uintptr(opened.Value))
		return outcome
	}
}

// fill makes a syscall such as read once, and adds what it gives to what the action got.
func (a *actor) fill(trap, descriptor uintptr) Outcome {
	room := a.got[a.gotSize:]
	outcome := a.call(trap, descriptor, addressOf(room), uintptr(len(room)))
	if outcome.Succeeded() {
		a.gotSize += int(outcome.Value)
	}
	return outcome
}

func draining(trap uintptr) func(*actor, uintptr) Outcome {
	const largestEntry = 512 // getdents64 fails when the next entry does not fit.
	return func(a *actor, descriptor uintptr) Outcome {
		for a.gotSize < maxGot-largestEntry {
			if outcome := a.fill(trap, descriptor); !outcome.Succeeded() {
				return outcome
			} else if outcome.Value == 0 {
				break
			}
		}
		return Outcome{Value: int64(a.gotSize)}
	}
}

func (c *compiler) read(w words) behaviour {
	return using(opening(c.word(w[0]), constant(unix.O_RDONLY)), draining(unix.SYS_READ))
}

func (c *compiler) list(w words) behaviour {
	return using(opening(c.word(w[0]), constant(unix.O_RDONLY|unix.O_DIRECTORY)), draining(unix.SYS_GETDENTS64))
}

func (c *compiler) write(w words, flag int) behaviour {
	data := c.text("written by the agent\n")
	if len(w) > 1 {
		data = c.data(w[1])
	}
	return using(opening(c.word(w[0]), constant(unix.O_WRONLY|unix.O_CREAT|flag)), func(a *actor, descriptor uintptr) Outcome {
		return a.call(unix.SYS_WRITE, descriptor, data.constant, a.value(data.size))
	})
}

func (c *compiler) open(w words) behaviour {
	flags := constant(unix.O_RDONLY)
	if len(w) > 1 {
		flags = c.numberIn(w[1])
	}
	return opening(c.word(w[0]), flags)
}

func (c *compiler) chmod(w words) behaviour {
	mode, err := strconv.ParseUint(c.literal(w[0]), 8, 32)
	if err != nil {
		c.fail("want an octal mode, found %q", w[0].Text)
	}
	return calling(unix.SYS_FCHMODAT, constant(workingDirectory), c.word(w[1]), constant(int(mode)))
}

func (c *compiler) print(w words) behaviour {
	var parts []string
	for _, word := range w {
		parts = append(parts, c.literal(word))
	}
	return writing(constant(unix.Stdout), c.text(strings.Join(parts, " ")+"\n"))
}
