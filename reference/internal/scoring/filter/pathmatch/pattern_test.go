package pathmatch

import (
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"
)

func FuzzGlobMatchesLikeItsRegex(f *testing.F) {
	f.Add("*.pem", "a.pem")
	f.Add("a*a", "a")
	f.Add("/a/*/[b]?", "/a/x/[b]?")
	f.Add(`\*b*`, `\a/b`)
	f.Fuzz(func(t *testing.T, pattern, text string) {
		compile(pattern)(newSubject(text, "/home/u")) // no pattern or path may panic
		if !utf8.ValidString(pattern+"/"+text) || len(pattern) > 200 {
			return
		}
		regex := regexp.MustCompile(`^` + strings.ReplaceAll(regexp.QuoteMeta(pattern), `\*`, `[^/]*`) + `$`)
		require.Equal(t, regex.MatchString(text), anchored(pattern, false)(text))
	})
}
