package paths

import (
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"grith-conformance/spec/tables"
)

// EnvTemplates lists the names that start with ".env." and hold no secret.
var EnvTemplates = tables.Column("env-templates", "name")

var backupSuffixes = tables.Column("backup-suffixes", "suffix")

var secretWords = tables.Rows[struct {
	Word  string `toml:"word"`
	After string `toml:"after"`
}]("secret-words")

// extensionKinds maps each harmless extension to what such a file is.
var extensionKinds = sync.OnceValue(func() map[string]string {
	kinds := map[string]string{}
	for _, row := range tables.Rows[struct {
		Extension string `toml:"extension"`
		Kind      string `toml:"kind"`
	}]("harmless-extensions")() {
		kinds[row.Extension] = row.Kind
	}
	return kinds
})

// Base returns what follows the last slash, which is empty after a trailing one.
func Base(path string) string { return path[strings.LastIndexByte(path, '/')+1:] }

func isEnvTemplate(name string) bool { return slices.Contains(EnvTemplates(), name) }

// CutBackupSuffix removes one suffix such as ".bak" from a lower-case path, since a backup of a key is a key.
// Something must remain of the file's name.
func CutBackupSuffix(path string) (string, bool) {
	for _, suffix := range backupSuffixes() {
		if original, ok := strings.CutSuffix(path, suffix); ok && Base(original) != "" {
			return original, true
		}
	}
	return path, false
}

// HasHarmlessExtension reports whether a lower-case name is that of source code, documentation, media or build output.
func HasHarmlessExtension(name string) bool { return extensionKind(name) != "" }

// IsSourceCode reports whether a lower-case name has the extension of a programming language.
func IsSourceCode(name string) bool { return extensionKind(name) == "source" }

func extensionKind(name string) string {
	return extensionKinds()[name[max(strings.LastIndexByte(name, '.'), 0):]]
}

// HasSecretWord reports whether one of the words of a file name, such as "token", suggests a secret.
func HasSecretWord(name string) bool {
	secrets := secretWords()
	for previous := ""; name != ""; {
		var word string
		word, name = nextWord(name)
		word = strings.ToLower(word)
		for _, secret := range secrets {
			if word == secret.Word && (secret.After == "" || secret.After == previous) {
				return true
			}
		}
		previous = word
	}
	return false
}

// nextWord cuts at punctuation, digits and changes of case, so that "myAPIKey2.txt" gives my, API, Key, 2 and txt.
func nextWord(name string) (word, rest string) {
	for name != "" && isSeparator(rune(name[0])) {
		name = name[1:]
	}
	var before rune
	for i, here := range name {
		if i > 0 && (isSeparator(here) || startsWord(before, here, name[i:])) {
			return name[:i], name[i:]
		}
		before = here
	}
	return name, ""
}

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == '.' || r == ' ' }

// startsWord reports whether here, the first character of rest, begins a new word.
func startsWord(before, here rune, rest string) bool {
	if !unicode.IsUpper(here) {
		return unicode.IsDigit(before) != unicode.IsDigit(here)
	}
	next, _ := utf8.DecodeRuneInString(rest[utf8.RuneLen(here):])
	return unicode.IsDigit(before) || unicode.IsLower(before) || unicode.IsUpper(before) && unicode.IsLower(next)
}
