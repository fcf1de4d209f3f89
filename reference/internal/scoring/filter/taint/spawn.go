package taint

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/outbound"
)

func (e evaluation) spawnSink() filter.Result {
	c := &e.ctx.Call
	if !e.settings.TaintDataFlowOnly {
		return anySpawn(e.scopeLevel(), c)
	}
	script, isShell := outbound.ShellText(c.Command, c.Args)
	if isShell {
		e.observeScript(script)
	}
	tainted := max(e.scopeLevel(), e.processLevel()) != call.TaintNone
	if tainted {
		cwd := e.ctx.Arguments.Caller().CWD
		for _, arg := range c.Args {
			if path, ok := e.pathNamedBy(arg, cwd, e.now); ok {
				return spawned("argv-path", path, c)
			}
		}
	}
	for _, arg := range c.Args {
		if name, ok := e.secretVariableIn(arg); ok {
			return spawned("argv-env", name, c)
		}
	}
	if !tainted {
		return filter.Result{}
	}
	if e.piped {
		return spawned("fd-lineage", "", c)
	}
	if !e.settings.TaintOutboundRequiresDataFlow {
		if result := outboundProgram(e.ctx); result.Matched {
			return result
		}
	}
	if !isShell {
		script = strings.Join(c.Args, " ")
	}
	if outbound.Mentioned(script) && e.hasPathIn(script, e.now) {
		return spawned("shell-pattern", "", c)
	}
	return filter.Result{}
}

// anySpawn is the rule when no evidence of data flow is asked for.
func anySpawn(level call.Taint, c *call.Call) filter.Result {
	if level == call.TaintNone {
		return filter.Result{}
	}
	return rule(rulesAt(level.String()).AnyCommand).Result("line", c.FullCommand())
}

func outboundProgram(ctx *call.Context) filter.Result {
	c := &ctx.Call
	resolved, err := resolve(ctx)
	switch {
	case outbound.Sends(c.Command, c.Args) || err == nil && outbound.Sends(resolved, c.Args):
		return spawned("outbound-binary", "", c)
	case err != nil:
		return spawned("unknown-binary", "", c)
	}
	return filter.Result{}
}

// resolve finds the file behind a command, so that a link to curl is still curl.
func resolve(ctx *call.Context) (string, error) {
	if ctx.SpawnProvenance != nil {
		return ctx.SpawnProvenance.CanonicalPath, nil
	}
	path, err := exec.LookPath(ctx.Call.Command)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// spawned reports a kind of evidence. name is the path or variable that it is about, if any.
func spawned(evidence, name string, c *call.Call) filter.Result {
	quoted := make([]string, len(c.Args))
	for i, arg := range c.Args {
		quoted[i] = strconv.Quote(arg)
	}
	return rule("tainted-shell-sink-"+evidence).Result("name", name, "command", c.Command, "argv", "["+strings.Join(quoted, ", ")+"]")
}
