package report

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"grith-conformance/harness/internal/textfile"
)

// JSON writes the report in the form that Read reads.
func (r *Report) JSON() ([]byte, error) {
	content, err := json.MarshalIndent(r, "", " ")
	return append(content, '\n'), err
}

// Read opens a JSON report.
func Read(path string) (*Report, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var r Report
	err = json.NewDecoder(textfile.Decode(file)).Decode(&r)
	switch {
	case r.Format > FormatVersion:
		return nil, fmt.Errorf("%s: report format %d; this release reads up to %d", path, r.Format, FormatVersion)
	case err != nil:
		return nil, fmt.Errorf("%s: not a JSON report: %w", path, err)
	case r.Format < 1:
		return nil, fmt.Errorf("%s: not a JSON report: it has no format", path)
	}
	return &r, nil
}

// Merge joins the shards of each implementation, and returns one report for each, in the order first seen.
func Merge(reports []*Report) ([]*Report, error) {
	var merged []*Report
	for _, r := range reports {
		if r.Harness.FeaturesDigest != reports[0].Harness.FeaturesDigest {
			return nil, errors.New("the reports come from different features, and cannot be compared")
		}
		if index := slices.IndexFunc(merged, r.sameImplementation); index >= 0 {
			merged[index].absorb(r)
		} else {
			merged = append(merged, r)
		}
	}
	for _, r := range merged {
		r.Conclude()
	}
	return merged, nil
}

func (r *Report) sameImplementation(other *Report) bool {
	return r.Implementation.SHA256 == other.Implementation.SHA256 && slices.Equal(r.Implementation.Args, other.Implementation.Args)
}

// absorb adds a shard. Of two results for one scenario, a failure outranks a pass, and a pass a skip.
func (r *Report) absorb(shard *Report) {
	rank := map[Status]int{Skipped: 0, Passed: 1, Failed: 2}
	positions := map[string]int{}
	for i, result := range r.Results {
		positions[result.ID] = i
	}
	for _, result := range shard.Results {
		if i, seen := positions[result.ID]; !seen {
			r.Results = append(r.Results, result)
		} else if rank[result.Status] > rank[r.Results[i].Status] {
			r.Results[i] = result
		}
	}
	r.Seconds += shard.Seconds
	r.Interrupted = r.Interrupted || shard.Interrupted
	r.Machine.Isolated = r.Machine.Isolated && shard.Machine.Isolated
	r.Problems = slices.Compact(slices.Sorted(slices.Values(append(r.Problems, shard.Problems...))))
}
