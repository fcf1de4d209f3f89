package api

import (
	"net/http"
	"strconv"
)

// Required remembers the first required field that a body lacks. The zero value is ready to use.
type Required struct{ missing string }

// Require returns the value of a field that was decoded as a pointer, and notes if it was absent.
func Require[T any](fields *Required, name string, value *T) T {
	if value != nil {
		return *value
	}
	if fields.missing == "" {
		fields.missing = name
	}
	var zero T
	return zero
}

// Present reports whether every required field was there. If not, it answers.
func (fields *Required) Present(w http.ResponseWriter) bool {
	if fields.missing != "" {
		MissingField(w, fields.missing)
	}
	return fields.missing == ""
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
