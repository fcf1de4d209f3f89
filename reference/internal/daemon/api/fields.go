package api

import (
	"bytes"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"grith-conformance/reference/internal/plumbing/jsonvalue"
)

// Whole is a value none of whose fields with the tag `api:"required"` may be absent or null.
type Whole[T any] struct{ Value T }

// UnmarshalJSON reads the value, and names the first field that it lacks.
func (w *Whole[T]) UnmarshalJSON(text []byte) error {
	if err := json.Unmarshal(text, &w.Value, jsonvalue.Lenient()); err != nil {
		return err
	}
	names := requiredOf(reflect.TypeFor[T]())
	given := make([]bool, len(names))
	// The text is an object or null, and so no reading of it fails.
	in := jsontext.NewDecoder(bytes.NewBuffer(text), jsonvalue.Lenient())
	for _, _ = in.ReadToken(); in.PeekKind() == '"'; {
		name, _ := in.ReadToken()
		if i := slices.Index(names, name.String()); i >= 0 {
			given[i] = in.PeekKind() != 'n'
		}
		_, _ = in.ReadValue()
	}
	if i := slices.Index(given, false); i >= 0 {
		return errors.New("missing field `" + names[i] + "`")
	}
	return nil
}

// required holds what requiredOf has found of each type.
var required sync.Map

func requiredOf(t reflect.Type) (names []string) {
	if known, ok := required.Load(t); ok {
		return known.([]string)
	}
	for field := range t.Fields() {
		if field.Tag.Get("api") == "required" {
			names = append(names, field.Tag.Get("json"))
		}
	}
	required.Store(t, names)
	return names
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
