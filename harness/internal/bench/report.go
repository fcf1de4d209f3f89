package bench

import (
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// FormatVersion is the version of a Report's JSON.
const FormatVersion = 1

// Report is a whole run.
type Report struct {
	Version        int      `json:"version"`
	Implementation string   `json:"implementation"`
	Machine        string   `json:"machine"`
	Quick          bool     `json:"quick"`
	Results        []Result `json:"results"`
}

// Result is what came of one measurement.
type Result struct {
	Name  string `json:"name"`
	Title string `json:"title"`
	Findings
	// Error says why the measurement failed.
	Error string `json:"error,omitempty"`
}

// Findings are the figures of one measurement, or the reason why it was skipped.
type Findings struct {
	Figures []Figure `json:"figures,omitempty"`
	Goals   []Goal   `json:"targets,omitempty"`
	Skipped string   `json:"skipped,omitempty"`
}

// The units of a Figure.
const (
	microseconds = "µs"
	megabytes    = "MB"
	times        = "×"
	opens        = "opens"
)

// Figure is one measured value.
type Figure struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Unit  string  `json:"unit"`
}

// Goal is a figure with a limit: the most that it should be, or with AtLeast the least.
type Goal struct {
	Figure
	Limit   float64 `json:"limit"`
	AtLeast bool    `json:"at_least,omitempty"`
}

func lasting(name string, d time.Duration) Figure {
	return Figure{name, float64(d) / float64(time.Microsecond), microseconds}
}

func ratioAtMost(name string, part, whole time.Duration, limit float64) Goal {
	return Goal{Figure: Figure{name, float64(part) / float64(max(whole, 1)), times}, Limit: limit}
}

func ratioAtLeast(name string, part, whole time.Duration, limit float64) Goal {
	goal := ratioAtMost(name, part, whole, limit)
	goal.AtLeast = true
	return goal
}

// verdict says whether the goal is met, and what it is.
func (g Goal) verdict() string {
	word, bound, met := "missed", "at most", g.Value <= g.Limit
	if g.AtLeast {
		bound, met = "at least", g.Value >= g.Limit
	}
	if met {
		word = "met"
	}
	return fmt.Sprintf("%s: %s %g %s", word, bound, g.Limit, g.Unit)
}

func (f Figure) String() string {
	value, unit := f.Value, f.Unit
	switch {
	case unit == microseconds && value >= 1e6:
		value, unit = value/1e6, "s"
	case unit == microseconds && value >= 1e3:
		value, unit = value/1e3, "ms"
	case unit == opens:
		return fmt.Sprintf("  %-28s%8.0f %s", f.Name, value, unit)
	}
	return fmt.Sprintf("  %-28s%8.2f %-2s", f.Name, value, unit)
}

func (r Result) String() string {
	lines := []string{r.Name + ": " + r.Title}
	for _, figure := range r.Figures {
		lines = append(lines, strings.TrimRight(figure.String(), " "))
	}
	for _, goal := range r.Goals {
		lines = append(lines, goal.String()+"  "+goal.verdict())
	}
	if r.Skipped != "" {
		lines = append(lines, "  skipped: "+r.Skipped)
	}
	if r.Error != "" {
		lines = append(lines, "  failed: "+r.Error)
	}
	return strings.Join(lines, "\n")
}

// Machine describes the processor and the kernel.
func Machine() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo") // on arm64 it names no model
	if _, rest, named := strings.Cut(string(info), "model name\t: "); named {
		processor, _, _ = strings.Cut(rest, "\n")
	}
	var system unix.Utsname
	_ = unix.Uname(&system)
	return fmt.Sprintf("%s, %d cores, Linux %s", processor, runtime.NumCPU(), unix.ByteSliceToString(system.Release[:]))
}
