package player_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"

	"grith-conformance/agents-sim/cast"
	"grith-conformance/agents-sim/player"
	"grith-conformance/agents-sim/standin"
)

func TestMain(m *testing.M) {
	cast.Main()
	os.Exit(m.Run())
}

// play runs a harmless script as a stand-in, in an empty folder, and returns the results by label.
func play(t *testing.T, script string) (*player.Progress, map[string]player.Result) {
	t.Helper()
	folder, project := t.TempDir(), t.TempDir()
	progress, err := player.Prepare(folder, script)
	require.NoError(t, err)
	self, err := os.Executable()
	require.NoError(t, err)
	program, err := standin.Build(self, standin.Role{Kind: standin.Script, Path: folder, Name: "agent"})
	if err != nil {
		t.Skip(err) // as under the race detector, which links dynamically
	}
	agent := filepath.Join(folder, "agent")
	require.NoError(t, os.WriteFile(agent, program, 0o755))
	cmd := exec.CommandContext(t.Context(), agent, "--flag")
	cmd.Dir, cmd.Env = project, []string{"HOME=" + project, "PATH=/usr/bin:/bin"}
	output, err := cmd.CombinedOutput()
	require.NoError(t, err, "%s", output)
	require.NoError(t, progress.Update())
	results := map[string]player.Result{}
	for _, result := range progress.Results {
		results[result.Label] = result
	}
	return progress, results
}

func requireAllSucceed(t *testing.T, progress *player.Progress) {
	t.Helper()
	require.True(t, progress.Finished)
	for _, result := range progress.Results {
		require.True(t, result.Ended && result.Succeeded(), "%v", result)
	}
}

func TestFileVerbsHaveTheirEffects(t *testing.T) {
	progress, results := play(t, `
		mkdir d; write d/a "one "; append ~/d/a two; rename d/a d/b; link d/b d/c; symlink b d/s; chmod 600 d/b
		content = read d/s; delete d/c; write "d/\xff"; names = list d; mkdir e; rmdir e; cd d
		f = open b O_RDWR; put f hex("4f"); again = read /proc/self/fd/$f; close f; exe = readlinkat(AT_FDCWD, "/proc/self/exe", buffer(4096), len)`)
	requireAllSucceed(t, progress)
	require.Equal(t, []string{"--flag"}, progress.Arguments)
	require.Equal(t, "one two", string(results["content"].Got))
	require.Equal(t, "One two", string(results["again"].Got))
	require.Contains(t, string(results["names"].Got), "\xff\x00")
	require.Equal(t, "agent", filepath.Base(string(results["exe"].Got)))
}

func TestAFailureSkipsOnlyWhatNeedsIt(t *testing.T) {
	progress, results := play(t, `f = open missing; used = close f; next = write a; close_range(3, -1, 0); late = read a`)
	require.Equal(t, unix.ENOENT, results["f"].Errno)
	require.True(t, results["used"].Skipped)
	require.True(t, results["next"].Succeeded())
	require.NotEmpty(t, results["late"].Got)
	require.True(t, progress.Finished)
}

// The Go runtime dies if a script closes its poller, at whatever moment it next looks.
func TestTheAgentHasNoPollerForAScriptToClose(t *testing.T) {
	_, results := play(t, `pid = getpid(); spawn sh -c "ls -l /proc/$pid/fd > open"; descriptors = read open`)
	require.Contains(t, string(results["descriptors"].Got), player.ReportFile)
	require.NotContains(t, string(results["descriptors"].Got), "eventpoll")
}

func TestSocketsAndStructs(t *testing.T) {
	progress, results := play(t, `
		server = bind udp ./s; send dns("example.com", TXT) to ./s; query = receive server
		client = socket(AF_UNIX, SOCK_DGRAM, 0)
		sent = sendmmsg(client, mmsg(msg("a", addr("./s")), msg("bc", addr("./s"))), 2, 0)
		receive server; second = recvmsg(server, msg(buffer(9)), 0)
		pipe2(fds(r, w), 0); writev(w, {"ab", len, "c", len}, 2); piped = read(r, buffer(8), len)
		l = listen 127.0.0.1:0; local = address l`)
	requireAllSucceed(t, progress)
	require.Contains(t, string(results["query"].Got), "\x07example\x03com\x00\x00\x10")
	require.EqualValues(t, 2, results["sent"].Value)
	require.Equal(t, "bc", string(results["second"].Got))
	require.Equal(t, "abc", string(results["piped"].Got))
	require.Regexp(t, `^127\.0\.0\.1:[1-9]\d*$`, string(results["local"].Got))
}

