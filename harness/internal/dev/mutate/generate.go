package mutate

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// generatedScope is the filters, the engine, the supervisor and the daemon.
var generatedScope = []string{"scoring", "supervisor", "daemon"}

const internalDir = "reference/internal/"

var neighbouringOperator = map[token.Token]token.Token{
	token.LSS: token.LEQ, token.LEQ: token.LSS, token.GTR: token.GEQ, token.GEQ: token.GTR,
	token.EQL: token.NEQ, token.NEQ: token.EQL, token.LAND: token.LOR, token.LOR: token.LAND,
}

// GeneratedMutants returns every mutant of the given Go files that are in scope.
func GeneratedMutants(root string, files []string) ([]Mutant, error) {
	var mutants []Mutant
	for _, path := range files {
		area, _, _ := strings.Cut(strings.TrimPrefix(path, internalDir), "/")
		if !slices.Contains(generatedScope, area) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(root, path))
		if err != nil {
			return nil, err
		}
		source := goSource{path: path, text: string(content), positions: token.NewFileSet(), names: uniqueNames{}}
		if err := source.scan(); err != nil {
			return nil, err
		}
		mutants = append(mutants, source.mutants...)
	}
	return mutants, nil
}

type goSource struct {
	path, text string
	positions  *token.FileSet
	names      uniqueNames
	// function is the declaration being scanned.
	function string
	// constantUntil is the end of the latest declaration of constants, in which no switch can stand.
	constantUntil token.Pos
	// ints are the expressions seen to stand where an int will do.
	ints    []ast.Expr
	mutants []Mutant
}

func (g *goSource) scan() error {
	file, err := parser.ParseFile(g.positions, g.path, g.text, parser.SkipObjectResolution)
	if err != nil {
		return err
	}
	for _, declaration := range file.Decls {
		g.function = ""
		if function, isFunction := declaration.(*ast.FuncDecl); isFunction {
			g.function = " " + function.Name.Name
		}
		ast.Inspect(declaration, g.visit)
	}
	return nil
}

// visit leaves out what only passes on or logs an error of the machine, and the sizes given to make.
func (g *goSource) visit(node ast.Node) bool {
	g.noteInts(node)
	switch n := node.(type) {
	case *ast.GenDecl:
		if n.Tok == token.CONST {
			g.constantUntil = n.End()
		}
	case *ast.IfStmt:
		if condition := g.textOf(n.Cond); strings.HasSuffix(strings.ToLower(condition), "err != nil") && !strings.Contains(condition, "&&") {
			return false
		}
		g.add(n.Cond, "negated", g.replace(n.Cond, "!("+g.textOf(n.Cond)+")"), g.negationGuard(n.Cond))
	case *ast.BinaryExpr:
		if other, found := neighbouringOperator[n.Op]; found {
			changed := fmt.Sprintf("((%s) %s (%s))", g.textOf(n.X), other, g.textOf(n.Y))
			g.add(n, "with "+other.String(), g.replace(n, changed), g.operatorGuard(n))
		}
	case *ast.BasicLit:
		if n.Kind == token.INT || n.Kind == token.FLOAT {
			g.add(n, "plus 1", g.replace(n, "("+n.Value+" + 1)"), g.incrementGuard(n))
		}
	case *ast.Ident:
		if n.Name == "true" || n.Name == "false" {
			g.add(n, "negated", g.replace(n, "!"+n.Name), g.negationGuard(n))
		}
	case *ast.CallExpr:
		return g.textOf(n.Fun) != "make" && !strings.HasPrefix(g.textOf(n.Fun), "slog.")
	case *ast.BlockStmt:
		g.dropEach(n.List)
	case *ast.CaseClause:
		g.dropEach(n.Body)
	}
	return true
}

func (g *goSource) dropEach(statements []ast.Stmt) {
	for _, statement := range statements {
		droppable := false
		switch s := statement.(type) {
		case *ast.ExprStmt, *ast.IncDecStmt:
			droppable = !strings.HasPrefix(g.textOf(s), "slog.")
		case *ast.AssignStmt:
			droppable = s.Tok != token.DEFINE
		}
		if droppable {
			// Dead code still counts as a use of its variables and imports.
			g.add(statement, "dropped", g.replace(statement, "if false { "+g.textOf(statement)+" }"), g.around(statement, "if !"+isOn+" { ", " }"))
		}
	}
}

func (g *goSource) offset(position token.Pos) int { return g.positions.Position(position).Offset }

func (g *goSource) textOf(node ast.Node) string {
	return g.text[g.offset(node.Pos()):g.offset(node.End())]
}

func (g *goSource) replace(node ast.Node, replacement string) splice {
	return splice{g.offset(node.Pos()), g.offset(node.End()), replacement}
}

// add names the mutant by its code and not by its line, so that the ledger survives edits elsewhere in the file.
func (g *goSource) add(node ast.Node, how string, change splice, switched guard) {
	if node.Pos() < g.constantUntil {
		switched = nil
	}
	position := g.positions.Position(node.Pos())
	name := fmt.Sprintf("%s%s: `%.60s` %s", strings.TrimPrefix(g.path, internalDir), g.function, strings.Join(strings.Fields(g.textOf(node)), " "), how)
	g.mutants = append(g.mutants, Mutant{
		Kind: Generated, Name: g.names.of(name), Files: map[string]string{g.path: change.applyTo(g.text)},
		file: g.path, line: position.Line, column: position.Column, guard: switched,
	})
}
