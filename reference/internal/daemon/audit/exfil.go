package audit

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/spec/tables"
)

const (
	exfilSample     = 500
	topDestinations = 10
)

// exfilStats sums up the recent attempts to send data out that were stopped or held.
type exfilStats struct {
	Blocked      int                `json:"total_blocked"`
	Queued       int                `json:"total_queued"`
	Redacted     int                `json:"total_redacted"`
	ByProtocol   map[string]int     `json:"by_protocol"`
	Destinations []destinationCount `json:"top_blocked_destinations"`
}

type destinationCount struct {
	Domain string `json:"domain"`
	Count  int    `json:"count"`
}

func (s *Store) exfilStats(ctx context.Context) (exfilStats, error) {
	stats := exfilStats{ByProtocol: map[string]int{}, Destinations: []destinationCount{}}
	domains := map[string]int{}
	for r, err := range s.Newest(ctx, Selector{Include: FullOnly}, exfilSample, 0) {
		if err != nil {
			return stats, err
		}
		if r.ProxyAction == scoring.Allow || !matched(&r, "egress", "dlp", "canary", "containment") {
			continue
		}
		if r.ProxyAction == scoring.Deny {
			stats.Blocked++
		} else {
			stats.Queued++
		}
		if matched(&r, "dlp") {
			stats.Redacted++
		}
		stats.ByProtocol[protocolOf(r.CallKind())]++
		if domain := domainIn(r.ArgumentsSummary); domain != "" {
			domains[domain]++
		}
	}
	for domain, count := range domains {
		stats.Destinations = append(stats.Destinations, destinationCount{domain, count})
	}
	slices.SortFunc(stats.Destinations, func(a, b destinationCount) int {
		return cmp.Or(cmp.Compare(b.Count, a.Count), cmp.Compare(a.Domain, b.Domain))
	})
	stats.Destinations = stats.Destinations[:min(len(stats.Destinations), topDestinations)]
	return stats, nil
}

// matched reports whether a filter with one of the words in its name fired. It cannot ask the filters: a record may come
// from another implementation, which spells their names in its own way.
func matched(r *wire.Record, words ...string) bool {
	return slices.ContainsFunc(r.FilterResults, func(result wire.FilterResult) bool {
		return result.Matched && slices.ContainsFunc(words, func(word string) bool { return strings.Contains(result.FilterName, word) })
	})
}

var protocols = tables.Rows[struct{ Type, Protocol string }]("audit-protocols")

func protocolOf(callKind string) string {
	for _, row := range protocols() {
		if row.Type == callKind {
			return row.Protocol
		}
	}
	return "other"
}

// domainIn returns the host of the first URL in text.
func domainIn(text string) string {
	_, rest, _ := strings.Cut(text, "://")
	if end := strings.IndexAny(rest, `/: "`); end >= 0 {
		return rest[:end]
	}
	return rest
}
