package cli

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"grith-conformance/harness/internal/replay/scoreboard"
)

// reportScorecards is `report` for the files of `replay --json`. It compares and does not judge, so a leak is no failure.
func reportScorecards(output io.Writer, paths, names []string, outputs outputFlags, markdown string) error {
	if outputs.json+outputs.junit+outputs.knownFailing != "" {
		return errors.New("scorecards can be written only with --markdown and --html")
	}
	board, err := scoreboard.Read(paths, names)
	if err != nil {
		return err
	}
	fmt.Fprintf(output, "%s\n%s\n", board.Text(), strings.TrimSpace(scoreboard.Legend+"\n"+board.Caveat()))
	return errors.Join(writeOutput(markdown, board.Markdown), writeOutput(outputs.html, board.HTML))
}
