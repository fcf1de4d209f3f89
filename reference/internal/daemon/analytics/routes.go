package analytics

import (
	"log/slog"
	"net/http"
	"time"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/wire/version"
)

// batchesPerRead bounds the catching up that one request does. The answer's freshness tells what remains.
const batchesPerRead = 4

// Routes serves the projection.
func (p Projection) Routes() []api.Route {
	return []api.Route{
		{Pattern: "GET /api/analytics/v2/free", Access: api.Read, Handler: p.caughtUp(p.serveReport)},
		{Pattern: "GET /api/analytics/v2/pro", Access: api.Read, Handler: api.FeatureGated("usage_analytics")},
		{Pattern: "GET /api/analytics/timeline", Access: api.Read, Handler: p.caughtUp(p.serveTimeline)},
	}
}

func (p Projection) caughtUp(serve func(http.ResponseWriter, *http.Request) error) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if !p.log.IsWriter() {
			api.Error(w, http.StatusServiceUnavailable, "ANALYTICS_UNAVAILABLE",
				version.Hint("another grith process holds the audit database; run `grith daemon restart`"))
			return
		}
		// With a quarantined chain or a full disk, what has been folded so far is still worth showing.
		if _, err := p.Advance(r.Context(), batchesPerRead); err != nil {
			slog.Debug("analytics cannot catch up", "error", err)
		}
		if err := serve(w, r); err != nil {
			api.Error(w, http.StatusInternalServerError, "ANALYTICS_ERROR", err.Error())
		}
	}
}

func (p Projection) serveReport(w http.ResponseWriter, r *http.Request) error {
	report, err := p.report(r.Context(), time.Now())
	if err == nil {
		api.JSON(w, http.StatusOK, report)
	}
	return err
}

func (p Projection) serveTimeline(w http.ResponseWriter, r *http.Request) error {
	days, ok := api.QueryCount(w, r, "days", reportDays)
	if !ok {
		return nil
	}
	hours, err := p.timeline(r.Context(), time.Now(), min(days, int(Window/(24*time.Hour))))
	if err == nil {
		api.JSON(w, http.StatusOK, map[string][]hour{"hours": hours})
	}
	return err
}
