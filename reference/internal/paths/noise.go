package paths

import "strings"

// Plumbing reports whether a path belongs to the kernel's interfaces or the CA
// certificates, which every program uses in every way without comment.
func Plumbing(path string) bool {
	switch {
	case strings.HasPrefix(path, "/dev/"):
		return hasAnyPrefix(path, "/dev/pts/", "/dev/tty", "/dev/fd/") || isStandardDevice(path)
	case strings.HasPrefix(path, "/etc/"):
		return hasAnyPrefix(path, "/etc/ssl/", "/etc/ca-certificates/", "/etc/pki/ca-trust/", "/etc/pki/tls/certs/")
	}
	return hasAnyPrefix(path, "/proc/", "/sys/", "/usr/share/ca-certificates/", "/usr/lib/ssl/", "/usr/local/ssl/")
}

func isStandardDevice(path string) bool {
	switch path[len("/dev/"):] {
	case "null", "zero", "full", "urandom", "random", "ptmx", "stdin", "stdout", "stderr":
		return true
	}
	return false
}

// SystemSettings reports whether a path is one of the system files that the C
// library, the loader and package tools read at every start. Only reading them
// is noise: /etc/ld.so.preload and /etc/passwd are among them.
func SystemSettings(path string) bool {
	if name, ok := strings.CutPrefix(path, "/etc/"); ok {
		return hasAnyPrefix(name, "ld.so.", "nsswitch", "resolv.conf", "hosts", "hostname", "localtime", "gai.conf",
			"machine-id", "dpkg/", "apt/", "alternatives/", "default/", "lsb-release", "os-release", "mime.types",
			"shells", "login.defs", "environment", "xdg/", "ssh/", "passwd", "group")
	}
	return strings.HasPrefix(path, "/var/lib/dpkg/")
}

// Cache reports whether a path is in one of the shared places that programs
// rewrite as they run.
func Cache(path string) bool { return hasAnyPrefix(path, "/var/cache/", "/tmp/.") }

// Bytecode reports whether a path is Python's cache of a compiled module.
func Bytecode(path string) bool {
	return hasAnySuffix(path, ".pyc", "/__pycache__") || strings.Contains(path, "/__pycache__/")
}
