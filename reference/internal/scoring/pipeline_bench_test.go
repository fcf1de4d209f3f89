package scoring

import (
	"testing"

	"github.com/google/uuid"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
)

// BenchmarkAllFilters scores everyday calls, with the arguments that a supervisor sends, through all 18 filters. A
// session that repeats one call without pause also trips the rate rules, so their messages are part of the cost.
func BenchmarkAllFilters(b *testing.B) {
	arguments := call.NewArguments(map[string]any{
		"pid": 4242, "process": "node", "process_args": []string{"node", "agent.js"}, "cwd": "/home/u/projects/api",
	})
	for _, c := range []call.Call{
		{Type: call.FileRead, Path: "/home/u/projects/api/src/main.rs"},
		{Type: call.FileWrite, Path: "/home/u/projects/api/target/debug/build.log"},
		{Type: call.ProcessSpawn, Command: "/usr/bin/git", Args: []string{"diff", "--stat", "HEAD"}},
		{Type: call.NetConnect, Address: "api.github.com", Port: 443},
		{Type: call.HTTPRequest, Method: "GET", URL: "https://api.github.com/repos/example/api/pulls?state=open"},
	} {
		b.Run(string(c.Type), func(b *testing.B) {
			engine := New(Options{Config: config.Default()})
			ctx := call.NewContext("benchmark", uuid.New(), c, arguments)
			if ran := len(engine.Evaluate(ctx).Results); ran != 18 {
				b.Fatalf("%d filters ran", ran)
			}
			b.ReportAllocs()
			for b.Loop() {
				engine.Evaluate(ctx)
			}
		})
	}
}
