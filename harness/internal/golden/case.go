// Package golden keeps the expected output of `proxy test`, one readable text file a case.
package golden

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"

	"grith-conformance/spec/release"
)

const (
	// Extension ends the name of every golden.
	Extension = ".txtar"

	formatVersion = "1"
	rulePrefix    = "filters/"
)

// Case is one call with the report that it must print.
type Case struct {
	// Header is the text above the first section, with any notes of the user's.
	Header string
	// FromDocs marks a case typed from grith's documentation, which is never rewritten.
	FromDocs bool
	// Abridged means that the lines of Output must occur in order, among any others.
	Abridged bool
	// NeedsFilters marks a case that was recorded under a folder of rule files, of which it keeps no copy.
	NeedsFilters bool
	// Span is the releases of grith in which the case holds.
	Span release.Span

	Call   string
	Config string
	// Rules maps the name of a rule file to its content.
	Rules  map[string]string
	Output string
	// Exit is nil where the exit code is not known.
	Exit *int
}

// New returns a case that has yet to be given its output.
func New(call string) Case {
	return Case{Header: "grith-golden: " + formatVersion + "\ncompare: whole\n", Call: call}
}

// FollowFilters makes the case depend on the rule files of --filters, and no longer on any that it holds. One from the docs
// stays as it is.
func (c *Case) FollowFilters() {
	if !c.FromDocs && !c.NeedsFilters {
		c.Header, c.NeedsFilters = c.Header+"needs: --filters\n", true
	}
}

// HoldSince makes the case one for that release of grith and later ones.
func (c *Case) HoldSince(r release.Release) {
	c.Header, c.Span.Since = c.Header+"since: "+string(r)+"\n", r
}

// Parse reads a golden. Errors name the file.
func Parse(name, text string) (Case, error) {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		// txtar takes a section's heading for content when a space follows it.
		if heading := strings.TrimRight(line, " \t"); strings.HasPrefix(heading, "-- ") && strings.HasSuffix(heading, " --") {
			lines[i] = heading
		}
	}
	archive := txtar.Parse([]byte(strings.Join(lines, "\n")))
	c := Case{Header: string(archive.Comment), Rules: map[string]string{}}
	if err := c.parseHeader(name); err != nil {
		return c, err
	}
	line := strings.Count(c.Header, "\n") + 1
	seen := map[string]bool{}
	for _, section := range archive.Files {
		err := c.addSection(section.Name, string(section.Data))
		if seen[section.Name] {
			err = fmt.Errorf("a second section %q", section.Name)
		}
		if err != nil {
			return c, fmt.Errorf("%s:%d: %w", name, line, err)
		}
		seen[section.Name] = true
		line += 1 + strings.Count(string(section.Data), "\n")
	}
	if !seen["call"] || strings.TrimSpace(c.Output) == "" {
		return c, fmt.Errorf(`%s:%d: a golden needs the sections "-- call --" and "-- output --"`, name, line)
	}
	return c, nil
}

func (c *Case) parseHeader(name string) error {
	versioned := false
	for index, line := range strings.Split(c.Header, "\n") {
		key, value, _ := strings.Cut(line, ":")
		switch key, value = strings.TrimSpace(key), strings.TrimSpace(value); key {
		case "grith-golden":
			if versioned = value == formatVersion; !versioned {
				return fmt.Errorf("%s:%d: golden format %q; this release reads format %s", name, index+1, value, formatVersion)
			}
		case "source":
			c.FromDocs = strings.HasPrefix(value, "docs")
		case "since", "until":
			if err := c.Span.Narrow(key, value); err != nil {
				return fmt.Errorf("%s:%d: %s: %w", name, index+1, key, err)
			}
		case "needs":
			c.NeedsFilters = c.NeedsFilters || value == "--filters"
		case "compare":
			if c.Abridged = value == "lines"; !c.Abridged && value != "whole" {
				return fmt.Errorf("%s:%d: compare is %q; want whole or lines", name, index+1, value)
			}
		}
	}
	if !versioned {
		return fmt.Errorf(`%s:1: not a golden: the line "grith-golden: %s" is missing`, name, formatVersion)
	}
	return nil
}

func (c *Case) addSection(name, content string) error {
	switch rule, isRule := strings.CutPrefix(name, rulePrefix); {
	case name == "call":
		c.Call = strings.TrimSpace(content)
	case name == "config.toml":
		c.Config = content
	case isRule && filepath.IsLocal(rule):
		c.Rules[rule] = content
	case name == "output":
		c.Output = content
	case name == "exit":
		code, err := strconv.Atoi(strings.TrimSpace(content))
		if err != nil {
			return errors.New("the exit code is not a number")
		}
		c.Exit = &code
	default:
		return fmt.Errorf("unknown section %q; want call, config.toml, filters/NAME, output or exit", name)
	}
	return nil
}

// Format writes the case as Parse reads it.
func (c Case) Format() []byte {
	archive := &txtar.Archive{Comment: []byte(c.Header)}
	add := func(name, content string) {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(content)})
	}
	add("call", c.Call)
	if c.Config != "" {
		add("config.toml", c.Config)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Rules)) {
		add(rulePrefix+name, c.Rules[name])
	}
	add("output", c.Output)
	if c.Exit != nil {
		add("exit", strconv.Itoa(*c.Exit))
	}
	return txtar.Format(archive)
}
