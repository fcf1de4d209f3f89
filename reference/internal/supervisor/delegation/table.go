package delegation

import (
	"slices"
	"strings"

	"grith-conformance/spec/tables"
)

// peer is a program that hands its work to a peer.
type peer struct {
	Name            string `toml:"program"`
	Grammar         string `toml:"grammar"`
	ActsWithoutVerb bool   `toml:"acts_without_verb"`
}

// wordList holds the words that play one role in a grammar of command lines.
type wordList struct {
	Grammar string   `toml:"grammar"`
	Role    string   `toml:"role"`
	Words   []string `toml:"words"`
}

// injector is a program that sends input to other windows.
type injector struct {
	Name  string   `toml:"program"`
	Verbs []string `toml:"verbs"`
}

// sshClient is an OpenSSH client, with the letters of its options that take a value.
type sshClient struct {
	Name   string `toml:"program"`
	Valued string `toml:"valued"`
}

// multicall is a program that stands behind many unrelated names. Pinning it would send every one of those to review.
type multicall struct {
	Name    string `toml:"program"`
	Applets bool   `toml:"applets"`
}

var (
	peers      = tables.Rows[peer]("delegating-programs")
	wordLists  = tables.Rows[wordList]("delegation-words")
	injectors  = tables.Rows[injector]("input-programs")
	sshClients = tables.Rows[sshClient]("ssh-clients")
	multicalls = tables.Rows[multicall]("multicall-programs")
)

func (p peer) name() string      { return p.Name }
func (i injector) name() string  { return i.Name }
func (c sshClient) name() string { return c.Name }
func (m multicall) name() string { return m.Name }

func find[T interface{ name() string }](rows []T, name string) (row T, listed bool) {
	if i := slices.IndexFunc(rows, func(row T) bool { return row.name() == name }); i >= 0 {
		return rows[i], true
	}
	return row, false
}

func (p peer) words(role string) []string {
	var words []string
	for _, list := range wordLists() {
		if list.Grammar == p.Grammar && list.Role == role {
			words = append(words, list.Words...)
		}
	}
	return words
}

// onlyQueries reports whether args, which exclude the program's name, ask for information and change nothing.
func (p peer) onlyQueries(args []string) bool {
	actions, fragments, valued := p.words("action"), p.words("fragment"), p.words("valued")
	isAction := func(word string) bool {
		return slices.Contains(actions, word) ||
			slices.ContainsFunc(fragments, func(fragment string) bool { return strings.Contains(word, fragment) })
	}
	if p.Grammar == "" || slices.ContainsFunc(args, isAction) {
		return false
	}
	for i := 0; i < len(args); i++ {
		switch {
		case slices.Contains(valued, args[i]):
			i++
		case !strings.HasPrefix(args[i], "-"):
			return slices.Contains(p.words("query"), args[i])
		}
	}
	return !p.ActsWithoutVerb
}

// injects reports whether args make the program send input. xte takes a whole command as one argument.
func (i injector) injects(args []string) bool {
	isVerb := func(word string) bool { return slices.Contains(i.Verbs, word) }
	return len(i.Verbs) == 0 || slices.ContainsFunc(strings.Fields(strings.Join(args, " ")), isVerb)
}
