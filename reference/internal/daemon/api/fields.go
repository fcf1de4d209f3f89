package api

import (
	"cmp"
	"errors"
	"net/http"
	"reflect"
	"strconv"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"grith-conformance/reference/internal/plumbing/jsonvalue"
)

// Whole is a value none of whose fields with the tag `api:"required"` may be absent or null.
type Whole[T any] struct{ Value T }

// UnmarshalJSON reads the value, and names the first field that it lacks.
func (w *Whole[T]) UnmarshalJSON(text []byte) error {
	var members map[string]jsontext.Value
	if err := cmp.Or(json.Unmarshal(text, &members, jsonvalue.Lenient()), json.Unmarshal(text, &w.Value, jsonvalue.Lenient())); err != nil {
		return err
	}
	for field := range reflect.TypeFor[T]().Fields() {
		if name := field.Tag.Get("json"); field.Tag.Get("api") == "required" && (members[name] == nil || members[name].Kind() == 'n') {
			return errors.New("missing field `" + name + "`")
		}
	}
	return nil
}

// QueryCount reads a query parameter that counts something. If it is no count, it answers and returns false.
func QueryCount(w http.ResponseWriter, r *http.Request, name string, fallback int) (int, bool) {
	text := r.URL.Query().Get(name)
	if text == "" {
		return fallback, true
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 0 {
		Error(w, http.StatusBadRequest, "INVALID_REQUEST", name+" must be a whole number, 0 or more")
		return 0, false
	}
	return n, true
}

// Paging is the part of a list that a request asks for.
type Paging struct {
	Limit  int `json:"limit"`
	Offset int `json:"offset"`
}

// QueryPaging reads `limit` (20, at most 100) and `offset`. If it cannot, it answers and returns false.
func QueryPaging(w http.ResponseWriter, r *http.Request) (Paging, bool) {
	const defaultLimit, maxLimit = 20, 100
	limit, ok := QueryCount(w, r, "limit", defaultLimit)
	if !ok {
		return Paging{}, false
	}
	offset, ok := QueryCount(w, r, "offset", 0)
	return Paging{min(limit, maxLimit), offset}, ok
}
