package rulefile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/internal/tomlsource"
	"grith-conformance/reference/internal/plumbing/tomldoc"
)

// BuiltInOrigin is where a rule that no file gives comes from.
const BuiltInOrigin = "built in"

// Kind is one of the rule files. T is its schema.
type Kind[T any] struct {
	// Name is the file's name, such as "paths.toml".
	Name string
	// BuiltIn returns a fresh copy of the rules that apply when there is no such file.
	BuiltIn func() T
}

// Load returns the rules in force: the built-in ones or the file that replaces them, and then the additions.
func (k Kind[T]) Load(l Loader) T {
	if rules, customised := k.Customised(l); customised {
		return rules
	}
	return k.BuiltIn()
}

// Customised is Load, but returns false instead of rules that are just the built-in ones.
func (k Kind[T]) Customised(l Loader) (rules T, customised bool) {
	base, additions := k.files(l)
	switch {
	case additions == nil && base == nil:
		return rules, false
	case additions == nil:
		return base.Rules, true
	}
	merged := tomldoc.Table{}
	tomldoc.Add(merged, k.baseDocument(base))
	for _, addition := range additions {
		tomldoc.Add(merged, addition.document)
	}
	// Each part has been decoded as a T already, so this fails only for a file that spells one key in two ways.
	if err := toml.Unmarshal(tomldoc.Encode(merged), &rules); err != nil {
		l.passOver(tomlsource.Locate(additions[0].Path, err))
		return rules, false
	}
	return rules, true
}

func (k Kind[T]) baseDocument(base *File[T]) tomldoc.Table {
	if base == nil {
		return tomldoc.Of(k.BuiltIn())
	}
	return tomldoc.Of(base.Rules)
}

// files decodes the sound files of this kind.
func (k Kind[T]) files(l Loader) (base *File[T], additions []File[T]) {
	for _, source := range l.Sources {
		if source.Err != nil || !slices.Contains(source.For, k.Name) {
			continue
		}
		switch file, err := decode[T](l, source, k.Name); {
		case err != nil:
			l.passOver(err)
		case source.Adds:
			additions = append(additions, file)
		default:
			if schema, ok := any(&file.Rules).(interface{ Complete() }); ok {
				schema.Complete()
			}
			base = &file
		}
	}
	return base, additions
}

// AnyKind is a Kind for code that treats all rule files alike.
type AnyKind interface {
	FileName() string
	// InForce is Load, as a value that TOML can encode.
	InForce(l Loader) any
	// Check reports the faults of the files of this kind.
	Check(l Loader)
	// Entries lists what is in force, and where each part comes from.
	Entries(l Loader) []Entry
}

// Entry is one setting of a rule file, or one item of a list.
type Entry struct {
	Key   string
	Value any
	// Origin is "file:line", or BuiltInOrigin.
	Origin string
}

// FileName implements AnyKind.
func (k Kind[T]) FileName() string { return k.Name }

// InForce implements AnyKind.
func (k Kind[T]) InForce(l Loader) any { return k.Load(l) }

// Check implements AnyKind.
func (k Kind[T]) Check(l Loader) { k.files(l) }

// Entries implements AnyKind.
func (k Kind[T]) Entries(l Loader) (entries []Entry) {
	add := func(values map[string]any, file *File[T]) {
		var own map[string]any
		var at tomlsource.Lines
		if file != nil {
			own, at = tomldoc.Flatten(file.document), tomlsource.LinesOf(file.Text)
		}
		for _, key := range tomldoc.Keys(values) {
			origin := func(name string) string {
				if own[key] == nil {
					return BuiltInOrigin
				}
				return fmt.Sprintf("%s:%d", file.Path, at.Nearest(name))
			}
			items, isList := values[key].([]any)
			for i, item := range items {
				entries = append(entries, Entry{key, item, origin(fmt.Sprintf("%s[%d]", key, i))})
			}
			if !isList {
				entries = append(slices.DeleteFunc(entries, func(e Entry) bool { return e.Key == key }), Entry{key, values[key], origin(key)})
			}
		}
	}
	base, additions := k.files(l)
	add(tomldoc.Flatten(k.baseDocument(base)), base)
	for _, addition := range additions {
		var own T // decoded afresh, so that neither defaults nor the keys of other kinds are listed
		_ = toml.Unmarshal(addition.Text, &own)
		values, given := tomldoc.Flatten(tomldoc.Of(own)), tomldoc.Flatten(addition.document)
		maps.DeleteFunc(values, func(key string, _ any) bool { return given[key] == nil })
		add(values, &addition)
	}
	slices.SortStableFunc(entries, func(a, b Entry) int { return strings.Compare(a.Key, b.Key) })
	return entries
}
