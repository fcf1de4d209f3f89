package report

import (
	"encoding/json"
	"fmt"
	"os"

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
	r.File = path
	return &r, nil
}
