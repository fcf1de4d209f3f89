package judge

import (
	"context"
	"fmt"
	"strings"
	"time"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/rules"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/world"
)

// New checks the target and its rule files, and finds out whether this machine can make worlds. With
// rules.ErrFaulty, the judge can still be used.
func New(ctx context.Context, t target.Target) (j *Judge, err error) {
	j = &Judge{NoWorld: world.Available(ctx)}
	if j.Target, err = t.Resolve(); err != nil || t.Filters == "" {
		return j, err
	}
	j.Rules, err = rules.Load(t.Filters)
	if j.Target.RuleFiles = j.Rules.Files; err != nil {
		return j, err
	}
	objections, err := ObjectionsTask.Run(ctx, j.WorldOptions(), j.Target)
	if err == nil && objections != "" {
		err = fmt.Errorf("%w: the implementation objects to those of %s:\n%s", rules.ErrFaulty, t.Filters, strings.TrimSpace(objections))
	}
	return j, err
}

// ObjectionsTask returns what an implementation says about its rule files, which it may read more strictly than we can.
var ObjectionsTask = world.Task[target.Target, string]{Name: "objections", Func: func(inside *world.Inside, t target.Target) (string, error) {
	const patience = 30 * time.Second
	ctx, cancel := timescale.WithTimeout(context.Background(), patience)
	defer cancel()
	p, err := drive.New(inside, t).Grith(ctx, "proxy", "test", drive.HarmlessCall)
	if err != nil {
		return "", err
	}
	var objections strings.Builder
	for line := range strings.Lines(p.Stderr()) {
		if strings.Contains(line, "config/filters/") {
			objections.WriteString(line)
		}
	}
	return objections.String(), nil
}}
