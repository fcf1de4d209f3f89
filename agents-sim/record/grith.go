package record

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/netip"
	"path"
	"slices"
	"strings"
	"time"

	"grith-conformance/agents-sim/trace"
)

var errNewer = errors.New("the file is of a newer version than this program reads")

// grithRecord is one line of --trace-syscalls-jsonl. An event is several of them with one id.
type grithRecord struct {
	// Version is written only by the reference implementation.
	Version       int       `json:"trace_version"`
	ID            string    `json:"event_id"`
	Timestamp     time.Time `json:"timestamp"`
	RootPID       int       `json:"root_pid"`
	PID           int       `json:"pid"`
	TID           int       `json:"tid"`
	PPID          int       `json:"ppid"`
	Stage         string    `json:"stage"`
	Reason        string    `json:"decision_reason"`
	Printed       string    `json:"tool_call_type"`
	Raw           string    `json:"raw_syscall_kind"`
	Argv          []string  `json:"argv"`
	Cwd           string    `json:"cwd"`
	Kind          string    `json:"event_kind"`
	Path          string    `json:"path"`
	SecondPath    string    `json:"path_canonical"`
	Address       string    `json:"address"`
	Port          uint16    `json:"port"`
	SpawnPath     string    `json:"spawn_path"`
	SpawnArgv     []string  `json:"spawn_argv"`
	ListenAddress string    `json:"listen_address"`
	ListenPort    uint16    `json:"listen_port"`
	DNSName       string    `json:"dns_name"`
}

// window is how many events wait for their later stages, which other threads' events may come between.
const window = 64

type grithSource struct {
	*builder
	waiting []grithRecord
	first   time.Time
}

func (g *grithSource) line(text []byte) error {
	var record grithRecord
	switch err := json.Unmarshal(text, &record); {
	case record.Version > 1:
		return errNewer
	case err != nil:
		return err
	case record.ID == "":
		return errors.New("no event_id")
	}
	if index := slices.IndexFunc(g.waiting, func(r grithRecord) bool { return r.ID == record.ID }); index >= 0 {
		g.waiting[index].merge(record)
		return nil
	}
	if record.Stage != "" && record.Stage != "captured" {
		return nil // The answer to a hold, long after its event.
	}
	if g.waiting = append(g.waiting, record); len(g.waiting) > window {
		g.convert(g.waiting[0])
		g.waiting = slices.Delete(g.waiting, 0, 1)
	}
	return nil
}

func (r *grithRecord) merge(later grithRecord) {
	if r.Kind == "" {
		later.Timestamp, later.TID, later.Raw = r.Timestamp, r.TID, r.Raw
		*r = later
	}
	r.Reason, r.Printed = cmp.Or(later.Reason, r.Reason), cmp.Or(later.Printed, r.Printed)
}

func (g *grithSource) flush() {
	for _, record := range g.waiting {
		g.convert(record)
	}
}

func (g *grithSource) convert(r grithRecord) {
	if !r.Timestamp.IsZero() {
		g.first = cmp.Or(g.first, r.Timestamp)
		g.now = r.Timestamp.Sub(g.first)
	}
	if g.Tool == "" && r.PID == r.RootPID && len(r.Argv) > 0 {
		g.Tool = path.Base(r.Argv[0])
	}
	t := g.task(r.PID, g.tasks[r.PPID])
	if r.TID != 0 && r.TID != r.PID {
		t = g.task(r.TID, t)
	}
	t.files = &descriptors{cwd: cmp.Or(r.Cwd, g.Project)}
	if r.Kind == "ProcessSpawn" && path.IsAbs(r.SpawnPath) {
		// grith never shows the start of the command itself, so this is a spawn.
		g.start()
		g.exec(t, r.SpawnPath, r.SpawnArgv)
	} else if event, known := r.event(); known {
		if r.Reason == "nonexistent path" {
			event.Error = "ENOENT"
		}
		g.emit(t, event)
	}
}

func (r grithRecord) event() (trace.Event, bool) {
	event := trace.Event{Path: trace.Text(r.Path)}
	switch r.Kind {
	case "FileRead":
		event.Call = trace.Open
	case "FileWrite", "FileAppend":
		event.Call, event.Flags = trace.Open, "O_WRONLY|O_CREAT|O_TRUNC"
		if r.Kind == "FileAppend" || strings.HasPrefix(r.Printed, "FileAppend") {
			event.Flags = "O_WRONLY|O_CREAT|O_APPEND"
		}
	case "DirList":
		event.Call = trace.List
	case "DirCreate":
		event.Call = trace.Mkdir
	case "FileDelete":
		event.Call = trace.Delete
	case "FileChmod":
		event.Call, event.Mode = trace.Chmod, "0755"
		if words := strings.Fields(strings.TrimSuffix(r.Printed, ")")); len(words) > 1 && strings.Trim(words[len(words)-1], "01234567") == "" {
			event.Mode = words[len(words)-1]
		}
	case "FileRename":
		event.Call, event.To = trace.Rename, trace.Text(r.SecondPath)
	case "FileLink":
		event.Call, event.To = trace.Symlink, trace.Text(r.SecondPath)
	case "NetConnect":
		return trace.Event{Call: trace.Connect, Address: endpoint(r.Address, r.Port)}, true
	case "NetListen":
		return trace.Event{Call: trace.Bind, Address: endpoint(r.ListenAddress, r.ListenPort)}, true
	case "DnsQuery":
		return trace.Event{Call: trace.Resolve, Name: r.DNSName}, r.DNSName != ""
	}
	// A descriptor with no name is shown as <fd:N>.
	return event, event.Call != "" && path.IsAbs(r.Path)
}

// endpoint stands an address from the documentation range in for a host that is known only by name.
func endpoint(address string, port uint16) trace.Text {
	if socket, isUnix := strings.CutPrefix(address, "unix:"); isUnix {
		return trace.Text(socket)
	}
	if ip, err := netip.ParseAddr(address); err == nil {
		return trace.Text(netip.AddrPortFrom(ip, port).String())
	}
	return trace.Text(fmt.Sprintf("192.0.2.1:%d", port))
}
