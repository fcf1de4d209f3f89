package scoring

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
)

// upstreamPatternCount is how many secret patterns grith's docs say that it ships.
const upstreamPatternCount = 1618

// generatedPatterns returns made-up patterns in the four shapes that real ones
// take, as regexes and as a secrets.toml.
func generatedPatterns() (regexes []string, file string) {
	shapes := []string{
		`%s_[A-Za-z0-9]{32}`,
		`\b%s-(?:live|prod)-[0-9a-f]{24,40}\b`,
		`(?i)%s[_-]?(?:api[_-]?key|token|secret)\s*[:=]\s*["']?[a-z0-9]{20,}`,
		`https://[a-z0-9]+\.%s\.example/hooks/[A-Za-z0-9]{24}`,
	}
	random := rand.New(rand.NewPCG(1, 2))
	var text strings.Builder
	for i := range upstreamPatternCount {
		vendor := make([]byte, 4+random.IntN(6))
		for j := range vendor {
			vendor[j] = byte('a' + random.IntN(26))
		}
		regexes = append(regexes, fmt.Sprintf(shapes[i%len(shapes)], vendor))
		fmt.Fprintf(&text, "[[patterns]]\nid = 'p%d'\nregex = '''%s'''\nscore = 4.0\nseverity = 'error'\nmessage = 'Key'\n", i, regexes[i])
	}
	return regexes, text.String()
}

// typicalCall is a spawn as the supervisor reports it, with its arguments repeated.
func typicalCall(repeats int) *call.Context {
	args := strings.Fields(strings.Repeat("test ./internal/server/... -run TestRoutes -count=1 ", repeats))
	return call.NewContext("supervisor", uuid.New(), call.Call{Type: call.ProcessSpawn, Command: "/usr/local/go/bin/go", Args: args},
		call.NewArguments(map[string]any{"pid": 4242, "process": "bash", "cwd": "/home/u/projects/shop", "args": args}))
}

// BenchmarkPatternsIndexed runs all 18 filters, on calls of growing length.
func BenchmarkPatternsIndexed(b *testing.B) {
	_, file := generatedPatterns()
	for _, repeats := range []int{1, 100, 1000} {
		b.Run(fmt.Sprintf("length-x%d", repeats), func(b *testing.B) {
			e, ctx := New(optionsWith(b, "secrets.toml", file)), typicalCall(repeats)
			for b.Loop() {
				if ran := len(e.Evaluate(ctx).Results); ran != 18 {
					b.Fatalf("%d filters ran", ran)
				}
			}
		})
	}
}

// BenchmarkPatternsOneByOne is the baseline: the same patterns, compiled
// beforehand, tried in turn on the text that secret-scan sees.
func BenchmarkPatternsOneByOne(b *testing.B) {
	regexes, _ := generatedPatterns()
	var compiled []*regexp.Regexp
	for _, regex := range regexes {
		compiled = append(compiled, regexp.MustCompile(regex))
	}
	ctx := typicalCall(1)
	text := string(ctx.Arguments.JSON()) + " " + ctx.Call.FullCommand()
	for b.Loop() {
		for _, regex := range compiled {
			if regex.MatchString(text) {
				b.Fatalf("%s matches", regex)
			}
		}
	}
}
