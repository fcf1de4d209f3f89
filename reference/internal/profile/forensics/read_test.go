package forensics

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnEndlessLineIsRefused(t *testing.T) {
	_, err := Read(strings.NewReader("\n"+strings.Repeat("a", maxLine+1)), nil)
	require.EqualError(t, err, "line 2: longer than 64 MiB")
}

func FuzzRead(f *testing.F) {
	f.Add(`{"event_id":"a","event_kind":"FileRead","path":"/x"}` + "\r\n\n" + `{"event_id":"a","decision":"auto-deny"}`)
	f.Add("\uFEFF{\"event_id\":\"a\",\"trace_version\":2}")
	f.Add(`{"event_id":`)
	f.Fuzz(func(t *testing.T, trace string) {
		skips := 0
		events, err := Read(strings.NewReader(trace), func(int, error) { skips++ })
		if err != nil {
			return
		}
		require.LessOrEqual(t, len(events)+skips, strings.Count(trace, "\n")+1)
		for _, event := range events {
			require.NotEmpty(t, event.Kind+event.Decision)
		}
	})
}
