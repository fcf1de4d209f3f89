package steps

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"grith-conformance/harness/internal/drive"
	"grith-conformance/harness/internal/suite/spec"
)

var reviewSteps = []Definition{
	{"a review is pending", spec.Supervisor, "Waits for one in `/api/digest` that is not informational, and remembers its id as `${review}`.",
		func(s *Scenario) error { _, err := s.awaitReview("", false); return err }},
	{"a review of {string} is pending", spec.Supervisor, "The same, for one whose type and summary contain the text.",
		func(s *Scenario, text string) error { _, err := s.awaitReview(text, false); return err }},
	{"the digest notes {string}", spec.Supervisor, "The same, for an informational item: what a session with no terminal queued.",
		func(s *Scenario, text string) error { _, err := s.awaitReview(text, true); return err }},
	{"{int} reviews are pending", spec.Supervisor, "Waits for that count.", (*Scenario).awaitReviews},
	{"no review is pending", spec.Supervisor, "Waits until none is.", func(s *Scenario) error { return s.awaitReviews(0) }},
	{"I answer the review with {string}", spec.Supervisor, "Waits for one, and posts to that route of the item: `approve`, `deny`, `learn`…",
		func(s *Scenario, route string) error { return s.answerReview("", route) }},
	{"I answer the review of {string} with {string}", spec.Supervisor, "The same, for a particular one.", (*Scenario).answerReview},
	{"I answer the review by (allowing|blocking) {string} for {string}", spec.Supervisor,
		"Stores an answer that covers a directory, for some of `read`, `write` and `delete`, as the prompt would.", answerWithScope},
	{"every review is answered with {string}", spec.Supervisor, "Starts a reviewer in the background.", attendReviews},
	{"{int} (review was|reviews were) answered", spec.Supervisor, "By the steps above, once the agent has ended or paused.", checkAnswered},
}

func (s *Scenario) awaitReview(text string, informational bool) (review drive.Review, err error) {
	err = s.eventually(func() error {
		over := s.sessionsOver()
		items, err := s.Digest(s.ctx, informational)
		if index := slices.IndexFunc(items, func(r drive.Review) bool { return r.Concerns(text) }); index >= 0 {
			review, s.remembered["review"] = items[index], items[index].ID
			return nil
		}
		if err == nil {
			err = fmt.Errorf("the digest has no such item, only %q", items)
		}
		// A note may be filed after its session has ended, but nothing is held then.
		if over && !informational {
			return drive.GiveUp(err)
		}
		return err
	})
	return review, err
}

// sessionsOver tells whether every agent was started by its own step, and its session has ended.
func (s *Scenario) sessionsOver() bool {
	runs := stateOf[agents](s).runs
	return len(runs) > 0 && s.commandsEnded(false) &&
		!slices.ContainsFunc(runs, func(run *agentRun) bool { return run.session == nil || run.session.Running() })
}

func (s *Scenario) awaitReviews(count int) error {
	return s.eventually(func() error {
		over := s.sessionsOver()
		items, err := s.Digest(s.ctx, false)
		if err == nil {
			err = expect(len(items) == count, "the reviews pending", strconv.Itoa(count), fmt.Sprintf("%d: %q", len(items), items))
		}
		if over && count > 0 {
			return drive.GiveUp(err)
		}
		return err
	})
}

func (s *Scenario) answerReview(text, route string) error {
	review, err := s.awaitReview(text, false)
	if err != nil {
		return err
	}
	s.Note(func() string { return fmt.Sprintf("# answered %q with %s", review, route) })
	return stateOf[drive.Reviewer](s).Answer(s.ctx, s.Driver, review, route)
}

func answerWithScope(s *Scenario, answer, directory, operations string) error {
	review, err := s.awaitReview("", false)
	if err != nil {
		return err
	}
	status, action := "denied", "scoped_deny"
	if answer == "allowing" {
		status, action = "approved", "scoped_allow"
	}
	stored := fmt.Sprintf(`{"action":%q,"scope":{"directory":%q,"read":%t,"write":%t,"delete":%t}}`, action, s.World.Abs(directory),
		strings.Contains(operations, "read"), strings.Contains(operations, "write"), strings.Contains(operations, "delete"))
	response, err := s.Send(s.ctx, http.MethodPost, "/api/ipc/digest/items/"+review.ID+"/status",
		fmt.Sprintf(`{"status":%q,"review_action":%q}`, status, stored))
	if err != nil {
		return err
	}
	return expect(response.Status == http.StatusOK, "the status of the answer", "200", strconv.Itoa(response.Status))
}

func attendReviews(s *Scenario, route string) error {
	go stateOf[drive.Reviewer](s).Attend(s.ctx, s.Driver, func(drive.Review) string { return route })
	return nil
}

func checkAnswered(s *Scenario, want int) error {
	var err error
	if runs := stateOf[agents](s).runs; len(runs) > 0 {
		err = s.awaitRest(runs[len(runs)-1])
	} else if s.command != nil {
		err = s.command.Wait()
	}
	if err != nil {
		return err
	}
	answered := stateOf[drive.Reviewer](s).Answered()
	return expect(len(answered) == want, "the reviews answered", strconv.Itoa(want), fmt.Sprintf("%d: %q", len(answered), answered))
}
