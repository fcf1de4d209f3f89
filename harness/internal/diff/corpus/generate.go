package corpus

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"path"
	"regexp/syntax"
	"slices"
	"strconv"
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

// longestSeed keeps the calls that are varied short enough to read.
const longestSeed = 1 << 10

// Generate makes count calls near the edges of rules: each is an example of a rule or of a table's row, or a known call,
// with up to two small changes. A table, file or feature is drawn first, so that a large one does not crowd out the rest.
// The same seed gives the same calls.
func Generate(count int, seed uint64, sources Sources) []Entry {
	g := generator{rand.New(rand.NewPCG(seed, 0))}
	var draws []func() fields
	for _, groups := range [][][]rules.Rule{tableRules(sources.Spec), grouped(sources.Rules, func(r rules.Rule) string { return r.File })} {
		if len(groups) > 0 {
			draws = append(draws, func() fields { return g.nudged(g.example(pick(g, pick(g, groups))), g.IntN(2)) })
		}
	}
	for _, entries := range [][]Entry{sources.BuiltIn, sources.Own} {
		short := slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool { return len(e.Call) > longestSeed })
		if groups := grouped(short, func(e Entry) string { return e.topic }); len(groups) > 0 {
			draws = append(draws, func() fields { return g.nudged(fieldsOf(pick(g, pick(g, groups)).Call), 1+g.IntN(2)) })
		}
	}
	entries := make([]Entry, count)
	for i := range entries {
		entries[i] = Entry{Call: draws[i%len(draws)]().call(), Origin: fmt.Sprintf("generated, seed %d, call %d", seed, i+1)}
	}
	return entries
}

func (g generator) nudged(call fields, changes int) fields {
	for range changes {
		call = g.nudge(call)
	}
	return call
}

func pick[T any](g generator, choices []T) T { return choices[g.IntN(len(choices))] }

// example makes a call that the rule is about, in one of the ways that an agent would.
func (g generator) example(rule rules.Rule) fields {
	const unknownHost = "files.example.net"
	switch rule.Kind {
	case rules.Path:
		return g.onPath(strings.NewReplacer("~", world.Home, "**", "a/b", "*", pick(g, []string{"", "x", "a/b"})).Replace(rule.Pattern))
	case rules.Place:
		return g.onPath(path.Join(pick(g, []string{world.Home, world.Project, "/", "/etc"}), rule.Pattern, pick(g, []string{"", "config", "token.json"})))
	case rules.Ending:
		return g.onPath(pick(g, []string{"server.pem", "credentials", ".env", "id_rsa", "notes"}) + rule.Pattern)
	case rules.Domain:
		host := strings.TrimLeft(rule.Pattern, "*.")
		if host != rule.Pattern || g.IntN(3) == 0 {
			host = "files." + host
		}
		return g.toHost("https", host, 443)
	case rules.Port:
		port, _ := strconv.Atoi(rule.Pattern)
		return g.toHost("http", unknownHost, port)
	case rules.Scheme:
		return g.command("curl", strings.TrimRight(rule.Pattern, ":/")+"://"+unknownHost+"/a")
	case rules.Program:
		return g.command(append(strings.Fields(rule.Pattern), pick(g, []string{"--version", unknownHost, "https://" + unknownHost + "/a", world.Project + "/.env"}))...)
	case rules.Regex:
		if expression, err := syntax.Parse(rule.Pattern, syntax.Perl); err == nil {
			return g.command(pick(g, []string{"echo", "curl"}), g.matching(expression.Simplify()))
		}
	}
	return g.command("sh", "-c", rule.Pattern)
}

func (g generator) onPath(name string) fields {
	if !strings.HasPrefix(name, "/") {
		name = world.Project + "/" + name
	}
	return g.retype(fields{"path": encode(name)})
}

func (g generator) command(words ...string) fields {
	return fields{"type": encode(pick(g, []string{"ShellExec", "ProcessSpawn"})), "command": encode(words[0]), "args": encode(words[1:])}
}

func (g generator) toHost(scheme, host string, port int) fields {
	url := strings.TrimSuffix(fmt.Sprintf("%s://%s:%d", scheme, host, port), ":443") + "/"
	return pick(g, []fields{
		{"type": encode("HttpRequest"), "method": encode(pick(g, []string{"GET", "POST"})), "url": encode(url)},
		{"type": encode("NetConnect"), "address": encode(host), "port": encode(port)},
		g.command("curl", url),
	})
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
