package journal

import (
	"sync"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring/filter/dlp"
	"grith-conformance/reference/internal/scoring/filter/secret"
	"grith-conformance/reference/internal/scoring/rulefile"
)

// redact removes secrets from text that does not pass through the daemon's own
// redaction on its way to a file, a screen or a frame.
func redact(text string) string { return secret.Redact(builtInGate().Redact(text)) }

var builtInGate = sync.OnceValue(func() *dlp.Gate { return dlp.Load(rulefile.Loader{}) })

// Excerpt returns about the first limit bytes of an agent's text, as UTF-8 and
// with any secret in it redacted.
func Excerpt(text string, limit int) string {
	if text = redact(text); len(text) > limit {
		text = text[:limit] + "..."
	}
	return printable.UTF8(text)
}
