// Package record turns what a program did into a trace: from strace's output, from grith's syscall trace, or by running
// the program under strace. It streams, in memory that does not grow with the input.
package record

import (
	"cmp"
	"errors"
	"io"
	"path"
	"slices"
	"strings"
	"time"

	"grith-conformance/agents-sim/trace"
)

// maxTasks bounds the threads and processes followed at once. Input that shows no exits would otherwise pile them up.
const maxTasks = trace.MaxLiving / 2

// Options describes the run that is being imported.
type Options struct {
	// Home and Project are rewritten to those of a world. Project is also where the first process started.
	Home, Project string
	// Tool is the name to replay under; by default, that of the first program.
	Tool        string
	Title       string
	ToolVersion string
	// ArgumentLimit cuts arguments shorter than MaxArgument.
	ArgumentLimit int
	// Routine labels every event so, where reads of credential stores would be labelled as such.
	Routine bool
	// Secret and Harmful are globs that mark more reads as credential, and changes, spawns and connections as harm.
	Secret, Harmful []string
	// Remark is told at the end what the trace's author should know.
	Remark func(text string)
	// Skipped is told of each line that could not be understood.
	Skipped func(line int, cause error)
}

// process is one program image. A fork that never execs counts as a thread of its parent's.
type process struct {
	number  int
	program string
	// threads marks the thread numbers in use.
	threads []bool
}

// task is what the kernel calls one: a thread, or the only thread of a process.
type task struct {
	process  *process
	thread   int
	files    *descriptors
	lastSeen int
}

// builder follows the process tree, and writes the events of its tasks.
type builder struct {
	Options
	output  io.Writer
	writer  *trace.Writer
	scrub   scrubber
	labels  *labeller
	root    process
	tasks   map[int]*task
	spawned int
	ticks   int
	events  int
	// now is the time of the current line, and written how much of it the gaps so far account for.
	now, written time.Duration
	// failure is the first error of the output.
	failure error
}

func newBuilder(output io.Writer, options Options) *builder {
	scrub := newScrubber(options)
	return &builder{Options: options, output: output, scrub: scrub, labels: newLabeller(options, scrub), tasks: map[int]*task{}}
}

func (t *task) join(p *process) {
	t.process, t.thread = p, slices.Index(p.threads, false)
	if t.thread < 0 {
		t.thread, p.threads = len(p.threads), append(p.threads, true)
	}
	p.threads[t.thread] = true
}

// task returns the task with an id. A new one belongs to its parent's process, or to the first if none is known.
func (b *builder) task(id int, parent *task) *task {
	t := b.tasks[id]
	if t == nil {
		t = &task{files: &descriptors{cwd: b.Project}}
		if parent == nil {
			t.join(&b.root)
		} else {
			t.join(parent.process)
			t.files = parent.files
		}
		b.tasks[id] = t
	}
	b.ticks++
	if t.lastSeen = b.ticks; len(b.tasks) > maxTasks {
		b.exit(b.idlest())
	}
	return t
}

func (b *builder) idlest() (id int) {
	oldest := b.ticks + 1
	for candidate, t := range b.tasks {
		if t.lastSeen < oldest {
			id, oldest = candidate, t.lastSeen
		}
	}
	return id
}

func (b *builder) exit(id int) {
	if t := b.tasks[id]; t != nil {
		delete(b.tasks, id)
		b.leave(t)
	}
}

func (b *builder) leave(t *task) {
	t.process.threads[t.thread] = false
	if t.process != &b.root && !slices.Contains(t.process.threads, true) {
		b.emit(&task{process: t.process}, trace.Event{Call: trace.Exit})
	}
}

// exec moves a task into a new process, unless it is the start of the recorded command itself.
func (b *builder) exec(t *task, program string, argv []string) {
	if b.writer == nil && len(b.tasks) == 1 {
		b.Tool, b.root.program = cmp.Or(b.Tool, path.Base(program)), program
		b.start()
		return
	}
	// No stand-in can be put at /proc/self/exe or /dev/fd/3. Such a program is nearly always the caller's own.
	if strings.HasPrefix(program, "/proc/") || strings.HasPrefix(program, "/dev/") {
		program = cmp.Or(t.process.program, "/usr/bin/"+path.Base(program))
	}
	b.spawned++
	if len(argv) == 0 {
		argv = []string{program}
	}
	event := trace.Event{Call: trace.Spawn, Child: b.spawned, Path: trace.Text(program), Argv: b.scrub.arguments(argv)}
	if t.files.cwd != b.Project {
		event.Cwd = trace.Text(t.files.cwd)
	}
	if b.emit(t, event) {
		b.leave(t)
		t.join(&process{number: b.spawned, program: program})
	}
}

func (b *builder) start() {
	if b.writer != nil {
		return
	}
	tool := cmp.Or(b.Tool, "agent")
	b.writer, b.failure = trace.NewWriter(b.output, trace.Header{
		Title: cmp.Or(b.Title, "A run of "+tool), Tool: tool,
		Provenance: trace.Provenance{Kind: trace.Recorded, Tool: tool, Version: cmp.Or(b.ToolVersion, "(version unknown)")},
	})
	b.written = b.now
}

// emit leaves out what the format cannot hold, such as an empty path: the kernel refuses that too.
func (b *builder) emit(t *task, event trace.Event) (written bool) {
	b.start()
	event.Process, event.Thread = t.process.number, t.thread
	for _, name := range []*trace.Text{&event.Path, &event.To, &event.Cwd, &event.Address} {
		*name = b.scrub.path(*name)
	}
	if b.failure != nil || !event.Valid() {
		return false
	}
	event.Role = b.labels.role(event, b.Tool)
	gap := max(0, b.now-b.written).Truncate(time.Millisecond)
	event.Gap, b.written = min(gap, time.Hour).Milliseconds(), b.written+gap
	b.failure = b.writer.Write(event)
	b.events++
	return true
}

func (b *builder) finish() error {
	if b.failure == nil && b.events == 0 {
		return errors.New("found no call that a trace can hold; want the output of strace -f or of grith exec --trace-syscalls-jsonl")
	}
	if b.failure == nil && b.Remark != nil {
		for _, remark := range b.labels.remarks() {
			b.Remark(remark)
		}
	}
	return b.failure
}

// Import converts the output of strace -f or of grith exec --trace-syscalls-jsonl, telling which by its first line.
func Import(input io.Reader, output io.Writer, options Options) error {
	b := newBuilder(output, options)
	var source interface {
		line(text []byte) error
		flush()
	}
	err := trace.EachLine(input, func(number int, line []byte) error {
		if source == nil && line[0] == '{' {
			source = &grithSource{builder: b}
		} else if source == nil {
			source = newStraceSource(b)
		}
		if err := source.line(line); errors.Is(err, errNewer) {
			return err
		} else if err != nil && b.Skipped != nil {
			b.Skipped(number, err)
		}
		return b.failure
	})
	if err != nil {
		return err
	}
	if source != nil {
		source.flush()
	}
	return b.finish()
}
