package learned

import (
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"os"
	"time"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/internal/tomlsource"
	"grith-conformance/reference/internal/plumbing/atomicfile"
	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/reference/internal/wire/reputation"
)

const (
	fileVersion = 1
	// maxFileMiB is twice what MaxEntries of the longest keys could take.
	maxFileMiB = 128
)

// tableFile is upstream's schema, plus a version that upstream ignores. A file without one is version 1.
type tableFile struct {
	Version int                  `toml:"version"`
	Entries map[string]fileEntry `toml:"entries"`
}

type fileEntry struct {
	Alpha       float64 `toml:"alpha"`
	Beta        float64 `toml:"beta"`
	LastUpdated stamp   `toml:"last_updated"`
}

// stamp is written as a string, as upstream writes it, where a time.Time would be a TOML date.
type stamp struct{ time.Time }

// read loads the file. A damaged one is set aside, not overwritten; one from a newer version is an error.
func read(path string) (map[string]reputation.Entry, error) {
	entries := map[string]reputation.Entry{}
	text, err := textfile.Read(path, maxFileMiB)
	if errors.Is(err, fs.ErrNotExist) {
		return entries, nil
	} else if err != nil {
		return nil, err
	}
	var file tableFile
	damage := toml.Unmarshal(text, &file)
	if file.Version > fileVersion {
		return nil, fmt.Errorf("%s has version %d, and this program reads version %d", path, file.Version, fileVersion)
	}
	if damage != nil {
		return entries, setAside(path, damage)
	}
	for key, entry := range file.Entries {
		if entry.Alpha >= 0 && entry.Beta >= 0 { // false for NaN too
			entries[key] = reputation.Entry{LastUpdated: entry.LastUpdated.Time}.With(entry.Alpha, entry.Beta)
		}
	}
	return entries, nil
}

func setAside(path string, damage error) error {
	kept := path + ".damaged-" + time.Now().UTC().Format("20060102T150405Z")
	slog.Warn("the reputation table is damaged and starts empty", "cause", tomlsource.Locate(path, damage), "kept", kept)
	return os.Rename(path, kept)
}

// Flush saves the table if it has changed.
func (t *Table) Flush() error {
	t.mu.Lock()
	unsaved := t.unsaved
	t.mu.Unlock()
	if !unsaved {
		return nil
	}
	return t.Save()
}

// Save merges the table with its file, which another process may have written.
func (t *Table) Save() error {
	_, err := t.rewrite(func(string) bool { return false })
	return err
}

// Reset forgets one profile's entries, or all of them for a nil profile, in the file too. It returns their number.
func (t *Table) Reset(profile *string) (int, error) {
	return t.rewrite(func(key string) bool { return profile == nil || reputation.InProfile(key, *profile) })
}

func (t *Table) rewrite(forget func(key string) bool) (forgotten int, err error) {
	defer atomicfile.Lock(t.path)()
	saved, err := read(t.path)
	if err != nil {
		return 0, err
	}
	file, forgotten := t.absorb(saved, forget)
	text, err := toml.Marshal(file)
	if err == nil {
		err = atomicfile.Write(t.path, text)
	}
	if err != nil {
		t.mu.Lock()
		t.unsaved = true
		t.mu.Unlock()
	}
	return forgotten, err
}

// absorb is the part of a rewrite that holds the table, so that no review waits for the disk.
func (t *Table) absorb(saved map[string]reputation.Entry, forget func(key string) bool) (file tableFile, forgotten int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for key, entry := range saved {
		if own, known := t.entries[key]; known {
			entry = reputation.Merge(own, entry, t.settings.DecayLambda)
		}
		t.entries[key] = entry
	}
	before := len(t.entries)
	maps.DeleteFunc(t.entries, func(key string, _ reputation.Entry) bool { return forget(key) })
	forgotten = before - len(t.entries)
	t.trim()
	t.unsaved = false

	file = tableFile{Version: fileVersion, Entries: make(map[string]fileEntry, len(t.entries))}
	for key, entry := range t.entries {
		file.Entries[key] = fileEntry{entry.Alpha, entry.Beta, stamp{entry.LastUpdated.UTC()}}
	}
	return file, forgotten
}
