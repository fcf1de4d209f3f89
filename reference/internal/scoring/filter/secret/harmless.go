package secret

import (
	"strings"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/scoring/filter"
)

const (
	tokenBoundaries = " \t\n\r\f\v\"'"
	lowerHex        = "0123456789abcdef"
	base64URL       = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_"
)

// token is a match widened to the nearest white space or quote. It is kept from
// one match to the next, so that a long token is examined once.
type token struct {
	span
	harmless bool
}

// excuses reports whether a match only looks like a secret. Matches come in order.
func (t *token) excuses(text string, match span) bool {
	if match.end > t.end {
		t.start, t.end = strings.LastIndexAny(text[:match.start], tokenBoundaries)+1, len(text)
		if next := strings.IndexAny(text[match.end:], tokenBoundaries); next >= 0 {
			t.end = match.end + next
		}
		t.harmless = isHarmless(text[:t.start], text[t.start:t.end])
	}
	return t.harmless || filter.EndsWithAny(text[:match.start], excuses("integrity hash")...)
}

func isHarmless(before, token string) bool {
	return filter.ContainsAny(token, excuses("test key")...) ||
		filter.StartsWithAny(token, excuses("integrity hash")...) ||
		len(token) == len(uuid.Nil.String()) && uuid.Validate(token) == nil ||
		isJWT(token) || isBareDigest(before, token)
}

func isJWT(token string) bool {
	parts := strings.SplitN(token, ".", 3)
	return len(parts) == 3 && len(parts[0]) > len("eyJ") && strings.HasPrefix(token, "eyJ") && parts[1] != "" &&
		strings.Trim(strings.Join(parts, ""), base64URL) == ""
}

// isBareDigest recognises a git object name. The same digits assigned to a name may be a key.
func isBareDigest(before, token string) bool {
	return (len(token) == 40 || len(token) == 64) && strings.Trim(token, lowerHex) == "" &&
		!filter.EndsWithAny(strings.TrimRight(before, " \t\"'"), "=", ":")
}
