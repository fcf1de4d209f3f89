package journal

import (
	"encoding/json"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/profile/forensics"
)

// logFile writes each line with one call, so that it can be followed live and
// lines from two threads never mix.
type logFile struct {
	file   *os.File
	warned sync.Once
}

// createLog returns nil for an empty path.
func createLog(path string) (*logFile, error) {
	if path == "" {
		return nil, nil
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	return &logFile{file: file}, nil
}

func (l *logFile) writeLine(line []byte) {
	if _, err := l.file.Write(append(line, '\n')); err != nil {
		l.warned.Do(func() { slog.Warn("a log of this session is incomplete", "error", err) })
	}
}

func (l *logFile) close() {
	if l != nil {
		l.file.Close()
	}
}

func (j *Journal) capture(ev *intercept.Event, c call.Call, subject string) *Case {
	if subject == "" && c.Type != "" {
		subject = c.String()
	}
	opened := &Case{journal: j, event: ev, subject: subject}
	if j.trace == nil {
		return opened
	}
	opened.id = uuid.NewString()
	record := opened.traceRecord("captured")
	record.PPID, record.SyscallNumber, record.SyscallName = ev.Parent(), ev.Number, ev.Syscall
	executable, _ := ev.Executable()
	cwd, _ := ev.Cwd()
	args, _ := ev.Args()
	environ, _ := ev.Environ()
	record.Executable, record.Comm = printable.UTF8(executable), printable.UTF8(filepath.Base(executable))
	record.Cwd, record.Argv, record.Env = printable.UTF8(cwd), redactAll(args), tracedEnvironment(environ)
	record.Subject = subjectOf(&c)
	opened.writeTrace(record)
	return opened
}

// Trace adds a stage to the call's forensic trace, if one is being written.
func (c *Case) Trace(stage, decision, reason string, score *float64) {
	if c.journal.observe != nil {
		c.journal.observe(Step{stage, decision, reason})
	}
	if c.journal.trace == nil {
		return
	}
	record := c.traceRecord(stage)
	record.Call, record.Decision, record.Score = redact(c.subject), decision, score
	record.DecisionReason = printable.UTF8(redact(reason))
	c.writeTrace(record)
}

func (c *Case) traceRecord(stage string) forensics.Record {
	return forensics.Record{
		Version: forensics.Version, EventID: c.id, Stage: stage, Argv: []string{},
		Timestamp: time.Now().UTC().Format("2006-01-02T15:04:05.000000Z"), // fixed width, so that the text sorts
		SessionID: c.journal.Session.String(), RootPID: c.journal.RootPID, PID: c.event.PID, TID: c.event.TID,
	}
}

func (c *Case) writeTrace(record forensics.Record) {
	if line, err := json.Marshal(record); err == nil {
		c.journal.trace.writeLine(line)
	}
}

func subjectOf(c *call.Call) forensics.Subject {
	path, _ := c.PrimaryPath()
	s := forensics.Subject{Kind: string(c.Type), Path: printable.UTF8(path), SecondPath: printable.UTF8(c.NewPath + c.LinkPath)}
	switch c.Type {
	case call.FileAppend:
		s.Kind = string(call.FileWrite)
	case call.ProcessSpawn:
		s.SpawnPath, s.SpawnArgv = printable.UTF8(c.Command), redactAll(c.Args)
	case call.NetConnect:
		s.Address, s.Port = printable.UTF8(c.Address), c.Port
		if isHostName(c.Address) {
			s.Domain = s.Address
		}
	case call.NetListen:
		s.ListenAddress, s.ListenPort = printable.UTF8(c.Address), c.Port
	case call.DNSQuery:
		s.DNSName, s.DNSQueryType = printable.UTF8(c.Domain), c.QueryType
	}
	return s
}

// isHostName tells a name from an IP address, a unix socket and a list of names.
func isHostName(address string) bool {
	return !strings.ContainsAny(address, ":[") && strings.Trim(address, "0123456789.") != ""
}

func redactAll(args []string) []string {
	redacted := make([]string, len(args))
	for i, arg := range args {
		redacted[i] = printable.UTF8(redact(arg))
	}
	return redacted
}

// tracedEnvironment keeps the variables that explain which program or agent a
// process would reach. Traces get shared, so one that may hold a secret is left out.
func tracedEnvironment(environ []string) map[string]string {
	kept := map[string]string{}
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		switch name {
		case "PATH", "HOME", "SSH_AUTH_SOCK", "GIT_SSH", "GIT_SSH_COMMAND":
		default:
			if !strings.HasPrefix(name, "CLAUDE_") || strings.Contains(name, "TOKEN") || strings.Contains(name, "KEY") {
				continue
			}
		}
		kept[name] = printable.UTF8(redact(value))
	}
	return kept
}
