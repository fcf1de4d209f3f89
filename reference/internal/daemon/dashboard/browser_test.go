package dashboard_test

import (
	"context"
	"flag"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon"
	"grith-conformance/reference/internal/wire"
)

var screenshots = flag.String("screenshots", "", "save pictures of the dashboard in this directory")

const patience = time.Minute

// site is a daemon of the test's own and a browser tab.
type site struct {
	t      *testing.T
	daemon *client.Client
	origin string
	stop   func()
	tab    context.Context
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
	for name, value := range map[string]string{
		"HOME": s.t.TempDir(), "GRITH_SERVER_PORT": strconv.Itoa(probe.Addr().(*net.TCPAddr).Port),
		"XDG_CONFIG_HOME": "", "GRITH_CONFIG_DIR": "", "GRITH_SERVER_HOST": "127.0.0.1", "GRITH_AUDIT_DIR": s.t.TempDir(),
	} {
		s.t.Setenv(name, value)
	}
	cfg, err := config.Load(config.Options{})
	require.NoError(s.t, err)
	cfg.Server.RateLimit.WriteRPS = 100 // the test clicks faster than a person
	d, err := daemon.Start(cfg)
	require.NoError(s.t, err)
	ctx, cancel := context.WithCancel(context.Background())
	served := make(chan error, 1)
	go func() {
		served <- d.Serve(ctx, true)
		close(served)
	}()
	s.stop = func() {
		cancel()
		require.NoError(s.t, <-served)
	}
	s.t.Cleanup(s.stop)
	s.daemon, err = client.Running(ctx, cfg)
	require.NoError(s.t, err)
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

func (s *site) photograph(name string) {
	if *screenshots == "" {
		return
	}
	picture, err := chromedp.Run(s.tab, chromedp.FullScreenshot(100))
	require.NoError(s.t, err)
	require.NoError(s.t, os.WriteFile(filepath.Join(*screenshots, name+".png"), picture, 0o644))
}
