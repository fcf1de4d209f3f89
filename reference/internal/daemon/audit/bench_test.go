package audit

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/wire"
)

var benchmarkRows = flag.Int("rows", 1_000_000, "records in the log of BenchmarkLargeLog")

func BenchmarkOpenFresh(b *testing.B) {
	measure(b, "and-close", func() error { return openAndClose(b.TempDir()) })
}

func openAndClose(dir string) error {
	s, err := Open(dir, 0)
	if err != nil {
		return err
	}
	return s.Close()
}

func BenchmarkAppend(b *testing.B) {
	for _, batch := range []struct {
		name string
		size int
	}{{"single", 1}, {"batch", wire.MaxBatch}} {
		b.Run(batch.name, func(b *testing.B) {
			s := openIn(b, b.TempDir())
			for b.Loop() {
				b.StopTimer()
				records := scored(batch.size, time.Now())
				b.StartTimer()
				require.NoError(b, s.Append(records))
			}
			b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*batch.size), "µs/record")
		})
	}
}

// BenchmarkLargeLog times what a user waits for on a log of a month, and reports the most heap that each took.
func BenchmarkLargeLog(b *testing.B) {
	const month = 30 * 24 * time.Hour
	dir, ctx := b.TempDir(), b.Context()
	s := openIn(b, dir)
	start, began := time.Now().Add(-month), processorTime(b)
	for written := 0; written < *benchmarkRows; written += wire.MaxBatch {
		at := start.Add(month / time.Duration(*benchmarkRows) * time.Duration(written))
		require.NoError(b, s.Append(scored(min(wire.MaxBatch, *benchmarkRows-written), at)))
	}
	require.NoError(b, s.Close())
	file, err := os.Stat(s.Path())
	require.NoError(b, err)
	fmt.Printf("%d records: each takes %d bytes on disk, and %v of processor time to make and append\n",
		*benchmarkRows, file.Size()/int64(*benchmarkRows), (processorTime(b)-began)/time.Duration(*benchmarkRows))

	measure(b, "start-up", func() error { return openAndClose(dir) })
	s = openIn(b, dir)
	measure(b, "page-with-total", func() error {
		_, listErr := database.Collect(s.Newest(ctx, Selector{Include: FullOnly}, 100, 0))
		_, countErr := s.Count(ctx, FullOnly, time.Time{})
		return errors.Join(s.Check(ctx), listErr, countErr)
	})
	measure(b, "summary-of-a-week", func() error {
		_, err := s.Count(ctx, FullOnly, time.Now().AddDate(0, 0, -7))
		return err
	})
	measure(b, "search-with-no-match", func() error {
		_, err := s.Last(ctx, Selector{Text: "absent", After: int64(*benchmarkRows - searchStretch)}, 50)
		return err
	})
	measure(b, "export-100000", func() error {
		return wideTable.Write(io.Discard, s.Newest(ctx, Selector{Include: FullOnly}, 100_000, 0))
	})
	measure(b, "verify-all", func() error {
		_, err := s.Verify(ctx)
		return err
	})
}

func measure(b *testing.B, name string, work func() error) {
	b.Run(name, func(b *testing.B) {
		var peak atomic.Uint64
		sample := func() {
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			peak.Store(max(peak.Load(), memory.HeapInuse))
		}
		ctx := b.Context()
		go func() {
			for ticks := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-ticks {
				sample()
			}
		}()
		began := processorTime(b)
		for b.Loop() {
			require.NoError(b, work())
		}
		b.ReportMetric((processorTime(b)-began).Seconds()*1000/float64(b.N), "cpu-ms/op")
		sample()
		b.ReportMetric(float64(peak.Load())/(1<<20), "peak-heap-MiB")
	})
}

// processorTime is what this process has used so far. Unlike the clock, it is little affected by a busy machine.
func processorTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	require.NoError(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
