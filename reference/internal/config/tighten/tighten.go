// Package tighten compares settings or rules with and without a project's own, and tells the changes that only make
// grith stricter from those that need the user's trust. The table project-keys says which way is stricter for each key.
package tighten

import (
	"fmt"
	"reflect"
	"slices"
	"strings"

	"grith-conformance/reference/internal/plumbing/tomldoc"
	"grith-conformance/spec/tables"
)

type direction struct {
	Key     string   `toml:"key"`
	File    string   `toml:"file"`
	Tighter string   `toml:"tighter"`
	Order   []string `toml:"order"`
}

var directions = tables.Rows[direction]("project-keys")

// Change is one key that a project alters.
type Change struct {
	File, Key string
	Value     any
	// Loosens says how the change could lower the guard, or is empty if it cannot.
	Loosens string
}

// Compare lists the keys that differ between two values of the schema of file.
func Compare(file string, before, after any) (changes []Change) {
	was, now := tomldoc.Flatten(tomldoc.Of(before)), tomldoc.Flatten(tomldoc.Of(after))
	for _, key := range tomldoc.Keys(was, now) {
		if reflect.DeepEqual(was[key], now[key]) {
			continue
		}
		var d direction // a key with no row needs trust for any change
		if i := slices.IndexFunc(directions(), func(d direction) bool { return d.File == file && d.Key == key }); i >= 0 {
			d = directions()[i]
		}
		changes = append(changes, Change{File: file, Key: key, Value: now[key], Loosens: d.loosening(was[key], now[key])})
	}
	return changes
}

func (d direction) loosening(was, now any) string {
	before, wasList := was.([]any)
	after, isList := now.([]any)
	switch {
	case wasList || isList:
		return d.looseningOfList(before, after)
	case d.accepts(was, now):
		return ""
	}
	return fmt.Sprintf("%s becomes %s", tomldoc.Show(was), tomldoc.Show(now))
}

func (d direction) accepts(was, now any) bool {
	switch d.Tighter {
	case "any":
		return true
	case "true", "false":
		return fmt.Sprint(now) == d.Tighter
	case "lower":
		return number(now) < number(was)
	case "higher":
		return number(now) > number(was)
	case "sooner":
		return number(now) > 0 && (number(was) == 0 || number(now) < number(was))
	case "later in order":
		return slices.Index(d.Order, fmt.Sprint(now)) > slices.Index(d.Order, fmt.Sprint(was))
	}
	return false
}

func number(value any) float64 {
	if whole, ok := value.(int64); ok {
		return float64(whole)
	}
	fraction, _ := value.(float64)
	return fraction
}

func (d direction) looseningOfList(before, after []any) string {
	dropped, added := missing(before, after), missing(after, before)
	switch {
	case d.Tighter == "any", d.Tighter == "fewer, or the first" && len(before) == 0:
		return ""
	case d.Tighter == "more":
		dropped = slices.DeleteFunc(dropped, func(old any) bool {
			return slices.ContainsFunc(added, func(entry any) bool { return onlyScoresMore(entry, old) })
		})
		added = slices.DeleteFunc(added, func(entry any) bool { return !eases(entry) })
	case d.Tighter == "fewer", d.Tighter == "fewer, or the first" && len(after) > 0:
		dropped = nil
	}
	var parts []string
	if len(dropped) > 0 {
		parts = append(parts, "drops or alters "+names(dropped))
	}
	if len(added) > 0 {
		parts = append(parts, "adds "+names(added))
	}
	return strings.Join(parts, "; ")
}

// missing returns the items that others lacks.
func missing(items, others []any) (lacking []any) {
	present := map[string]bool{}
	for _, other := range others {
		present[tomldoc.Show(other)] = true
	}
	for _, item := range items {
		if !present[tomldoc.Show(item)] {
			lacking = append(lacking, item)
		}
	}
	return lacking
}

// onlyScoresMore reports whether entry is old with a score at least as high, and perhaps another label.
func onlyScoresMore(entry, old any) bool {
	now, isEntry := entry.(tomldoc.Table)
	was, _ := old.(tomldoc.Table)
	if !isEntry || now["id"] != was["id"] || number(now["score"]) < number(was["score"]) {
		return false
	}
	return !slices.ContainsFunc(tomldoc.Keys(was, now), func(key string) bool {
		return key != "score" && key != "severity" && key != "message" && !reflect.DeepEqual(was[key], now[key])
	})
}

// eases reports whether a new rule can lower a score.
func eases(entry any) bool {
	rule, _ := entry.(tomldoc.Table)
	return number(rule["score"]) < 0 || number(rule["score_adjustment"]) < 0 || rule["score_override"] != nil
}

func names(items []any) string {
	var shown []string
	for _, item := range items {
		if rule, _ := item.(tomldoc.Table); rule["id"] != nil {
			item = rule["id"]
		}
		shown = append(shown, tomldoc.Show(item))
	}
	return strings.Join(shown, ", ")
}

// TOML returns the document that makes the changes.
func TOML(changes []Change) []byte {
	document := tomldoc.Table{}
	for _, change := range changes {
		tomldoc.Add(document, tomldoc.Nest(change.Key, change.Value))
	}
	return tomldoc.Encode(document)
}
