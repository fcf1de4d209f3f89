// Package reputation is what both processes mean by learned reputation: the classes of a call, a reviewer's answer,
// and the trust that answers add up to. The daemon keeps the table.
package reputation

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/printable"
)

// The levels of a key, most specific first. Upstream's numbering skips 2: there is no grandparent level.
const (
	exactLevel   = 0
	parentLevel  = 1
	processLevel = 3
)

// MaxKeyBytes bounds the text of a key.
const MaxKeyBytes = 512

// Key names a class of calls, as "profile|action|process|destination|path". Its JSON is the pair [level, text].
type Key struct {
	Level uint8
	Text  string
}

// MarshalJSON writes the pair.
func (k Key) MarshalJSON() ([]byte, error) { return json.Marshal([]any{k.Level, k.Text}) }

// UnmarshalJSON reads the pair.
func (k *Key) UnmarshalJSON(text []byte) error {
	var pair []json.RawMessage
	if json.Unmarshal(text, &pair) != nil || len(pair) != 2 ||
		json.Unmarshal(pair[0], &k.Level) != nil || json.Unmarshal(pair[1], &k.Text) != nil {
		return errors.New(`each of "keys" must be a pair of a level from 0 to 255 and a string`)
	}
	return nil
}

// InProfile reports whether the text of a key belongs to a profile.
func InProfile(key, profile string) bool { return strings.HasPrefix(key, profile+"|") }

// Keys lists the classes that a call belongs to, most specific first. It is empty for a call that cannot earn trust.
func Keys(ctx *call.Context) []Key {
	subject, ok := subjectOf(&ctx.Call)
	if !ok {
		return nil
	}
	prefix := strings.Join([]string{
		cmp.Or(ctx.ProfileName, "unknown"), string(ctx.Call.Type), cmp.Or(ctx.Arguments.Caller().Process, "*"),
		destinationOf(ctx.Arguments.Caller().Args), "",
	}, "|")
	key := func(level uint8, class string) Key { return Key{level, printable.UTF8(prefix + class)} }

	keys := []Key{key(exactLevel, subject)}
	if !InSensitiveRoot(subject) {
		if slash := strings.LastIndexByte(subject, '/'); slash > 0 {
			keys = append(keys, key(parentLevel, subject[:slash]+"/*"))
		}
		keys = append(keys, key(processLevel, "*"))
	}
	return slices.DeleteFunc(keys, func(k Key) bool { return len(k.Text) > MaxKeyBytes })
}

func subjectOf(c *call.Call) (string, bool) {
	switch c.Type {
	case call.FileRead, call.FileWrite, call.FileAppend, call.FileDelete, call.FileChmod, call.DirList, call.DirCreate,
		call.FileRename:
		return c.PrimaryPath()
	case call.ProcessSpawn:
		return c.Command, true
	case call.NetConnect, call.NetListen:
		return c.Address, true
	case call.DNSQuery:
		return c.Domain, true
	}
	return "", false
}

func destinationOf(processArgs []string) string {
	for _, arg := range processArgs {
		if !strings.HasPrefix(arg, "-") && strings.ContainsAny(arg, "@.") {
			return arg
		}
	}
	return "*"
}

// InSensitiveRoot reports whether a path lies where trust is never earned.
func InSensitiveRoot(path string) bool { return paths.Through(path, sensitiveRoots()) }

var sensitiveRoots = sync.OnceValue(func() []string {
	return paths.Select(func(p paths.Place) bool { return p.ExactTrust })
})
