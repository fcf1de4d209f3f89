package steps

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/harness/internal/steps/jsonmatch"
	"grith-conformance/harness/internal/suite/spec"
)

var tomlSteps = []Definition{
	{"the printed TOML has {command}", spec.Scoring, "Stdout gives each of these keys this value, in whatever layout.", checkPrintedTOML},
	{"the printed TOML has:", spec.Scoring, "The same, over several lines.", checkPrintedTOML},
	{"the file {string} has the TOML {command}", spec.Scoring, "The same, for a file.", checkTOMLFile},
}

// checkPrintedTOML reads from the first table on, since log lines may come before it.
func checkPrintedTOML(s *Scenario, want string) error {
	if s.command == nil {
		return errNoCommand
	}
	_, tables, found := strings.Cut("\n"+s.command.Stdout(), "\n[")
	if !found {
		return errors.New("stdout holds no TOML table")
	}
	return compareTOML(want, "["+tables)
}

func checkTOMLFile(s *Scenario, path, want string) error {
	content, err := os.ReadFile(s.World.Abs(path))
	if err != nil {
		return err
	}
	return compareTOML(want, string(content))
}

func compareTOML(wanted, actual string) error {
	pattern, err := tomlAsJSON(wanted)
	if err != nil {
		return fmt.Errorf("the step's pattern is not TOML: %w", err)
	}
	value, err := tomlAsJSON(actual)
	if err != nil {
		return fmt.Errorf("this is not TOML: %w", err)
	}
	return jsonmatch.Match(pattern, value)
}

func tomlAsJSON(text string) (value jsonmatch.Value, err error) {
	if err := toml.Unmarshal([]byte(text), &value); err != nil {
		return nil, err
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	return parsePattern(string(encoded))
}
