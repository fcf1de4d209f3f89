package protect

import (
	"crypto/sha1"
	"encoding/base32"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"grith-conformance/reference/internal/intercept"
	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/supervisor/caller"
	"grith-conformance/reference/internal/supervisor/gate"
	"grith-conformance/reference/internal/supervisor/journal"
	"grith-conformance/reference/internal/supervisor/layout"
)

// keyring is GnuPG's folder.
type keyring struct {
	folder string
	// helpers holds the KeyringUse of the command that started each helper, by the helper's own command. Its ancestry
	// would not do, since a helper becomes a daemon.
	helpers sync.Map
}

// KeyringUse is one command's use of the keyring, which a person approves as a whole.
type KeyringUse struct {
	Escalation gate.Escalation
	// Program and Folder are what a standing grant must name.
	Program string
	Folder  paths.Touch
}

// KeyringUse recognises a call that GnuPG, as the system installed it, makes within its own folder.
func (p *Protections) KeyringUse(c *Call) (KeyringUse, bool) {
	for _, t := range c.Files.All() {
		if !paths.Within(t.Path, p.keyring.folder) {
			return KeyringUse{}, false
		}
	}
	return p.keyringUser(c.Event)
}

// MayUse reports whether a person has let the command use the keyring.
func (p *Protections) MayUse(use KeyringUse) bool {
	return p.gate.Approved(use.Escalation) || p.gate.HasStandingGrantFor(use.Program, use.Folder)
}

// BorrowsAgent reports whether GnuPG is reaching the agent of the user's keyring, by any of a socket's names, for a
// command that nobody has approved. With --homedir it never opens the keyring's folder, and the agent still exports keys.
func (p *Protections) BorrowsAgent(ev *intercept.Event, socketNames []string) bool {
	use, isGnuPG := p.keyringUser(ev)
	return isGnuPG && !p.MayUse(use) && slices.ContainsFunc(socketNames, p.keyring.hasSocket)
}

// hasSocket knows where GnuPG puts a keyring's sockets: in its folder, in /run/user/UID/gnupg, or, if it is not the
// default one, beneath that in a folder named for its hash.
func (k *keyring) hasSocket(name string) bool {
	sum := sha1.Sum([]byte(k.folder))
	hashed := "d." + base32.NewEncoding("ybndrfg8ejkmcpqxot1uwisza345h769").EncodeToString(sum[:15])
	dir := filepath.Dir(name)
	return dir == k.folder || filepath.Base(dir) == hashed || strings.HasPrefix(dir, "/run/") && filepath.Base(dir) == "gnupg"
}

func (p *Protections) keyringUser(ev *intercept.Event) (KeyringUse, bool) {
	program, _ := ev.Executable()
	isHelper := p.IsInstalled(ev, caller.WithRole("keyring-helper")...)
	if !isHelper && !p.IsInstalled(ev, caller.WithRole("keyring-client")...) {
		return KeyringUse{}, false
	}
	args, argsErr := ev.Args()
	environ, err := ev.Environ()
	// With a library of the tool's choosing loaded into it, a program is no longer itself.
	if argsErr != nil || err != nil || slices.ContainsFunc(environ, gate.LoadsLibrary) {
		return KeyringUse{}, false
	}
	command := p.commandOf(program, args, environ)
	if use, ok := p.keyring.helpers.Load(command); ok && isHelper {
		return use.(KeyringUse), true
	}
	use := KeyringUse{Program: program, Folder: paths.Touch{Path: p.keyring.folder, Operations: paths.Read | paths.Write | paths.Delete}}
	use.Escalation = gate.Protection("credential-store", "`"+strings.Join(args, " ")+"` would use your GnuPG keys. An approval covers this command for the session")
	use.Escalation.Approval = command
	return use, true
}

// noteHelper has a helper act for the command that starts it.
func (p *Protections) noteHelper(ev *intercept.Event, op intercept.Exec) {
	if op.Loaded || !slices.Contains(caller.WithRole("keyring-helper"), filepath.Base(op.Path.Name)) {
		return
	}
	if use, ok := p.keyringUser(ev); ok {
		environ, _ := ev.Environ()
		p.keyring.helpers.Store(p.commandOf(op.Path.Name, op.Args, environ), use)
	}
}

// commandOf is what an approval covers. Signing does not cover exporting a key, nor the same words with another
// configuration. The names of temporary files are left out, since git chooses a new one for each signature that it checks.
func (p *Protections) commandOf(program string, args, environ []string) string {
	words := []string{program}
	for _, arg := range args[min(1, len(args)):] {
		if filepath.IsAbs(arg) && !paths.IsDirectory(arg) && p.Layout.Locate(paths.Canonical(arg)).Zone == layout.Temporary {
			arg = "a temporary file"
		}
		words = append(words, arg)
	}
	for _, entry := range environ {
		if name, _, _ := strings.Cut(entry, "="); name == "HOME" || name == "GNUPGHOME" || strings.HasPrefix(name, "LD_") {
			words = append(words, entry)
		}
	}
	return strings.Join(words, "\x00")
}

// IsKeyringHelper reports whether a process is one of GnuPG's daemons, which have the keys in their memory.
func (p *Protections) IsKeyringHelper(pid int) bool {
	return p.IsInstalled(&intercept.Event{Thread: intercept.Leader(pid)}, caller.WithRole("keyring-helper")...)
}

// HelperMemory is the refusal of a call that reaches into such a process.
var HelperMemory = journal.Finding{Event: "credential_store_protection", Reason: "refused by the credential-store protection: the process holds your GnuPG keys"}
