package allowlist

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/plumbing/atomicfile"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// Remember adds an allow entry for the call, scoped to its plugin, to the file
// at path, unless it is there already. A file that does not load is left alone.
func Remember(path string, c *call.Call, plugin string) error {
	pattern, err := patternFor(c)
	if err != nil {
		return err
	}
	added := entry{Pattern: pattern, Plugins: []string{plugin}}
	defer atomicfile.Lock(path)()
	file, err := rulefile.Read[Lists](path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if slices.ContainsFunc(file.Rules.Allow, added.equals) {
		return nil
	}
	text, err := withEntry(file, added)
	if err != nil {
		return err
	}
	return atomicfile.Write(path, text)
}

func (e entry) equals(other entry) bool {
	return e.Pattern == other.Pattern && slices.Equal(e.Plugins, other.Plugins)
}

// withEntry appends to the user's text, so that comments survive. An array that
// is written inline cannot be extended so, and then the file is written anew.
func withEntry(file rulefile.File[Lists], added entry) ([]byte, error) {
	table, err := toml.Marshal(Lists{Allow: []entry{added}})
	if err != nil {
		return nil, err
	}
	if text := slices.Concat(file.Text, []byte("\n"), table); toml.Unmarshal(text, new(Lists)) == nil {
		return text, nil
	}
	file.Rules.Allow = append(file.Rules.Allow, added)
	return toml.Marshal(file.Rules)
}

func patternFor(c *call.Call) (string, error) {
	target := targetOf(c)
	switch parsed, err := url.Parse(c.URL); {
	case target == "":
		return "", fmt.Errorf("no pattern applies to a %s", c.Type)
	case !utf8.ValidString(target):
		return "", errors.New("the target is not UTF-8")
	case c.Type == call.HTTPRequest && err == nil && parsed.Host != "":
		return "*://" + strings.TrimSuffix(parsed.Host, ":"+parsed.Port()) + "/*", nil
	case strings.HasPrefix(target, "*") || strings.HasSuffix(target, "*"):
		// The tool chooses the names, and a pattern has no way to quote.
		return "", errors.New("the * in the target would be read as a wildcard")
	}
	return target, nil
}
