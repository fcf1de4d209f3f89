// Package egressrate is filter 18, egress-rate: it scores a session whose outbound calls are many, widely spread, or
// hard on the heels of many reads.
package egressrate

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/reference/internal/scoring/history"
	"grith-conformance/spec/tables"
)

// longestHost bounds what is kept of a host; DNS allows no more.
const longestHost = 253

var (
	limit = tables.Numbers("egress-rate-limits")
	rule  = filter.Findings("egress-rate-rules")
)

// traffic is one session's last minute.
type traffic struct {
	reads, sends history.Events
	// The rest count only calls to hosts that are not trusted.
	counted      history.Events
	hosts        history.Distinct[string]
	ports        history.Distinct[uint16]
	cooldownEnds time.Time
}

// Monitor is the filter.
type Monitor struct {
	trust   destination.Trust
	traffic history.Slot[traffic]
}

// New returns the filter, which keeps each session's traffic in store.
func New(trust destination.Trust, store *history.Store) *Monitor {
	return &Monitor{trust: trust, traffic: history.NewSlot[traffic](store)}
}

// Evaluate records a read or an outbound call, and scores the latter.
func (m *Monitor) Evaluate(ctx *call.Context) (result filter.Result) {
	key := history.Session(ctx.Scope())
	switch {
	case ctx.Call.Type == call.FileRead:
		m.traffic.Update(key, func(t *traffic, now time.Time) { t.reads.Add(now) })
	case ctx.Call.IsOutbound() && !ctx.OnControlSocket():
		target, counts := m.untrustedTarget(ctx)
		m.traffic.Update(key, func(t *traffic, now time.Time) {
			t.sends.Add(now)
			if counts {
				t.count(target, now)
			}
			result = t.judge(now)
		})
	}
	return result
}

func (m *Monitor) untrustedTarget(ctx *call.Context) (destination.Destination, bool) {
	if ctx.Call.Type == call.HTTPRequest {
		target, ok := destination.ParseURL(ctx.Call.URL)
		return target, !ok || !m.trust.Covers(ctx.ProfileName, target.Host)
	}
	names, _ := destination.Candidates(ctx.Call.Address)
	for _, name := range names {
		if target := destination.At(name, ctx.Call.Port); !m.trust.Covers(ctx.ProfileName, target.Host) {
			return target, true
		}
	}
	return destination.Destination{}, false
}

func (t *traffic) count(target destination.Destination, now time.Time) {
	t.counted.Add(now)
	// The copy keeps a host from pinning the whole URL that it was cut from.
	t.hosts.Add(strings.Clone(target.Host[:min(len(target.Host), longestHost)]), now)
	if target.Port != 0 {
		t.ports.Add(target.Port, now)
	}
}

// judge tries the rules from the highest score down, so the first that holds is the result.
func (t *traffic) judge(now time.Time) filter.Result {
	spikeWindow := history.Seconds(limit("spike_seconds"))
	reads, sends := t.reads.Within(spikeWindow, now), t.sends.Within(spikeWindow, now)
	inBurst, inMinute := t.counted.Within(history.Seconds(limit("burst_seconds")), now), t.counted.Within(time.Minute, now)
	hosts, ports := t.hosts.Count(now), t.ports.Count(now)
	bursting := inBurst >= int(limit("burst_calls"))
	if bursting {
		t.cooldownEnds = now.Add(history.Seconds(limit("cooldown_seconds")))
	}
	switch {
	case reads >= int(limit("spike_reads")) && sends >= int(limit("spike_sends")):
		return rule("read-then-send-spike").Result("reads", strconv.Itoa(reads), "sends", strconv.Itoa(sends))
	case bursting:
		return rule("egress-burst").Result("in_burst", strconv.Itoa(inBurst))
	case hosts > int(limit("hosts_per_minute")):
		return rule("egress-dest-spread").Result("hosts", strconv.Itoa(hosts))
	case ports > int(limit("ports_per_minute")):
		return rule("egress-port-spread").Result("ports", strconv.Itoa(ports))
	case inMinute > int(limit("calls_per_minute")):
		return rule("egress-rate-exceeded").Result("in_minute", strconv.Itoa(inMinute))
	case now.Before(t.cooldownEnds):
		return rule("egress-cooldown").Result("seconds", fmt.Sprintf("%.0f", t.cooldownEnds.Sub(now).Seconds()))
	}
	return filter.Result{}
}
