package destination

import (
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestURLsInACommandLine(t *testing.T) {
	line := `sh -c "get --to=9git+ssh://Git@A.example:2222/r ://x 'http://[::1]' https://b.example?next=http://c.example"`
	assert.Equal(t, []Destination{{"git+ssh", "a.example", 2222}, {"http", "::1", 80}, {"https", "b.example", 443}},
		slices.Collect(URLs(line)))
	assert.Equal(t, []string{"::1", "b.example", "c.example"}, WebHosts(line))
}

func TestAHugeHostIsStillCovered(t *testing.T) {
	domains := NewDomains([]string{"example.com"})
	assert.True(t, domains.Covers(strings.Repeat("a.", 1<<20)+"example.com"))
	assert.False(t, domains.Covers(strings.Repeat("a", 1<<20)+"example.com"))
}

// FuzzParseURL checks that a URL is trusted only if a real client would go to a trusted host as well.
func FuzzParseURL(f *testing.F) {
	for _, seed := range []string{"github.com", "a.example?@github.com", "u:p@github.com:443/x", `a.example\@github.com`, "[::1]:80", ""} {
		f.Add(seed)
	}
	trusted := NewDomains([]string{"github.com"})
	f.Fuzz(func(t *testing.T, rest string) {
		WebHosts(rest)
		for range URLs(rest) {
		}
		ours, _ := ParseURL("https://" + rest)
		if theirs, err := url.Parse("https://" + rest); err == nil && trusted.Covers(ours.Host) {
			assert.True(t, trusted.Covers(normalHost(theirs.Hostname())), "net/url goes to %q", theirs.Host)
		}
	})
}
