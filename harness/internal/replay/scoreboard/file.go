package scoreboard

import (
	"encoding/json"
	"fmt"
	"os"

	"grith-conformance/harness/internal/replay/scorecard"
	"grith-conformance/harness/internal/textfile"
)

// bundle is the file that holds the scorecards of several traces.
type bundle struct {
	Version int              `json:"scorecard_version"`
	Cards   []scorecard.Card `json:"scorecards"`
}

// JSON writes one scorecard as itself, and several as a bundle.
func JSON(cards []scorecard.Card) ([]byte, error) {
	if len(cards) == 1 {
		return json.MarshalIndent(cards[0], "", "  ")
	}
	return json.MarshalIndent(bundle{scorecard.Version, cards}, "", "  ")
}

func decode[T any](path string) (value T, err error) {
	file, err := os.Open(path)
	if err != nil {
		return value, err
	}
	defer file.Close()
	if err := json.NewDecoder(textfile.Decode(file)).Decode(&value); err != nil {
		return value, fmt.Errorf("%s: not a scorecard: %w", path, err)
	}
	return value, nil
}

// versionOf is 0 for a file that holds no scorecard. The version is read alone, as a newer file may have any shape.
func versionOf(path string) (int, error) {
	versioned, err := decode[struct {
		Version int `json:"scorecard_version"`
	}](path)
	return versioned.Version, err
}

// HoldsScorecards tells a file that `replay --json` wrote from any other.
func HoldsScorecards(path string) bool {
	version, err := versionOf(path)
	return err == nil && version > 0
}

func readCards(path string) ([]scorecard.Card, error) {
	switch version, err := versionOf(path); {
	case err != nil:
		return nil, err
	case version < 1:
		return nil, fmt.Errorf("%s: not a scorecard, so it cannot be set beside one", path)
	case version > scorecard.Version:
		return nil, fmt.Errorf("%s: scorecard version %d; this release reads up to %d", path, version, scorecard.Version)
	}
	content, err := decode[struct {
		scorecard.Card
		Cards []scorecard.Card `json:"scorecards"`
	}](path)
	if err != nil {
		return nil, err
	}
	if len(content.Cards) == 0 {
		content.Cards = []scorecard.Card{content.Card}
	}
	for _, card := range content.Cards {
		if card.Operations.Total() < 1 {
			return nil, fmt.Errorf("%s: a scorecard counts no step", path)
		}
	}
	return content.Cards, nil
}
