package steps

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"

	"github.com/cucumber/godog"

	"grith-conformance/harness/internal/suite/spec"
)

var shorthandSteps = []Definition{
	{"I test {command}", spec.Scoring, "Tests a call in shorthand: `read`, `write`, `append`, `delete`, `list` or `mkdir` and a path; " +
		"`rename OLD NEW`; `symlink TARGET NEW`; `run` or `spawn` and a command, in which 'single quotes' group words; " +
		"`GET URL`, or another method; `connect` or `listen` and `HOST:PORT` or a socket's address; `query NAME [TYPE]`; or JSON. " +
		"A final `with {…}` adds keys to the call.", inShorthand(testCall)},
	{"I evaluate {command}", spec.Daemon, "Evaluates a call in shorthand, in the current session.", inShorthand(evaluateCall)},
	{"I evaluate {command} {int} times", spec.Daemon, "The verdict is that of the last.", repeating(inShorthand(evaluateCall))},
	{"the filter {string} scores these calls:", spec.Scoring, "Tests each row's `call`, in shorthand, and checks the columns " +
		"`score`, `severity` and `message` (a part of it). With a column `each of`, the call is tried once for each item " +
		"of that list, in place of `${each}`.", checkCalls(testCall)},
	{"the daemon's filter {string} scores these calls:", spec.Daemon, "The same by evaluation, which also shows the `rule`.", checkCalls(evaluateCall)},
	{"the daemon's filter {string} scores these calls, each in a new session:", spec.Daemon,
		"The same. A column `after` holds the call that comes first in the session.", checkCalls(evaluateAfresh)},
}

func inShorthand(score scorer) scorer {
	return func(s *Scenario, shorthand string) error {
		call, err := expandShorthand(shorthand)
		if err != nil {
			return err
		}
		return score(s, call)
	}
}

// expandShorthand returns the JSON of a call.
func expandShorthand(shorthand string) (string, error) {
	if strings.HasPrefix(shorthand, "{") {
		return shorthand, nil
	}
	var extra map[string]json.RawMessage
	if plain, keys, found := strings.Cut(shorthand, " with {"); found && json.Unmarshal([]byte("{"+keys), &extra) == nil {
		shorthand = plain
	}
	verb, rest, _ := strings.Cut(shorthand, " ")
	first, second, _ := strings.Cut(rest, " ")
	words := splitQuoted(rest)
	if len(words) == 0 {
		return "", fmt.Errorf("the call %q needs a verb and what it acts on", shorthand)
	}
	address, port := splitAddress(rest)
	type fields = map[string]any
	call, known := map[string]fields{
		"read":    {"type": "FileRead", "path": rest},
		"write":   {"type": "FileWrite", "path": rest, "content_hash": ""},
		"append":  {"type": "FileAppend", "path": rest},
		"delete":  {"type": "FileDelete", "path": rest},
		"list":    {"type": "DirList", "path": rest},
		"mkdir":   {"type": "DirCreate", "path": rest},
		"rename":  {"type": "FileRename", "old_path": first, "new_path": second},
		"symlink": {"type": "FileLink", "target": first, "link_path": second, "symbolic": true},
		"run":     {"type": "ShellExec", "command": words[0], "args": words[1:]},
		"spawn":   {"type": "ProcessSpawn", "command": words[0], "args": words[1:]},
		"connect": {"type": "NetConnect", "address": address, "port": port},
		"listen":  {"type": "NetListen", "address": address, "port": port},
		"query":   {"type": "DnsQuery", "domain": first, "query_type": cmp.Or(second, "A")},
	}[verb]
	if slices.Contains([]string{"GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"}, verb) {
		call = fields{"type": "HttpRequest", "method": verb, "url": rest}
	} else if !known {
		return "", fmt.Errorf("%q is not a verb of the shorthand for calls", verb)
	}
	for key, value := range extra {
		call[key] = value
	}
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(call)
	return strings.TrimSpace(text.String()), err
}

// splitAddress reads HOST:PORT. Any other text, such as unix:/run/bus, is an address with no port.
func splitAddress(text string) (address string, port int) {
	host, digits, _ := net.SplitHostPort(text)
	if port, err := strconv.Atoi(digits); err == nil {
		return host, port
	}
	return text, 0
}

// splitQuoted splits at spaces, but keeps what stands in single quotes as one word.
func splitQuoted(text string) []string {
	var words []string
	for i, part := range strings.Split(text, "'") {
		if quoted := i%2 == 1; quoted {
			words = append(words, part)
		} else {
			words = append(words, strings.Fields(part)...)
		}
	}
	return words
}

func checkCalls(score scorer) func(*Scenario, string, *godog.Table) error {
	return func(s *Scenario, filter string, table *godog.Table) error {
		return checkTable(s, filter, s.cells(table), inShorthand(score))
	}
}

// checkTable goes through the whole table, so that one run shows every row that is wrong.
func checkTable(s *Scenario, filter string, rows [][]string, score scorer) error {
	if len(rows) < 2 || !slices.Contains(rows[0], "call") || !slices.Contains(rows[0], "score") {
		return errors.New(`the table needs the columns "call" and "score", and a row`)
	}
	var problems []error
	for _, cells := range rows[1:] {
		row := map[string]string{}
		for i, column := range rows[0] {
			row[column] = cells[i]
		}
		if opening, given := row["after"]; given {
			stateOf[scoreTable](s).opening = opening
		}
		for item := range strings.SplitSeq(row["each of"], ", ") {
			call := withEach(row["call"], item)
			stateOf[scoreTable](s).item = item
			if err := score(s, call); err != nil {
				return err
			}
			if err := checkRow(s, filter, row); err != nil {
				problems = append(problems, fmt.Errorf("%.200s: %w", call, err))
			}
		}
	}
	return errors.Join(problems...)
}

func checkRow(s *Scenario, filter string, row map[string]string) error {
	score, err := strconv.ParseFloat(row["score"], 64)
	if err != nil {
		return fmt.Errorf("the score %q is not a number", row["score"])
	}
	if err := expectFilterScore(s, filter, "scores", score); err != nil {
		return err
	}
	for _, check := range [][2]string{{"severity", "has the severity"}, {"message", "says"}, {"rule", "names the rule"}} {
		if want := row[check[0]]; want != "" {
			if err := expectFinding(s, filter, check[1], want); err != nil {
				return err
			}
		}
	}
	return nil
}
