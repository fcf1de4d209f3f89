package corpus

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"unicode/utf8"

	"grith-conformance/harness/internal/textfile"
)

// Limits on a user's file.
const (
	longestLine = 1 << 20
	mostCalls   = 1_000_000
)

// Loaded is the calls of a user's file.
type Loaded struct {
	Entries []Entry
	// Unusable says of each audit row that is too cut or redacted to give its call where it is, and why.
	Unusable []string
}

// Read takes JSON Lines of calls or audit records, or the JSON array that `grith audit export` prints.
func Read(name string, source io.Reader) (Loaded, error) {
	var loaded Loaded
	input := bufio.NewReader(textfile.Decode(source))
	start, _ := input.Peek(input.Size()) // a shorter file is no error
	var err error
	if bytes.HasPrefix(bytes.TrimSpace(start), []byte("[")) {
		err = loaded.readArray(name, input)
	} else {
		err = loaded.readLines(name, input)
	}
	if err == nil && len(loaded.Entries) == 0 {
		err = fmt.Errorf("%s holds no call (%d audit rows are too cut or redacted)", name, len(loaded.Unusable))
	}
	return loaded, err
}

func (l *Loaded) readLines(name string, input io.Reader) error {
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, longestLine)
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(lines.Bytes()); len(line) > 0 {
			if err := l.add(fmt.Sprintf("%s:%d", name, number), bytes.Clone(line)); err != nil {
				return err
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("%s:%d: the line is longer than the limit of %d MiB", name, number, longestLine>>20)
	}
	return lines.Err()
}

func (l *Loaded) readArray(name string, input io.Reader) error {
	bounded := &io.LimitedReader{R: input, N: longestLine}
	decoder := json.NewDecoder(bounded)
	_, err := decoder.Token()
	row := 1
	for ; err == nil && decoder.More(); row++ {
		bounded.N = longestLine
		var element json.RawMessage
		if err = decoder.Decode(&element); err != nil {
			break
		}
		if err := l.add(fmt.Sprintf("%s, row %d", name, row), element); err != nil {
			return err
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	switch {
	case err == nil:
		return nil
	case bounded.N == 0:
		return fmt.Errorf("%s, row %d: longer than the limit of %d MiB", name, row, longestLine>>20)
	}
	return fmt.Errorf("%s, row %d: %w", name, row, err)
}

func (l *Loaded) add(origin string, text json.RawMessage) error {
	if !utf8.Valid(text) {
		return fmt.Errorf("%s: the text is not UTF-8; save the file in that encoding", origin)
	}
	var f fields
	if err := json.Unmarshal(text, &f); err != nil {
		return fmt.Errorf("%s: not a JSON object: %w", origin, err)
	}
	entry := Entry{Call: text, Origin: origin}
	switch _, typed := f.text("type"); {
	case len(l.Entries) == mostCalls:
		return fmt.Errorf("%s: more than the limit of %d calls", origin, mostCalls)
	case f["tool_call_type"] != nil:
		var err error
		if entry, err = entryOfAuditRow(f); err != nil {
			if !errors.Is(err, errNoCall) {
				l.Unusable = append(l.Unusable, origin+": "+err.Error())
			}
			return nil
		}
		entry.Origin = origin
	case !typed:
		return fmt.Errorf(`%s: the call has no "type"`, origin)
	case f["session"] != nil:
		entry.Session = string(f["session"])
		delete(f, "session")
		entry.Call = f.call()
	}
	l.Entries = append(l.Entries, entry)
	return nil
}
