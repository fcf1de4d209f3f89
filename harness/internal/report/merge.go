package report

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
)

// Merge joins the reports that are disjoint shards of one run, and leaves every other as it is, in the order first seen.
// Reports that judge one scenario twice come from separate runs, perhaps of two builds that look alike. None of those is
// merged, since nothing tells which shard belongs to which run.
func Merge(reports []*Report) ([]*Report, error) {
	var alike [][]*Report
	for _, r := range reports {
		if r.Harness.FeaturesDigest != reports[0].Harness.FeaturesDigest {
			return nil, errors.New("the reports come from different features, and cannot be compared")
		}
		if one, other := reports[0].Harness.GrithVersion, r.Harness.GrithVersion; one != other {
			return nil, fmt.Errorf("the reports judge different releases, grith %s and %s, and cannot be merged or compared", one, other)
		}
		switch index := slices.IndexFunc(alike, func(group []*Report) bool { return reflect.DeepEqual(group[0].build(), r.build()) }); {
		case index < 0:
			alike = append(alike, []*Report{r})
		case !slices.ContainsFunc(alike[index], r.isCopyOf):
			alike[index] = append(alike[index], r)
		}
	}
	var merged []*Report
	for _, group := range alike {
		if disjoint(group) {
			for _, shard := range group[1:] {
				group[0].absorb(shard)
			}
			group = group[:1]
		}
		merged = append(merged, group...)
	}
	for _, r := range merged {
		r.Conclude()
	}
	return merged, nil
}

// build is what two shards must share. The place of a program is part of that only if it is a script with no name, so that
// shards from machines with different folders still merge.
func (r *Report) build() Implementation {
	build := r.Implementation
	if !build.Script || build.Name != "" {
		build.Path, build.Expose = "", nil
	}
	return build
}

func (r *Report) isCopyOf(other *Report) bool {
	return r.Started.Equal(other.Started) && reflect.DeepEqual(r.Results, other.Results)
}

func disjoint(reports []*Report) bool {
	judged := map[string]bool{}
	for _, r := range reports {
		for _, result := range r.Results {
			if judged[result.ID] {
				return false
			}
			judged[result.ID] = true
		}
	}
	return true
}

func (r *Report) absorb(shard *Report) {
	r.Results = append(r.Results, shard.Results...)
	for _, broken := range shard.Prerequisites {
		if !slices.ContainsFunc(r.Prerequisites, func(known Result) bool { return known.ID == broken.ID }) {
			r.Prerequisites = append(r.Prerequisites, broken)
		}
	}
	r.Seconds += shard.Seconds
	r.Interrupted = r.Interrupted || shard.Interrupted
	r.Machine.Isolated = r.Machine.Isolated && shard.Machine.Isolated
	r.Problems = slices.Compact(slices.Sorted(slices.Values(append(r.Problems, shard.Problems...))))
}

// Labels names each report for its column. Where two would have one name, each also shows its file.
func Labels(reports []*Report) []string {
	names := make([]string, len(reports))
	uses := map[string]int{}
	for i, r := range reports {
		names[i] = cmp.Or(r.Implementation.Name, filepath.Base(r.Implementation.Path))
		uses[names[i]]++
	}
	for i, r := range reports {
		if uses[names[i]] > 1 {
			names[i] = fmt.Sprintf("%s (%s)", names[i], r.File)
		}
		names[i] = Plain(names[i])
	}
	return names
}
