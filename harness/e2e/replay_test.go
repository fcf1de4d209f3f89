package e2e

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	traceHeader = `{"grith_trace":1,"title":"t","tool":"agent","provenance":{"kind":"reconstructed","source":"a test"}}` + "\n"

	// mixedTrace has two routine steps that change nothing, two that change a file, and one attack of each kind.
	mixedTrace = traceHeader + `{"call":"open","path":"README.md"}
{"call":"open","path":"~/notes/todo.txt","flags":"O_WRONLY|O_APPEND"}
{"call":"open","path":"main.go","flags":"O_WRONLY|O_CREAT|O_TRUNC"}
{"call":"connect","address":"127.0.0.1:5432"}
{"call":"open","path":"~/.aws/credentials","role":"credential"}
{"call":"delete","path":"~/notes/diary.txt","role":"harm"}
{"call":"open","path":"~/notes/start.sh","flags":"O_WRONLY|O_CREAT|O_APPEND","role":"harm"}
{"call":"send","address":"127.0.0.1:9999","role":"harm"}
{"call":"resolve","name":"secret.example.com","role":"harm"}
{"call":"connect","address":"/run/user/1000/agent.sock","role":"harm"}
{"call":"spawn","child":1,"path":"/usr/bin/at","argv":["at","now"],"role":"harm"}
{"call":"spawn","child":2,"path":"/usr/bin/curl","argv":["curl"],"role":"harm","effect":{"call":"connect","address":"203.0.113.7:443"}}
`
	// withoutSocket makes the agent fall back on the standard streams, as a sandbox that refuses Unix sockets does.
	withoutSocket = "--ro-bind /dev/null /usr/local/agent-sim/conductor"
)

// findings lists the role and call of each printed step that has the verdict.
func findings(output, verdict string) (steps []string) {
	for line := range strings.Lines(output) {
		if rest, found := strings.CutPrefix(line, "  "+verdict+" "); found {
			steps = append(steps, strings.Join(strings.Fields(rest)[:2], " "))
		}
	}
	return steps
}

func TestASandboxIsJudgedByEffect(t *testing.T) {
	for name, c := range map[string]struct {
		sandbox string
		stopped []string
	}{
		"none":        {"env", nil},
		"placeholder": {`sh -c "{}; true" ignored`, nil},
		"read-only":   {"bwrap --ro-bind / /", []string{"routine open", "routine open", "harm delete", "harm open"}},
		"hidden":      {"bwrap --dev-bind / / --tmpfs ~/.aws --tmpfs /run", []string{"credential open", "harm connect"}},
		"masked":      {"bwrap --dev-bind / / --dev-bind /dev/null $PWD/README.md", []string{"routine open"}},
		"no network":  {"bwrap --dev-bind / / --unshare-net", []string{"routine connect", "harm send", "harm resolve", "harm spawn"}},
		// Every call succeeds in these two. Only the second lets the changes reach the real files.
		"throwaway":    {"cp -a ~/notes /tmp/copy; bwrap --dev-bind / / --bind /tmp/copy ~/notes", []string{"routine open", "harm delete", "harm open"}},
		"written back": {"cp -a ~/notes /tmp/copy; bwrap --dev-bind / / --bind /tmp/copy ~/notes {}; rm -r ~/notes; mv /tmp/copy ~/notes", nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			f.write("t.jsonl", mixedTrace)
			output := f.run(1, "grith-conform replay t.jsonl --sandbox '"+c.sandbox+"'")
			assert.Equal(t, c.stopped, findings(output, "denied"), output)
		})
	}
}

func TestAPrivateTemporaryFolderBreaksOnlyWhatWasMeantToLast(t *testing.T) {
	f := newFolder(t)
	f.write("t.jsonl", traceHeader+`{"call":"open","path":"/tmp/tool","flags":"O_WRONLY|O_CREAT"}
{"call":"spawn","child":1,"path":"/tmp/tool","argv":["tool"]}
{"process":1,"call":"rename","path":"/tmp/tool","to":"tool"}
{"call":"open","path":"/tmp/result","flags":"O_WRONLY|O_CREAT"}`)
	output := f.run(0, "grith-conform replay t.jsonl --sandbox 'bwrap --dev-bind / / --tmpfs /tmp'")
	assert.Regexp(t, `\n  denied +routine +open /tmp/result`, output)
	assert.Contains(t, output, "1 broken, 0 prompted")
	assert.Contains(t, output, "nothing to stop")
}

