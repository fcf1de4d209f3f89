package records

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/audit"
	"grith-conformance/reference/internal/daemon/story"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/version"
)

const (
	listedSessions = 20
	minute         = "2006-01-02 15:04"
	// shownText is where a line of a story is cut, unless all is asked for.
	shownText = 400
)

// NewSessionsCommand returns `sessions` and `sessions show`.
func NewSessionsCommand(a *app.App) *cobra.Command {
	var (
		asJSON, all bool
		since       moment
		limit       uint32
	)
	list := &cobra.Command{
		Use:     "sessions",
		Short:   "List past and live sessions, the latest first",
		Example: "  grith sessions --since yesterday\n  grith sessions show 9c4f1a2b",
		Args:    cobra.NoArgs,
		RunE: withTeller(a, func(cmd *cobra.Command, teller story.Teller, _ []string) error {
			sessions, err := teller.List(cmd.Context(), since.Time, int(limit)+1)
			if err != nil {
				return err
			}
			if len(sessions) > int(limit) {
				defer cmd.PrintErrf("note: these are the latest %d; --limit shows more\n", limit)
				sessions = sessions[:limit]
			}
			if asJSON {
				_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s\n", audit.SafeJSON(map[string][]story.Session{"sessions": sessions}))
				return err
			}
			return printSessions(cmd.OutOrStdout(), sessions)
		}),
	}
	show := &cobra.Command{
		Use:     "show [ID]",
		Short:   "Say what happened in a session: commands, files, hosts and reviews",
		Long:    "Say what happened in a session. ID is its id, the start of that, or a project's name; with none, the latest session is shown.",
		Example: "  grith sessions show 9c4f1a2b\n  grith sessions show --json",
		Args:    cobra.MaximumNArgs(1),
		RunE: withTeller(a, func(cmd *cobra.Command, teller story.Teller, args []string) error {
			session, err := teller.Find(cmd.Context(), strings.Join(args, ""))
			if errors.Is(err, story.ErrNoSession) {
				return fmt.Errorf("the audit log has no session%s; list them with: %s sessions", printable.Line(strings.Join(append([]string{""}, args...), " ")), version.Command())
			} else if err != nil {
				return err
			}
			told, err := teller.Tell(cmd.Context(), session)
			if err != nil {
				return err
			}
			defer told.Close()
			if asJSON {
				return told.WriteJSON(cmd.Context(), cmd.OutOrStdout(), -1)
			}
			return printStory(cmd, told, all)
		}),
	}
	list.PersistentFlags().BoolVar(&asJSON, "json", false, "print JSON")
	list.Flags().Var(&since, "since", "only sessions started since "+momentHelp)
	list.Flags().Uint32Var(&limit, "limit", listedSessions, "list at most `N` sessions")
	show.Flags().BoolVar(&all, "all", false, "list the files in .git, caches and temporary folders too, and cut no line")
	list.AddCommand(show)
	return list
}

func withTeller(a *app.App, run func(*cobra.Command, story.Teller, []string) error) func(*cobra.Command, []string) error {
	return a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
		log, err := openVerified(cmd, cfg)
		if err != nil {
			return err
		}
		defer log.Close()
		return run(cmd, story.Teller{Log: log, Paths: cfg.Paths}, args)
	})
}

func printSessions(out io.Writer, sessions []story.Session) error {
	if len(sessions) == 0 {
		_, err := fmt.Fprintln(out, "No sessions found.")
		return err
	}
	count := func(n *int) string {
		if n == nil {
			return "-"
		}
		return strconv.Itoa(*n)
	}
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "ID\tSTARTED\tLENGTH\tSTATE\tQUEUED\tDENIED\tPROJECT\tCOMMAND")
	for _, s := range sessions {
		state := string(s.State)
		if s.ExitCode != nil {
			state = "exit " + count(s.ExitCode)
		}
		fmt.Fprintf(table, "%.8s\t%s\t%s\t%s\t%s\t%s\t%s\t%s\n", s.ID, s.Started.Local().Format(minute), lengthOf(s), state,
			count(s.Queued), count(s.Denied), printable.Line(s.Project), clip(printable.Line(cmp.Or(s.Command, s.Tool)), 60))
	}
	return table.Flush()
}

