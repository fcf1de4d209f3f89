package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
)

// elvishCompletion asks the program itself, as cobra's scripts for the other shells do. The last
// line of the answer is a directive that starts with a colon.
const elvishCompletion = `use str
set edit:completion:arg-completer[%[1]s] = {|@words|
    %[1]s __completeNoDesc (all $words[1..]) 2>/dev/null | each {|line|
        if (not (str:has-prefix $line ':')) { put $line }
    }
}
`

func newCompletionsCommand() *cobra.Command {
	shells := []string{"bash", "elvish", "fish", "powershell", "zsh"}
	return &cobra.Command{
		Use:       "completions <SHELL>",
		Short:     "Print a completion script for bash, elvish, fish, powershell or zsh",
		Example:   "  grith completions bash > ~/.local/share/bash-completion/completions/grith",
		Args:      cobra.ExactArgs(1),
		ValidArgs: shells,
		RunE: func(cmd *cobra.Command, args []string) error {
			root, out := cmd.Root(), cmd.OutOrStdout()
			switch args[0] {
			case "bash":
				return root.GenBashCompletionV2(out, true)
			case "elvish":
				_, err := fmt.Fprintf(out, elvishCompletion, root.Name())
				return err
			case "fish":
				return root.GenFishCompletion(out, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(out)
			case "zsh":
				return root.GenZshCompletion(out)
			}
			return app.UsageError(fmt.Sprintf("invalid value '%s' for '<SHELL>'\n  [possible values: %s]", args[0], strings.Join(shells, ", ")))
		},
	}
}