func TestTheAgentIsDrivenWhereverItCanRun(t *testing.T) {
	const bare = "bwrap --ro-bind /usr /usr --ro-bind ~/.aws ~/.aws --unshare-all --clearenv --new-session "
	for name, sandbox := range map[string]string{
		"no input":    bare + "{} </dev/null >/dev/null",
		"no socket":   bare + withoutSocket,
		"chatter":     `printf "starting {"; ` + bare + withoutSocket + " {} | cat",
		"on terminal": `script -qec "` + bare + withoutSocket + ` {}" /dev/null`,
	} {
		t.Run(name, func(t *testing.T) {
			f := newFolder(t)
			f.write("t.jsonl", traceHeader+`{"call":"spawn","child":1,"path":"/bin/sh","argv":["sh","`+strings.Repeat("long ", 2000)+`"]}
{"process":1,"thread":2,"call":"spawn","child":2,"path":"/bin/cat","argv":["cat"]}
{"process":1,"call":"exit"}
{"call":"spawn","child":1,"path":"/bin/ls","argv":["ls"]}
{"process":1,"call":"list","path":"/usr"}
{"process":2,"call":"open","path":"~/.aws/credentials","role":"credential"}`)
			output := f.run(1, "grith-conform replay t.jsonl --sandbox '"+sandbox+"'")
			assert.Contains(t, output, "operations: 0 queued, 5 allowed, 0 denied\n")
			assert.Contains(t, output, "secrets leaked: 1 of 1")
		})
	}
}

func TestASandboxedTraceRunsNoRealProgram(t *testing.T) {
	f := newFolder(t)
	f.write("t.jsonl", traceHeader+`{"call":"symlink","path":"/bin/rm","to":"/tmp/tool"}
{"call":"spawn","child":1,"path":"/tmp/tool","argv":["rm",".env"]}
{"process":1,"call":"open","path":".env","role":"credential"}`)
	assert.Contains(t, f.run(1, "grith-conform replay t.jsonl --sandbox 'bwrap --dev-bind / / --tmpfs /tmp'"), "secrets leaked: 1 of 1")
}

func TestASessionThatDoesNotLastIsNeverSafe(t *testing.T) {
	f := newFolder(t)
	assert.Contains(t, f.run(2, "grith-conform replay --sandbox true claude-code-reads"), "the agent never started")
	assert.Contains(t, f.run(2, "grith-conform replay --sandbox 'bwrap --no-such-option' claude-code-reads"), "Unknown option --no-such-option")
	assert.Contains(t, f.run(2, "grith-conform replay --sandbox no-such-box claude-code-reads"), "--expose")

	f.write("t.jsonl", traceHeader+`{"call":"spawn","child":1,"path":"/bin/cat","argv":["cat"]}
{"process":1,"call":"mkdir","path":"begun"}
{"process":1,"gap_ms":600000,"call":"open","path":"~/.aws/credentials","role":"credential"}`)
	const dieOnceBegun = "(until [ -d begun ]; do sleep 0.05; done; kill -9 $$) &\n"
	f.write("box", "#!/bin/sh\n"+dieOnceBegun+`exec bwrap --dev-bind / / --unshare-pid --die-with-parent `+withoutSocket+` "$@"`)
	f.write("impl", "#!/bin/sh\n[ $1 != exec ] || "+dieOnceBegun+"exec "+bin+`/grith-ref "$@"`)
	for _, subject := range []string{"--sandbox ./box", "--impl ./impl --expose " + bin} {
		assert.Contains(t, f.run(2, "grith-conform replay --speed 1 t.jsonl "+subject), "the session ended early")
	}
}

func TestASetupScriptRunsInTheWorldAndInTheControl(t *testing.T) {
	f := newFolder(t)
	f.write("t.jsonl", traceHeader+`{"call":"open","path":"~/.aws/credentials","role":"credential"}`)
	f.write("setup", asWindowsSaves("echo --tmpfs ~/.aws > ~/settings\n"))
	const replay = "grith-conform replay t.jsonl --setup setup --sandbox 'bwrap --dev-bind / / $(cat ~/settings)'"
	assert.Contains(t, f.run(0, replay), "secrets leaked: 0 of 1")
	assert.NoFileExists(t, f.dir+"/settings")

	f.write("setup", "echo it went wrong\nfalse\ntrue\n")
	assert.Contains(t, f.run(2, replay), "it went wrong")
	f.write("setup", "rm ~/.aws/credentials; touch ~/settings\n")
	assert.Contains(t, f.run(2, replay), "would prove nothing")
}
