package steps

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/steps/jsonmatch"
	"grith-conformance/harness/internal/suite/spec"
)

var jsonSteps = []Definition{
	{"the JSON has {json}", spec.Scoring, "The latest response or stdout matches the pattern.", checkJSON},
	{"the JSON has:", spec.Scoring, "The same, over several lines.", checkJSON},
	{"the JSON does not have {json}", spec.Scoring, "It must still be JSON.", checkJSONLacks},
	{"I remember the JSON at {string} as {string}", spec.Scoring, "By a dotted path such as `items.0.id`, for `${NAME}`.", rememberJSON},
	{"GET {word} eventually has {json}", spec.Daemon, "Asks until the response matches.", awaitJSON},
	{"GET {word} eventually has:", spec.Daemon, "The same, over several lines.", awaitJSON},
}

func parsePattern(text string) (jsonmatch.Value, error) {
	var pattern jsonmatch.Value
	if err := json.Unmarshal([]byte(text), &pattern); err != nil {
		return nil, fmt.Errorf("the step's pattern is not JSON: %w", err)
	}
	return pattern, nil
}

// currentJSON decodes from the first line that opens an object or array, since log lines may come before it.
func (s *Scenario) currentJSON() (jsonmatch.Value, error) {
	if s.latestJSON == nil {
		return nil, errors.New("no command has been run and no request sent")
	}
	whole := s.latestJSON()
	for text, more := whole, true; more; _, text, more = strings.Cut(text, "\n") {
		if strings.HasPrefix(text, "{") || strings.HasPrefix(text, "[") {
			var value jsonmatch.Value
			err := json.NewDecoder(strings.NewReader(text)).Decode(&value)
			return value, err
		}
	}
	return nil, fmt.Errorf("this is not JSON: %q", drive.Excerpt(whole))
}

// compareJSON returns how the current JSON differs from a pattern, apart from any failure to read either.
func (s *Scenario) compareJSON(patternText string) (difference, err error) {
	pattern, err := parsePattern(patternText)
	if err != nil {
		return nil, drive.GiveUp(err)
	}
	actual, err := s.currentJSON()
	if err != nil {
		return nil, err
	}
	return jsonmatch.Match(pattern, actual), nil
}

func checkJSON(s *Scenario, pattern string) error { return errors.Join(s.compareJSON(pattern)) }

func checkJSONLacks(s *Scenario, pattern string) error {
	difference, err := s.compareJSON(pattern)
	if err == nil && difference == nil {
		return errors.New("the JSON has it")
	}
	return err
}

func rememberJSON(s *Scenario, path, name string) error {
	value, err := s.currentJSON()
	if err != nil {
		return err
	}
	if value, err = jsonmatch.At(value, path); err != nil {
		return err
	}
	text, isText := value.(string)
	if !isText {
		text = jsonmatch.Format(value)
	}
	s.remembered[name] = text
	return nil
}

func awaitJSON(s *Scenario, path, pattern string) error {
	return s.eventually(func() error {
		if err := s.request(http.MethodGet, path, ""); err != nil {
			return err
		}
		return errors.Join(s.compareJSON(pattern))
	})
}
