package tables

import (
	"iter"
	"strconv"
	"strings"
)

// A value is TOML as it stands in a table: a string with its quotes, a number, a boolean, a list or a row.
//
// A TOML library builds a tree of a whole table and copies each string, which took a third of the time of a short
// command. The methods here only cut the text. They trust it to be valid: a test holds them to a library on every table.
type value string

// cutValue splits text, which starts with a value, after that value.
func cutValue(text string) (v value, rest string) {
	depth := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '"', '\'':
			i += stringLength(text[i:]) - 1
		case '#':
			i += strings.IndexByte(text[i:], '\n')
		case '[', '{':
			depth++
		case ']', '}':
			depth--
		}
		if depth == 0 && (i+1 == len(text) || isGap(text[i+1]) || text[i+1] == '#') {
			return value(text[:i+1]), text[i+1:]
		}
	}
	panic("a list or a row is not closed")
}

// quoteOf returns the one or three marks with which a string opens.
func quoteOf(text string) string {
	if len(text) > 2 && text[1] == text[0] && text[2] == text[0] {
		return text[:3]
	}
	return text[:1]
}

// stringLength measures the string with which text starts, quotes included.
func stringLength(text string) int {
	quote := quoteOf(text)
	for end := len(quote); ; end++ {
		found := strings.Index(text[end:], quote)
		if found < 0 {
			panic("a string is not closed")
		}
		end += found
		backslashes := end - len(strings.TrimRight(text[:end], `\`))
		// Of more than three marks in a row, the last three close the string.
		if isText := len(quote) == 3 && strings.HasPrefix(text[end+1:], quote); !isText && (quote[0] == '\'' || backslashes%2 == 0) {
			return end + len(quote)
		}
	}
}

func isGap(b byte) bool { return b == ' ' || b == ',' || b == '\n' || b == '\t' || b == '\r' }

// skipGap drops the space, commas and comments with which text starts.
func skipGap(text string) string {
	for text != "" {
		switch {
		case isGap(text[0]):
			text = text[1:]
		case text[0] == '#':
			_, text, _ = strings.Cut(text, "\n")
		default:
			return text
		}
	}
	return ""
}

// inside takes off the brackets of a list, or the braces of a row.
func (v value) inside(opening byte) string {
	if v[0] != opening {
		panic(string(v) + " does not start with " + string(opening))
	}
	return string(v[1 : len(v)-1])
}

// items yields those of a list.
func (v value) items() iter.Seq[value] {
	return func(yield func(value) bool) {
		for rest := skipGap(v.inside('[')); rest != ""; rest = skipGap(rest) {
			var item value
			if item, rest = cutValue(rest); !yield(item) {
				return
			}
		}
	}
}

// cells yields those of a row, each with the name of its column.
func (v value) cells() iter.Seq2[string, value] { return pairs(v.inside('{')) }

// pairs yields each `name = value` of a text.
func pairs(text string) iter.Seq2[string, value] {
	return func(yield func(string, value) bool) {
		for rest := skipGap(text); rest != ""; rest = skipGap(rest) {
			name, after, _ := strings.Cut(rest, "=")
			var v value
			if v, rest = cutValue(skipGap(after)); !yield(strings.TrimRight(name, " \t"), v) {
				return
			}
		}
	}
}

// cell returns one column of a row, or "".
func (v value) cell(column string) value {
	for name, cell := range v.cells() {
		if name == column {
			return cell
		}
	}
	return ""
}

func (v value) isString() bool { return v != "" && (v[0] == '"' || v[0] == '\'') }

// text returns what a string says.
func (v value) text() string {
	if !v.isString() {
		panic(strconv.Quote(string(v)) + " is not a string")
	}
	quote := quoteOf(string(v))
	rest := strings.TrimPrefix(string(v[len(quote):len(v)-len(quote)]), "\n")
	if quote[0] == '\'' || !strings.Contains(rest, `\`) {
		return rest
	}
	var text strings.Builder
	for {
		plain, _, escaped := strings.Cut(rest, `\`)
		if text.WriteString(plain); !escaped {
			return text.String()
		}
		char, _, tail, err := strconv.UnquoteChar(rest[len(plain):], '"')
		rest = tail
		text.WriteRune(must(char, err))
	}
}

// optionalText is text for a cell that a row may leave out.
func (v value) optionalText() string {
	if v == "" {
		return ""
	}
	return v.text()
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}
