package jsonvalue

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Append adds value to out as compact JSON with sorted keys. Beside what Parse
// returns it takes any Go value that encoding/json does; others become null.
func Append(out []byte, value any) []byte {
	switch v := value.(type) {
	case string:
		return AppendString(out, v)
	case json.Number:
		return append(out, v...)
	case int:
		return strconv.AppendInt(out, int64(v), 10)
	case []string:
		return appendArray(out, v)
	case []any:
		return appendArray(out, v)
	case map[string]any:
		return AppendObject(out, v)
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return append(out, "null"...)
	}
	return append(out, encoded...)
}

func appendArray[T any](out []byte, items []T) []byte {
	out = append(out, '[')
	for i, item := range items {
		if i > 0 {
			out = append(out, ',')
		}
		out = Append(out, item)
	}
	return append(out, ']')
}

// AppendObject is Append for an object, less the keys named in omit.
func AppendObject(out []byte, object map[string]any, omit ...string) []byte {
	keys := slices.AppendSeq(make([]string, 0, 8), maps.Keys(object))
	keys = slices.DeleteFunc(keys, func(key string) bool { return slices.Contains(omit, key) })
	slices.Sort(keys)
	out = append(out, '{')
	for i, key := range keys {
		if i > 0 {
			out = append(out, ',')
		}
		out = Append(append(AppendString(out, key), ':'), object[key])
	}
	return append(out, '}')
}

// AppendString adds text as a JSON string. The result is always valid UTF-8.
func AppendString(out []byte, text string) []byte {
	out = append(out, '"')
	for i := 0; i < len(text); {
		c, size := text[i], 1
		if c >= utf8.RuneSelf {
			if _, size = utf8.DecodeRuneInString(text[i:]); size == 1 {
				out = fmt.Appendf(out, `\u%04x`, rawByteBase+int(c))
			} else {
				out = append(out, text[i:i+size]...)
			}
		} else if c >= ' ' && c != '"' && c != '\\' {
			out = append(out, c)
		} else if short := strings.IndexByte("\"\\\b\f\n\r\t", c); short >= 0 {
			out = append(out, '\\', `"\bfnrt`[short])
		} else {
			out = fmt.Appendf(out, `\u%04x`, c)
		}
		i += size
	}
	return append(out, '"')
}
