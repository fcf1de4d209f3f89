// Package rulefile loads the TOML files that configure filters. A Source is one such file as it was read, a Kind knows
// the schema and the built-in content of one name, and a Loader brings the two together. Every fault is reported with
// its file and line.
//
// A schema is a struct with toml tags. A field tagged `rule:"required"` must be present, and keys that the schema lacks
// are reported and ignored. A schema may have these methods:
//
//	SetDefaults()     gives the values for the keys that a user's file omits
//	Check() []Flaw    finds the values that cannot work
//	Complete()        fills in what a file that replaces the built-in one still inherits
package rulefile

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/internal/tomlsource"
	"grith-conformance/reference/internal/plumbing/tomldoc"
)

// Ignored ends the text of a fault for which a whole file is passed over.
const Ignored = "; the file is ignored"

// Fault is something wrong with a file.
type Fault struct {
	// Text is "file:line: cause".
	Text string
	// Disabling means that a rule, or the whole file, has no effect.
	Disabling bool
}

// Loader holds the user's files. The zero value loads only the built-in rules.
type Loader struct {
	Sources []Source
	// Report, if set, is given each fault.
	Report func(Fault)
}

// Tell reports a fault.
func (l Loader) Tell(fault Fault) {
	if l.Report != nil {
		l.Report(fault)
	}
}

func (l Loader) passOver(err error) {
	l.Tell(Fault{Text: err.Error() + Ignored, Disabling: true})
}

// ReportUnreadable reports the sources that no Kind will look at.
func (l Loader) ReportUnreadable() {
	for _, source := range l.Sources {
		if source.Err != nil {
			l.passOver(source.Err)
		}
	}
}

// File is a user's file that loaded.
type File[T any] struct {
	Source
	Rules    T
	document tomldoc.Table // only what the file itself says
}

// Read decodes the file at path. The error names the file, line and cause.
func Read[T any](path string) (File[T], error) { return decode[T](Loader{}, read(path), "") }

// decode reads source as the rule file named kind.
func decode[T any](l Loader, source Source, kind string) (File[T], error) {
	file := File[T]{Source: source}
	if source.Err != nil {
		return File[T]{}, source.Err
	}
	if err := toml.Unmarshal(source.Text, &file.document); err != nil {
		return File[T]{}, tomlsource.Locate(source.Path, err)
	}
	// A file of additions may serve several kinds. Each passes over the tables of the others, and the first reports the rest.
	own := maps.Clone(file.document)
	maps.DeleteFunc(own, func(key string, _ any) bool {
		owner := slices.Contains(rootsOf(kind), key)
		return len(source.For) > 1 && !owner && (kind != source.For[0] || slices.Contains(rootsOf(source.For...), key))
	})
	flaws := check(reflect.TypeFor[T](), own, "")
	if err := source.firstUnsound(flaws); err != nil {
		return File[T]{}, err
	}
	if schema, ok := any(&file.Rules).(interface{ SetDefaults() }); ok {
		schema.SetDefaults()
	}
	if err := toml.Unmarshal(source.Text, &file.Rules); err != nil {
		return File[T]{}, tomlsource.Locate(source.Path, err)
	}
	if schema, ok := any(&file.Rules).(interface{ Check() []Flaw }); ok {
		flaws = append(flaws, schema.Check()...)
	}
	if err := source.firstUnsound(flaws); err != nil {
		return File[T]{}, err
	}
	for _, fault := range source.describe(flaws) {
		l.Tell(fault)
	}
	return file, nil
}

func (s Source) firstUnsound(flaws []Flaw) error {
	if i := slices.IndexFunc(flaws, func(f Flaw) bool { return f.Harm == SpoilsFile }); i >= 0 {
		return errors.New(s.describe(flaws[i : i+1])[0].Text)
	}
	return nil
}

func (s Source) describe(flaws []Flaw) (faults []Fault) {
	if len(flaws) == 0 {
		return nil
	}
	lines := tomlsource.LinesOf(s.Text)
	for _, flaw := range flaws {
		faults = append(faults, Fault{fmt.Sprintf("%s:%d: %s", s.Path, lines.Nearest(flaw.At), flaw.Cause), flaw.Harm != Slight})
	}
	return faults
}
