package e2e

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const root = "../../"

func readDocument(t *testing.T, name string) string {
	content, err := os.ReadFile(root + name)
	require.NoError(t, err)
	return string(content)
}

// expectingExitCodes makes each line of a guide that ends in "# exits N" succeed exactly when it does.
func expectingExitCodes(commands string) string {
	return regexp.MustCompile(`(?m)^(.*?) +# exits (\d)$`).ReplaceAllString(commands, `code=0; $1 || code=$$?; [ $$code = $2 ]`)
}

// A guide's sh blocks run in order. The lines of a text block must be in the output of the block before it; … is any text.
func TestTheGuidesShowWhatTheirCommandsDo(t *testing.T) {
	blocks := regexp.MustCompile("(?s)```(sh|text)\n(.*?)```")
	for _, guide := range []string{
		"README.md", "docs/suite/verifying.md", "docs/suite/goldens.md", "docs/suite/writing-scenarios.md", "docs/suite/replay.md", filterGuide,
		"docs/reference/scores.md", "docs/reference/rule-files.md", "docs/reference/configuration.md", "docs/reference/network.md",
	} {
		t.Run(filepath.Base(guide), func(t *testing.T) {
			f := newFolder(t)
			output, shown := "", 0
			for _, block := range blocks.FindAllStringSubmatch(readDocument(t, guide), -1) {
				if block[1] == "sh" {
					output = f.run(0, expectingExitCodes(block[2]))
					continue
				}
				lines := strings.Split(strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(block[2])), "…", ".*"), "\n")
				assert.Regexp(t, strings.Join(lines, `(?s:.*?)`), output)
				shown++
			}
			assert.NotZero(t, shown, "the guide shows no output")
		})
	}
}

func TestTheSpecTheFeaturesAndTheStepsAgree(t *testing.T) {
	f := newFolder(t)
	f.run(0, "grith-conform lint")
	assert.Equal(t, f.run(0, "grith-conform list --steps"), readDocument(t, "docs/suite/steps.md"), "run `make pages`")
	assert.Equal(t, f.run(0, "grith-conform list --pages"), readDocument(t, "spec/pages.md"), "run `make pages`")

	f.run(0, "grith-conform export copy")
	f.run(0, "grith-conform run --impl grith --only SCORE-1 --level scoring --known-failing copy/fixtures/known-failing/grith-0.3.1.txt")
	f.write("copy/spec/extra.md", "| Id | Level | Basis | Requirement | Page |\n|---|---|---|---|---|\n| EXTRA-1 | scoring | hardening | It MUST be so. | - |\n")
	f.write("copy/features/extra.feature", "Feature: a\n  Scenario: Untagged\n    Given a file \"x\"\n  @SCORE-1\n  Scenario: Too much\n    Given the daemon is running\n")
	output := f.run(1, "rm -r copy/features/daemon; grith-conform lint --suite copy")
	for _, fault := range []string{"EXTRA-1 has no scenario", "extra.feature:2: the scenario names no requirement", "needs the daemon level", "no feature uses the step"} {
		assert.Contains(t, output, fault)
	}
}

func TestEveryCommandHasHelpWithAnExample(t *testing.T) {
	f := newFolder(t)
	subcommand := regexp.MustCompile(`(?m)^  ([a-z][a-z-]*) +\S`)
	var check func(command string)
	check = func(command string) {
		help := f.run(0, command+" --help")
		assert.Contains(t, help, "Example", command)
		_, listing, _ := strings.Cut(help, "Commands:\n")
		listing, _, _ = strings.Cut(listing, "\n\n")
		for _, match := range subcommand.FindAllStringSubmatch(listing, -1) {
			if match[1] != "help" && match[1] != "completion" {
				check(command + " " + match[1])
			}
		}
	}
	for _, program := range []string{"grith-conform", "grith", "agent-sim"} {
		check(program)
	}
}

func TestLinksBetweenPagesLeadSomewhere(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	require.NoError(t, fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && strings.HasPrefix(name, ".") && name != "." {
			return fs.SkipDir
		}
		if err == nil && filepath.Ext(name) == ".md" {
			for _, match := range link.FindAllStringSubmatch(regexp.MustCompile("`[^`]*`").ReplaceAllString(readDocument(t, name), "x"), -1) {
				target := filepath.Join(filepath.Dir(name), cmp.Or(match[1], entry.Name()))
				if _, err := os.Stat(root + target); assert.NoError(t, err, name) && match[2] != "" && filepath.Ext(target) == ".md" {
					assert.Contains(t, anchorsOf(readDocument(t, target)), match[2], "%s links to %s", name, target)
				}
			}
		}
		return err
	}))
}

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page string) (anchors []string) {
	punctuation := regexp.MustCompile(`[^\w -]`)
	for line := range strings.Lines(page) {
		if strings.HasPrefix(line, "#") {
			anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(strings.TrimLeft(line, "# ")), ""), " ", "-"))
		}
	}
	return anchors
}
