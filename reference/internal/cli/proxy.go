package cli

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/google/uuid"
	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/plumbing/jsonvalue"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/scoring"
	"grith-conformance/reference/internal/scoring/policy"
)

func newProxyCommand(a *app.App) *cobra.Command {
	const example = `  grith proxy test '{"type":"FileRead","path":"/home/u/.ssh/id_rsa"}'
  grith proxy test '{"type":"ShellExec","command":"sudo","args":["bash"]}'`
	group := &cobra.Command{Use: "proxy", Short: "Try calls against the filters", Example: example}
	group.AddCommand(&cobra.Command{
		Use:   "test CALL",
		Short: "Score one call, given as JSON, without running or recording it",
		Long: `Score one call, given as JSON, without running or recording it.

The exit code is 0 for allow, 1 for queue and 2 for deny. Bad input also exits 1, but prints no report.`,
		Example: example,
		Args:    cobra.ExactArgs(1),
		RunE:    a.WithConfigAsDocumented(testCall),
	})
	return group
}

func testCall(cmd *cobra.Command, cfg *config.Config, args []string) error {
	c, arguments, err := call.Parse([]byte(args[0]))
	if err != nil {
		return explainBadCall(err)
	}
	engine := scoring.New(scoring.Options{Config: cfg, Files: app.Reporting(policy.AsDocumented(cfg.Paths))})
	decision := engine.Evaluate(call.NewContext("cli-test", uuid.New(), c, arguments))
	if _, err := io.WriteString(cmd.OutOrStdout(), report(engine, c, &decision)); err != nil {
		return err
	}
	return app.Exit(exitCodeOf(decision.Action))
}

func explainBadCall(err error) error {
	if _, notJSON := errors.AsType[*jsonvalue.SyntaxError](err); notJSON {
		return fmt.Errorf("%s: %w\n%s", "Invalid JSON", err, `Expected format: {"type": "FileRead", "path": "/etc/passwd"}`)
	}
	return fmt.Errorf("%s: %s\n%s", "Invalid tool call format", printable.Line(err.Error()),
		`The "type" field must be one of: FileRead, FileWrite, FileAppend, FileDelete, DirList, DirCreate, ShellExec, `+
			"HttpRequest, FileRename, FileChmod, NetConnect, NetListen, ProcessSpawn, FileLink, DnsQuery, "+
			"OwnershipChange, FilesystemMutation, CrossProcessAccess, NamespaceOp, DbusMethodCall")
}

func exitCodeOf(action scoring.Action) int {
	switch action {
	case scoring.Allow:
		return 0
	case scoring.Queue:
		return 1
	}
	return 2
}

// report lays a decision out as the docs print it, byte for byte.
func report(engine *scoring.Engine, c call.Call, d *scoring.Decision) string {
	var out strings.Builder
	line := func(format string, args ...any) {
		out.WriteString(printable.Line(fmt.Sprintf(format, args...)) + "\n")
	}
	plain := func(threshold float64) string { return strconv.FormatFloat(threshold, 'f', -1, 64) }

	out.WriteString("\nProxy Test Result\n" + strings.Repeat("=", 50) + "\n")
	line("  Tool call:   %s", c)
	line("  Score:       %.1f", d.Score)
	line("  Decision:    %s", d.Label())
	line("  Reason:      %s", d.Reason)
	line("  Eval time:   %.2fms", d.Elapsed.Seconds()*1000)
	line("  Thresholds:  allow < %s, deny > %s", plain(engine.Thresholds().Allow), plain(engine.Thresholds().Deny))
	line("  Filters:     %d active", len(engine.Stages()))
	out.WriteString("\n  Filter Breakdown:\n")
	for _, r := range d.Results {
		if r.Matched {
			line("    + %-20s %5.1f  [%s]  %s", r.Filter, r.Score, r.Severity, r.Message)
		} else {
			line("    . %-20s %5.1f", r.Filter, 0.0)
		}
	}
	fmt.Fprintf(&out, "\n  Exit code:   %d (%s)\n\n", exitCodeOf(d.Action), strings.ToLower(d.Label()))
	return out.String()
}
