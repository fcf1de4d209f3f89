package layout

import "strings"

// node is a component of the patterns, which form a tree so that a path meets all of them in one pass.
type node struct {
	named map[string]*node
	wild  []wildcard
	// anyDepth follows "**".
	anyDepth *node
	places   []*Place
	// aboveStore and aboveStartUp say that such a place lies beneath.
	aboveStore, aboveStartUp bool
}

// wildcard is a component with one * in it.
type wildcard struct {
	before, after string
	next          *node
}

func (w wildcard) matches(name string) bool {
	rest, ok := strings.CutPrefix(name, w.before)
	return ok && strings.HasSuffix(rest, w.after)
}

// descend returns the node of a path that is no pattern, making it if need be.
func (n *node) descend(path string) *node {
	for name := range strings.SplitSeq(path, "/") {
		if name == "" {
			continue
		}
		if n.named == nil {
			n.named = map[string]*node{}
		}
		if n.named[name] == nil {
			n.named[name] = new(node)
		}
		n = n.named[name]
	}
	return n
}

func (n *node) child(component string) *node {
	before, after, wild := strings.Cut(component, "*")
	if !wild {
		return n.descend(component)
	}
	if component == "**" {
		if n.anyDepth == nil {
			n.anyDepth = new(node)
		}
		return n.anyDepth
	}
	for _, w := range n.wild {
		if w.before == before && w.after == after {
			return w.next
		}
	}
	n.wild = append(n.wild, wildcard{before, after, new(node)})
	return n.wild[len(n.wild)-1].next
}

// add puts a place at a pattern beneath n.
func (n *node) add(pattern string, place *Place) {
	// A folder that only a wildcard leads through, such as any in ~/.config, is no sign of a place.
	named := true
	for component := range strings.SplitSeq(strings.Trim(pattern, "/"), "/") {
		if named && !place.Own {
			n.aboveStore = n.aboveStore || place.Held != "" && !place.floats()
			n.aboveStartUp = n.aboveStartUp || place.Kind != ""
		}
		n, named = n.child(component), strings.Trim(component, "*") != ""
	}
	n.places = append(n.places, place)
}

// visit notes in found every place that holds the path, of which rest lies beneath n.
func (n *node) visit(rest string, found *Location) {
	for _, place := range n.places {
		if rest == "" || place.isTree() {
			found.note(Match{place, len(rest)})
		}
	}
	if rest == "" {
		found.AboveStore, found.AboveStartUp = found.AboveStore || n.aboveStore, found.AboveStartUp || n.aboveStartUp
		return
	}
	name, tail, _ := strings.Cut(rest, "/")
	if next := n.named[name]; next != nil {
		next.visit(tail, found)
	}
	for _, w := range n.wild {
		if w.matches(name) {
			w.next.visit(tail, found)
		}
	}
	for ; n.anyDepth != nil && rest != ""; _, rest, _ = strings.Cut(rest, "/") {
		n.anyDepth.visit(rest, found)
	}
}
