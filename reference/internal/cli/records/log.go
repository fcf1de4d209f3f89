package records

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
)

const (
	defaultLogLimit = 100
	maxLogLimit     = 5000
	tailInterval    = 250 * time.Millisecond
)

// NewLogCommand returns `log`.
func NewLogCommand(a *app.App) *cobra.Command {
	var (
		tail   bool
		picked filters
		limit  int
	)
	cmd := &cobra.Command{
		Use:     "log",
		Short:   "Show decisions from the audit log, oldest first",
		Example: "  grith log --limit 20\n  grith log --tail --session api\n  grith log --since 12h --outcome denied",
		Args:    cobra.NoArgs,
		RunE: a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			selector, err := picked.selector()
			if err != nil {
				return err
			}
			noteReadOnly(cmd, cfg)
			noteWaiting(cmd, cfg)
			view := logView{
				dir: cfg.Paths.AuditDir, out: cmd.OutOrStdout(), color: a.Color(),
				selector: selector,
			}
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			err = view.run(ctx, min(max(limit, 1), maxLogLimit), tail)
			if ctx.Err() != nil {
				return nil //nolint:nilerr // Ctrl+C is how a tail is meant to end
			}
			return err
		}),
	}
	cmd.Flags().BoolVar(&tail, "tail", false, "keep printing new records until Ctrl+C")
	picked.addTo(cmd)
	cmd.Flags().IntVar(&limit, "limit", defaultLogLimit, fmt.Sprintf("start with the latest `N` records (1 to %d)", maxLogLimit))
	return cmd
}

type logView struct {
	dir      string
	out      io.Writer
	color    bool
	selector audit.Selector // After moves on as records are shown
}

type reader func(*audit.Store, context.Context, audit.Selector, int) ([]wire.Record, error)

func (v *logView) run(ctx context.Context, limit int, tail bool) error {
	shown, err := v.show(ctx, (*audit.Store).Last, limit)
	if err == nil && shown == 0 && !tail {
		fmt.Fprintln(v.out, "No logs found.")
	}
	for tail && err == nil {
		if shown < maxLogLimit {
			select {
			case <-ctx.Done():
				return nil
			case <-time.After(tailInterval):
			}
		}
		shown, err = v.show(ctx, (*audit.Store).First, maxLogLimit)
	}
	return err
}

// show prints the records that read picks from those not yet seen, and counts them. It opens the database anew, so
// that a tail outlives the file's creation, compaction or replacement.
func (v *logView) show(ctx context.Context, read reader, limit int) (int, error) {
	log, err := audit.OpenReadOnly(v.dir)
	if err != nil {
		return 0, err
	}
	defer log.Close()
	_, head, err := log.Extent(ctx)
	if err != nil {
		return 0, err
	}
	if head < v.selector.After {
		v.selector.After = 0
	}
	v.selector.Before = head + 1
	records, err := read(log, ctx, v.selector, limit)
	if err != nil {
		return 0, err
	}
	v.selector.After = head
	if len(records) == limit {
		v.selector.After = records[limit-1].ChainSequence
	}
	for i := range records {
		if _, err := fmt.Fprintln(v.out, v.line(&records[i])); err != nil {
			return 0, err
		}
	}
	return len(records), nil
}

func (v *logView) line(r *wire.Record) string {
	action := fmt.Sprintf("%-5s", strings.ToUpper(printable.Line(string(r.ProxyAction))))
	kind := r.CallKind()
	target := r.ToolCallType[len(kind):]
	if target == "" && r.ArgumentsSummary != "" {
		target = " " + r.ArgumentsSummary
	}
	start := fmt.Sprintf("[%s] %s ", r.Timestamp.Format("15:04:05.000"), paint(v.color, colorOf(r.ProxyAction), action))
	switch r.ToolCallType {
	case wire.Gap:
		return fmt.Sprintf("[%s] %s %s", r.Timestamp.Format("15:04:05.000"), paint(v.color, red, "GAP  "), printable.Line(*cmp.Or(r.DecisionReason, new(""))))
	case wire.SessionActivity:
		var lines []string
		for _, note := range r.Notes() {
			lines = append(lines, start+printable.Line(string(note.Kind)+" "+note.Text))
		}
		return strings.Join(lines, "\n")
	}
	return start + printable.Line(shortLabel(kind)+target) + outcomeBeside(r)
}

// outcomeBeside says what became of a call, where its decision does not.
func outcomeBeside(r *wire.Record) string {
	if label := r.OutcomeLabel(); label != "" && (r.ProxyAction == scoring.Queue || label != wire.LabelAllowed && label != wire.LabelDenied) {
		return " => " + label
	}
	return ""
}

func shortLabel(kind string) string {
	switch kind {
	case "FileRead":
		return "fs.read"
	case "FileWrite":
		return "fs.write"
	case "DirList":
		return "fs.list"
	case "ShellExec":
		return "shell.exec"
	case "HttpRequest":
		return "http.request"
	}
	return kind
}

// Parameters of the terminal's "select graphic rendition".
const (
	bold  = "1"
	faint = "2"
	red   = "31"
	green = "32"
	amber = "33"
)

func colorOf(action scoring.Action) string {
	switch action {
	case scoring.Allow:
		return green
	case scoring.Queue:
		return amber
	}
	return red
}

func paint(on bool, style, text string) string {
	if !on {
		return text
	}
	return "\x1b[" + style + "m" + text + "\x1b[0m"
}
