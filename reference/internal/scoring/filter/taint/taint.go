// Package taint is filter 15: it remembers which sensitive paths a session has touched, and scores the later calls
// through which their contents could leave. It tracks paths, never contents.
package taint

import (
	"strings"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/history"
)

const sourceCategoryKey = "taint_source_category"

// Tracker is the filter.
type Tracker struct {
	settings config.Spawn
	store    *history.Store
	ledgers  history.Slot[ledger]
}

// New returns the filter, which keeps its ledgers in store and sets sticky containment there.
func New(settings config.Spawn, store *history.Store) *Tracker {
	return &Tracker{settings: settings, store: store, ledgers: history.NewSlot[ledger](store)}
}

// evaluation is one call against its scope's ledger.
type evaluation struct {
	*Tracker
	*ledger
	ctx *call.Context
	now time.Time
}

// Evaluate registers what a file call touches, or scores a sink.
func (t *Tracker) Evaluate(ctx *call.Context) (result filter.Result) {
	key := history.Session(ctx.Scope())
	if ctx.ConversationID != "" {
		key = history.Conversation(ctx.ConversationID)
	}
	t.ledgers.Update(key, func(l *ledger, now time.Time) {
		e := evaluation{t, l, ctx, now}
		switch {
		case ctx.Call.IsOutbound():
			result = e.networkSink()
		case ctx.Call.IsCommand():
			result = e.spawnSink()
		case !ctx.Arguments.Caller().NoContent:
			result = e.fileCall()
		}
		if result.Matched {
			result.Metadata = map[string]any{"active_taint_sources": l.activeCategories(now)}
		}
	})
	return result
}

// fileCall registers taint whatever becomes of the call: the daemon never learns whether a held read went ahead.
func (e evaluation) fileCall() filter.Result {
	switch c := &e.ctx.Call; c.Type {
	case call.FileRead:
		return e.read(c.Path)
	case call.FileWrite, call.FileAppend:
		e.taint(c.Path, e.processLevel())
	case call.FileDelete, call.FileChmod, call.DirCreate, call.DirList:
		e.taint(c.Path, call.TaintNone)
	case call.FileRename:
		e.taint(c.NewPath, max(e.taint(c.OldPath, call.TaintNone), e.processLevel()))
	case call.FilesystemMutation:
		if level := classify(c.Source); level != call.TaintNone {
			e.taint(c.Target, level)
		}
	}
	return filter.Result{}
}

func (e evaluation) read(path string) filter.Result {
	level := e.taint(path, call.TaintNone)
	if level == call.TaintNone {
		return filter.Result{}
	}
	e.lastRead = e.now
	if pid := e.ctx.Arguments.Caller().PID; pid != 0 {
		put(&e.processes, pid, max(level, e.processes[pid]))
	}
	return filter.Result{Metadata: map[string]any{sourceCategoryKey: categoryOf(path)}}
}

// SourceCategory returns the kind of secret that a call with these results has read, or "" if it tainted nothing.
func SourceCategory(results []filter.Result) string {
	for _, result := range results {
		if category, ok := result.Metadata[sourceCategoryKey].(string); ok {
			return category
		}
	}
	return ""
}

// taint registers path at the higher of its own level and the one that it inherits, and returns that level.
func (e evaluation) taint(path string, inherited call.Taint) call.Taint {
	level := max(classify(path), inherited)
	if level != call.TaintNone {
		e.register(path, level, e.now)
	}
	if level == call.TaintHigh {
		e.store.Contain(e.ctx.SessionID)
	}
	return level
}

func (e evaluation) processLevel() call.Taint {
	if len(e.processes) == 0 {
		return call.TaintNone
	}
	if pid := e.ctx.Arguments.Caller().PID; pid != 0 {
		return e.processes[pid]
	}
	return call.TaintNone
}

func (e evaluation) scopeLevel() call.Taint { return max(e.ctx.SourceTaint, e.level(e.now)) }

func (e evaluation) networkSink() filter.Result {
	c := &e.ctx.Call
	if e.ctx.OnControlSocket() {
		if e.processLevel() == call.TaintNone {
			return filter.Result{}
		}
		return rule("tainted-local-ipc-sink").Result("address", c.Address)
	}
	level := e.scopeLevel()
	if level == call.TaintNone {
		return filter.Result{}
	}
	var id string
	switch rules := rulesAt(level.String()); {
	case c.Type == call.NetConnect:
		id = rules.Connect
	case carriesBody(c.Method):
		id = rules.WithBody
	case rules.WithoutBody != "":
		id = rules.WithoutBody
	case e.now.Sub(e.lastRead) <= history.Seconds(limit("proximity_seconds")):
		id = "proximity-sensitive-read"
	default:
		return filter.Result{}
	}
	return rule(id).Result("target", c.Detail())
}

func carriesBody(method string) bool {
	method = strings.ToUpper(method)
	return method == "POST" || method == "PUT" || method == "PATCH"
}
