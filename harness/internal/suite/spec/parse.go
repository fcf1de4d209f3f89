package spec

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"sync"

	"grith-conformance/harness/internal/textfile"
)

var (
	requirementHeader = []string{"Id", "Level", "Basis", "Requirement", "Page"}
	exclusionHeader   = []string{"Not required", "Why", "Page"}

	idPattern   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[A-Z][A-Z0-9]*(-[A-Z][A-Z0-9]*)*-[1-9][0-9]*$`) })
	spanPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?i)(since|until) ([\d.]+)(?: and (until) ([\d.]+))?: `)
	})
	keywordPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(MUST|SHOULD|MAY)\b`) })
)

// IsID reports whether text has the form of a requirement's id.
func IsID(text string) bool { return idPattern().MatchString(text) }

// Load adds the requirements of every Markdown file directly in dir, and the tables in dir/tables. It keeps the sound rows, and reports all others.
func (s *Spec) Load(fsys fs.FS, dir string) error {
	names, err := fs.Glob(fsys, strings.TrimPrefix(dir+"/*.md", "./"))
	problems := []error{err, s.loadTables(fsys, dir)}
	for _, name := range names {
		text, err := textfile.ReadFS(fsys, name)
		problems = append(problems, err, s.parse(name, text))
	}
	return errors.Join(problems...)
}

func (s *Spec) parse(name, text string) error {
	var problems []error
	var header []string
	fenced := false
	for index, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		fenced = fenced != strings.HasPrefix(line, "```")
		source := fmt.Sprintf("%s:%d", name, index+1)
		var err error
		switch cells := splitRow(line); {
		case fenced || !strings.HasPrefix(line, "|"):
			header = nil
		case header == nil:
			header = cells
		case strings.Trim(line, "|-: ") == "":
		case slices.Equal(header, requirementHeader):
			err = s.addRequirement(cells, source)
		case slices.Equal(header, exclusionHeader):
			err = s.addExclusion(cells)
		case IsID(cells[0]) && keywordPattern().MatchString(line):
			err = fmt.Errorf("%s would be passed over: the header of a table of requirements is | %s |", cells[0], strings.Join(requirementHeader, " | "))
		}
		if err != nil {
			problems = append(problems, fmt.Errorf("%s: %w", source, err))
		}
	}
	return errors.Join(problems...)
}

func splitRow(line string) []string {
	const escapedBar = "\x00"
	line = strings.ReplaceAll(line, `\|`, escapedBar)
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range cells {
		cells[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedBar, "|")
	}
	return cells
}

func (s *Spec) addRequirement(cells []string, source string) error {
	if len(cells) != len(requirementHeader) {
		return fmt.Errorf(`the row has %d cells, not %d (write \| for a bar)`, len(cells), len(requirementHeader))
	}
	level, levelErr := Choose(cells[1], Levels)
	basis, basisErr := Choose(cells[2], Bases)
	r := Requirement{ID: cells[0], Level: level, Basis: basis, Text: cells[3], Pages: splitPages(cells[4]), Source: source}
	spanErr := r.readSpan()
	switch earlier, taken := s.Find(r.ID); {
	case !IsID(r.ID):
		return fmt.Errorf("%q is not an id like SCORE-3", r.ID)
	case taken:
		return fmt.Errorf("%s is already defined at %s", r.ID, earlier.Source)
	case levelErr != nil || basisErr != nil || spanErr != nil:
		return errors.Join(levelErr, basisErr, spanErr)
	case !keywordPattern().MatchString(r.Text):
		return fmt.Errorf("%s says none of MUST, SHOULD and MAY", r.ID)
	case basis == Documented && len(r.Pages) == 0:
		return fmt.Errorf("%s is documented but names no page", r.ID)
	}
	if s.byID == nil {
		s.byID = map[string]int{}
	}
	s.byID[r.ID] = len(s.Requirements)
	s.Requirements = append(s.Requirements, r)
	return nil
}

// readSpan reads an opening such as "Since 0.3.2: " or "Since 0.3.2 and until 0.3.3: ".
func (r *Requirement) readSpan() error {
	words := spanPattern().FindStringSubmatch(r.Text)
	for i := 1; i < len(words) && words[i] != ""; i += 2 {
		if err := r.Narrow(strings.ToLower(words[i]), words[i+1]); err != nil {
			return err
		}
	}
	return nil
}

func (s *Spec) addExclusion(cells []string) error {
	if len(cells) != len(exclusionHeader) {
		return fmt.Errorf(`the row has %d cells, not %d (write \| for a bar)`, len(cells), len(exclusionHeader))
	}
	if !strings.HasPrefix(cells[1], "waived:") && !strings.HasPrefix(cells[1], "out of scope:") {
		return errors.New(`the reason starts with neither "waived:" nor "out of scope:"`)
	}
	s.Exclusions = append(s.Exclusions, Exclusion{Statement: cells[0], Why: cells[1], Pages: splitPages(cells[2])})
	return nil
}

func splitPages(cell string) []string {
	if cell == "-" {
		return []string{}
	}
	return strings.FieldsFunc(cell, func(r rune) bool { return r == ',' || r == ' ' })
}
