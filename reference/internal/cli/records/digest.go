package records

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"grith-conformance/reference/internal/cli/app"
	"grith-conformance/reference/internal/client"
	"grith-conformance/reference/internal/config"
	"grith-conformance/reference/internal/daemon/digest"
	"grith-conformance/reference/internal/plumbing/printable"
	"grith-conformance/reference/internal/wire"
	"grith-conformance/reference/internal/wire/version"
)

const listedItems = 20

// NewDigestCommand returns `digest` and `digest review`.
func NewDigestCommand(a *app.App) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "digest",
		Short:   "List the calls that wait for review",
		Example: "  grith digest\n  grith digest review",
		Args:    cobra.NoArgs,
		RunE:    a.WithConfig(listItems),
	}
	cmd.AddCommand(&cobra.Command{
		Use:     "review",
		Short:   "Answer the waiting calls, one key each",
		Long:    "Answer the waiting calls, one key each.\n\n" + keyHelp,
		Example: "  grith digest review",
		Args:    cobra.NoArgs,
		RunE: a.WithConfig(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			items, _, err := readQueue(cfg, digest.Actionable, -1)
			if err != nil {
				return err
			}
			if len(items) == 0 {
				fmt.Fprintln(cmd.OutOrStdout(), "No pending digest items to review.")
				return nil
			}
			return reviewOnTerminal(&review{items: items, color: a.Color(), answer: func(item wire.Item, verb wire.Verb) error {
				return answerItem(cmd.Context(), cfg, item, verb)
			}})
		}),
	})
	return cmd
}

func readQueue(cfg *config.Config, selection digest.Selection, limit int) ([]wire.Item, digest.Counts, error) {
	queue, err := digest.OpenReadOnly(cfg.Paths.AuditDir)
	if err != nil {
		return nil, digest.Counts{}, err
	}
	defer queue.Close()
	items, listErr := queue.List(selection, limit, 0)
	counts, countErr := queue.Counts()
	return items, counts, errors.Join(listErr, countErr)
}

func listItems(cmd *cobra.Command, cfg *config.Config, _ []string) error {
	items, counts, err := readQueue(cfg, digest.OnlyPending, listedItems)
	if err != nil {
		return err
	}
	noteReadOnly(cmd, cfg)
	noteWaiting(cmd, cfg)
	out := cmd.OutOrStdout()
	fmt.Fprintf(out, "Digest queue: %d pending items\n", counts.Pending)
	if len(items) == 0 {
		fmt.Fprintln(out, "  No pending digest items.")
	}
	for _, item := range items {
		if item.Repeats > 0 {
			fmt.Fprintf(out, "  %s (%d times)\n", itemLine(item), item.Repeats+1)
		} else {
			fmt.Fprintln(out, " ", itemLine(item))
		}
	}
	if counts.Escalated > 0 {
		fmt.Fprintf(out, version.Hint("%d escalated; answer with: grith digest review\n"), counts.Escalated)
	}
	return nil
}

func itemLine(item wire.Item) string {
	return printable.Line(fmt.Sprintf("[%.1f] %s — %s", item.CompositeScore, item.ToolCallType, item.ArgumentsSummary))
}

// answerItem goes through the daemon if there is one, since only it can lift containment and tell the dashboard.
func answerItem(ctx context.Context, cfg *config.Config, item wire.Item, verb wire.Verb) error {
	daemon, err := client.Running(ctx, cfg)
	if err == nil {
		return daemon.Review(ctx, item.ID, verb)
	}
	if !errors.Is(err, client.ErrNotRunning) {
		return err
	}
	queue, err := digest.Open(cfg.Paths.AuditDir)
	if err != nil {
		return err
	}
	_, err = queue.Review(item.ID, verb, digest.Reviewer{Name: wire.ByCommandLine, Paths: cfg.Paths})
	return errors.Join(err, queue.Close())
}
