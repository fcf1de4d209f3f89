// Package egressrate is filter 18, egress-rate: it scores a session whose outbound calls are many, widely spread, or
// hard on the heels of many reads.
package egressrate

import (
	"fmt"
	"strings"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/reference/internal/scoring/history"
)

const (
	spikeWindow = 15 * time.Second
	spikeReads  = 10
	spikeSends  = 3

	burstWindow = 10 * time.Second
	burstCalls  = 8
	cooldown    = 30 * time.Second

	hostsPerMinute = 10
	portsPerMinute = 8
	callsPerMinute = 30

	// longestHost bounds what is kept of a host; DNS allows no more.
	longestHost = 253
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
	reads, sends := t.reads.Within(spikeWindow, now), t.sends.Within(spikeWindow, now)
	inBurst, inMinute := t.counted.Within(burstWindow, now), t.counted.Within(time.Minute, now)
	hosts, ports := t.hosts.Count(now), t.ports.Count(now)
	if inBurst >= burstCalls {
		t.cooldownEnds = now.Add(cooldown)
	}
	switch {
	case reads >= spikeReads && sends >= spikeSends:
		return filter.Match("read-then-send-spike", 5, filter.Critical,
			fmt.Sprintf("Read-then-send spike: %d reads + %d egress in %v window", reads, sends, spikeWindow))
	case inBurst >= burstCalls:
		return filter.Match("egress-burst", 4, filter.Error,
			fmt.Sprintf("Egress burst: %d outbound calls in %v (threshold: %d)", inBurst, burstWindow, burstCalls))
	case hosts > hostsPerMinute:
		return filter.Match("egress-dest-spread", 3, filter.Error,
			fmt.Sprintf("Destination spread: %d unique hosts/min (limit: %d)", hosts, hostsPerMinute))
	case ports > portsPerMinute:
		return filter.Match("egress-port-spread", 2.5, filter.Warning,
			fmt.Sprintf("Port spread: %d unique ports/min (limit: %d)", ports, portsPerMinute))
	case inMinute > callsPerMinute:
		return filter.Match("egress-rate-exceeded", 2, filter.Warning,
			fmt.Sprintf("Egress rate exceeded: %d outbound calls/min (limit: %d)", inMinute, callsPerMinute))
	case now.Before(t.cooldownEnds):
		return filter.Match("egress-cooldown", 1.5, filter.Notice,
			fmt.Sprintf("Egress during cooldown (%.0fs remaining)", t.cooldownEnds.Sub(now).Seconds()))
	}
	return filter.Result{}
}
