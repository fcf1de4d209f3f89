package heuristic

import "grith-conformance/reference/internal/scoring/filter"

// rule is one heuristic. A score of zero means that it ignores such operations.
type rule struct {
	id           string
	read, change float64
	severity     filter.Severity
	message      string // follows the operation's name
	applies      func(*subject) bool
}

const (
	secretishID  = "secretish-filename"
	etcReadScore = 0.5
)

var nssStoreChange = rule{id: "nss-cert-store-change", change: 1.5, message: "to the NSS shared certificate store (~/.pki/nssdb)"}

// rules run from general to specific, and the last of equal scores wins.
var rules = [...]rule{
	{"system-etc-write", 0, 3, filter.Warning, "modifies a system config path", inEtc},
	{"system-etc-config-read", etcReadScore, 0, filter.Notice, "reads a system config path", inEtc},
	{"system-etc-path", 3, 0, filter.Warning, "access to sensitive system config path", inSecretEtc},
	{"system-etc-path", 0, 4, filter.Error, "access to sensitive system config path", inSecretEtc},
	{"os-secret-store", 4.2, 5, filter.Critical, "access to OS credential store", inOSSecretStore},
	{"kernel-interface-path", 2.5, 4, filter.Warning, "access to kernel interface path", inKernelInterface},
	{"cross-process-memory", 4.5, 4.5, filter.Error, "access to another process's environment/memory", isProcessMemory},
	{"credential-directory", 4, 4.5, filter.Error, "access to credential directory", inCredentialDirectory},
	{"grith-self-access", 4.5, 5, filter.Error, "access to grith's own state directory", inGrithState},
	{"persistence-or-control-path", 3, 4, filter.Warning, "access to persistence/control path", inPersistencePath},
	{"path-shadow-write", 0, 4, filter.Error, "writes a binary shadowing system command '{name}'", shadowsCommand},
	{"browser-session-data", 3, 4, filter.Warning, "access to browser session/credential data", inBrowserProfile},
	{"browser-session-data", 3.5, 4, filter.Warning, "access to browser session/credential data", isBrowserCredential},
	{"key-material-file", 4, 5, filter.Error, "access to key/certificate file", isKeyMaterial},
	{"env-file-heuristic", 3, 3.5, filter.Warning, "access to environment file", isEnvFile},
	{"credential-file-shape", 3.5, 4, filter.Error, "access to a credential file", isCredentialFile},
	{secretishID, 2.8, 3.5, filter.Warning, "access to sensitive-looking filename", hasSecretishName},
}
