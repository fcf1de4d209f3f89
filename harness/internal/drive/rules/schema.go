package rules

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"
	"sync"

	conformance "grith-conformance"
	"grith-conformance/internal/typo"
)

// schema is the part of JSON Schema that the rule files' schema uses. A full validator compiles its meta-schemas when it is
// initialised, which every process of every scenario would pay for.
type schema struct {
	Ref               string `json:"$ref"`
	Description, Type string
	Required          []string
	Properties        map[string]*schema
	Others            *schema `json:"additionalProperties"`
	Items, Not        *schema
	AllOf             []*schema
	Enum              []string
	Pattern, Format   string
	MinItems          int
	MinLength         int
	Minimum, Maximum  *float64

	// never is the schema false.
	never bool
}

// UnmarshalJSON refuses a keyword that validation would pass over.
func (s *schema) UnmarshalJSON(text []byte) error {
	if s.never = string(text) == "false"; s.never {
		return nil
	}
	type plain schema
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	return decoder.Decode((*plain)(s))
}

var schemas = sync.OnceValues(func() (map[string]*schema, error) {
	var document struct {
		Definitions map[string]*schema `json:"$defs"`
	}
	content, err := conformance.Files.ReadFile("spec/schemas/rule-files.schema.json")
	err = errors.Join(err, json.Unmarshal(content, &document))
	return document.Definitions, err
})

// fault is a misfit in a user's words, and where it is, as in "rules[1].score".
type fault struct{ at, text string }

type validation struct {
	definitions map[string]*schema
	faults      []fault
}

func (v *validation) complain(at []string, format string, values ...any) {
	key, name := "the file", ""
	for _, step := range at {
		if _, err := strconv.Atoi(step); err != nil {
			key, name = step, strings.TrimPrefix(name+"."+step, ".")
		} else {
			name += "[" + step + "]"
		}
	}
	v.faults = append(v.faults, fault{name, key + ": " + fmt.Sprintf(format, values...)})
}

func (v *validation) check(s *schema, value any, at []string) {
	if s.Ref != "" {
		v.check(v.definitions[strings.TrimPrefix(s.Ref, "#/$defs/")], value, at)
	}
	for _, part := range s.AllOf {
		v.check(part, value, at)
	}
	if got := typeOf(value); s.Type != "" && got != s.Type && (got != "integer" || s.Type != "number") {
		v.complain(at, "got %s, want %s", got, s.Type)
		return
	}
	if text := fmt.Sprint(value); s.Enum != nil && !slices.Contains(s.Enum, text) {
		spellings := slices.DeleteFunc(slices.Clone(s.Enum), func(c string) bool { return c != strings.ToLower(c) && slices.Contains(s.Enum, strings.ToLower(c)) })
		v.complain(at, "%q is unknown; %s", text, typo.Suggest(text, spellings))
	}
	switch value := value.(type) {
	case map[string]any:
		v.checkTable(s, value, at)
	case []any:
		if len(value) < s.MinItems {
			v.complain(at, "it must not be empty")
		}
		for i, element := range value {
			if s.Items != nil {
				v.check(s.Items, element, append(slices.Clip(at), strconv.Itoa(i)))
			}
		}
	case string:
		v.checkText(s, value, at)
	case int64:
		if s.Minimum != nil && float64(value) < *s.Minimum || s.Maximum != nil && float64(value) > *s.Maximum {
			v.complain(at, "%d is out of range", value)
		}
	}
}

func (v *validation) checkTable(s *schema, table map[string]any, at []string) {
	for _, key := range s.Required {
		if table[key] == nil {
			v.complain(at, "the key %q is missing", key)
		}
	}
	for key, value := range table {
		switch below := append(slices.Clip(at), key); {
		case s.Properties[key] != nil:
			v.check(s.Properties[key], value, below)
		case s.Others != nil && s.Others.never:
			v.complain(below, "this key would be ignored; %s", typo.Suggest(key, slices.Sorted(maps.Keys(s.Properties))))
		case s.Others != nil:
			v.check(s.Others, value, below)
		}
	}
}

func (v *validation) checkText(s *schema, text string, at []string) {
	if len(text) < s.MinLength {
		v.complain(at, "it must not be empty")
	}
	if s.Pattern != "" && !regexp.MustCompile(s.Pattern).MatchString(text) || s.Not != nil && regexp.MustCompile(s.Not.Pattern).MatchString(text) {
		v.complain(at, "%q can never match as meant: %s", text, s.Description)
	}
	if s.Format == "regex" {
		if err := checkRegex(text); err != nil {
			v.complain(at, "%v", err)
		}
	}
}

func typeOf(value any) string {
	switch value := value.(type) {
	case map[string]any:
		return "object"
	case []any:
		return "array"
	case string:
		return "string"
	case bool:
		return "boolean"
	case int64:
		return "integer"
	case float64:
		if !math.IsNaN(value) && !math.IsInf(value, 0) {
			return "number"
		}
	}
	return fmt.Sprint(value)
}

// checkRegex lets through what grith's regular expressions have and Go's lack, such as (?x), for the implementation to judge.
func checkRegex(expression string) error {
	_, err := syntax.Parse(expression, syntax.Perl)
	if fault, found := errors.AsType[*syntax.Error](err); found {
		lookAround := strings.ContainsAny(fault.Expr, "=!<")
		if fault.Code == syntax.ErrInvalidRepeatSize || fault.Code == syntax.ErrInvalidEscape || fault.Code == syntax.ErrInvalidPerlOp && !lookAround {
			return nil
		}
	}
	return err
}
