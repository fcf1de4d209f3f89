package drive

import (
	"context"
	"fmt"

	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/world/process"
)

// NoReport means that `proxy test` ran, but printed something else than a report.
type NoReport struct{ Output string }

func (n NoReport) Error() string { return fmt.Sprintf("it printed %q", Excerpt(n.Output)) }

// Score is ProxyTest for calls in bulk: it adds nothing to the transcript, and is safe for concurrent use.
func (d *Driver) Score(ctx context.Context, call string) (verdict.Verdict, error) {
	if d.unprepared != nil {
		return verdict.Verdict{}, d.unprepared
	}
	p, err := process.Run(ctx, d.Env, d.Target.Argv("proxy", "test", call)...)
	if err != nil {
		return verdict.Verdict{}, err
	}
	v, err := verdict.ParseReport(p.Output())
	if err != nil {
		return v, NoReport{p.Output()}
	}
	return v, nil
}
