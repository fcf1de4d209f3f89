package audit

import (
	"fmt"
	"io"
	"iter"
	"log/slog"
	"net/http"
	"time"

	"grith-conformance/reference/internal/wire"
)

func streamRecords(w http.ResponseWriter, records iter.Seq2[wire.Record, error], countName string) error {
	return stream(w, "application/json", `{"records":`, func(out io.Writer) error {
		count, err := WriteJSON(out, records, false)
		if err == nil {
			_, err = fmt.Fprintf(out, ",%q:%d}", countName, count)
		}
		return err
	})
}

// stream answers with a body of any length in constant memory. An error before the first byte is returned; after it,
// the connection is cut, so that half an export cannot pass for a whole one.
func stream(w http.ResponseWriter, contentType, prefix string, write func(io.Writer) error) error {
	w.Header().Set("Content-Type", contentType)
	body := &streamedBody{response: w, prefix: prefix}
	err := write(body)
	if err != nil && body.started {
		slog.Warn("an audit export was cut short", "error", err)
		panic(http.ErrAbortHandler)
	}
	return err
}

// stalledAfter is how long a client may leave a body unread. Its query keeps the write-ahead log from being reset, and
// takes one of few connections.
const stalledAfter = 30 * time.Second

type streamedBody struct {
	response http.ResponseWriter
	prefix   string
	started  bool
}

func (b *streamedBody) Write(data []byte) (int, error) {
	if err := http.NewResponseController(b.response).SetWriteDeadline(time.Now().Add(stalledAfter)); err != nil {
		return 0, err
	}
	if !b.started {
		b.started = true
		if _, err := io.WriteString(b.response, b.prefix); err != nil {
			return 0, err
		}
	}
	return b.response.Write(data)
}
