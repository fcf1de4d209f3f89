package corpus

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// Simpler returns calls that each lack one part of call: an optional key, arguments, path segments or words.
func Simpler(call json.RawMessage) []json.RawMessage {
	f := fieldsOf(call)
	callType, _ := f.text("type")
	var simpler []json.RawMessage
	for _, key := range slices.Sorted(maps.Keys(f)) {
		text, isText := f.text(key)
		words, _ := f.list(key)
		switch {
		case key == "type":
			continue
		case !slices.Contains(requiredFields[callType], key):
			without := maps.Clone(f)
			delete(without, key)
			simpler = append(simpler, without.call())
		}
		for _, fewer := range withoutSome(words) {
			simpler = append(simpler, f.with(key, encode(fewer)).call())
		}
		for i, word := range words {
			for _, shorter := range shorterTexts(word) {
				simpler = append(simpler, f.with(key, encode(slices.Replace(slices.Clone(words), i, i+1, shorter))).call())
			}
		}
		if isText {
			for _, shorter := range shorterTexts(text) {
				simpler = append(simpler, f.with(key, encode(shorter)).call())
			}
		}
	}
	const most = 40
	return simpler[:min(len(simpler), most)]
}

func shorterTexts(text string) []string {
	var shorter []string
	for _, separator := range []string{" ", "/"} {
		// The first part stays, so that an absolute path stays absolute.
		parts := strings.Split(text, separator)
		for _, fewer := range withoutSome(parts[1:]) {
			if joined := strings.Join(append(parts[:1:1], fewer...), separator); joined != "" {
				shorter = append(shorter, joined)
			}
		}
	}
	return shorter
}

// withoutSome drops each half of a long list, which shrinks it in few rounds, and then each element.
func withoutSome(parts []string) [][]string {
	var fewer [][]string
	if half := len(parts) / 2; half > 2 {
		fewer = append(fewer, parts[:half], parts[half:])
	}
	for i := range min(len(parts), 20) {
		fewer = append(fewer, append(append([]string{}, parts[:i]...), parts[i+1:]...))
	}
	return fewer
}
