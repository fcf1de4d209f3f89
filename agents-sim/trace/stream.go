package trace

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
)

// The limits of a trace, far above what a day's session gives.
const (
	MaxLine   = 4 << 20
	MaxEvents = 5_000_000
	// maxBytes bounds what a small compressed file may unpack to.
	maxBytes = 1 << 30
)

// EachLine calls visit with every line that is not blank, and its number. It unpacks gzip, and ignores a byte order mark
// and space around a line. Its errors name the line.
func EachLine(input io.Reader, visit func(number int, line []byte) error) error {
	buffered := bufio.NewReader(input)
	input = buffered
	if magic, _ := buffered.Peek(2); string(magic) == "\x1f\x8b" {
		var err error
		if input, err = gzip.NewReader(buffered); err != nil {
			return err
		}
	}
	lines := bufio.NewScanner(input)
	lines.Buffer(nil, MaxLine)
	number := 1
	for ; lines.Scan(); number++ {
		if line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff"))); len(line) > 0 {
			if err := visit(number, line); err != nil {
				return fmt.Errorf("line %d: %w", number, err)
			}
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("line %d: longer than %d MiB", number, MaxLine>>20)
	} else if lines.Err() != nil {
		return fmt.Errorf("line %d: %w", number, lines.Err())
	}
	return nil
}

// Read loads and checks a trace. Paths come back absolute, and every event has a role.
func Read(input io.Reader) (*Trace, error) {
	t, living, size := &Trace{}, newProcesses(), 0
	err := EachLine(input, func(number int, line []byte) error {
		if size += len(line); size > maxBytes || len(t.Events) == MaxEvents {
			return fmt.Errorf("a trace holds at most %d events and %d GiB", MaxEvents, maxBytes>>30)
		}
		if t.Version == 0 {
			return t.readHeader(line)
		}
		event := Event{Line: number}
		if err := decode(line, &event); err != nil {
			return err
		}
		if err := event.check(); err != nil {
			return err
		}
		t.Events = append(t.Events, event)
		return living.follow(event)
	})
	if err == nil && len(t.Events) == 0 {
		err = errors.New("the trace has no events")
	}
	return t, err
}

func (h *Header) readHeader(line []byte) error {
	// The version is read alone first, as a newer header may have any fields.
	var versioned struct {
		Version int `json:"grith_trace"`
	}
	switch err := json.Unmarshal(line, &versioned); {
	case err != nil && bytes.HasPrefix(line, []byte("{")) && bytes.Contains(line, []byte(`"grith_trace"`)):
		return reword(err)
	case err != nil || versioned.Version < 1:
		return errors.New(`a trace starts with {"grith_trace":1,…}; for strace's or grith's output, use agent-sim import`)
	case versioned.Version > Version:
		return fmt.Errorf("the trace has version %d, and this program reads up to %d", versioned.Version, Version)
	}
	if err := decode(line, h); err != nil {
		return err
	}
	return h.check()
}

func decode[T Header | Event](line []byte, into *T) error {
	decoder := json.NewDecoder(bytes.NewReader(line))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return reword(err)
	}
	if decoder.InputOffset() != int64(len(line)) {
		return errors.New("text follows the JSON object")
	}
	return nil
}

// reword takes the names of Go's types out of an error of decoding.
func reword(err error) error {
	misfit, found := errors.AsType[*json.UnmarshalTypeError](err)
	if !found {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	subject := "the line"
	if misfit.Field != "" {
		subject = strconv.Quote(misfit.Field)
	}
	wanted := map[reflect.Kind]string{
		reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Int64: "a whole number", reflect.Slice: "a list", reflect.Struct: "an object",
	}
	return fmt.Errorf("%s must be %s, not this %s", subject, cmp.Or(wanted[misfit.Type.Kind()], "a string"), misfit.Value)
}

// Writer writes a trace line by line.
type Writer struct{ encoder *json.Encoder }

// NewWriter writes the header.
func NewWriter(output io.Writer, header Header) (*Writer, error) {
	w := &Writer{json.NewEncoder(output)}
	w.encoder.SetEscapeHTML(false)
	header.Version = Version
	return w, w.encoder.Encode(header)
}

// Write adds an event.
func (w *Writer) Write(event Event) error {
	if event.Role == Routine {
		event.Role = ""
	}
	return w.encoder.Encode(event)
}

// Write writes the whole trace.
func (t *Trace) Write(output io.Writer) error {
	w, err := NewWriter(output, t.Header)
	for i := 0; err == nil && i < len(t.Events); i++ {
		err = w.Write(t.Events[i])
	}
	return err
}
