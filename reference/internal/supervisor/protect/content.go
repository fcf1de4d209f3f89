package protect

import (
	"io"
	"io/fs"
	"iter"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"unicode"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/secret"
	"grith-conformance/reference/internal/supervisor/memory"
	"grith-conformance/spec/tables"
)

// examined is how much of a file is searched. The start of a larger one still is, or padding would hide a secret.
const examined = 256 << 10

// rigour says how readily a file is believed to hold a secret.
type rigour int

const (
	// inProse is for code and manuals, which are full of passwords that are not.
	inProse rigour = iota
	inSettings
	// inStore is for a file that is there to hold credentials.
	inStore
)

func rigourFor(path string) rigour {
	if paths.HasHarmlessExtension(strings.ToLower(paths.Base(path))) {
		return inProse
	}
	return inSettings
}

type shape struct {
	Words   []string `toml:"words"`
	Regex   string   `toml:"regex"`
	In      string   `toml:"in"`
	Unnamed bool     `toml:"unnamed"`

	compiled func() *regexp.Regexp
}

var shapes = sync.OnceValue(func() []shape {
	rows := slices.Clone(tables.Rows[shape]("secret-shapes")())
	for i, row := range rows {
		rows[i].compiled = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(row.Regex) })
	}
	return rows
})

// contents finds the files that hold a secret.
type contents struct {
	// known holds the values of the tool's environment. A start-up file that exports one tells it nothing new.
	known map[string]bool
	clean memory.Recent[version]
}

// version is one state of a file, as examined with one rigour.
type version struct {
	device, inode uint64
	size          int64
	changed       syscall.Timespec
	rigour        rigour
}

func versionOf(info fs.FileInfo, r rigour) version {
	stat := info.Sys().(*syscall.Stat_t)
	return version{stat.Dev, stat.Ino, stat.Size, stat.Ctim, r}
}

func (c *contents) holdSecret(path string, info fs.FileInfo, r rigour) bool {
	if c.clean.Covers(versionOf(info, r)) {
		return false
	}
	file, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|syscall.O_NOCTTY, 0)
	if err != nil {
		return false // nor will the tool's open succeed
	}
	defer file.Close()
	// Another file may have taken the name by now, and only the one that is searched may be remembered as clean.
	if info, err = file.Stat(); err != nil {
		return true
	}
	text, err := io.ReadAll(io.LimitReader(textfile.Decode(file), examined))
	if err != nil || c.isSecret(string(text), r) {
		return true
	}
	c.clean.Note(versionOf(info, r))
	return false
}

func (c *contents) isSecret(text string, r rigour) bool {
	if strings.HasPrefix(text, "\x7fELF") {
		return false
	}
	if strings.IndexByte(text, 0) >= 0 && r == inStore {
		return true // a database or a keyring, which nobody can vouch for
	}
	for passage := range passages(text) {
		for token := range secret.Tokens(passage) {
			if !c.known[token] && (r != inProse || !filter.ContainsAny(strings.ToLower(token), "example", "xxxx")) {
				return true
			}
		}
	}
	text, _, _ = strings.Cut(text, "\x00") // what is binary has no lines to read
	return r != inProse && c.hasShape(text, r)
}

// passages yields the parts of a text in which a token could be: each long word, and each mention of a private key,
// with what leads up to it. The patterns are too slow for whole files, of which a search may open thousands.
func passages(text string) iter.Seq[string] {
	const longWord, before, after = 16, 64, 8
	return func(yield func(string) bool) {
		for start, i := 0, 0; i <= len(text); i++ {
			if i < len(text) && isWordByte(text[i]) {
				continue
			}
			long := i-start >= longWord || strings.HasSuffix(text[:i], "KEY-----") || strings.HasSuffix(text[:i], "BLOCK-----")
			if long && !yield(text[max(start-before, 0):min(i+after, len(text))]) {
				return
			}
			start = i + 1
		}
	}
}

func isWordByte(b byte) bool {
	return 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z' || '0' <= b && b <= '9' || strings.IndexByte("_-+/=.", b) >= 0
}

func (c *contents) hasShape(text string, r rigour) bool {
	matches := func(s *shape, text string) bool {
		return (s.In == "" || r == inStore) && slices.ContainsFunc(s.compiled().FindAllStringSubmatch(text, -1), func(match []string) bool {
			value := match[s.compiled().SubexpIndex("value")]
			return !c.known[value] && looksSecret(value, s.Unnamed, r)
		})
	}
	lower := strings.ToLower(text)
	return slices.ContainsFunc(shapes(), func(s shape) bool {
		if s.Words == nil {
			return matches(&s, text)
		}
		if filter.ContainsAny(lower, s.Words...) {
			for line := range strings.Lines(text) {
				if filter.ContainsAny(strings.ToLower(line), s.Words...) && matches(&s, line) {
					return true
				}
			}
		}
		return false
	})
}

var reference = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)^(?:[$%{(\[*!^]|~?/[a-z.]+/|\.\.?/|[~>=]*\d+\.\d+|https?:|(?:true|false|yes|no|on|off|null|none|nil|\d{1,5})$)`)
})

// looksSecret tells a value from a reference to one, a path, a version, a switch and, outside a store, a plain word.
func looksSecret(value string, unnamed bool, r rigour) bool {
	has := func(is func(rune) bool) bool { return strings.ContainsFunc(value, is) }
	mixed := has(unicode.IsDigit) && has(unicode.IsLetter)
	switch {
	case reference().MatchString(value):
		return false
	case unnamed:
		return mixed && (r == inStore || has(unicode.IsUpper) && has(unicode.IsLower))
	}
	return r == inStore || mixed && len(value) >= 6 || len(value) >= 16 && !strings.ContainsAny(value, ".(")
}
