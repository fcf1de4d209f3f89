// Package egressrate is filter 18, egress-rate: it scores a session whose outbound calls are many, widely spread, or
// hard on the heels of many reads.
package egressrate

import (
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/config"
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

// traffic is what one session has lately done.
type traffic struct {
	reads, sends history.Events
	// The rest count only calls to hosts that are not trusted.
	counted      history.Events
	hosts        history.Distinct[string]
	ports        history.Distinct[uint16]
	refused      history.Distinct[endpoint]
	cooldownEnds time.Time
}

type endpoint struct {
	host string
	port uint16
}

// Monitor is the filter.
type Monitor struct {
	trust    destination.Trust
	settings config.EgressRate
	traffic  history.Slot[traffic]
}

// New returns the filter, which keeps each session's traffic in store. settings count only in a release that has them.
func New(trust destination.Trust, settings config.EgressRate, store *history.Store) *Monitor {
	return &Monitor{trust: trust, settings: settings, traffic: history.NewSlot[traffic](store)}
}

func (m *Monitor) limits() config.EgressRate {
	if tables.ReportedOutcomes.InForce() {
		return m.settings
	}
	return fixedLimits()
}

var fixedLimits = sync.OnceValue(func() config.EgressRate {
	whole := func(name string) int { return int(limit(name)) }
	return config.EgressRate{
		SpikeSeconds: whole("spike_seconds"), SpikeReads: whole("spike_reads"), SpikeSends: whole("spike_sends"),
		BurstSeconds: whole("burst_seconds"), BurstCalls: whole("burst_calls"), CooldownSeconds: whole("cooldown_seconds"),
		HostsPerMinute: whole("hosts_per_minute"), PortsPerMinute: whole("ports_per_minute"), CallsPerMinute: whole("calls_per_minute"),
	}
})

func isSend(ctx *call.Context) bool { return ctx.Call.IsOutbound() && !ctx.OnControlSocket() }

// Evaluate scores an outbound call as if it had run. Until outcomes are reported, it also takes every call to have run.
func (m *Monitor) Evaluate(ctx *call.Context) (result filter.Result) {
	if isSend(ctx) {
		target, counts := m.endpointOf(ctx)
		m.traffic.Update(history.Session(ctx.Scope()), func(t *traffic, now time.Time) { result = t.judge(m.limits(), target, counts, now) })
	}
	if !tables.ReportedOutcomes.InForce() {
		m.Observe(ctx, call.Executed, 0)
	}
	return result
}

// Observe counts a call that was made some time ago, according to its fate.
func (m *Monitor) Observe(ctx *call.Context, fate call.Fate, age time.Duration) {
	key := history.Session(ctx.Scope())
	switch {
	case ctx.Call.Type == call.FileRead && fate.Ran():
		m.traffic.Update(key, func(t *traffic, now time.Time) { t.reads.Insert(now.Add(-age), m.memory()) })
	case isSend(ctx):
		target, counts := m.endpointOf(ctx)
		m.traffic.Update(key, func(t *traffic, now time.Time) {
			at := now.Add(-age)
			if fate != call.KernelRefused {
				t.sends.Insert(at, m.memory())
			}
			if counts && fate.Ran() {
				t.counted.Insert(at, m.memory())
				t.hosts.Add(target.host, at)
				if target.port != 0 {
					t.ports.Add(target.port, at)
				}
			} else if counts {
				t.refused.Add(target, at)
			}
			t.coolDown(m.limits(), counts && fate.Ran(), at)
		})
	}
}

// memory is the longest window over which events are counted.
func (m *Monitor) memory() time.Duration {
	limits := m.limits()
	return max(time.Minute, seconds(limits.SpikeSeconds), seconds(limits.BurstSeconds))
}

// coolDown starts the cooldown after a call during a burst. With reported outcomes, only a call that added to the burst
// does, and none renews it.
func (t *traffic) coolDown(limits config.EgressRate, added bool, at time.Time) {
	may := !tables.ReportedOutcomes.InForce() || added && !at.Before(t.cooldownEnds)
	if may && t.counted.Within(seconds(limits.BurstSeconds), at) >= limits.BurstCalls {
		t.cooldownEnds = at.Add(seconds(limits.CooldownSeconds))
	}
}

func seconds(n int) time.Duration { return history.Seconds(float64(n)) }

func (m *Monitor) endpointOf(ctx *call.Context) (_ endpoint, counts bool) {
	target, counts := m.untrustedTarget(ctx)
	// The copy keeps a host from pinning the whole URL that it was cut from.
	return endpoint{strings.Clone(target.Host[:min(len(target.Host), longestHost)]), target.Port}, counts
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

// judge returns the highest of the rules that would hold after one more call, and the first of equals.
func (t *traffic) judge(limits config.EgressRate, target endpoint, counts bool, now time.Time) (best filter.Result) {
	reads, sends := t.reads.Within(seconds(limits.SpikeSeconds), now), t.sends.Within(seconds(limits.SpikeSeconds), now)+1
	inBurst, inMinute := t.counted.Within(seconds(limits.BurstSeconds), now), t.counted.Within(time.Minute, now)
	hosts, ports, refused := t.hosts.Count(now), t.ports.Count(now), t.refused.Count(now)
	if counts {
		inBurst, inMinute, hosts = inBurst+1, inMinute+1, t.hosts.CountWith(target.host, now)
		if target.port != 0 {
			ports = t.ports.CountWith(target.port, now)
		}
	}
	fire := func(finding filter.Finding, values ...string) {
		if finding.Score > best.Score {
			best = finding.Result(values...)
		}
	}
	text := strconv.Itoa
	if reads >= limits.SpikeReads && sends >= limits.SpikeSends {
		fire(rule("read-then-send-spike"), "reads", text(reads), "sends", text(sends), "spike_seconds", text(limits.SpikeSeconds))
	}
	if inBurst >= limits.BurstCalls {
		fire(rule("egress-burst"), "in_burst", text(inBurst), "burst_seconds", text(limits.BurstSeconds), "burst_calls", text(limits.BurstCalls))
	}
	if hosts > limits.HostsPerMinute {
		fire(rule("egress-dest-spread"), "hosts", text(hosts), "hosts_per_minute", text(limits.HostsPerMinute))
	}
	if ports > limits.PortsPerMinute {
		fire(rule("egress-port-spread"), "ports", text(ports), "ports_per_minute", text(limits.PortsPerMinute))
	}
	if inMinute > limits.CallsPerMinute {
		fire(rule("egress-rate-exceeded"), "in_minute", text(inMinute), "calls_per_minute", text(limits.CallsPerMinute))
	}
	if refused > 0 && refused >= limits.RefusedWarning {
		many := rule("egress-blocked-spread").Scoring(limits.RefusedScore)
		many.Severity = filter.Warning
		fire(many, "refused", text(refused))
	} else if refused > 0 && refused >= limits.RefusedNotice {
		fire(rule("egress-blocked-spread"), "refused", text(refused))
	}
	if now.Before(t.cooldownEnds) {
		fire(rule("egress-cooldown"), "seconds", fmt.Sprintf("%.0f", t.cooldownEnds.Sub(now).Seconds()))
	}
	return best
}
