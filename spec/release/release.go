// Package release names the releases of grith that the specification describes, and says in which of them a rule holds.
// spec/releases.md has what changed in each.
package release

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Release is a version of grith, such as 0.3.2.
type Release string

// First is the oldest release, and the default wherever none is named.
const First Release = "0.3.1"

// All lists the releases, oldest first.
func All() []Release { return []Release{First, "0.3.2", "0.3.3", "0.3.4"} }

// Parse returns the release that text names.
func Parse(text string) (Release, error) {
	r := Release(strings.TrimPrefix(strings.TrimSpace(text), "v"))
	if !slices.Contains(All(), r) {
		return "", fmt.Errorf("%q is not a release that this program knows: want one of %s", text, All())
	}
	return r, nil
}

// Find returns the first release that a line such as "grith 0.3.4 (abc123)" names.
func Find(line string) (r Release, found bool) {
	for _, number := range strings.FieldsFunc(line, func(c rune) bool { return c != '.' && (c < '0' || c > '9') }) {
		if r, err := Parse(strings.TrimSuffix(number, ".")); err == nil {
			return r, true
		}
	}
	return "", false
}

// order takes the zero Release for the first.
func (r Release) order() int { return slices.Index(All(), cmp.Or(r, First)) }

// Span is the releases in which something holds. Both ends are included, and one that is empty is open.
type Span struct {
	Since Release `json:"since,omitempty" toml:"since"`
	Until Release `json:"until,omitempty" toml:"until"`
}

// Holds reports whether r is in the span.
func (s Span) Holds(r Release) bool {
	return s.Since.order() <= r.order() && (s.Until == "" || r.order() <= s.Until.order())
}

// Releases lists the releases in the span.
func (s Span) Releases() []Release {
	return slices.DeleteFunc(All(), func(r Release) bool { return !s.Holds(r) })
}

// Narrow moves the end named "since" or "until" to the release that text names, unless that would widen the span.
func (s *Span) Narrow(end, text string) error {
	r, err := Parse(text)
	switch {
	case err != nil:
		return err
	case end == "since":
		*s = s.Intersect(Span{Since: r})
	default:
		*s = s.Intersect(Span{Until: r})
	}
	if len(s.Releases()) == 0 {
		return fmt.Errorf("no release is both %s", s)
	}
	return nil
}

// Intersect returns the releases that are in both spans.
func (s Span) Intersect(other Span) Span {
	if other.Since.order() > s.Since.order() {
		s.Since = other.Since
	}
	if other.Until != "" && (s.Until == "" || other.Until.order() < s.Until.order()) {
		s.Until = other.Until
	}
	return s
}

// Cover returns the least span that holds both.
func (s Span) Cover(other Span) Span {
	if other.Since.order() < s.Since.order() {
		s.Since = other.Since
	}
	if s.Until != "" && (other.Until == "" || other.Until.order() > s.Until.order()) {
		s.Until = other.Until
	}
	return s
}

// String is empty for a span of every release.
func (s Span) String() string {
	var ends []string
	if s.Since != "" {
		ends = append(ends, "since "+string(s.Since))
	}
	if s.Until != "" {
		ends = append(ends, "until "+string(s.Until))
	}
	return strings.Join(ends, " and ")
}
