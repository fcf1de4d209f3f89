package corpus

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"grith-conformance/harness/internal/suite/spec"
)

func FuzzWhatIsReadCanBeVariedAndShrunk(f *testing.F) {
	f.Add(`{"session":"a","type":"ShellExec","command":"sh","args":["-c","a b/c"]}`)
	f.Add(`[{"tool_call_type":"NetConnect(::1:80)","arguments_summary":"{}"}]`)
	f.Add(`{"type":"ShellExec","args":["` + "\xff" + `","b/"]}`)
	f.Fuzz(func(t *testing.T, text string) {
		loaded, err := Read("calls", strings.NewReader(text))
		if err != nil {
			assert.True(t, strings.HasPrefix(err.Error(), "calls"))
			return
		}
		for _, entry := range Generate(5, 1, Sources{Spec: new(spec.Spec), Own: loaded.Entries}) {
			assert.True(t, json.Valid(entry.Call))
			for _, simpler := range Simpler(entry.Call) {
				assert.Less(t, len(simpler), len(entry.Call))
			}
		}
	})
}
