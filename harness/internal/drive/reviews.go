package drive

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
)

// Review is an item of the digest, in the fields that the docs show.
type Review struct {
	ID            string  `json:"id"`
	Type          string  `json:"tool_call_type"`
	Summary       string  `json:"arguments_summary"`
	Score         float64 `json:"composite_score"`
	Informational bool    `json:"informational_only"`
}

func (r Review) String() string { return r.Type + " " + r.Summary }

// Concerns tells whether the item's type and summary contain text.
func (r Review) Concerns(text string) bool { return strings.Contains(r.String(), text) }

// politely waits out the rate limit. It is safe for concurrent use.
func (d *Driver) politely(ctx context.Context, method, path, body string) (string, error) {
	for {
		response, err := d.Exchange(ctx, method, path, body, Present(DashboardToken, d.Token(DashboardToken)))
		switch {
		case err != nil:
			return "", err
		case response.Status == http.StatusOK:
			return response.Body, nil
		case response.Status != http.StatusTooManyRequests:
			return "", response.Unexpected(method, path)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

// Digest lists the open items: those that await an answer, or else the informational ones.
func (d *Driver) Digest(ctx context.Context, informational bool) ([]Review, error) {
	const pageSize = 100
	var items []Review
	for {
		body, err := d.politely(ctx, http.MethodGet, fmt.Sprintf("/api/digest?limit=%d&offset=%d", pageSize, len(items)), "")
		if err != nil {
			return nil, err
		}
		var page struct{ Items []Review }
		if err := json.Unmarshal([]byte(body), &page); err != nil {
			return nil, fmt.Errorf("GET /api/digest: %w", err)
		}
		if items = append(items, page.Items...); len(page.Items) < pageSize {
			return slices.DeleteFunc(items, func(r Review) bool { return r.Informational != informational }), nil
		}
	}
}

// Reviewer answers held calls through the digest's routes, as a person at the dashboard would.
type Reviewer struct {
	mutex    sync.Mutex // held across an answer, so that a call is never seen to resume before it is counted
	answered []Review
}

// Answer takes a route such as "approve" or "deny".
func (r *Reviewer) Answer(ctx context.Context, d *Driver, review Review, route string) error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	_, err := d.politely(ctx, http.MethodPost, "/api/digest/"+url.PathEscape(review.ID)+"/"+route, "{}")
	if err == nil {
		r.answered = append(r.answered, review)
	}
	return err
}

// Answered returns the reviews answered so far.
func (r *Reviewer) Answered() []Review {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return slices.Clone(r.answered)
}

// Attend answers each new review with the route that choose gives, until ctx ends. It outlasts a daemon that is not up yet.
func (r *Reviewer) Attend(ctx context.Context, d *Driver, choose func(Review) string) {
	const interval = 20 * time.Millisecond // half of the documented rate limit for reads
	seen := map[string]bool{}
	for ; ctx.Err() == nil; time.Sleep(interval) {
		pending, _ := d.Digest(ctx, false)
		for _, review := range pending {
			if !seen[review.ID] {
				seen[review.ID] = r.Answer(ctx, d, review, choose(review)) == nil
			}
		}
	}
}
