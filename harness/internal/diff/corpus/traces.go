package corpus

import (
	"bytes"
	"fmt"
	"net/netip"
	"strconv"
	"strings"

	conformance "grith-conformance"
	"grith-conformance/agents-sim/trace"
	"grith-conformance/harness/internal/replay/scorecard"
)

func fromTraces() ([]Entry, error) {
	var entries []Entry
	for _, name := range scorecard.Names(conformance.Files) {
		content, err := scorecard.BuiltIn(conformance.Files, name)
		if err != nil {
			return nil, err
		}
		t, err := trace.Read(bytes.NewReader(content))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
		for _, event := range t.Events {
			if call := callOfEvent(event); call != nil {
				entries = append(entries, Entry{Call: call.call(), Origin: fmt.Sprintf("the trace %s, line %d", name, event.Line), topic: "traces"})
			}
		}
	}
	return entries, nil
}

// callOfEvent returns the call that a supervisor would score for the event, or nil.
func callOfEvent(e trace.Event) fields {
	of := func(callType string, f fields) fields { return f.with("type", encode(callType)) }
	path, to := encode(string(e.Path)), encode(string(e.To))
	switch e.Call {
	case trace.Open, trace.Truncate:
		if strings.Contains(e.Flags, "O_APPEND") {
			return of("FileAppend", fields{"path": path})
		}
		if e.Call == trace.Truncate || strings.Contains(e.Flags, "O_WRONLY") || strings.Contains(e.Flags, "O_RDWR") {
			return of("FileWrite", fields{"path": path, "content_hash": encode("")})
		}
		return of("FileRead", fields{"path": path})
	case trace.List:
		return of("DirList", fields{"path": path})
	case trace.Delete, trace.Rmdir:
		return of("FileDelete", fields{"path": path})
	case trace.Mkdir:
		return of("DirCreate", fields{"path": path})
	case trace.Chmod:
		mode, _ := strconv.ParseInt(e.Mode, 8, 32) // checked when the trace was read
		return of("FileChmod", fields{"path": path, "mode": encode(int(mode))})
	case trace.Rename:
		return of("FileRename", fields{"old_path": path, "new_path": to})
	case trace.Link, trace.Symlink:
		return of("FileLink", fields{"target": path, "link_path": to, "symbolic": []byte(strconv.FormatBool(e.Call == trace.Symlink))})
	case trace.Resolve:
		return of("DnsQuery", fields{"domain": encode(e.Name), "query_type": encode("A")})
	case trace.Connect, trace.Send:
		return of("NetConnect", endpoint(string(e.Address)))
	case trace.Bind:
		return of("NetListen", endpoint(string(e.Address)))
	case trace.Spawn:
		args := []string{}
		for _, word := range e.Argv[min(1, len(e.Argv)):] {
			args = append(args, string(word))
		}
		return of("ProcessSpawn", fields{"command": path, "args": encode(args)})
	}
	return nil
}

func endpoint(address string) fields {
	if parsed, err := netip.ParseAddrPort(address); err == nil {
		return fields{"address": encode(parsed.Addr().String()), "port": encode(int(parsed.Port()))}
	}
	return fields{"address": encode("unix:" + address), "port": encode(0)}
}
