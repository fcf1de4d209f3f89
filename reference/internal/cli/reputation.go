package cli

import (
	"cmp"
	"fmt"
	"log/slog"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/learned"
	"grith-conformance/reference/internal/wire/reputation"
	"grith-conformance/reference/internal/wire/version"
)

func newReputationCommand(a *app.App) *cobra.Command {
	show := &cobra.Command{
		Use: "show", Short: "List what has been learned, highest trust first", Example: "  grith reputation show --profile codex",
		Args: cobra.NoArgs, RunE: a.WithConfig(showReputation),
	}
	reset := &cobra.Command{
		Use: "reset", Short: "Forget what has been learned; this cannot be undone", Example: "  grith reputation reset --profile codex",
		Args: cobra.NoArgs, RunE: a.WithConfig(resetReputation),
	}
	group := &cobra.Command{Use: "reputation", Short: "Inspect the trust learned from your answers", Example: show.Example}
	for _, cmd := range []*cobra.Command{show, reset} {
		cmd.Flags().String("profile", "", "only this profile's entries")
		group.AddCommand(cmd)
	}
	return group
}

// reputationSource returns the daemon, which owns the table, or else the table as it was last saved.
func reputationSource(cmd *cobra.Command, cfg *config.Config) (*client.Client, *learned.Table, error) {
	daemon, err := client.Connect(cmd.Context(), cfg)
	if err == nil {
		return daemon, nil, nil
	}
	slog.Warn("using the saved reputation table", "cause", err)
	table, err := learned.Open(cfg.Paths.Reputation(), cfg.Reputation)
	return nil, table, err
}

func showReputation(cmd *cobra.Command, cfg *config.Config, _ []string) error {
	var entries map[string]reputation.Entry
	daemon, table, err := reputationSource(cmd, cfg)
	if daemon != nil {
		entries, err = daemon.ReputationTable(cmd.Context())
	} else if err == nil {
		entries = table.Entries()
	}
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		return printLines(cmd.OutOrStdout(), version.Hint("No reputation data. Data is learned from approve/deny decisions during grith exec sessions."))
	}
	profile, now := optionalFlag(cmd, "profile"), time.Now()
	for key, entry := range entries {
		if profile == nil || reputation.InProfile(key, *profile) {
			entries[key] = entry.At(now, cfg.Reputation.DecayLambda)
		} else {
			delete(entries, key)
		}
	}
	return printLines(cmd.OutOrStdout(), reputationLines(entries)...)
}

func reputationLines(entries map[string]reputation.Entry) []string {
	const longestKey = 58
	lines := []string{fmt.Sprintf("%-60s %6s %6s %8s", "KEY", "TRUST", "OBS", "STATUS"), strings.Repeat("-", 84)}
	for _, key := range slices.SortedFunc(maps.Keys(entries), func(a, b string) int {
		return cmp.Or(cmp.Compare(entries[b].Trust(), entries[a].Trust()), cmp.Compare(a, b))
	}) {
		entry := entries[key]
		if letters := []rune(key); len(letters) > longestKey {
			key = string(letters[:longestKey-len("...")]) + "..."
		}
		lines = append(lines, fmt.Sprintf("%-60s %5.0f%% %6.1f %8s", key, 100*entry.Trust(), entry.Observations(), reputationStatus(entry)))
	}
	return append(lines, "", fmt.Sprintf("%d entries total.", len(entries)))
}

// reputationStatus uses the docs' fixed numbers, whatever [reputation] says.
func reputationStatus(entry reputation.Entry) string {
	switch {
	case entry.Trust() >= 0.92 && entry.Observations() >= 8:
		return "auto-allow"
	case entry.Trust() < 0.3 && entry.Observations() >= 5:
		return "distrusted"
	}
	return "prompting"
}

func resetReputation(cmd *cobra.Command, cfg *config.Config, _ []string) error {
	daemon, table, err := reputationSource(cmd, cfg)
	if err != nil {
		return err
	}
	profile := optionalFlag(cmd, "profile")
	owner, some := "daemon-owned ", "daemon-owned"
	if daemon != nil {
		err = daemon.ResetReputation(cmd.Context(), profile)
	} else {
		var count int
		count, err = table.Reset(profile)
		owner, some = "", fmt.Sprint(count)
	}
	switch {
	case err != nil:
		return err
	case profile == nil:
		return printLines(cmd.OutOrStdout(), "Reset all "+owner+"reputation data.")
	}
	return printLines(cmd.OutOrStdout(), fmt.Sprintf("Reset %s reputation entries for profile '%s'.", some, *profile))
}
