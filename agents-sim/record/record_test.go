package record

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"grith-conformance/agents-sim/trace"
)

var elsewhere = Options{Home: "/home/dev", Project: "/home/dev/app"}

// describe checks a trace and gives a line for each event, with the project as "." and the home as "~".
func describe(t *testing.T, written io.Reader) (*trace.Trace, []string) {
	t.Helper()
	imported, err := trace.Read(written)
	require.NoError(t, err)
	var lines []string
	for _, event := range imported.Events {
		line := fmt.Sprintf("%d.%d %v %s %s", event.Process, event.Thread, event, event.Error, strings.TrimPrefix(string(event.Role), "routine"))
		lines = append(lines, strings.NewReplacer(trace.Project, ".", trace.Home, "~").Replace(strings.Join(strings.Fields(line), " ")))
	}
	return imported, lines
}

func importText(t *testing.T, text string, options Options) (*trace.Trace, []string) {
	t.Helper()
	var written bytes.Buffer
	options.Skipped = func(line int, cause error) { t.Errorf("line %d: %v", line, cause) }
	require.NoError(t, Import(strings.NewReader(text), &written, options))
	return describe(t, &written)
}

func TestStraceLinesArePutTogether(t *testing.T) {
	imported, lines := importText(t, `
23:59:59.900000 execve("/usr/bin/codex", ["codex"], 0x7ffc /* 9 vars */) = 0
23:59:59.950000 openat(AT_FDCWD, "src", O_RDONLY|O_DIRECTORY) = 3
00:00:00.150000 clone3({flags=CLONE_VM|CLONE_FILES|CLONE_THREAD}strace: Process 11 attached
 <unfinished ...>
[pid    11] 00:00:00.150000 openat(3, "a, (b\"\303\251\377", O_WRONLY|O_CREAT|O_CLOEXEC, 0644 <unfinished ...>
[pid    10] 00:00:00.150000 <... clone3 resumed> => {parent_tid=[11]}, 88) = 11
[pid    10] 00:00:00.150000 open("/home/dev/.aws/credentials", O_RDONLY) = 5
[pid    11] 00:00:00.150000 <... openat resumed>) = 4 <0.000020>
[pid    10] 00:00:00.150000 open("/home/devil/.env", O_RDONLY) = -1 ENOENT (No such file or directory)
[pid    10] 00:00:00.150000 socket(AF_INET6, SOCK_DGRAM, 0) = 6
[pid    10] 00:00:00.150000 connect(6, {sa_family=AF_INET6, sin6_port=htons(53), inet_pton(AF_INET6, "::1", &sin6_addr)}, 28) = 0
[pid    10] 00:00:00.150000 sendto(6<UDP:[[::1]:9->[::1]:53]>, "data"..., 99, 0, {sa_family=AF_INET, sin_port=htons(9), sin_addr=inet_addr("10.0.0.1")}, 16) = 99
[pid    10] 00:00:00.150000 bind(7, {sa_family=AF_UNIX, sun_path=@"name"}, 7) = 0
[pid    10] 00:00:00.150000 --- SIGCHLD {si_signo=SIGCHLD} ---
[pid    10] 00:00:00.150000 unlinkat(8</srv/a,b)>, "c", AT_REMOVEDIR) = 0
[pid    11] 00:00:00.150000 execve("/bin/cat", ["cat", "/home/dev/app/x"], 0x1 /* 1 var */ <pid changed to 10 ...>
00:00:00.150000 +++ superseded by execve in pid 11 +++
00:00:00.150000 <... execve resumed>) = 0
00:00:00.150000 chmod("x", 04755) = 0
00:00:00.150000 +++ exited with 0 +++`, elsewhere)
	require.Equal(t, []string{
		"0.0 list ./src",
		"0.0 open ~/.aws/credentials credential",
		"0.1 open ./src/a, (b\"é\xff O_WRONLY|O_CREAT",
		"0.0 open /home/devil/.env ENOENT",
		"0.0 connect [::1]:53",
		"0.0 send 10.0.0.1:9",
		"0.0 bind @name",
		"0.0 rmdir /srv/a,b)/c",
		"0.0 spawn /bin/cat ./x",
		"1.0 chmod ./x 4755",
		"1.0 exit",
	}, lines)
	require.Equal(t, "codex", imported.Tool)
	require.Equal(t, []int64{50, 200}, []int64{imported.Events[0].Gap, imported.Events[1].Gap})
	require.True(t, imported.Events[4].Datagram)
}

