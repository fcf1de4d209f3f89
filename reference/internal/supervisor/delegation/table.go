package delegation

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
)

//go:embed binaries.toml
var binariesTOML []byte

// words is a list written as one space-separated string.
type words string

func (w words) has(word string) bool { return slices.Contains(strings.Fields(string(w)), word) }

// peer describes the command line of programs that hand their work to a peer.
type peer struct {
	Names           []string `toml:"names"`
	Queries         words    `toml:"queries"`
	Actions         words    `toml:"actions"`
	Valued          words    `toml:"valued"`
	ActsWithoutVerb bool     `toml:"acts_without_verb"`
	ActionFragments []string `toml:"action_fragments"`
}

// injector describes programs that send input to other windows.
type injector struct {
	Names []string `toml:"names"`
	Verbs words    `toml:"verbs"`
}

type table struct {
	peers     map[string]peer
	injectors map[string]injector
}

var binaries = sync.OnceValue(func() table {
	var file struct {
		Peers     []peer     `toml:"peer"`
		Injectors []injector `toml:"input"`
	}
	if err := toml.Unmarshal(binariesTOML, &file); err != nil {
		panic("embedded binaries.toml: " + err.Error())
	}
	t := table{peers: map[string]peer{}, injectors: map[string]injector{}}
	for _, p := range file.Peers {
		for _, name := range p.Names {
			t.peers[name] = p
		}
	}
	for _, i := range file.Injectors {
		for _, name := range i.Names {
			t.injectors[name] = i
		}
	}
	return t
})

// onlyQueries reports whether args, which exclude the program's name, ask for information and change nothing.
func (p peer) onlyQueries(args []string) bool {
	if p.Queries == "" || slices.ContainsFunc(args, p.isAction) {
		return false
	}
	for i := 0; i < len(args); i++ {
		switch {
		case p.Valued.has(args[i]):
			i++
		case !strings.HasPrefix(args[i], "-"):
			return p.Queries.has(args[i])
		}
	}
	return !p.ActsWithoutVerb
}

func (p peer) isAction(word string) bool {
	return p.Actions.has(word) ||
		slices.ContainsFunc(p.ActionFragments, func(fragment string) bool { return strings.Contains(word, fragment) })
}

// injects reports whether args make the program send input. xte takes a whole command as one argument.
func (i injector) injects(args []string) bool {
	return i.Verbs == "" || slices.ContainsFunc(strings.Fields(strings.Join(args, " ")), i.Verbs.has)
}
