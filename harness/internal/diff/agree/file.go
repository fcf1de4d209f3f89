// Package agree measures how often an implementation decides realistic calls as our reference does. Scenarios try the
// rules one at a time; this shows what a slip in any of them costs on the calls that agents really make.
package agree

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"strings"

	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/textfile"
	"grith-conformance/spec/release"
)

const formatVersion = 1

// File is a JSON Lines file of calls, most with the reference's answer.
type File struct {
	Name  string
	Cases []Case
}

// Case is one call.
type Case struct {
	Call json.RawMessage `json:"call"`
	// Reference is nil until it has been recorded.
	Reference *Answer `json:"reference,omitempty"`
	// Since holds the answer of each later release of grith that differs from the one before it.
	Since map[release.Release]*Answer `json:"since,omitempty"`

	origin string
}

// answerIn returns the reference's answer as the given release.
func (c *Case) answerIn(r release.Release) *Answer {
	answer := c.Reference
	for _, earlier := range (release.Span{Until: cmp.Or(r, release.First)}).Releases() {
		answer = cmp.Or(c.Since[earlier], answer)
	}
	return answer
}

// store keeps an answer for the given release and, unless they have their own, for the later ones.
func (c *Case) store(r release.Release, answer *Answer) {
	delete(c.Since, r)
	switch inherited := c.answerIn(r); {
	case inherited == nil || cmp.Or(r, release.First) == release.First:
		c.Reference = answer
	case inherited.Decision != answer.Decision || inherited.Score != answer.Score || !maps.Equal(inherited.Filters, answer.Filters):
		if c.Since == nil {
			c.Since = map[release.Release]*Answer{}
		}
		c.Since[r] = answer
	}
}

// Answer is what `proxy test` made of a call.
type Answer struct {
	Decision string  `json:"decision"`
	Score    float64 `json:"score"`
	// Filters holds each score that is not zero, by the filter's name.
	Filters map[string]float64 `json:"filters,omitempty"`
	// Fault is why there was no report, in which case there is no decision.
	Fault string `json:"fault,omitempty"`
}

func answerOf(v verdict.Verdict) Answer {
	answer := Answer{Decision: v.Decision, Score: v.Score, Filters: map[string]float64{}}
	for _, filter := range v.Filters {
		if filter.Score != 0 {
			answer.Filters[filter.Name] = filter.Score
		}
	}
	return answer
}

// ReadBuiltIn reads the calls in the folder fixtures/calls of fsys.
func ReadBuiltIn(fsys fs.FS) ([]File, error) {
	names, err := fs.Glob(fsys, "fixtures/calls/*.jsonl")
	if err != nil {
		return nil, err
	}
	return readAll(names, func(name string) (string, error) { return textfile.ReadFS(fsys, name) })
}

// Read reads a user's files of calls.
func Read(paths []string) ([]File, error) { return readAll(paths, textfile.Read) }

func readAll(names []string, read func(name string) (string, error)) (files []File, err error) {
	for _, name := range names {
		text, err := read(name)
		if err != nil {
			return nil, err
		}
		file, err := parse(name, text)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}

// parse reads a file in which each line is a case, a bare call, or the format's version.
func parse(name, text string) (File, error) {
	file := File{Name: name}
	for index, line := range strings.Split(text, "\n") {
		if line = strings.TrimSpace(line); line == "" {
			continue
		}
		var entry struct {
			Case
			Version int    `json:"grith_agreement"`
			Type    string `json:"type"`
		}
		entry.origin = fmt.Sprintf("%s:%d", name, index+1)
		switch err := json.Unmarshal([]byte(line), &entry); {
		case line[0] != '{':
			return file, fmt.Errorf("%s: want one JSON object a line", entry.origin)
		case err != nil:
			return file, fmt.Errorf("%s: %w", entry.origin, err)
		case entry.Version > formatVersion:
			return file, fmt.Errorf("%s: the file is of version %d, and this program reads %d", entry.origin, entry.Version, formatVersion)
		case entry.Version > 0:
			continue
		case entry.Type != "":
			entry.Call = json.RawMessage(line)
		case entry.Call == nil:
			return file, fmt.Errorf(`%s: want a call, with its "type", or an object with the key "call"`, entry.origin)
		}
		file.Cases = append(file.Cases, entry.Case)
	}
	if len(file.Cases) == 0 {
		return file, fmt.Errorf("%s holds no call", name)
	}
	return file, nil
}

// Text is the file as it is stored.
func (f File) Text() ([]byte, error) {
	text := bytes.NewBufferString(fmt.Sprintf("{\"grith_agreement\":%d}\n", formatVersion))
	encoder := json.NewEncoder(text)
	encoder.SetEscapeHTML(false) // filters scan a call's text, and people read it
	for _, c := range f.Cases {
		if err := encoder.Encode(c); err != nil {
			return nil, err
		}
	}
	return text.Bytes(), nil
}
