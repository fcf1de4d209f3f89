package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"grith-conformance/harness/internal/textfile"
)

// File is a case and where it is kept.
type File struct {
	// Name is the path within the folder.
	Name string
	Case
}

// Load reads every golden in a folder, which users know as label, and in those below it.
func Load(folder fs.FS, label string) ([]File, error) {
	var files []File
	var problems []error
	walkErr := fs.WalkDir(folder, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.EqualFold(filepath.Ext(name), Extension) {
			return err
		}
		text, err := textfile.ReadFS(folder, name)
		if err != nil {
			return err
		}
		c, err := Parse(filepath.Join(label, name), text)
		files, problems = append(files, File{name, c}), append(problems, err)
		return nil
	})
	if walkErr != nil {
		return nil, fmt.Errorf("%s: %w", label, walkErr)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no %s file", label, Extension)
	}
	return files, errors.Join(problems...)
}

// Save writes the golden whole or not at all.
func (f File) Save(dir string) error {
	path := filepath.Join(dir, f.Name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := os.WriteFile(path+".new", f.Format(), 0o644); err != nil {
		return err
	}
	return os.Rename(path+".new", path)
}