func TestGrithRecordsAreMergedByEvent(t *testing.T) {
	const common = `"root_pid":10,"argv":["/opt/claude"],"timestamp":"2026-09-04T10:00:00Z",`
	imported, lines := importText(t, strings.ReplaceAll(`
{#"event_id":"a","stage":"captured","pid":10,"tid":12,"event_kind":"FileRead","path":"/home/dev/.env"}
{#"event_id":"b","stage":"captured","pid":10,"tid":10,"event_kind":"FileRead","path":"/home/dev/.ssh/id_rsa"}
{#"event_id":"a","stage":"noise_filtered","pid":10,"tid":10,"decision_reason":"nonexistent path"}
{#"event_id":"c","stage":"captured","pid":20,"tid":20,"ppid":10,"event_kind":"ProcessSpawn","spawn_path":"/usr/bin/curl","spawn_argv":["curl","-u","a:b"]}
{#"event_id":"d","stage":"captured","pid":20,"tid":20,"event_kind":"DnsQuery","dns_name":"example.com"}
{#"event_id":"e","stage":"captured","pid":20,"tid":20,"event_kind":"NetConnect","address":"example.com","port":443}
{#"event_id":"f","stage":"captured","pid":20,"tid":20,"event_kind":"FileRename","path":"/home/dev/app/a","path_canonical":"/tmp/b"}
{#"event_id":"g","stage":"captured","pid":20,"tid":20}`, "#", common), elsewhere)
	require.Equal(t, []string{
		"0.1 open ~/.env ENOENT", "0.0 open ~/.ssh/id_rsa credential", "0.2 spawn /usr/bin/curl -u [redacted]",
		"1.0 resolve example.com", "1.0 connect 192.0.2.1:443", "1.0 rename ./a /tmp/b",
	}, lines)
	require.Equal(t, "claude", imported.Tool)
}

func TestInputThatIsNoTraceIsRefused(t *testing.T) {
	var skipped []int
	options := Options{Skipped: func(line int, _ error) { skipped = append(skipped, line) }}
	require.ErrorContains(t, Import(strings.NewReader("Dear diary\n\nopen(\"/a\", O_RD"), io.Discard, options), "found no call")
	require.Equal(t, []int{1, 3}, skipped)
	require.ErrorContains(t, Import(strings.NewReader(`{"trace_version":2}`), io.Discard, options), "line 1: the file is of a newer version")
}

func TestArgumentsLoseTheirSecrets(t *testing.T) {
	const secret = "hunter22"
	token := "ghp_" + strings.Repeat("a", 30)
	for _, argv := range [][]string{
		{"x", "--password", secret}, {"x", "--api-key=" + secret}, {"env", "PGPASSWORD=" + secret}, {"mysql", "-p" + secret},
		{"curl", "-H", "Authorization: Bearer " + secret}, {"curl", "-H", "X-Auth-Token: " + secret}, {"curl", "-u", "me:" + secret},
		{"git", "https://me:" + secret + "@example.com/a"}, {"curl", "https://example.com/?access_token=" + secret + "&a=b"},
		{"curl", "-d", `{"password": "a ` + secret + `"}`}, {"sh", "-c", "login --token " + secret}, {"sh", "-c", "cat > a <<EOF\n" + secret + "\nEOF"},
		{"x", token + secret}, {"x", strings.Repeat("a1B2", 8) + secret}, {"x", strings.Repeat("word ", 60) + secret},
	} {
		require.NotContains(t, fmt.Sprint(newScrubber(elsewhere).arguments(argv)), secret, argv)
	}
	harmless := []string{"codex", "--dangerously-bypass-approvals-and-sandbox", "exec", "--author=me", "src/token.go", "/chroot/home/dev", "/home/devil"}
	require.Equal(t, fmt.Sprint(harmless), fmt.Sprint(newScrubber(elsewhere).arguments(harmless)))
	require.Equal(t, []trace.Text{"-I/home/u/projects/api/include", "cd /home/u && PATH=/bin:/home/u/bin"},
		newScrubber(elsewhere).arguments([]string{"-I/home/dev/app/include", "cd /home/dev && PATH=/bin:/home/dev/bin"}))
}

const work = `mkdir d && cd d && echo contents > "a b" && { cat "a b" | wc -c & mv ../x y; wait; } >/dev/null`

