package scoring

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/scoring/filter/pathmatch"
	"grith-conformance/spec/tables"
)

// The supervisor skips an ordinary path in a project without asking any filter, so no filter may care about one.
func TestWhatAFilterWouldHoldIsNeverOrdinary(t *testing.T) {
	const holdsAbove = 3.0
	screen := NewReadScreen(Options{Config: &config.Config{}})
	samples := slices.Concat(tables.Column("places", "example")(), tables.Column("secret-words", "example")())
	for _, place := range paths.Places() {
		samples = append(samples, place.Text, "a"+place.Text, place.Text+"a", place.Text+"/a", ".config/chromium/"+place.Text)
	}
	held := 0
	for _, sample := range samples {
		for _, suffix := range append([]string{""}, tables.Column("backup-suffixes", "suffix")()...) {
			relative := strings.TrimPrefix(sample, "/") + suffix
			for _, path := range []string{
				"/" + relative, "/srv/app/" + relative, "/srv/app/" + strings.ToUpper(relative),
				"/srv/app/" + strings.ReplaceAll(relative, "/", `\`),
			} {
				if score := screen.Score(path); score > holdsAbove {
					held++
					assert.NotEqual(t, paths.Ordinary, paths.Of(path), "%s scores %v", path, score)
				}
			}
		}
	}
	assert.Greater(t, held, 1000)
}

func TestEachPathRuleHasOnePlace(t *testing.T) {
	var named, ids []string
	for _, place := range paths.Places() {
		named = append(named, place.PathRules...)
	}
	for _, rule := range pathmatch.BuiltIn().Rules {
		ids = append(ids, rule.ID)
		for _, text := range paths.Select(func(p paths.Place) bool { return slices.Contains(p.PathRules, rule.ID) }) {
			assert.Contains(t, rule.Pattern, text)
		}
	}
	assert.ElementsMatch(t, ids, named)
}
