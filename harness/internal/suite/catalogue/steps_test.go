package catalogue

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"grith-conformance/harness/internal/steps"
	"grith-conformance/harness/internal/steps/phrase"
)

func TestEachExampleForAPolicyIsAStep(t *testing.T) {
	for _, example := range policySteps {
		_, text, _ := strings.Cut(example[0], " ")
		matches := 0
		for _, group := range steps.Vocabulary() {
			for _, definition := range group.Steps {
				if phrase.Compile(definition.Phrase).MatchString(text) {
					matches++
				}
			}
		}
		assert.Equal(t, 1, matches, text)
	}
}
