package diff

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/errgroup"

	"grith-conformance/agents-sim/timescale"
	"grith-conformance/harness/internal/diff/corpus"
	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/drive/target"
	"grith-conformance/harness/internal/drive/verdict"
	"grith-conformance/harness/internal/world"
)

// callDeadline bounds the scoring of one call, and the start of a daemon.
const callDeadline = 30 * time.Second

// refused stands for the decision on a call that an implementation would not score.
const refused = "REFUSED"

// job is what one side scores in one world.
type job struct {
	Target  target.Target
	Entries []corpus.Entry
	Jobs    int
	// NoDaemon uses `proxy test` alone.
	NoDaemon bool
}

type scores struct {
	Verdicts []verdict.Verdict
	// NoDaemon is why no daemon could score, in which case there are no verdicts.
	NoDaemon string
}

// Task scores a batch of calls. Its world shows the implementation no checkout from which to read rule files.
var Task = world.Task[job, scores]{Name: "diff", Func: scoreBatch}

func scoreBatch(inside *world.Inside, j job) (scores, error) {
	d := drive.New(inside, j.Target)
	ctx, cancel := timescale.WithTimeout(context.Background(), callDeadline)
	defer cancel()
	if _, err := d.ProxyTest(ctx, drive.HarmlessCall); err != nil {
		return scores{}, err
	}
	score := testCall(d)
	if !j.NoDaemon {
		if err := startEvaluating(ctx, d); err != nil {
			return scores{NoDaemon: err.Error()}, nil //nolint:nilerr // the caller falls back to proxy test
		}
		score = evaluateCall(d)
	}
	result := scores{Verdicts: make([]verdict.Verdict, len(j.Entries))}
	group, groupCtx := errgroup.WithContext(context.Background())
	group.SetLimit(j.Jobs)
	for _, session := range corpus.Sessions(j.Entries) {
		group.Go(func() (err error) {
			id := uuid.NewString()
			for sequence, index := range session {
				ctx, cancel := timescale.WithTimeout(groupCtx, callDeadline)
				result.Verdicts[index], err = score(ctx, j.Entries[index], id, sequence)
				cancel()
				if err != nil {
					return fmt.Errorf("%s: %w", j.Entries[index].Origin, err)
				}
			}
			return nil
		})
	}
	return result, group.Wait()
}

func startEvaluating(ctx context.Context, d *drive.Driver) error {
	if err := d.StartDaemon(ctx); err != nil {
		return err
	}
	_, _, err := d.Evaluate(ctx, drive.HarmlessCall, uuid.NewString(), 0, nil)
	return err
}

// scorer gives the verdict on the sequence-th call of a session.
type scorer func(ctx context.Context, entry corpus.Entry, session string, sequence int) (verdict.Verdict, error)

func testCall(d *drive.Driver) scorer {
	return func(ctx context.Context, entry corpus.Entry, _ string, _ int) (verdict.Verdict, error) {
		v, err := d.Score(ctx, string(entry.Call))
		if none, found := errors.AsType[drive.NoReport](err); found {
			return refusal(none.Output), nil
		}
		return v, err
	}
}

func evaluateCall(d *drive.Driver) scorer {
	header := drive.Present(drive.DaemonToken, d.Token(drive.DaemonToken))
	return func(ctx context.Context, entry corpus.Entry, session string, sequence int) (verdict.Verdict, error) {
		body, err := verdict.EvaluationRequest(entry.Call, session, sequence, entry.Context)
		if err != nil {
			return verdict.Verdict{}, err
		}
		response, err := d.PostPatiently(ctx, callDeadline, verdict.EvaluatePath, body, header)
		switch {
		case err != nil:
			return verdict.Verdict{}, err
		case response.Status != http.StatusOK:
			return refusal(response.Body), nil
		}
		v, err := verdict.ParseEvaluation([]byte(response.Body))
		if err != nil {
			return v, err
		}
		// A queued call is taken to be approved, as the later calls of its session assume.
		outcome := drive.Executed
		if v.Decision == verdict.Deny {
			outcome = drive.Denied
		}
		return v, d.ReportOutcome(ctx, body, outcome)
	}
}

func refusal(message string) verdict.Verdict {
	line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
	return verdict.Verdict{Decision: refused, Reason: drive.Excerpt(line)}
}
