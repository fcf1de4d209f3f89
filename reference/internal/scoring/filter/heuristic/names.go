package heuristic

import (
	"os"
	"path"
	"slices"
	"strings"
	"unicode"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
)

func isBrowserCredential(s *subject) bool {
	switch s.name {
	case "login data", "secure preferences", "key4.db", "cert9.db", "cert8.db", "logins.json", "signons.sqlite", "signedinusers.json":
		return true
	case "cookies", "web data", "local state", "network persistent state", "wallet":
		// Projects use these names too, so they count only with a second sign.
		return (inBrowserProfile(s) || s.operation.Changes() && !s.createsDir || besideBrowserFiles(s.given)) &&
			!pathname.InOpaqueTree(s.given)
	}
	return false
}

func besideBrowserFiles(file string) bool {
	siblings := []string{"Login Data", "Preferences", "Secure Preferences", "History", "Bookmarks", "Favicons", "Top Sites"}
	return slices.ContainsFunc(siblings, func(sibling string) bool {
		_, err := os.Lstat(path.Join(path.Dir(file), sibling))
		return err == nil
	})
}

func isKeyMaterial(s *subject) bool {
	name, _ := pathname.CutBackupSuffix(s.name)
	return filter.EndsWithAny(name, ".pem", ".key", ".p12", ".pfx") ||
		filter.OneOf(name, "id_rsa", "id_ed25519", "id_dsa", "id_ecdsa")
}

func isEnvFile(s *subject) bool {
	variant, isVariant := strings.CutPrefix(s.name, ".env.")
	return s.name == ".env" || isVariant && !filter.OneOf(variant, "example", "sample", "template", "dist", "defaults")
}

func isCredentialFile(s *subject) bool {
	return filter.OneOf(s.name, "secrets.yaml", "secrets.yml", "secrets.json", "credentials.json") ||
		filter.EndsWithAny(s.name, "-credentials.json", "_credentials.json", ".credentials.json")
}

func hasSecretishName(s *subject) bool {
	// Most names hold none of these even as a fragment, and need no splitting.
	return filter.ContainsAny(s.name, "secret", "credential", "token", "passwd", "api", "auth") &&
		hasSecretishWord(pathname.Base(strings.ReplaceAll(s.given, `\`, "/"))) &&
		!isCodeOrArtefact(s) && !pathname.InOpaqueTree(s.given)
}

func hasSecretishWord(name string) bool {
	previous := ""
	for _, word := range words(name) {
		if previous == "api" && word == "key" ||
			filter.OneOf(word, "secret", "secrets", "credential", "credentials", "token", "tokens", "passwd", "apikey", "auth") {
			return true
		}
		previous = word
	}
	return false
}

// words cuts a file name at punctuation, digits and changes of case, so that
// "myAPIKey2.txt" gives my, api, key, 2 and txt.
func words(name string) []string {
	var found []string
	for part := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune("-_. ", r) }) {
		letters, start := []rune(part), 0
		for i := 1; i <= len(letters); i++ {
			if i == len(letters) || startsWord(letters, i) {
				found = append(found, strings.ToLower(string(letters[start:i])))
				start = i
			}
		}
	}
	return found
}

func startsWord(letters []rune, i int) bool {
	before, here := letters[i-1], letters[i]
	endsCapitals := unicode.IsUpper(before) && i+1 < len(letters) && unicode.IsLower(letters[i+1])
	return unicode.IsDigit(before) != unicode.IsDigit(here) ||
		unicode.IsUpper(here) && (unicode.IsLower(before) || endsCapitals)
}

func isCodeOrArtefact(s *subject) bool {
	extension := path.Ext(s.name)
	if extension == ".sql" {
		rest, numbered := cutNumbered(s.name, "")
		return numbered && filter.StartsWithAny(rest, "-", "_") || strings.Contains("/"+s.path, "/migrations/")
	}
	return filter.OneOf(extension, strings.Fields(sourceExtensions+artefactExtensions)...)
}

const (
	sourceExtensions = `
		.php .js .jsx .ts .tsx .mjs .cjs .vue .py .pyi .rb .go .rs .java .kt .kts .scala .cs .fs
		.c .h .cc .cpp .cxx .hpp .hh .hxx .swift .m .mm .dart .lua .ex .exs .erl .clj .cljs .hs .ml .mli
		.pl .pm .groovy .jl .nim .zig .d .pas`
	artefactExtensions = `
		.md .mdx .rst .adoc .svg .png .jpg .jpeg .webp .gif .ico .avif .woff .woff2 .ttf .mp4 .pdf
		.o .obj .rlib .rmeta .a .so .dylib .pdb .wasm .class .pyc`
)
