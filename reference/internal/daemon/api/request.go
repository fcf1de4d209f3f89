package api

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"os"
	"strings"
	"time"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/google/uuid"

	"grith-conformance/reference/internal/plumbing/jsonvalue"
)

const (
	// MaxBodyBytes holds a full batch of audit records, or a spawn with the longest argv that
	// Linux accepts by default.
	MaxBodyBytes = 8 << 20
	// readTimeout bounds the wait for a request's headers, and again for its body.
	readTimeout = 3 * time.Second
)

// Decode reads a JSON body into value. If it cannot, it answers and returns false: 415 for
// another content type, 413 for too much, 408 for a stalled body, 400 for broken JSON and 422
// for JSON that does not fit.
func Decode(w http.ResponseWriter, r *http.Request, value any) bool {
	body, ok := ReadBody(w, r, MaxBodyBytes)
	return ok && unmarshal(w, r, body, value)
}

// DecodeOptional is Decode for a route whose body may be left out.
func DecodeOptional(w http.ResponseWriter, r *http.Request, value any) bool {
	body, ok := ReadBody(w, r, MaxBodyBytes)
	return ok && (len(body) == 0 || unmarshal(w, r, body, value))
}

// MissingField answers for a body that lacks a required field.
func MissingField(w http.ResponseWriter, name string) {
	Text(w, http.StatusUnprocessableEntity, "invalid request: missing field `"+name+"`")
}

// PathID reads the wildcard {id}. If it is no UUID, it answers and returns false.
func PathID(w http.ResponseWriter, r *http.Request) (uuid.UUID, bool) {
	id, err := uuid.Parse(r.PathValue("id"))
	if err != nil {
		Error(w, http.StatusBadRequest, "INVALID_ID", "invalid UUID")
	}
	return id, err == nil
}

// ReadBody reads at most limit bytes. If it cannot, it answers and returns false.
func ReadBody(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, bool) {
	var body bytes.Buffer
	var err error
	if r.ContentLength > limit {
		err = &http.MaxBytesError{Limit: limit}
	} else {
		// Room for a usual body; a sender that only announces a large one costs no memory.
		body.Grow(int(min(max(r.ContentLength, 0), 64<<10)) + bytes.MinRead)
		_, err = body.ReadFrom(http.MaxBytesReader(w, r.Body, limit))
	}
	if err == nil {
		return body.Bytes(), true
	}
	w.Header().Set("Connection", "close")
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		Error(w, http.StatusRequestEntityTooLarge, "PAYLOAD_TOO_LARGE", fmt.Sprintf("the body is larger than %d bytes", limit))
	} else if errors.Is(err, os.ErrDeadlineExceeded) {
		Error(w, http.StatusRequestTimeout, "REQUEST_TIMEOUT", fmt.Sprintf("the body did not arrive within %v", readTimeout))
	} else {
		Error(w, http.StatusBadRequest, "INVALID_REQUEST", "the body could not be read: "+err.Error())
	}
	return nil, false
}

func unmarshal(w http.ResponseWriter, r *http.Request, body []byte, value any) bool {
	if !isJSON(r.Header.Get("Content-Type")) {
		Text(w, http.StatusUnsupportedMediaType, "the request needs `Content-Type: application/json`")
		return false
	}
	err := jsonvalue.Decode(bytes.TrimPrefix(body, []byte("\uFEFF")), value)
	if _, broken := errors.AsType[*jsonvalue.SyntaxError](err); broken {
		Text(w, http.StatusBadRequest, "invalid JSON: "+err.Error())
	} else if wrong, ok := errors.AsType[*jsonv2.SemanticError](err); ok {
		cause := cmp.Or(wrong.Err, errors.New("a value of the wrong type"))
		Text(w, http.StatusUnprocessableEntity, fmt.Sprintf("invalid request: %v at `%s`", cause, wrong.JSONPointer))
	} else if err != nil {
		Error(w, http.StatusRequestEntityTooLarge, "PAYLOAD_TOO_LARGE", "the body has "+err.Error())
	}
	return err == nil
}

func isJSON(contentType string) bool {
	if contentType == "application/json" {
		return true
	}
	mediaType, _, err := mime.ParseMediaType(contentType)
	return err == nil && (mediaType == "application/json" || strings.HasSuffix(mediaType, "+json"))
}
