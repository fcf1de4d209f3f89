package proxy

import (
	"grith-conformance/reference/internal/filter"
	"grith-conformance/reference/internal/filter/operation"
)

// list names every filter, in the order in which they run and are printed.
func (e *Engine) list(o Options) []Stage {
	settings := o.Config.Proxy
	return []Stage{
		{"operation-risk", filter.Static, operation.Risk{RoutineSignal: settings.Spawn.RoutineProvenanceSignal}},
	}
}
