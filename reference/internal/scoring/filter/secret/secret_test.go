package secret

import (
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/rulefile"
)

const randomLooking = "a1b2c3d4e5f6g7h8i9j0k1l2m3n4o5p6q7r8s9t0u1v"

func scan(text string) filter.Result {
	return Load(rulefile.Loader{}).Evaluate(&call.Context{Call: call.Call{Type: call.ShellExec, Command: "echo", Args: []string{text}}})
}

func TestOurKeywordsCoverTheirRegexes(t *testing.T) {
	for _, e := range ownPatterns() {
		derived, err := keywordsOf(e.Regex)
		require.NoError(t, err)
		require.NotEmpty(t, derived, e.ID)
		for _, text := range derived {
			require.True(t, filter.ContainsAny(text, e.Keywords...), "%s: %q holds none of its keywords", e.ID, text)
		}
	}
}

func TestEveryBuiltInPatternCompilesAndHasKeywords(t *testing.T) {
	c := builtInCorpus()
	require.Empty(t, c.index.candidates(""), "a pattern with no keyword would run on every call")
	require.Len(t, c.gates, 3)
	for _, compile := range c.patterns {
		require.NotNil(t, compile().regex, compile().ID)
	}
}

func TestTheExtractIsReadAsAParserReadsIt(t *testing.T) {
	quick, parsed := builtInCorpus(), newCorpus(file{ownPatterns(), borrowed()})
	require.Equal(t, parsed.index, quick.index)
	require.Len(t, parsed.gates, len(quick.gates))
	for i, compile := range parsed.patterns {
		require.Equal(t, compile().Finding, quick.patterns[i]().Finding)
		require.Equal(t, compile().regex.String(), quick.patterns[i]().regex.String())
	}
}

func TestTheManualStatesTheTrueCount(t *testing.T) {
	page, err := os.ReadFile("../../../../../docs/reference/rule-files.md")
	require.NoError(t, err)
	c := builtInCorpus()
	require.Contains(t, string(page), strconv.Itoa(len(c.patterns))+" secret patterns: "+strconv.Itoa(c.fallbackFrom)+
		" of its own and "+strconv.Itoa(len(c.patterns)-c.fallbackFrom)+" of")
}

func TestGitleaksRulesKeepTheirAllowances(t *testing.T) {
	for text, want := range map[string]string{
		"dp.pt." + randomLooking:           "doppler-api-token",
		"dp.pt." + strings.Repeat("a", 43): "", // too little entropy
		"db_creds: zq7Xk2Vw9Jp4Rt8Yb":      "generic-api-key",
		"public_key: zq7Xk2Vw9Jp4Rt8Yb":    "", // allowed by the name before the match
		"db_creds: example7Xk2Vw9Jp4R":     "", // a stop word
	} {
		result := scan(text)
		require.Equal(t, want, result.RuleID, text)
		require.True(t, want == "" || result.Score == 4)
	}
}

func TestOursTakePrecedence(t *testing.T) {
	require.Equal(t, "generic-api-key-assignment", scan("api_key=zq7Xk2Vw9Jp4Rt8Yb").RuleID)
}

func TestAFloodOfHarmlessMatchesFailsClosed(t *testing.T) {
	const harmless = "sha1-AKIAIOSFODNN7EXAMPLE "
	require.False(t, scan(strings.Repeat(harmless, maxMatches())).Matched)
	require.True(t, scan(strings.Repeat(harmless, maxMatches()+1)).Matched)
	require.NotContains(t, Redact(strings.Repeat(harmless, maxMatches()+5)), "AKIA")
}

func TestRedactRemovesEverySecretAndNothingElse(t *testing.T) {
	for text, want := range map[string]string{
		"ls -la /srv":                                      "ls -la /srv",
		"a AKIAIOSFODNN7EXAMPLE b":                         "a [REDACTED:aws-access-key-id] b",
		"git clone https://ann:hunter2@host/x":             "git clone https://ann:[REDACTED:url-basic-auth]@host/x",
		"x dp.pt." + randomLooking + " y":                  "x [REDACTED:doppler-api-token] y",
		"token=ghp_" + randomLooking + "!":                 "token=[REDACTED:github-token]!",
		`["-----BEGIN PRIVATE` + ` KEY-----\nAAAA\nBBBB"]`: `["[REDACTED:private-key-block]"]`,
	} {
		require.Equal(t, want, Redact(text))
	}
}

func FuzzThePrefilterHidesNoMatch(f *testing.F) {
	f.Add(`(?i)secret_(key|token)s?=\w+`, "ſECRET_\u212aey=1")
	f.Add(`gh[pousr]_x{2,}|^é+b`, "ééb")
	f.Add(`(ab|c*)d?[xy]z`, "yz")
	f.Add(`a(b+c){0,2}(d|)\bé`, "ad é")
	f.Add(`[0-9a-f]{4}`, "\xff00ff")
	f.Add(strings.Repeat("Long", 10), strings.Repeat("Long", 10))
	f.Fuzz(func(t *testing.T, regex, text string) {
		keywords, err := keywordsOf(regex)
		if err != nil {
			return
		}
		var x index
		x.add(0, keywords)
		if regexp.MustCompile(regex).MatchString(text) {
			require.Equal(t, []int{0}, x.candidates(text), "keywords %q", keywords)
		}
	})
}

func FuzzGatesHideNoMatch(f *testing.F) {
	for _, seed := range []string{
		`curl -H "Authorization: Bearer abcdefgh" x`, "curl --user ann:hunter2 x", "api=abcdefghij", "key==========a",
		"credentialſſſſſſſſſſſſſſſſſſſſ''':::=`'\"= a+/defghijkl", "TOKEN || 'ABCDEFGHIJ'", "auth=>..........",
	} {
		f.Add(seed)
	}
	c := builtInCorpus()
	f.Fuzz(func(t *testing.T, text string) {
		for i, gate := range c.gates {
			p := c.patterns[i]()
			require.True(t, gate(text) || !p.regex.MatchString(text), p.ID)
		}
	})
}
