package secret

import (
	"slices"
	"strings"
)

// headBytes is how much of a keyword it is filed under.
const headBytes = 3

// index finds the patterns whose keywords occur in a text, in one pass that
// rejects most positions by a single bit. It is not an Aho-Corasick automaton
// because `proxy test` builds one for a single call, and an automaton's tables
// take longer to build than the rest of that process runs.
type index struct {
	heads  [1 << 10]uint64 // a bit for each value of hashHead that byHead has
	byHead map[uint16][]keyword
	// short lists the keywords that have no whole head. An empty one is in every text.
	short []keyword
}

type keyword struct {
	text    string
	pattern int
}

// fold gives the same text for any two that a case-insensitive regex of ASCII
// letters cannot tell apart; the long s and the Kelvin sign count as s and k.
func fold(text string) string { return strings.ReplaceAll(strings.ToLower(text), "ſ", "s") }

func hashHead(text string) uint16 {
	const goldenRatio = 0x9e3779b1
	return uint16((uint32(text[2])<<16 | uint32(text[1])<<8 | uint32(text[0])) * goldenRatio >> 16)
}

// add files a pattern under its keywords. With none, it is always a candidate.
func (x *index) add(pattern int, keywords []string) {
	if x.byHead == nil {
		x.byHead = make(map[uint16][]keyword, 256)
	}
	if len(keywords) == 0 {
		keywords = []string{""}
	}
	for _, text := range keywords {
		if text = fold(text); len(text) < headBytes {
			x.short = append(x.short, keyword{text, pattern})
			continue
		}
		head := hashHead(text)
		x.heads[head/64] |= 1 << (head % 64)
		x.byHead[head] = append(x.byHead[head], keyword{text, pattern})
	}
}

// candidates returns, in ascending order, every pattern that could match text.
func (x *index) candidates(text string) []int {
	text = fold(text)
	var found []int
	note := func(pattern int) {
		if at, known := slices.BinarySearch(found, pattern); !known {
			found = slices.Insert(found, at, pattern)
		}
	}
	for _, k := range x.short {
		if strings.Contains(text, k.text) {
			note(k.pattern)
		}
	}
	for ; len(text) >= headBytes; text = text[1:] {
		if head := hashHead(text); x.heads[head/64]&(1<<(head%64)) != 0 {
			for _, k := range x.byHead[head] {
				if strings.HasPrefix(text, k.text) {
					note(k.pattern)
				}
			}
		}
	}
	return found
}
