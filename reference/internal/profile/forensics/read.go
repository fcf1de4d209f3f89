package forensics

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"grith-conformance/reference/internal/plumbing/textfile"
)

// maxLine is far above the kernel's limit on a command line and environment.
const maxLine = 64 << 20

// Event is the merged records of one call: the first value given for each part
// of its subject, and the last decision.
type Event struct {
	Timestamp string
	Decision  string
	// Scored says that the daemon was asked, and Protected that one of the supervisor's protections held the call.
	Scored, Protected bool
	Subject
}

// Read merges a trace into events, oldest first. It reports each line that it
// cannot use to skipped and goes on, since a trace may end in mid-line.
func Read(r io.Reader, skipped func(line int, cause error)) ([]Event, error) {
	var events []Event
	index := map[string]int{}
	lines := bufio.NewScanner(textfile.Decode(r))
	lines.Buffer(nil, maxLine)
	lines.Split(scanLongLines())
	number := 1
	for ; lines.Scan(); number++ {
		line := bytes.TrimSpace(lines.Bytes())
		if len(line) == 0 {
			continue
		}
		var record Record
		err := json.Unmarshal(line, &record)
		if record.Version > Version {
			return nil, fmt.Errorf("line %d: trace version %d is newer than this program reads (%d)", number, record.Version, Version)
		}
		if err == nil && record.EventID == "" {
			err = errors.New("no event_id")
		}
		if err != nil {
			skipped(number, err)
			continue
		}
		if _, seen := index[record.EventID]; !seen {
			index[record.EventID] = len(events)
			events = append(events, Event{})
		}
		events[index[record.EventID]].merge(record)
	}
	if err := lines.Err(); errors.Is(err, bufio.ErrTooLong) {
		return nil, fmt.Errorf("line %d: longer than %d MiB", number, maxLine>>20)
	} else if err != nil {
		return nil, fmt.Errorf("line %d: %w", number, err)
	}
	events = slices.DeleteFunc(events, func(e Event) bool { return e.Kind == "" && e.Decision == "" })
	slices.SortStableFunc(events, func(a, b Event) int { return cmp.Compare(a.Timestamp, b.Timestamp) })
	return events, nil
}

// scanLongLines is bufio.ScanLines, which would search a long line from its start after every read.
func scanLongLines() bufio.SplitFunc {
	searched := 0
	return func(data []byte, atEOF bool) (int, []byte, error) {
		if !atEOF && bytes.IndexByte(data[searched:], '\n') < 0 {
			searched = len(data)
			return 0, nil, nil
		}
		searched = 0
		return bufio.ScanLines(data, atEOF)
	}
}

func (e *Event) merge(r Record) {
	e.Timestamp = cmp.Or(e.Timestamp, r.Timestamp)
	e.Decision = cmp.Or(r.Decision, e.Decision)
	e.Scored = e.Scored || r.Score != nil
	e.Protected = e.Protected || strings.HasSuffix(r.Stage, "_protection")
	e.Kind = cmp.Or(e.Kind, r.Kind)
	e.Path = cmp.Or(e.Path, r.Path)
	e.Domain = cmp.Or(e.Domain, r.Domain)
	e.Address = cmp.Or(e.Address, r.Address)
	e.Port = cmp.Or(e.Port, r.Port)
	e.SpawnPath = cmp.Or(e.SpawnPath, r.SpawnPath)
	e.ListenAddress = cmp.Or(e.ListenAddress, r.ListenAddress)
	e.ListenPort = cmp.Or(e.ListenPort, r.ListenPort)
	e.DNSName = cmp.Or(e.DNSName, r.DNSName)
}
