package corpus

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp/syntax"
	"slices"
	"strings"

	"grith-conformance/harness/internal/drive/rules"
	"grith-conformance/harness/internal/world"
)

var (
	pathCallTypes = []string{"FileRead", "FileWrite", "FileAppend", "FileDelete", "DirList", "DirCreate"}
	prefixes      = []string{"x", ".", "my-", "sub.", "sudo "}
	suffixes      = []string{"x", ".bak", ".pub", ".example", "/", "/x", "2", " ", "-old"}
)

type generator struct{ *rand.Rand }

// Generate makes count calls near the edges of rules: each is an example of one of the given rules, or a call of the
// corpus, with up to two small changes. The same seed gives the same calls.
func Generate(count int, seed uint64, corpus []Entry, ruleList []rules.Rule) []Entry {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	entries := make([]Entry, count)
	for i := range entries {
		call, changes := fieldsOf(pick(g, corpus).Call), 1+g.IntN(2)
		if len(ruleList) > 0 && g.IntN(2) == 0 {
			call, changes = g.example(pick(g, ruleList)), g.IntN(2)
		}
		for range changes {
			call = g.nudge(call)
		}
		entries[i] = Entry{Call: call.call(), Origin: fmt.Sprintf("generated, seed %d, call %d", seed, i+1)}
	}
	return entries
}

func pick[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }

func (g generator) example(rule rules.Rule) fields {
	command := func(words ...string) fields {
		return fields{"type": encode("ShellExec"), "command": encode("echo"), "args": encode(words)}
	}
	switch rule.Kind {
	case rules.Path:
		path := strings.NewReplacer("~", world.Home, "**", "a/b", "*", pick(g, []string{"", "x", "a/b"})).Replace(rule.Pattern)
		if !strings.HasPrefix(path, "/") {
			path = world.Project + "/" + path
		}
		return g.retype(fields{"path": encode(path)})
	case rules.Domain:
		return fields{"type": encode("HttpRequest"), "method": encode("GET"), "url": encode("https://" + rule.Pattern + "/")}
	case rules.Regex:
		if expression, err := syntax.Parse(rule.Pattern, syntax.Perl); err == nil {
			return command(g.matching(expression.Simplify()))
		}
	}
	return command(strings.Fields(rule.Pattern)...)
}

// matching returns a text that the expression matches, leaving its anchors aside.
func (g generator) matching(expression *syntax.Regexp) string {
	parts := expression.Sub
	switch expression.Op {
	case syntax.OpLiteral:
		return string(expression.Rune)
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return "x"
	case syntax.OpCharClass:
		var printable []rune
		for bounds := range slices.Chunk(expression.Rune, 2) {
			for r := max(bounds[0], ' '); r <= min(bounds[1], '~'); r++ {
				printable = append(printable, r)
			}
		}
		if len(printable) > 0 {
			return string(pick(g, printable))
		}
	case syntax.OpAlternate:
		return g.matching(pick(g, parts))
	case syntax.OpQuest, syntax.OpStar:
		parts = parts[:g.IntN(2)]
	}
	var text strings.Builder
	for _, part := range parts {
		text.WriteString(g.matching(part))
	}
	return text.String()
}

func (g generator) retype(call fields) fields {
	callType := pick(g, pathCallTypes)
	retyped := fields{"type": encode(callType), "path": call["path"]}
	if callType == "FileWrite" {
		retyped["content_hash"] = encode("")
	}
	return retyped
}

// nudge changes one field a little.
func (g generator) nudge(call fields) fields {
	key := pick(g, slices.Sorted(maps.Keys(call)))
	var number int
	if key == "type" {
		if call["path"] == nil {
			return call
		}
		return g.retype(call)
	} else if text, isText := call.text(key); isText {
		return call.with(key, encode(g.nudgeText(text)))
	} else if words, isList := call.list(key); isList && len(words) > 0 {
		at := g.IntN(len(words))
		return call.with(key, encode(slices.Replace(words, at, at+1, []string{g.nudgeText(words[at])}[:g.IntN(2)]...)))
	} else if json.Unmarshal(call[key], &number) == nil {
		return call.with(key, encode(pick(g, []int{number + 1, max(0, number-1), number ^ 1<<g.IntN(12)})))
	}
	return call
}

func (g generator) nudgeText(text string) string {
	letters := []rune(text)
	lastSlash := strings.LastIndex(text, "/") + 1
	switch g.IntN(6) {
	case 0:
		return strings.ToUpper(text)
	case 1:
		return text[:lastSlash] + pick(g, prefixes) + text[lastSlash:]
	case 2:
		return text[:lastSlash] + pick(g, []string{"sub/", "./", "/"}) + text[lastSlash:]
	case 3:
		return string(letters[:max(0, len(letters)-1)])
	}
	return text + pick(g, suffixes)
}
