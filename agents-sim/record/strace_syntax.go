package record

import (
	"errors"
	"strconv"
	"strings"
)

// straceCall is one whole line of strace's: name(arguments) = result.
type straceCall struct {
	text      string
	name      string
	arguments []string
	result    int
	// errno is the name of the error, if it failed.
	errno string
	// unknown is set when the call never returned, or will be restarted.
	unknown bool
}

func startsCall(text string) bool {
	name, _, found := strings.Cut(text, "(")
	return found && name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_?") == "" && !strings.Contains(name, " ")
}

func parseCall(text string) (straceCall, error) {
	call := straceCall{text: text}
	var rest string
	call.name, rest, _ = strings.Cut(text, "(")
	call.arguments, rest = splitItems(rest)
	outcome, found := strings.CutPrefix(strings.TrimSpace(rest), "= ")
	if !found {
		return call, errors.New("the call has no result; the line may have been cut short")
	}
	call.result, call.unknown = leadingNumber(outcome), strings.HasPrefix(outcome, "?")
	if errno, failed := strings.CutPrefix(outcome, "-1 "); failed {
		call.errno, _, _ = strings.Cut(errno, " ")
	}
	return call, nil
}

// argument returns the argument at an index, or nothing.
func (c straceCall) argument(index int) string {
	if index < 0 || index >= len(c.arguments) {
		return ""
	}
	return c.arguments[index]
}

// leadingNumber returns -1 when text starts with no digit.
func leadingNumber(text string) int {
	number, err := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
	if err != nil {
		return -1
	}
	return number
}

// splitItems splits at commas up to the bracket that closes the list, and returns what follows that.
func splitItems(text string) (items []string, rest string) {
	depth, start := 0, 0
	for i := 0; i < len(text); i++ {
		switch char := text[i]; {
		case char == '"':
			i += quotedLength(text[i:]) - 1
		case char == '<' && strings.HasPrefix(text[i:], "</"):
			i += max(0, strings.IndexByte(text[i:], '>')) // A path shown by -y may hold any bracket but this one.
		case char == '(' || char == '[' || char == '{':
			depth++
		case depth > 0 && (char == ')' || char == ']' || char == '}'):
			depth--
		case depth == 0 && char == ',':
			items, start = append(items, strings.TrimSpace(text[start:i])), i+1
		case char == ')' || char == ']' || char == '}':
			return append(items, strings.TrimSpace(text[start:i])), text[i+1:]
		}
	}
	return items, ""
}

func quotedLength(text string) int {
	for i := 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return i + 1
		}
	}
	return len(text)
}

// unquote reads the string that text starts with.
func unquote(text string) (string, bool) {
	if !strings.HasPrefix(text, `"`) {
		return "", false
	}
	return unescape(strings.TrimSuffix(text[1:quotedLength(text)], `"`)), true
}

// unescape follows C, where an octal escape may have fewer than three digits.
func unescape(text string) string {
	var result []byte
	for {
		plain, escape, found := strings.Cut(text, `\`)
		if result = append(result, plain...); !found || escape == "" {
			return string(result)
		}
		octal := escape[:min(3, len(escape)-len(strings.TrimLeft(escape, "01234567")))]
		if value, err := strconv.ParseUint(octal, 8, 8); err == nil {
			result, text = append(result, byte(value)), escape[len(octal):]
		} else if value, _, rest, err := strconv.UnquoteChar(`\`+escape, '"'); err == nil {
			result, text = append(result, byte(value)), rest
		} else {
			result, text = append(result, escape[0]), escape[1:]
		}
	}
}

// after returns what follows the first occurrence of label, or nothing.
func after(text, label string) string {
	_, rest, _ := strings.Cut(text, label)
	return rest
}

// shownPath returns the path that -y shows after a descriptor.
func shownPath(descriptor string) (string, bool) {
	shown := after(descriptor, "<")
	end := strings.IndexAny(shown, "<>")
	if end < 0 {
		return "", false
	}
	name := strings.TrimSuffix(unescape(shown[:end]), " (deleted)")
	return name, strings.HasPrefix(name, "/")
}
