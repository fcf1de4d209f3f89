package protect

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// Tools read these at every start, so a false find would interrupt every session.
func TestEverydaySettingsHoldNoSecret(t *testing.T) {
	for name, file := range map[string]struct {
		rigour rigour
		text   string
	}{
		".gitconfig": {inSettings, "[user]\n\tsigningkey = 3AA5C34371567BD23AA5C34371567BD2\n[credential \"https://a.test\"]\n\thelper = !gh auth git-credential\n" +
			"[url \"ssh://git@a.test:2222/\"]\n\tinsteadOf = https://a.test/\n"},
		".bashrc":        {inSettings, "export SSH_ASKPASS=/usr/bin/ssh-askpass\nexport GH_TOKEN=\"$(gh auth token)\"\nalias genpass='openssl rand -base64 32'\n"},
		"ssh's config":   {inSettings, "Host *\n  PasswordAuthentication no\n  IdentityFile ~/.ssh/id_ed25519\n"},
		"known_hosts":    {inSettings, "|1|F1E1KeoE/eEWhi10WpGv4OdiO6Y=|3988QV0VE8wmZL7suNrYQLITLCg= ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIE1hZGVVcEtleU1hZGVVcEtleU1hZGVVcEtleTEy\n"},
		"key bindings":   {inSettings, `[{"key": "ctrl+shift+f12", "command": "workbench.action.terminal.toggleTerminal"}]`},
		"cargo's config": {inStore, "[build]\ntarget = \"x86_64-unknown-linux-gnu\"\n[registry]\nglobal-credential-providers = [\"cargo:token\"]\n"},
		"gradle's":       {inStore, "org.gradle.jvmargs=-Xmx4g -XX:MaxMetaspaceSize=512m -XX:+HeapDumpOnOutOfMemoryError\n"},
		"docker's":       {inStore, `{"auths": {"a.test": {}}, "credsStore": "desktop"}`},
		"aws's":          {inStore, "[profile a]\nsso_start_url = https://d-1234567890.a.test/start\ncredential_process = vault exec a\n"},
	} {
		assert.False(t, new(contents).isSecret(file.text, file.rigour), name)
	}
}

func TestATokenIsFoundWhereverItStands(t *testing.T) {
	token, filler := "ghp_"+strings.Repeat("a1B2c3D4e", 4), strings.Repeat("some words\n", 1000)
	for _, text := range []string{token, token + " " + filler, filler + token, filler + "\x00" + token + "\x00", filler + "é" + token + "\r\n" + filler} {
		assert.True(t, new(contents).isSecret(text, inProse))
	}
}
