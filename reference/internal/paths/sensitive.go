// Package paths sorts resolved paths by name alone: which are system noise,
// which may hold a secret, and which lie beneath a directory. It runs on every
// open, so it takes no lock, touches no file and builds no table.
package paths

import "strings"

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

// Of classifies an absolute path, ignoring case.
func Of(path string) Class {
	path = strings.ToLower(strings.TrimSuffix(path, "/"))
	name := path[strings.LastIndexByte(path, '/')+1:]
	switch {
	case isCredentialName(name) || inCredentialDirectory(path) || isSystemCredential(path):
		return Credential
	case isGuardedName(name):
		return Guarded
	case isSensitiveName(name) || hasSecretWord(name) && !isAccountList(path):
		return Sensitive
	}
	return Ordinary
}

// HomeStores lists the credential stores that a home directory usually holds.
func HomeStores() []string {
	return []string{
		".ssh", ".gnupg", ".pki", ".aws", ".azure", ".kube", ".docker", ".config/gcloud",
		".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials",
	}
}

func isCredentialName(name string) bool {
	switch name {
	case ".netrc", ".npmrc", ".pypirc", ".pgpass", ".git-credentials", "id_rsa", "id_ed25519", "id_dsa", "id_ecdsa":
		return true
	}
	return false
}

func inCredentialDirectory(path string) bool {
	parent := ""
	for segment := range strings.SplitSeq(path, "/") {
		switch segment {
		case ".ssh", ".gnupg", ".pki", ".aws", ".azure", ".kube", ".docker":
			return true
		case "gcloud":
			if parent == ".config" {
				return true
			}
		case "grith":
			if parent == ".config" || parent == "config" {
				return true
			}
		case "keychains":
			if parent == "library" {
				return true
			}
		}
		parent = segment
	}
	return false
}

func isSystemCredential(path string) bool {
	if _, file, ok := ProcessFile(path); ok {
		return file == "environ" || file == "mem"
	}
	for {
		at := strings.Index(path, "/etc/")
		if at < 0 {
			return false
		}
		path = path[at+len("/etc"):]
		if hasAnyPrefix(path, "/shadow", "/gshadow", "/sudoers", "/krb5.keytab", "/ssl/private/") ||
			strings.HasPrefix(path, "/ssh/ssh_host_") && strings.HasSuffix(path, "_key") {
			return true
		}
	}
}

func isGuardedName(name string) bool {
	if variant, ok := strings.CutPrefix(name, ".env."); ok {
		switch variant {
		case "example", "sample", "template", "dist", "defaults":
			return false
		}
		return true
	}
	return name == ".env" || name == "master.key" || hasAnySuffix(name, ".tfstate", ".tfstate.backup", ".p12", ".pfx")
}

func isSensitiveName(name string) bool {
	return name == ".bash_history" || name == ".zsh_history" ||
		strings.HasPrefix(name, ".env.") || hasAnySuffix(name, ".pem", ".key")
}

func isAccountList(path string) bool { return hasAnyPrefix(path, "/etc/passwd", "/etc/group") }

// hasSecretWord reports whether a file that is not source code is named after a secret.
func hasSecretWord(name string) bool {
	if dot := strings.LastIndexByte(name, '.'); dot >= 0 && isSourceExtension(name[dot+1:]) {
		return false
	}
	previous := ""
	for name != "" {
		var word string
		word, name = nextWord(name)
		switch word {
		case "secret", "secrets", "credential", "credentials", "token", "tokens", "passwd", "apikey", "auth":
			return true
		case "key":
			if previous == "api" {
				return true
			}
		}
		previous = word
	}
	return false
}

// nextWord cuts at a separator or where letters and digits meet.
func nextWord(name string) (word, rest string) {
	name = strings.TrimLeft(name, "-_. ")
	end := 0
	for end < len(name) && !isSeparator(name[end]) && isDigit(name[end]) == isDigit(name[0]) {
		end++
	}
	return name[:end], name[end:]
}

func isSeparator(c byte) bool { return c == '-' || c == '_' || c == '.' || c == ' ' }
func isDigit(c byte) bool     { return '0' <= c && c <= '9' }

func isSourceExtension(extension string) bool {
	switch extension {
	case "php", "js", "jsx", "ts", "tsx", "mjs", "cjs", "vue", "py", "pyi", "rb", "go", "rs", "java", "kt", "kts",
		"scala", "cs", "fs", "c", "h", "cc", "cpp", "cxx", "hpp", "hh", "hxx", "swift", "m", "mm", "dart", "lua",
		"ex", "exs", "erl", "clj", "cljs", "hs", "ml", "mli", "pl", "pm", "groovy", "jl", "nim", "zig", "d", "pas":
		return true
	}
	return false
}
