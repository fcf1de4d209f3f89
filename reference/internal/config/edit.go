package config

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/reference/internal/plumbing/atomicfile"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/spec/tables"
)

var settable = tables.Rows[setting]("config-settable")

// SettableKeys lists the keys that Set takes.
func SettableKeys() []string {
	var keys []string
	for _, s := range settable() {
		keys = append(keys, s.Key)
	}
	return keys
}

// Init writes the commented defaults to a file, replacing whatever was there.
func Init(path string) error {
	return atomicfile.Write(path, []byte(rewrite(string(defaultFile()), "general.onboarded", "true")))
}

// Set changes one of the SettableKeys in a file, and returns the value that it had there and the
// one that it has now.
func Set(path, key, text string) (was, now string, err error) {
	if !slices.Contains(SettableKeys(), key) {
		return "", "", errors.New("configuration error: unknown config key: " + printable.Line(key))
	}
	if tiers := []string{"community", "pro", "enterprise"}; key == "general.plan_tier" && !slices.Contains(tiers, text) {
		return "", "", errors.New("configuration error: " + notOneOf("plan_tier", text, tiers))
	}
	if !utf8.ValidString(text) {
		return "", "", errors.New("configuration error: a TOML file cannot hold a value that is not UTF-8")
	}
	err = Edit(path, func(c *Config) error {
		field, _ := c.field(key)
		was = fmt.Sprint(field)
		if err := assign(key, field, text); err != nil {
			return fmt.Errorf("configuration error: %w", err)
		}
		now = fmt.Sprint(field)
		return c.Validate()
	}, key)
	return was, now, err
}

// Edit lets change alter the settings of one file, and saves those that it altered and any that
// are named. The rest of the file stays as it is, comments included, and no other layer leaks
// into it. A missing config.toml starts as the commented defaults, since grith, which reads the
// same file, refuses a sparse one.
func Edit(path string, change func(*Config) error, named ...string) error {
	defer atomicfile.Lock(path)()
	original, err := readFile(path, textfile.Read)
	if errors.Is(err, fs.ErrNotExist) {
		if err = nil; filepath.Base(path) == FileName {
			original = defaultFile()
		}
	}
	if err != nil {
		return err
	}
	before, after := Default(), Default()
	for _, c := range []*Config{before, after} {
		if err := c.apply(path, original, func(string) {}); err != nil {
			return err
		}
	}
	if err := change(after); err != nil {
		return err
	}
	text := string(original)
	walk("", reflect.ValueOf(after).Elem(), func(key string, value reflect.Value) {
		if old, _ := before.field(key); slices.Contains(named, key) || literal(old) != literal(value) {
			text = rewrite(text, key, literal(value))
		}
	})
	// The rewrite goes by lines, so an inline table or a long string can defeat it. Then the
	// user's file is better left alone than changed into something else.
	result := Default()
	if result.apply(path, []byte(text), func(string) {}) != nil || result.TOML() != after.TOML() {
		return fmt.Errorf("configuration error: the layout of %s does not allow this change; edit the file by hand", path)
	}
	if err := atomicfile.Write(path, []byte(text)); err != nil {
		return fmt.Errorf("configuration error: failed to write %s: %w", path, err)
	}
	return nil
}

var (
	tableLine = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\s*\[([^\]]*)\]`) })
	// keyLine captures what precedes the value, the key within that, and what follows the value.
	keyLine = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?s)^(\s*([\w."' \t-]+?)\s*=\s*)(?:"(?:[^"\\]|\\.)*"|'[^']*'|[^\s#]+)(.*)$`)
	})
)

// rewrite gives a key a value in the text of a TOML file: on the line that sets it, else at the
// head of its table, else in a new table at the end.
func rewrite(text, key, value string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	table, name := splitKey(key)
	assignment := name + " = " + value + newline
	bare := strings.NewReplacer(" ", "", "\t", "", `"`, "", "'", "")

	lines, prefix, header := slices.Collect(strings.Lines(text)), "", -1
	for i, line := range lines {
		if m := tableLine().FindStringSubmatch(line); m != nil {
			if prefix = bare.Replace(m[1]) + "."; prefix == table+"." {
				header = i
			}
		} else if m := keyLine().FindStringSubmatch(line); m != nil && prefix+bare.Replace(m[2]) == key {
			lines[i] = m[1] + value + m[3]
			return strings.Join(lines, "")
		}
	}
	if header >= 0 {
		return strings.Join(slices.Insert(lines, header+1, assignment), "")
	}
	if text != "" {
		text += newline
	}
	return text + "[" + table + "]" + newline + assignment
}

// TOML returns every setting as a file that loads to the same settings. The library's encoder is
// not used because it prefers 'literal' strings, and the docs show "basic" ones.
func (c *Config) TOML() string {
	var out strings.Builder
	current := ""
	walk("", reflect.ValueOf(c).Elem(), func(key string, value reflect.Value) {
		if !inThisRelease(key) || value.IsZero() && isUnsetByDefault(key) {
			return
		}
		table, name := splitKey(key)
		if table != current {
			current = table
			fmt.Fprintf(&out, "\n[%s]\n", table)
		}
		fmt.Fprintf(&out, "%s = %s\n", name, literal(value))
	})
	return strings.TrimPrefix(out.String(), "\n")
}

func literal(value reflect.Value) string {
	switch value.Kind() {
	case reflect.String:
		return quote(value.String())
	case reflect.Slice:
		items := make([]string, value.Len())
		for i := range items {
			items[i] = literal(value.Index(i))
		}
		return "[" + strings.Join(items, ", ") + "]"
	}
	line, _ := toml.Marshal(map[string]any{"v": value.Interface()}) // a boolean or a number always encodes
	return strings.TrimSpace(strings.TrimPrefix(string(line), "v = "))
}

// quote writes a TOML basic string in which nothing can act on a terminal.
func quote(text string) string {
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			out.WriteString(`\` + string(r))
		case strconv.IsPrint(r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, `\U%08X`, r)
		}
	}
	return `"` + out.String() + `"`
}
