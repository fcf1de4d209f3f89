package api

import (
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"strconv"

	"grith-conformance/reference/internal/wire"
)

// JSON answers with a value.
func JSON(w http.ResponseWriter, status int, value any) {
	body, err := json.Marshal(value)
	if err != nil {
		slog.Error("cannot encode an answer", "error", err)
		Error(w, http.StatusInternalServerError, "INTERNAL_ERROR", "the answer could not be encoded")
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_, _ = w.Write(body) // a client that left needs no answer
}

// Text answers with plain text and no final newline.
func Text(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	_, _ = io.WriteString(w, text)
}

// Error answers with the usual error body, {error, code}.
func Error(w http.ResponseWriter, status int, code, message string) {
	JSON(w, status, wire.ErrorBody{Error: message, Code: code})
}

// Tier is the only plan that the reference knows.
const Tier = "community"

// FeatureGated returns the handler of a route that belongs to a paid plan.
func FeatureGated(feature string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		JSON(w, http.StatusForbidden, map[string]string{
			"error":         feature + " requires a Pro subscription",
			"code":          "FEATURE_GATED",
			"feature":       feature,
			"current_tier":  Tier,
			"required_tier": "Pro",
			"upgrade_url":   "https://grith.ai/pricing",
		})
	}
}