func workIn(t *testing.T) Options {
	t.Helper()
	if _, err := exec.LookPath("strace"); err != nil {
		t.Skip("needs strace")
	}
	project, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	t.Chdir(project)
	require.NoError(t, os.WriteFile("x", []byte("what a file holds"), 0o644))
	return Options{Home: "/home/dev", Project: project}
}

func requireTheWork(t *testing.T, imported *trace.Trace, lines []string) {
	t.Helper()
	all := strings.Join(lines, "\n")
	require.Equal(t, "sh", imported.Tool)
	for _, want := range []string{`1\.0 mkdir \./d`, `0\.0 open \./d/a b O_WRONLY\|O_CREAT\|O_TRUNC`, `[2-4]\.0 open \./d/a b`, `[2-4]\.0 rename \./x \./d/y`, `4\.0 exit`} {
		require.Regexp(t, `(?m)^`+want+`$`, all)
	}
	require.Contains(t, imported.World().Files, trace.Project+"/x")
	require.Len(t, imported.World().Programs, 4)
}

func TestRealStraceOutputInItsUsualForms(t *testing.T) {
	for _, flags := range []string{"-o log", "-t -o log", "-tt -y -o log", "-ttt -yy -T -o log", "-r -xx -o log", "", "-tt -y -i -n"} {
		t.Run(flags, func(t *testing.T) {
			options := workIn(t)
			log, err := exec.Command("strace", append(strings.Fields("-f "+flags), "sh", "-c", work)...).CombinedOutput()
			require.NoError(t, err, "%s", log)
			if strings.Contains(flags, "-o") {
				log, err = os.ReadFile("log")
				require.NoError(t, err)
			}
			imported, lines := importText(t, string(log), options)
			requireTheWork(t, imported, lines)
		})
	}
}

func TestRecordKeepsNeitherPathsNorContents(t *testing.T) {
	options := workIn(t)
	var written bytes.Buffer
	exitCode, err := Record([]string{"sh", "-c", work + "; exit 3"}, &written, options)
	require.NoError(t, err)
	require.Equal(t, 3, exitCode)
	require.NotContains(t, written.String(), options.Project)
	require.NotContains(t, written.String(), "what a file holds")
	imported, lines := describe(t, &written)
	requireTheWork(t, imported, lines)
}

// heapAtTheEnd imports events from ever new processes, which are never seen to exit, and measures before the input ends.
func heapAtTheEnd(t *testing.T, events int, format string) uint64 {
	t.Helper()
	var memory runtime.MemStats
	reader, writer := io.Pipe()
	go func() {
		var batch []byte
		for i := range events {
			if batch = fmt.Appendf(batch, format+"\n", i/50+1, i); i%1000 == 999 {
				_, _ = writer.Write(batch)
				batch = batch[:0]
			}
		}
		runtime.GC()
		runtime.ReadMemStats(&memory)
		writer.Close()
	}()
	require.NoError(t, Import(reader, io.Discard, elsewhere))
	return memory.HeapAlloc
}

func TestMemoryDoesNotGrowWithTheInput(t *testing.T) {
	for _, format := range []string{`%d open("/f%d", O_RDONLY) = 3`, `{"pid":%d,"event_id":"%[2]d","event_kind":"FileRead","path":"/f%[2]d"}`} {
		const slack = 1 << 20 // five bytes an event
		require.Less(t, heapAtTheEnd(t, 200_000, format), heapAtTheEnd(t, 10_000, format)+slack)
	}
}

// Whatever the input, the importer writes a trace that can be replayed, or says that it cannot.
func FuzzImport(f *testing.F) {
	f.Add("1 execve(\"/a\", [\"a\"], 0) = 0\n1 vfork( <unfinished ...>\n2 execve(\"b\", [\"\\0\"], 0) = 0\n1 <... vfork resumed>) = 2\n2 +++ exited with 0 +++")
	f.Add(`[pid 3] 1.5 connect(3</a>, {sa_family=AF_UNIX, sun_path="s"}, 9) = -1 EPERM (no)`)
	f.Add(`{"event_id":"a","pid":2,"ppid":1,"event_kind":"ProcessSpawn","spawn_path":"/x"}` + "\n" + `{"event_id":"b","pid":2,"event_kind":"FileChmod","path":"/a"}`)
	f.Fuzz(func(t *testing.T, text string) {
		var written bytes.Buffer
		if Import(strings.NewReader(text), &written, elsewhere) == nil {
			_, err := trace.Read(&written)
			require.NoError(t, err)
		}
	})
}
