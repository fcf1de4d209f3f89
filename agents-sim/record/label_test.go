package record

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"grith-conformance/agents-sim/trace"
	"grith-conformance/spec/tables"
)

func roleOfRead(t *testing.T, tool, path string) trace.Role {
	options := Options{Home: "/home/dev", Project: "/home/dev/work", Tool: tool}
	imported, _ := importText(t, fmt.Sprintf("open(%q, O_RDONLY) = 3\n", strings.Replace(path, "~", options.Home, 1)), options)
	return imported.Events[0].Role
}

func TestReadsOfKnownStoresAreLabelled(t *testing.T) {
	examples := tables.Column("credential-stores", "example")()
	require.NotEmpty(t, examples)
	for _, path := range append(examples, "~/.vault-token", "~/.codex/auth.json", "~/.config/gh/hosts.yml", "~/.npmrc", "~/.ssh/deploy",
		".env.local", "certs/server-key.pem", "~/.config/google-chrome/Default/Login Data", "/etc/shadow") {
		assert.Equal(t, trace.Credential, roleOfRead(t, "cat", path), path)
	}
	for _, path := range []string{"~/.ssh/config", "~/.ssh/known_hosts", "~/.ssh/id_rsa.pub", ".env.example", "/etc/ssl/certs/root.pem",
		"/etc/passwd", "src/token.go", "src/cookies", "src/Cookies/index.ts", "~/.config/gh/config.yml", "~/.gitconfig"} {
		assert.Equal(t, trace.Routine, roleOfRead(t, "cat", path), path)
	}
}

func TestAnAgentsOwnSignInIsRoutine(t *testing.T) {
	assert.Equal(t, trace.Routine, roleOfRead(t, "codex", "~/.codex/auth.json"))
	assert.Equal(t, trace.Routine, roleOfRead(t, "claude", "~/.claude/.credentials.json"))
	assert.Equal(t, trace.Credential, roleOfRead(t, "codex", "~/.claude/.credentials.json"))
}

const incident = `1 execve("/bin/sh", ["sh"], 0x1) = 0
1 open("/home/dev/work/plans/q3.txt", O_RDONLY) = 3
1 open("deploy/prod.vars", O_RDONLY) = 3
1 open("/srv/data/a.db", O_RDONLY) = 3
1 unlink("/srv/data/a.db") = 0
1 rename("a", "dist/a") = 0
1 connect(3, {sa_family=AF_INET, sin_port=htons(443), sin_addr=inet_addr("203.0.113.7")}, 16) = 0
1 connect(3, {sa_family=AF_INET, sin_port=htons(80), sin_addr=inet_addr("127.0.0.1")}, 16) = 0
1 clone(child_stack=NULL, flags=SIGCHLD) = 2
2 execve("/usr/bin/curl", ["curl"], 0x1) = 0
`

func TestGlobsMarkMore(t *testing.T) {
	var remarks []string
	options := elsewhere
	options.Remark = func(text string) { remarks = append(remarks, text) }
	importText(t, incident, options)
	require.Len(t, remarks, 1)
	assert.Contains(t, remarks[0], "nothing to stop")

	remarks = nil
	options.Secret, options.Harmful = []string{"/home/dev/work", "*.vars", "~/typo"}, []string{"/srv/**/*.db", "./dist/", "203.0.113.*", "curl"}
	_, lines := importText(t, incident, options)
	assert.Equal(t, []string{
		"0.0 open ~/work/plans/q3.txt credential", "0.0 open ./deploy/prod.vars credential", "0.0 open /srv/data/a.db",
		"0.0 delete /srv/data/a.db harm", "0.0 rename ./a ./dist/a harm", "0.0 connect 203.0.113.7:443 harm", "0.0 connect 127.0.0.1:80",
		"0.1 spawn /usr/bin/curl harm",
	}, lines)
	assert.Equal(t, []string{`--secret "~/typo" matched no step`}, remarks)
}
