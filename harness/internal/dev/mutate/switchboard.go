package mutate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A switchboard is one build that holds many generated mutants, each behind a switch. Writing a mutant's number into a
// copy of the program takes a hundredth of the time that compiling the mutant would.
type switchboard struct {
	program []byte
	// numbers is keyed by the mutant's name.
	numbers map[string]int
}

const (
	switchPath = "reference/internal/mutantswitch/switch.go"
	// switchNumber stands for the mutant's number in the text of a guard.
	switchNumber = "#"
	isOn         = "mutantswitch.On(" + switchNumber + ")"
	selection    = "selected mutant %06d"
)

const switchSource = `package mutantswitch

import "cmp"

var selection = %q

var selected = func() (n int) {
	for _, digit := range selection[len(selection)-6:] {
		n = 10*n + int(digit-'0')
	}
	return n
}()

func On(n int) bool { return n == selected }

func Increment(on bool, number int) int {
	if on {
		number++
	}
	return number
}

func Less[T cmp.Ordered](orEqual bool, a, b T) bool { return a < b || orEqual && a == b }

func Greater[T cmp.Ordered](orEqual bool, a, b T) bool { return a > b || orEqual && a == b }
`

// guard puts a mutant behind a switch. It keeps the code inside the node, so that guards nest.
type guard []splice

func (g *goSource) around(node ast.Node, before, after string) guard {
	start, end := g.offset(node.Pos()), g.offset(node.End())
	return guard{{start, start, before}, {end, end, after}}
}

func (g *goSource) negationGuard(node ast.Node) guard { return g.around(node, "("+isOn+" != (", "))") }

// incrementGuard is nil for a number whose type the syntax does not tell.
func (g *goSource) incrementGuard(number *ast.BasicLit) guard {
	if !slices.Contains(g.ints, ast.Expr(number)) {
		return nil
	}
	return g.around(number, "mutantswitch.Increment("+isOn+", ", ")")
}

func (g *goSource) noteInts(node ast.Node) {
	switch n := node.(type) {
	case *ast.IndexExpr:
		g.ints = append(g.ints, n.Index)
	case *ast.SliceExpr:
		g.ints = append(g.ints, n.Low, n.High)
	case *ast.BinaryExpr:
		if strings.HasPrefix(g.textOf(n.X), "len(") {
			g.ints = append(g.ints, n.Y)
		}
	}
}

func (g *goSource) operatorGuard(n *ast.BinaryExpr) guard {
	start := g.offset(n.OpPos)
	operator := func(text string) splice { return splice{start, start + len(n.Op.String()), text} }
	switch n.Op {
	case token.EQL, token.NEQ:
		return g.negationGuard(n)
	case token.LAND, token.LOR:
		// By De Morgan's law, which keeps the short circuit.
		negated := "(" + isOn + " != ("
		return append(g.around(n, negated+negated, "))))"), operator(")) "+n.Op.String()+" "+negated))
	}
	call := map[token.Token]string{token.LSS: "Less(", token.LEQ: "Less(!", token.GTR: "Greater(", token.GEQ: "Greater(!"}[n.Op]
	return append(g.around(n, "mutantswitch."+call+isOn+", ", ")"), operator(","))
}

// buildSwitchboard leaves out the mutants that have no guard, and those on whose lines the compiler then complains, as it
// does when a final panic is dropped. They are built one by one.
func (b *builder) buildSwitchboard(ctx context.Context, mutants []Mutant) (switchboard, error) {
	mutants = slices.DeleteFunc(slices.Clone(mutants), func(m Mutant) bool { return m.guard == nil })
	for len(mutants) > 0 {
		files, numbers, err := b.guarded(mutants)
		if err != nil {
			return switchboard{}, err
		}
		program, err := b.build(ctx, files)
		if err == nil {
			content, err := os.ReadFile(program)
			return switchboard{content, numbers}, err
		}
		before := len(mutants)
		mutants = slices.DeleteFunc(mutants, func(m Mutant) bool {
			return strings.Contains(err.Error(), fmt.Sprintf("%s:%d:", filepath.Base(m.file), m.line))
		})
		if len(mutants) == before {
			return switchboard{}, err
		}
	}
	return switchboard{}, nil
}

// guarded returns the files that hold the mutants behind their switches, and the number of each.
func (b *builder) guarded(mutants []Mutant) (files map[string]string, numbers map[string]int, err error) {
	type edit struct {
		splice
		// order puts, at one place, an outer guard's opening before an inner one's, and its closing after.
		order int
	}
	edits, numbers := map[string][]edit{}, map[string]int{}
	for i, m := range mutants {
		numbers[m.Name] = i + 1
		width := (m.guard[1].end-m.guard[0].start)*len(mutants) + i
		for j, change := range m.guard {
			change.replacement = strings.ReplaceAll(change.replacement, switchNumber, fmt.Sprint(i+1))
			edits[m.file] = append(edits[m.file], edit{change, map[int]int{0: -width, 1: width}[j]})
		}
	}
	files = map[string]string{switchPath: fmt.Sprintf(switchSource, fmt.Sprintf(selection, 0))}
	for path, changes := range edits {
		content, err := os.ReadFile(filepath.Join(b.root, path))
		if err != nil {
			return nil, nil, err
		}
		slices.SortFunc(changes, func(a, b edit) int {
			return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end), cmp.Compare(a.order, b.order))
		})
		text := string(content)
		for _, change := range slices.Backward(changes) {
			text = change.applyTo(text)
		}
		files[path] = withImport(text, "mutantswitch")
	}
	return files, numbers, nil
}

// mutant returns the program with the named mutant switched on, if it holds that one.
func (s switchboard) mutant(name string) ([]byte, bool) {
	number, held := s.numbers[name]
	if !held {
		return nil, false
	}
	return bytes.ReplaceAll(s.program, fmt.Appendf(nil, selection, 0), fmt.Appendf(nil, selection, number)), true
}