func lengthOf(s story.Session) string {
	if s.State == story.Live {
		s.Ended = time.Now()
	} else if s.Ended.IsZero() {
		return "-"
	}
	return s.Ended.Sub(s.Started).Round(time.Second).String()
}

func endingOf(s story.Session) string {
	at := s.Ended.Local().Format(time.DateTime) + ", after " + lengthOf(s)
	switch {
	case s.State == story.Live:
		return "not yet; running for " + lengthOf(s)
	case s.Ended.IsZero():
		return "the log does not say"
	case s.State == story.Interrupted:
		return "its supervisor died; last heard of " + at
	case s.ExitCode == nil:
		return at
	case s.Reason != wire.ToolExited:
		at += ", " + strings.ReplaceAll(s.Reason, "_", " ")
	}
	return fmt.Sprintf("%s, with exit code %d", at, *s.ExitCode)
}

func titleOf(section story.Section) string {
	return map[story.Section]string{
		story.Gaps: "Gaps in the record", story.Queued: "Queued for review", story.Denied: "Denied outright", story.Sensitive: "Sensitive files read",
		story.Hosts: "Hosts reached", story.Files: "Files", story.Commands: "Commands", story.Restorable: "What undo can restore",
		story.Scratch: "Files in .git, caches and temporary folders",
	}[section]
}

func printStory(cmd *cobra.Command, s *story.Story, all bool) error {
	out := bufio.NewWriter(cmd.OutOrStdout()) // keeps its first error for Flush
	say := func(text string) {
		if text = printable.Line(text); !all {
			text = clip(text, shownText)
		}
		fmt.Fprintln(out, text)
	}
	say("Session " + s.ID.String())
	for _, field := range [][2]string{
		{"Project", s.Project}, {"Directory", s.Directory}, {"Command", cmp.Or(s.Command, s.Tool)}, {"Profile", s.Profile},
		{"Started", s.Started.Local().Format(time.DateTime + " MST")}, {"Ended", endingOf(s.Session)},
	} {
		if field[1] != "" {
			say(fmt.Sprintf("  %-11s%s", field[0]+":", field[1]))
		}
	}
	if !s.Routine {
		say("  Routine activity was not recorded for this session, so only its scored calls are listed.")
	}
	totals, err := s.Totals(cmd.Context())
	if err != nil {
		return err
	}
	for _, section := range story.Sections() {
		switch {
		case totals[section] == 0 && (section == story.Gaps || section == story.Scratch):
			continue
		case totals[section] == 0:
			fmt.Fprintf(out, "\n%s: none\n", titleOf(section))
			continue
		case section == story.Scratch && !all:
			fmt.Fprintf(out, "\n%s: %d (--all lists them)\n", titleOf(section), totals[section])
			continue
		}
		fmt.Fprintf(out, "\n%s: %d\n", titleOf(section), totals[section])
		for line, err := range s.Lines(cmd.Context(), section, -1) {
			if err != nil {
				return err
			}
			if line.Times > 1 && (section == story.Queued || section == story.Denied || section == story.Commands) { // notes skip repeats
				line.Subject = fmt.Sprintf("%s  (%d times)", line.Subject, line.Times)
			}
			if section == story.Restorable {
				say(fmt.Sprintf("  %-21s %s", line.What, line.Subject))
				continue
			}
			say(fmt.Sprintf("  %s  %-11s %s", line.First.Local().Format(time.TimeOnly), line.What, line.Subject))
			if why := explain(line.Fact); why != "" {
				say(strings.Repeat(" ", 24) + why)
			}
		}
		if section == story.Restorable {
			say(fmt.Sprintf("  To restore: %s undo %.8s", version.Command(), s.ID))
		}
	}
	return out.Flush()
}

func explain(f story.Fact) string {
	if f.By == "" {
		return f.Reason
	}
	place := map[string]string{wire.ByTerminal: "at the session's terminal", wire.ByDashboard: "in the dashboard", wire.ByCommandLine: "with digest review"}[f.By]
	return fmt.Sprintf("answered %q %s; %s", strings.ReplaceAll(f.Answer, "_", " "), cmp.Or(place, "through the API"), f.Reason)
}
