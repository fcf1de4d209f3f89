package suite

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	gherkin "github.com/cucumber/gherkin/go/v42"
	messages "github.com/cucumber/messages/go/v34"

	"grith-conformance/harness/internal/suite/spec"
	"grith-conformance/harness/internal/textfile"
)

// taggedScenario is a scenario whose tags have yet to be read.
type taggedScenario struct {
	Scenario
	tags []string
	// tableRow is the row of a spec table that gave this example, if one did.
	tableRow *spec.Row
}

// syntaxIndex finds the parts of a feature's syntax tree that its compiled scenarios refer to.
type syntaxIndex struct {
	scenarios map[string]*messages.Scenario
	rows      map[string]*messages.TableRow
	keywords  map[string]string
	examples  []*messages.Examples
	// written lists the scenarios and outlines in order, and ruleOf maps the id of one under a Rule to its name.
	written []*messages.Scenario
	ruleOf  map[string]string
}

func parseFeature(file, idPrefix, text string, requirements *spec.Spec) ([]taggedScenario, error) {
	newID := (&messages.Incrementing{}).NewId
	document, err := gherkin.ParseGherkinDocument(strings.NewReader(text), newID)
	if err != nil {
		return nil, fmt.Errorf("%s: %s", file, textfile.Reveal(err.Error()))
	}
	if document.Feature == nil {
		return nil, fmt.Errorf("%s:1: the file holds no Feature, so it would test nothing", file)
	}
	index := indexFeature(document.Feature)
	tableRows := map[string]spec.Row{}
	for _, examples := range index.examples {
		filled, err := fillExamples(examples, requirements, newID)
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", file, examples.Location.Line, err)
		}
		maps.Copy(tableRows, filled)
		for _, row := range examples.TableBody {
			index.rows[row.Id] = row
		}
	}
	if err := checkSoundness(file, document.Feature, index); err != nil {
		return nil, err
	}
	ids := map[*messages.Scenario]string{}
	for _, written := range index.written {
		ids[written] = idPrefix + "/" + index.idOf(written)
	}
	var scenarios []taggedScenario
	for _, pickle := range gherkin.Pickles(*document, file, newID) {
		outline := index.scenarios[pickle.AstNodeIds[0]]
		s := taggedScenario{Scenario: Scenario{
			ID:     ids[outline],
			Title:  oneLine(pickle.Name),
			Source: fmt.Sprintf("%s:%d", file, outline.Location.Line),
		}}
		if len(pickle.AstNodeIds) > 1 {
			row := index.rows[pickle.AstNodeIds[1]]
			s.ID += "/" + rowID(row)
			s.Source = fmt.Sprintf("%s:%d", file, row.Location.Line)
			if tableRow, found := tableRows[row.Id]; found {
				s.tableRow = &tableRow
			}
		}
		for _, tag := range pickle.Tags {
			s.tags = append(s.tags, strings.TrimPrefix(tag.Name, "@"))
		}
		for _, step := range pickle.Steps {
			s.Steps = append(s.Steps, newStep(index.keywords[step.AstNodeIds[0]], step))
		}
		scenarios = append(scenarios, s)
	}
	return scenarios, nil
}

func indexFeature(feature *messages.Feature) syntaxIndex {
	index := syntaxIndex{
		scenarios: map[string]*messages.Scenario{}, rows: map[string]*messages.TableRow{}, keywords: map[string]string{}, ruleOf: map[string]string{},
	}
	for _, child := range feature.Children {
		index.add(child.Background, child.Scenario)
		if child.Rule != nil {
			for _, ruleChild := range child.Rule.Children {
				index.add(ruleChild.Background, ruleChild.Scenario)
				if ruleChild.Scenario != nil {
					index.ruleOf[ruleChild.Scenario.Id] = child.Rule.Name
				}
			}
		}
	}
	return index
}

func (index *syntaxIndex) add(background *messages.Background, scenario *messages.Scenario) {
	var steps []*messages.Step
	if background != nil {
		steps = background.Steps
	}
	if scenario != nil {
		steps = scenario.Steps
		index.scenarios[scenario.Id], index.written = scenario, append(index.written, scenario)
		index.examples = append(index.examples, scenario.Examples...)
	}
	for _, step := range steps {
		index.keywords[step.Id] = englishKeyword(step)
	}
}

// idOf gives a scenario's title as it stands in ids. The name of its Rule comes first where the title alone is not enough.
func (index syntaxIndex) idOf(scenario *messages.Scenario) string {
	const longest = 80
	id, rule := slug(scenario.Name, longest), index.ruleOf[scenario.Id]
	shared := func(other *messages.Scenario) bool {
		return index.ruleOf[other.Id] != rule && slug(other.Name, longest) == id && slices.ContainsFunc(rowIDs(other), func(row string) bool {
			return slices.Contains(rowIDs(scenario), row)
		})
	}
	if rule != "" && slices.ContainsFunc(index.written, shared) {
		return slug(rule, longest) + "/" + id
	}
	return id
}

// rowIDs returns what each example adds to its outline's id, and one empty text for a plain scenario.
func rowIDs(scenario *messages.Scenario) (ids []string) {
	if len(scenario.Examples) == 0 {
		return []string{""}
	}
	for _, examples := range scenario.Examples {
		for _, row := range examples.TableBody {
			ids = append(ids, rowID(row))
		}
	}
	return ids
}

// englishKeyword lets a scenario be written out again as English Gherkin, whatever the language of its feature.
func englishKeyword(step *messages.Step) string {
	if step.Keyword == "But " {
		return "But"
	}
	return cmp.Or(map[messages.StepKeywordType]string{
		messages.StepKeywordType_CONTEXT: "Given", messages.StepKeywordType_ACTION: "When",
		messages.StepKeywordType_OUTCOME: "Then", messages.StepKeywordType_CONJUNCTION: "And",
	}[step.KeywordType], "*")
}

func newStep(keyword string, source *messages.PickleStep) Step {
	step := Step{Keyword: keyword, Text: strings.TrimSpace(oneLine(source.Text))}
	if source.Argument == nil {
		return step
	}
	if doc := source.Argument.DocString; doc != nil {
		step.Doc = &doc.Content
	}
	if table := source.Argument.DataTable; table != nil {
		for _, row := range table.Rows {
			cells := make([]string, len(row.Cells))
			for i, cell := range row.Cells {
				cells[i] = cell.Value
			}
			step.Table = append(step.Table, cells)
		}
	}
	return step
}

// oneLine undoes Gherkin's reading of \n in an example's cell, so that it reaches a string or JSON as it was typed.
func oneLine(text string) string { return strings.ReplaceAll(text, "\n", `\n`) }

// rowID depends on the row's cells and not on its place, so that adding or moving rows renames none.
func rowID(row *messages.TableRow) string {
	hash := sha256.New()
	for _, cell := range row.Cells {
		fmt.Fprintf(hash, "%s\x00", cell.Value)
	}
	return strings.TrimPrefix(fmt.Sprintf("%s-%x", slug(row.Cells[0].Value, 40), hash.Sum(nil)[:3]), "-")
}

func slug(text string, limit int) string {
	words := strings.FieldsFunc(strings.ToLower(strings.ReplaceAll(text, "'", "")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	letters := []rune(strings.Join(words, "-"))
	return strings.TrimSuffix(string(letters[:min(limit, len(letters))]), "-")
}
