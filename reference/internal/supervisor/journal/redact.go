package journal

import (
	"fmt"
	"strings"
	"sync"

	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring/filter/dlp"
	"grith-conformance/reference/internal/scoring/filter/secret"
	"grith-conformance/reference/internal/scoring/rulefile"
	"grith-conformance/reference/internal/wire"
)

// redact removes secrets from text on its way to a file, a screen or a frame.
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

// callText bounds each text of a record. Its arguments_hash still covers the whole call.
const callText = 64 << 10

// makeStorable redacts a record, since it lies on the disk before the daemon does that, and bounds its size.
func makeStorable(r *wire.Record) {
	r.Redact(func(text string) string {
		if text = redact(text); len(text) > callText {
			return fmt.Sprintf("%s... (%d more bytes)", strings.ToValidUTF8(text[:callText], ""), len(text)-callText)
		}
		return text
	})
}
