package secret

import (
	"slices"
	"strings"
)

// maxKeyword is where keywords are cut. It bounds the work at each position of
// a text, and so keeps a scan linear.
const maxKeyword = 24

// index finds the patterns whose keywords occur in a text. It is a trie and not
// an Aho-Corasick automaton because `proxy test` builds one for a single call,
// and an automaton's tables take longer to build than the whole process runs.
type index struct {
	roots [256]int32 // by first byte; a position in nodes plus one, or zero
	nodes []node
	ends  [][]int // the patterns of each keyword
	// always lists the patterns that have no keywords.
	always []int
}

// node is one byte of a keyword. Its links are positions plus one, or zero.
type node struct {
	child, sibling, end int32
	label               byte
}

// fold gives the same text for any two that a case-insensitive regex of ASCII
// letters cannot tell apart; the long s and the Kelvin sign count as s and k.
func fold(text string) string {
	return strings.ReplaceAll(strings.ToLower(text), "ſ", "s")
}

func (x *index) add(pattern int, keywords []string) {
	if len(keywords) == 0 || slices.Contains(keywords, "") {
		x.always = append(x.always, pattern)
		return
	}
	for _, keyword := range keywords {
		keyword = fold(keyword)
		last := x.insert(keyword[:min(len(keyword), maxKeyword)])
		if last.end == 0 {
			x.ends = append(x.ends, nil)
			last.end = int32(len(x.ends))
		}
		x.ends[last.end-1] = append(x.ends[last.end-1], pattern)
	}
}

// insert returns the node of the keyword's last byte.
func (x *index) insert(keyword string) *node {
	x.nodes = slices.Grow(x.nodes, len(keyword)) // so that links stay put
	first := &x.roots[keyword[0]]
	var last *node
	for i := range len(keyword) {
		if last = x.find(*first, keyword[i]); last == nil {
			x.nodes = append(x.nodes, node{sibling: *first, label: keyword[i]})
			*first, last = int32(len(x.nodes)), &x.nodes[len(x.nodes)-1]
		}
		first = &last.child
	}
	return last
}

func (x *index) find(first int32, label byte) *node {
	for first != 0 {
		n := &x.nodes[first-1]
		if n.label == label {
			return n
		}
		first = n.sibling
	}
	return nil
}

// candidates returns, in ascending order, every pattern that could match text.
func (x *index) candidates(text string) []int {
	text = fold(text)
	found := slices.Clone(x.always)
	seen := map[int32]bool{}
	for start := range len(text) {
		next := x.roots[text[start]]
		for i := start; next != 0 && i < len(text); i++ {
			n := x.find(next, text[i])
			if n == nil {
				break
			}
			if next = n.child; n.end != 0 && !seen[n.end] {
				seen[n.end] = true
				found = append(found, x.ends[n.end-1]...)
			}
		}
	}
	slices.Sort(found)
	return slices.Compact(found)
}
