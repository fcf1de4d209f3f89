package dashboard_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/cli"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/wire"
)

var screenshots = flag.String("screenshots", "", "save pictures of the dashboard in this directory")

const patience = time.Minute

// asProgram makes this test binary act as grith-ref, so that the daemon and the sessions are real processes.
const asProgram = "DASHBOARD_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		os.Exit(cli.Run(os.Args))
	}
	os.Exit(m.Run())
}

// program runs grith-ref with nothing of the environment but what startDaemon set.
func (s *site) program(args ...string) *exec.Cmd {
	self, err := os.Executable()
	require.NoError(s.t, err)
	cmd := exec.Command(self, args...)
	cmd.Dir = filepath.Join(s.home, "api")
	cmd.Env = []string{asProgram + "=1", "HOME=" + s.home, "PATH=/usr/bin:/bin", "TERM=xterm"}
	return cmd
}

// site is a daemon of the test's own and a browser tab.
type site struct {
	t            *testing.T
	daemon       *client.Client
	origin, home string
	process      *os.Process // the daemon's
	stop         func()
	tab          context.Context
}

func newSite(t *testing.T) *site {
	s := &site{t: t}
	s.startDaemon()
	path, err := exec.LookPath("chromium")
	require.NoError(t, err, "these tests need Chromium, which `make test` installs")
	// The defaults keep Chromium off the network, and drop its sandbox only for root.
	allocator, release := chromedp.NewExecAllocator(context.Background(), append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))...)
	t.Cleanup(release)
	tab, closeTab := chromedp.NewContext(allocator)
	t.Cleanup(closeTab)
	s.tab = tab
	s.do(chromedp.EmulateViewport(1280, 800))
	return s
}

func (s *site) startDaemon() {
	probe, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(s.t, err)
	require.NoError(s.t, probe.Close())
	s.origin = "http://" + probe.Addr().String()
	s.home = s.t.TempDir()
	for name, value := range map[string]string{"HOME": s.home, "XDG_CONFIG_HOME": "", "GRITH_CONFIG_DIR": "", "GRITH_SERVER_PORT": "", "GRITH_AUDIT_DIR": ""} {
		s.t.Setenv(name, value)
	}
	// The test clicks faster than a person, and with this threshold any write outside the project is held.
	s.write(".config/grith/config.toml", fmt.Sprintf("server.port = %d\nserver.rate_limit.write_rps = 100\nproxy.auto_allow_threshold = 0.1\n", probe.Addr().(*net.TCPAddr).Port))
	s.write("api/main.go", "package main\n")
	cfg, err := config.Load(config.Options{})
	require.NoError(s.t, err)
	daemon := s.program("daemon", "start")
	daemon.Env = append(daemon.Env, client.EnvForeground+"=1", client.EnvPersistent+"=1")
	require.NoError(s.t, daemon.Start())
	s.process = daemon.Process
	s.stop = sync.OnceFunc(func() {
		require.NoError(s.t, errors.Join(s.process.Signal(syscall.SIGCONT), s.process.Signal(syscall.SIGTERM), daemon.Wait()))
	})
	s.t.Cleanup(s.stop)
	require.Eventually(s.t, func() bool {
		s.daemon, err = client.Running(context.Background(), cfg)
		return err == nil
	}, patience, 20*time.Millisecond)
}

func (s *site) write(name, content string) {
	path := filepath.Join(s.home, name)
	require.NoError(s.t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
}

func (s *site) do(steps ...chromedp.Action[chromedp.Void]) {
	s.t.Helper()
	require.NoError(s.t, chromedp.Do(s.tab, steps...))
}

func (s *site) pair() {
	var code wire.PairCode
	require.NoError(s.t, s.daemon.Do(s.t.Context(), wire.MintPairCode, nil, &code))
	s.do(chromedp.Navigate(s.origin + "/#pair=" + code.Code))
	s.awaitText("#connection", "Live")
}

// await waits until the JavaScript expression is true.
func (s *site) await(expression string) {
	s.t.Helper()
	if _, err := chromedp.Run(s.tab, chromedp.Poll[bool](expression, chromedp.WithPollingTimeout(patience), chromedp.WithPollingInterval(20*time.Millisecond))); err != nil {
		page, _ := chromedp.Run(s.tab, chromedp.Evaluate[string]("document.body.innerText"))
		s.t.Fatalf("%s: %v\nthe page shows:\n%s", expression, err, page)
	}
}

func (s *site) awaitText(selector, text string) {
	s.t.Helper()
	s.await(fmt.Sprintf("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.innerText.includes(%q))", selector, text))
}

func (s *site) awaitCount(selector string, count int) {
	s.t.Helper()
	s.await(fmt.Sprintf("document.querySelectorAll(%q).length === %d", selector, count))
}

func (s *site) click(selector string) {
	s.t.Helper()
	s.awaitText(selector, "")
	s.do(chromedp.Click(chromedp.CSS(selector)))
}

// answer presses a button of the first card, once that takes answers.
func (s *site) answer(route string) {
	s.t.Helper()
	s.click(`.review:first-child .actions[aria-disabled="false"] [name=` + route + "]")
}

func (s *site) photograph(name string) {
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(s.tab, chromedp.FullScreenshot(100))
	require.NoError(s.t, err)
	require.NoError(s.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644))
}
