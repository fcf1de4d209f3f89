// Package paths sorts paths by name alone: which are system noise, which may hold a secret, and which lie beneath a
// directory. It gives every part of grith the specification's one table of places. It runs on every open, so it
// takes no lock and touches no file.
package paths

import (
	"fmt"
	"slices"
	"strings"
	"sync"
)

// Class says how closely a path is watched. Each class includes the next.
type Class int

const (
	// Ordinary paths are read without a score.
	Ordinary Class = iota
	// Sensitive paths are scored unless the allowlist covers them.
	Sensitive
	// Guarded paths are scored even inside a trusted project.
	Guarded
	// Credential stores are scored even under a noise or routine prefix.
	Credential
)

// UnmarshalText reads the supervisor column of the table of places.
func (c *Class) UnmarshalText(text []byte) error {
	if *c = Class(slices.Index([]string{"ordinary", "sensitive", "guarded", "credential"}, string(text))); *c < 0 {
		return fmt.Errorf("no such class as %q", text)
	}
	return nil
}

var watched = sync.OnceValue(func() *Index { return NewIndex(func(p Place) bool { return p.Supervisor != Ordinary }) })

// Of classifies an absolute path, ignoring case. A backup is watched as closely as its original.
func Of(path string) Class { return sortOf(path).class }

// A sort is what the tables say of a path. Nearly every open asks for both parts.
type sort struct {
	class Class
	noise []string
}

var sorts Memo[sort]

func sortOf(path string) sort {
	return sorts.Of(path, func(path string) sort { return sort{classify(path), matchNoise(path)} })
}

func classify(path string) Class {
	path = strings.TrimSuffix(Fold(path), "/")
	class := classOf(path)
	if original, ok := CutBackupSuffix(path); ok {
		class = max(class, classOf(original))
	}
	return class
}

func classOf(path string) Class {
	if isProcessMemory(path) || isHostKey(path) {
		return Credential
	}
	class := Ordinary
	for place := range watched().At(path, true) {
		class = max(class, place.Supervisor)
	}
	if name := Base(path); class == Ordinary &&
		(isEnvTemplate(name) || !IsSourceCode(name) && HasSecretWord(name) && !isAccountList(path)) {
		return Sensitive
	}
	return class
}

var folders = sync.OnceValue(func() *Index {
	return NewIndex(func(p Place) bool {
		// The places of etc-secret are words, which mean something only under /etc.
		return slices.Contains([]string{"directory", "start", "text"}, p.Match) && p.Heuristic != "etc-secret" &&
			(p.Supervisor != Ordinary || p.Heuristic != "")
	})
})

// ByFolder reports whether a path is special for where it lies, as in ~/.ssh or /etc, and not only for what it is called.
func ByFolder(path string) bool {
	for range folders().At(Fold(path), true) {
		return true
	}
	return false
}

// HomeStores lists the credential stores that a home directory usually holds.
func HomeStores() []string { return Select(func(p Place) bool { return p.Home }) }

func isProcessMemory(path string) bool {
	_, file, ok := ProcessFile(path)
	return ok && (file == "environ" || file == "mem")
}

func isHostKey(path string) bool {
	return strings.HasSuffix(path, "_key") && strings.Contains(path, "/etc/ssh/ssh_host_")
}

func isAccountList(path string) bool { return hasAnyPrefix(path, "/etc/passwd", "/etc/group") }
