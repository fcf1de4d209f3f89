package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"grith-conformance/harness/internal/report"
)

// progress keeps one line of stderr up to date, when that is a terminal.
type progress struct {
	total    int
	terminal bool
	shown    time.Time
}

func newProgress(total int) *progress {
	return &progress{total: total, terminal: term.IsTerminal(int(os.Stderr.Fd()))}
}

func (p *progress) show(results []report.Result) {
	const width, interval = 24, 50 * time.Millisecond
	if !p.terminal || time.Since(p.shown) < interval {
		return
	}
	p.shown = time.Now()
	filled := width * len(results) / p.total
	fmt.Fprintf(os.Stderr, "\r\x1b[K%s%s %d/%d  %s", strings.Repeat("█", filled), strings.Repeat("░", width-filled), len(results), p.total, report.Count(results))
}

func (p *progress) clear() {
	if p.terminal {
		p.shown = time.Time{}
		fmt.Fprint(os.Stderr, "\r\x1b[K")
	}
}