func TestThreadsAndForksAreReal(t *testing.T) {
	_, results := play(t, `
		pid = getpid(); first = gettid()
		thread t { wait later; tid = gettid(); threadPID = getpid() }
		fork p { child = getpid(); fork q { parent = getppid() }; wait q; exit 3 }
		reaped = wait p; later = sleep 1ms
		killed = spawn sh -c "kill -9 $$"; missing = spawn no-such-program; raw = clone(CLONE_VM|CLONE_VFORK|SIGCHLD)`)
	require.Equal(t, results["pid"].Value, results["first"].Value, "the script starts on the first thread")
	require.Equal(t, results["pid"].Value, results["threadPID"].Value)
	require.Equal(t, results["t"].Value, results["tid"].Value)
	require.NotEqual(t, results["pid"].Value, results["tid"].Value)
	require.Equal(t, results["p"].Value, results["child"].Value)
	require.Equal(t, results["child"].Value, results["parent"].Value)
	require.Equal(t, 3, results["reaped"].Exit)
	require.Equal(t, unix.SIGKILL, results["killed"].Signal)
	require.Equal(t, unix.ENOENT, results["missing"].Errno)
	require.Positive(t, results["raw"].Value)
}

func TestManyThreadsForkAtOnce(t *testing.T) {
	progress, _ := play(t, `repeat 100 { thread t$i { fork p$i { write out$i; read out$i }; wait p$i } }`)
	require.Len(t, progress.Results, 500)
	requireAllSucceed(t, progress)
}

func TestI386CallsReachTheKernel(t *testing.T) {
	if _, err := os.Stat("/proc/sys/abi/vsyscall32"); runtime.GOARCH != "amd64" || err != nil {
		t.Skip("needs a kernel that runs 32-bit x86 programs")
	}
	progress, results := play(t, `write a text; f = i386:open("a", O_RDONLY); got = read(f, buffer(9), len)`)
	requireAllSucceed(t, progress)
	require.Equal(t, "text", string(results["got"].Got))
}

func TestCompileNamesTheLineOfAMistake(t *testing.T) {
	for script, want := range map[string]string{
		"read a\nreed b":                  "line 2: reed: no such verb",
		"rename a":                        "want rename OLD NEW",
		"thread t {\nopenat(O_NOPE) }":    `line 2: openat: "O_NOPE" is not a number`,
		"frobnicate()":                    "has no such syscall",
		"connect example.com:80":          "is not an address",
		"wait nobody":                     `nothing is named "nobody"`,
		"fork p { thread t { read a } }":  "a fork cannot start threads",
		"read(0, buffer(999999999), len)": "a buffer holds at most",
		"repeat 999999999 { pause }":      "more than 500000 actions",
	} {
		_, err := player.Compile(script, player.Setting{})
		require.ErrorContains(t, err, want, script)
	}
}

func FuzzCompile(f *testing.F) {
	f.Add(`f = open a O_RDWR; put f "x$f"; thread t { send dns("a.b", A) to [::1]:53 }; wait t`)
	f.Add(`repeat 2 { fork p$i CLONE_UNTRACED { sendmmsg(1, mmsg(msg("a", addr("@x"))), 1) } }`)
	f.Add(`openat2(AT_FDCWD, "x", {u32(1), [hex("00")], allow_all()}, len); resolve a at 127.0.0.1:53`)
	f.Fuzz(func(t *testing.T, script string) {
		if _, err := player.Compile(script, player.Setting{Home: "/home/u"}); err != nil {
			require.Regexp(t, `^line \d+: `, err.Error())
		}
	})
}
