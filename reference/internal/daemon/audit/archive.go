package audit

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/compress/zstd"

	"grith-conformance/reference/internal/daemon/database"
	"grith-conformance/reference/internal/wire"
)

// An archive holds the records of one UTC day as zstd-compressed JSON lines. It opens with a skippable frame, which
// zstd tools pass over, that names the version of the format.
const (
	archiveSuffix  = ".jsonl.zst"
	archiveVersion = 1
	archiveLabel   = "grith-ref archive "
	skippableFrame = 0x184D2A50
	frameHeaderLen = 8
)

func archiveHeader() []byte {
	label := archiveLabel + strconv.Itoa(archiveVersion)
	header := binary.LittleEndian.AppendUint32(nil, skippableFrame)
	return append(binary.LittleEndian.AppendUint32(header, uint32(len(label))), label...)
}

// checkArchiveHeader looks at the label without consuming it.
func checkArchiveHeader(in *bufio.Reader) error {
	start, _ := in.Peek(frameHeaderLen + len(archiveLabel) + 9) // a short file fails below
	if len(start) < frameHeaderLen || binary.LittleEndian.Uint32(start) != skippableFrame {
		return database.ErrForeign
	}
	label := start[frameHeaderLen:]
	label = label[:min(uint32(len(label)), binary.LittleEndian.Uint32(start[4:]))]
	number, ours := strings.CutPrefix(string(label), archiveLabel)
	version, err := strconv.Atoi(number)
	if !ours || err != nil {
		return database.ErrForeign
	}
	if version > archiveVersion {
		return fmt.Errorf("%w (format %d; this build reads up to %d)", database.ErrNewer, version, archiveVersion)
	}
	return nil
}

func (s *Store) archivePath(day string) string {
	return filepath.Join(s.dir, archiveDir, day+archiveSuffix)
}

// extendArchive adds a compressed frame to a day's archive by replacing the file, so a crash never leaves it torn.
func (s *Store) extendArchive(day string, frame []byte) error {
	path := s.archivePath(day)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	draft, err := os.OpenFile(path+".new", os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if err := copyArchive(draft, path); err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	if _, err := draft.Write(frame); err != nil {
		return err
	}
	return replaceDurably(draft.Name(), path)
}

// copyArchive writes the archive at path to out, or the start of a new one if there is none.
func copyArchive(out io.Writer, path string) error {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		_, err = out.Write(archiveHeader())
		return err
	} else if err != nil {
		return err
	}
	defer file.Close()
	in := bufio.NewReader(file)
	if err := checkArchiveHeader(in); err != nil {
		return err
	}
	_, err = in.WriteTo(out)
	return err
}

// replaceDurably renames draft to path, and returns once both the content and the name are on the disk.
func replaceDurably(draft, path string) error {
	if err := syncPath(draft); err != nil {
		return err
	}
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return syncPath(filepath.Dir(path))
}

func syncPath(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}

// ArchivedDays lists the days that have an archive, as YYYY-MM-DD, the earliest first.
func (s *Store) ArchivedDays() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.dir, archiveDir))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	var days []string
	for _, entry := range entries {
		day, isArchive := strings.CutSuffix(entry.Name(), archiveSuffix)
		if _, err := time.Parse(time.DateOnly, day); isArchive && err == nil {
			days = append(days, day)
		}
	}
	return days, err
}

// ReadArchive hands each record of a day's archive to visit, in the order of the chain. Records numbered above
// boundary are left out: a crash can leave them both archived and in the database.
func (s *Store) ReadArchive(day string, boundary int64, visit func(*wire.Record) error) error {
	file, err := os.Open(s.archivePath(day))
	if err != nil {
		return err
	}
	defer file.Close()
	if err := readArchive(file, boundary, visit); err != nil {
		return fmt.Errorf("%s: %w", file.Name(), err)
	}
	return nil
}

func readArchive(file io.Reader, boundary int64, visit func(*wire.Record) error) error {
	in := bufio.NewReader(file)
	if err := checkArchiveHeader(in); err != nil {
		return err
	}
	plain, err := zstd.NewReader(in, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxMemory(1<<30))
	if err != nil {
		return err
	}
	defer plain.Close()
	lines, last := json.NewDecoder(plain), int64(0)
	for line := 1; ; line++ {
		var r wire.Record
		if err := lines.Decode(&r); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("line %d: %w", line, err)
		}
		if validate(&r) != nil || hashOf(&r) != r.RecordHash {
			return fmt.Errorf("line %d: record %s does not match its hash", line, r.ID)
		}
		// After such a crash the next prune archives the same records again.
		if r.ChainSequence <= last || r.ChainSequence > boundary {
			continue
		}
		last = r.ChainSequence
		if err := visit(&r); err != nil {
			return err
		}
	}
}

func byNewest(a, b wire.Record) int {
	return cmp.Or(b.Timestamp.Compare(a.Timestamp), cmp.Compare(b.ChainSequence, a.ChainSequence))
}

// archived yields the archived records of the days from fromDay on, newest first. It holds one day at a time.
func (s *Store) archived(ctx context.Context, fromDay string) iter.Seq2[wire.Record, error] {
	return func(yield func(wire.Record, error) bool) {
		boundary, _, extentErr := s.Extent(ctx)
		days, err := s.ArchivedDays()
		err = errors.Join(extentErr, err)
		for i := len(days) - 1; err == nil && i >= 0 && days[i] >= fromDay; i-- {
			var records []wire.Record
			err = s.ReadArchive(days[i], boundary, func(r *wire.Record) error {
				if r.RecordType != wire.Activity {
					records = append(records, *r)
				}
				return ctx.Err()
			})
			slices.SortFunc(records, byNewest)
			for j := 0; err == nil && j < len(records); j++ {
				if !yield(records[j], nil) {
					return
				}
			}
		}
		if err != nil {
			yield(wire.Record{}, err)
		}
	}
}

// mergeNewest interleaves two sequences that each run newest first.
func mergeNewest(first, second iter.Seq2[wire.Record, error]) iter.Seq2[wire.Record, error] {
	return func(yield func(wire.Record, error) bool) {
		next, stop := iter.Pull2(second)
		defer stop()
		other, otherErr, more := next()
		for record, err := range first {
			for ; err == nil && more && (otherErr != nil || byNewest(other, record) < 0); other, otherErr, more = next() {
				if !yield(other, otherErr) {
					return
				}
			}
			if !yield(record, err) {
				return
			}
		}
		for more && yield(other, otherErr) {
			other, otherErr, more = next()
		}
	}
}
