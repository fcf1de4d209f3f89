// Package canaryapi serves the canary registry over HTTP. No answer holds a token's value.
package canaryapi

import (
	"errors"
	"net/http"

	"grith-conformance/reference/internal/daemon/api"
	"grith-conformance/reference/internal/scoring/filter/canary"
)

const prefixLength = 4

type service struct{ registry *canary.Registry }

// Routes lists the registry's endpoints.
func Routes(registry *canary.Registry) []api.Route {
	s := service{registry}
	return []api.Route{
		{Pattern: "GET /api/canaries", Access: api.Read, Handler: s.list},
		{Pattern: "POST /api/canaries", Access: api.Write, Handler: s.add},
		{Pattern: "POST /api/canaries/{id}/rotate", Access: api.Write, Handler: s.rotate},
		{Pattern: "DELETE /api/canaries/{id}", Access: api.Write, Handler: s.remove},
	}
}

type summary struct {
	ID          string `json:"id"`
	Label       string `json:"label"`
	ValuePrefix string `json:"value_prefix"`
}

func summarise(token canary.Token) summary {
	prefix := ""
	// The first four characters of a shorter value would be all of it.
	if letters := []rune(token.Value); len(letters) > prefixLength {
		prefix = string(letters[:prefixLength])
	}
	return summary{token.ID, token.Label, prefix + "..."}
}

type request struct {
	Label    string  `json:"label"`
	Value    *string `json:"value"`
	Generate bool    `json:"generate"`
}

func (s service) list(w http.ResponseWriter, _ *http.Request) {
	tokens, err := s.registry.Tokens()
	items := make([]summary, len(tokens))
	for i, token := range tokens {
		items[i] = summarise(token)
	}
	respond(w, http.StatusOK, struct {
		Items []summary `json:"items"`
		Total int       `json:"total"`
	}{items, len(items)}, err)
}

func (s service) add(w http.ResponseWriter, r *http.Request) {
	var body request
	if !api.Decode(w, r, &body) {
		return
	}
	label, err := canary.CheckLabel(body.Label)
	if err != nil {
		api.Error(w, http.StatusBadRequest, "INVALID_LABEL", err.Error())
		return
	}
	if value, ok := body.value(w); ok {
		token, err := s.registry.Add(label, value)
		respond(w, http.StatusCreated, summarise(token), err)
	}
}

func (s service) rotate(w http.ResponseWriter, r *http.Request) {
	var body request
	id, ok := s.pathID(w, r)
	if !ok || !api.Decode(w, r, &body) {
		return
	}
	if value, ok := body.value(w); ok {
		token, err := s.registry.Rotate(id, id, value)
		respond(w, http.StatusOK, summarise(token), err)
	}
}

func (s service) remove(w http.ResponseWriter, r *http.Request) {
	if id, ok := s.pathID(w, r); ok {
		respond(w, http.StatusOK, map[string]string{"status": "removed", "id": id}, s.registry.Remove(id))
	}
}

// pathID wants a UUID, unless a token has the id as it stands: a rule file may choose any.
func (s service) pathID(w http.ResponseWriter, r *http.Request) (string, bool) {
	if id := r.PathValue("id"); s.registry.Has(id) {
		return id, true
	}
	id, ok := api.PathID(w, r)
	return id.String(), ok
}

// value answers and returns false if the request does not settle on one.
func (r request) value(w http.ResponseWriter) (string, bool) {
	value, err := canary.ChooseValue(r.Value, r.Generate)
	if err != nil {
		api.Error(w, http.StatusBadRequest, "INVALID_VALUE", err.Error())
	}
	return value, err == nil
}

func respond(w http.ResponseWriter, status int, answer any, err error) {
	switch {
	case err == nil:
		api.JSON(w, status, answer)
	case errors.Is(err, canary.ErrNotFound):
		api.Error(w, http.StatusNotFound, "NOT_FOUND", err.Error())
	case errors.Is(err, canary.ErrFull):
		api.Error(w, http.StatusConflict, "CANARY_LIMIT", err.Error())
	default:
		api.Error(w, http.StatusInternalServerError, "CANARY_ERROR", err.Error())
	}
}
