package reputation

import (
	"encoding/json"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
)

const (
	leastCount    = 0.5
	greatestCount = 10000

	heaviestApproval = 1.5
	heaviestDenial   = 5.0
)

// Outcome is a reviewer's answer and its weight, such as "approved:1.0".
type Outcome string

// The outcomes of a review.
const (
	Approved         Outcome = "approved:1.0"
	ApprovedAndSaved Outcome = "approved:1.5"
	DeniedAndStopped Outcome = "denied:5.0"
)

// Denied is the outcome of a plain denial, whose weight is reputation.deny_weight.
func Denied(weight float64) Outcome {
	return Outcome("denied:" + strconv.FormatFloat(weight, 'f', -1, 64))
}

var errOutcome = errors.New("invalid outcome format")

// Weights gives what the outcome adds to an entry's successes and failures.
func (o Outcome) Weights() (alpha, beta float64, err error) {
	answer, number, _ := strings.Cut(string(o), ":")
	weight, err := strconv.ParseFloat(number, 64)
	switch {
	case err != nil || math.IsNaN(weight) || math.IsInf(weight, 0):
	case answer == "approved":
		return min(max(weight, 0), heaviestApproval), 0, nil
	case answer == "denied":
		return 0, min(max(weight, 0), heaviestDenial), nil
	}
	return 0, 0, errOutcome
}

// Entry is a Beta distribution over whether a person would approve: Alpha counts for, Beta against.
type Entry struct {
	Alpha       float64   `json:"alpha"`
	Beta        float64   `json:"beta"`
	LastUpdated time.Time `json:"last_updated"`
}

// With is the entry with more evidence for and against.
func (e Entry) With(alpha, beta float64) Entry {
	return Entry{Alpha: clamp(e.Alpha + alpha), Beta: clamp(e.Beta + beta), LastUpdated: e.LastUpdated}
}

// Trust is the chance of approval.
func (e Entry) Trust() float64 { return e.Alpha / (e.Alpha + e.Beta) }

// Observations is the weight of evidence, the prior included. It is rounded to a tenth, or eight answers would have
// decayed to fewer than eight a moment after the last.
func (e Entry) Observations() float64 { return math.Round(10*(e.Alpha+e.Beta)) / 10 }

// At is the entry as it will be at a later time, having decayed by lambda each hour.
func (e Entry) At(later time.Time, lambda float64) Entry {
	if !later.After(e.LastUpdated) {
		return e
	}
	factor := math.Pow(lambda, later.Sub(e.LastUpdated).Hours())
	return Entry{Alpha: clamp(e.Alpha * factor), Beta: clamp(e.Beta * factor), LastUpdated: later}
}

func clamp(count float64) float64 { return min(max(count, leastCount), greatestCount) }

// Merge keeps the greater counts of two records of one key, compared at the same moment so that an old record cannot
// undo the decay.
func Merge(a, b Entry, lambda float64) Entry {
	a, b = a.At(b.LastUpdated, lambda), b.At(a.LastUpdated, lambda)
	return Entry{Alpha: max(a.Alpha, b.Alpha), Beta: max(a.Beta, b.Beta), LastUpdated: a.LastUpdated}
}

// Observation is one answer, for every class that its call belongs to.
type Observation struct {
	Keys    []Key   `json:"keys"`
	Outcome Outcome `json:"outcome"`
}

// Dump is the answer of GET /api/reputation/table.
type Dump struct {
	Count int `json:"entries"`
	// TableJSON is the JSON of a dumpedTable, as a string.
	TableJSON string `json:"table_json"`
}

type dumpedTable struct {
	Entries map[string]Entry `json:"entries"`
}

// NewDump packs a table.
func NewDump(entries map[string]Entry) (Dump, error) {
	text, err := json.Marshal(dumpedTable{entries})
	return Dump{Count: len(entries), TableJSON: string(text)}, err
}

// Entries unpacks the table.
func (d Dump) Entries() (map[string]Entry, error) {
	var table dumpedTable
	err := json.Unmarshal([]byte(d.TableJSON), &table)
	return table.Entries, err
}

// ResetRequest is the body of POST /api/reputation/reset. With no profile it resets everything.
type ResetRequest struct {
	Profile *string `json:"profile"`
}
