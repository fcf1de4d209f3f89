package cli

import (
	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/cli/daemoncmd"
	"grith-conformance/reference/internal/cli/execcmd"
	"grith-conformance/reference/internal/cli/records"
	"grith-conformance/reference/internal/cli/rulescmd"
)

// commands lists the top-level commands, one a line.
func commands(a *app.App) []*cobra.Command {
	return []*cobra.Command{
		newCompletionsCommand(),
		execcmd.NewExec(a),
		execcmd.NewSupervisor(a),
		execcmd.NewExplain(a),
		execcmd.NewProfile(),
		execcmd.NewGrant(a),
		execcmd.NewUndo(a),
		newProxyCommand(a),
		newConfigCommand(a),
		newInitCommand(),
		rulescmd.NewRules(a),
		rulescmd.NewTrust(a),
		newCanaryCommand(a),
		newReputationCommand(a),
		daemoncmd.New(a),
		records.NewAuditCommand(a),
		records.NewSessionsCommand(a),
		records.NewLogCommand(a),
		records.NewDigestCommand(a),
		records.NewAnalyticsCommand(a),
	}
}
