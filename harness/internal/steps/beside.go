package steps

import (
	"fmt"
	"io"
	"path"
	"strings"

	"grith-conformance/harness/internal/steps/phrase"
	"grith-conformance/harness/internal/suite"
)

// largestAttached bounds a file beside a feature, which travels into the world with its scenario.
const largestAttached = 64 << 20

const ruleFileBeside = "the rule file {string}"

// attach reads the file that a step names, if it lies beside the feature: a world sees none of the user's folders.
func attach(scenario *suite.Scenario, step *suite.Step) error {
	required := step.Phrase == ruleFileBeside
	if !required && !strings.HasPrefix(step.Phrase, "the trace {string}") {
		return nil
	}
	pattern := phrase.Compile(step.Phrase)
	name := pattern.Unquote(0, pattern.FindStringSubmatch(step.Text)[1])
	if path.IsAbs(name) && required {
		return fmt.Errorf("name %s relative to the feature", name)
	}
	file, err := scenario.Beside(name)
	if err != nil && !required {
		return nil //nolint:nilerr // the trace may be built in, or written by an earlier step
	} else if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err == nil && info.IsDir() && !required {
		return nil
	}
	content, err := io.ReadAll(io.LimitReader(file, largestAttached+1))
	if len(content) > largestAttached {
		return fmt.Errorf("%s is larger than the limit of %d MiB", name, largestAttached>>20)
	}
	if scenario.Attached == nil {
		scenario.Attached = map[string][]byte{}
	}
	scenario.Attached[name] = content
	return err
}
