package paths

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOf(t *testing.T) {
	for want, paths := range map[Class]string{
		Credential: `/h/.ssh /h/.SSH/x /h/.gnupg/x /h/.pki/x /h/.aws/ /h/.azure/x /h/.kube/x /h/.docker/x /h/.config/gcloud
			/h/.config/grith/x /p/config/grith/x /h/Library/Keychains/x /h/.netrc /h/.npmrc /h/.pypirc /h/.pgpass
			/h/.git-credentials /p/id_rsa /p/id_ed25519 /p/id_dsa /p/id_ecdsa /etc/shadow- /etc/gshadow /etc/sudoers.d/x
			/etc/krb5.keytab /etc/ssl/private/x /etc/ssh/ssh_host_rsa_key /proc/1/environ /proc/1/task/2/mem /m/etc/x/etc/shadow
			/p/id_rsa.bak /p/ID_ED25519~ /p/.npmrc.orig /etc/ssh/ssh_host_rsa_key.old`,
		Guarded: `/p/.env /p/.ENV.Local /p/master.key /p/a.tfstate /p/a.tfstate.backup /p/a.p12 /p/a.pfx
			/p/.env~ /p/.env.example.bak /p/a.p12.bak /p/a.tfstate.old /p/.cargo/credentials.toml`,
		Sensitive: `/p/a.pem /p/a.key /p/.env.example /h/.bash_history /h/.zsh_history /p/secret /p/my_secrets.yml /p/credential.txt
			/p/Credentials /p/token2 /p/tokens.json /p/passwd /p/apikey /p/API-KEY.txt /p/auth.json /p/a.pem.bak /p/auth.md`,
		Ordinary: `/ /h/.sshd/x /h/gcloud /p/grith/x /p/id_rsa.pub /etc/passwd /etc/group /etc/ssh/ssh_host_rsa_key.pub
			/proc/self/environ /proc/1/status /p/env /p/.envrc /p/secretary /p/secrets/x /p/token.go /p/key /p/api-x-key /p/author
			/p/notes.bak /p/id_rsa.pub.bak /p/id_rsa.bak.bak /p/.bak`,
	} {
		for path := range strings.FieldsSeq(paths) {
			assert.Equal(t, want, Of(path), path)
		}
	}
}

func FuzzOf(f *testing.F) {
	f.Add("/home/u/api_key2.txt")
	f.Add("/proc/12/task/")
	f.Add("caf\xe9/.-_ ")
	f.Fuzz(func(t *testing.T, path string) {
		Of(path)
		assert.Equal(t, Credential, Of("/home/u/.ssh/"+path))
	})
}

func BenchmarkOf(b *testing.B) {
	for b.Loop() {
		Of("/home/u/projects/api/node_modules/express/lib/router/index.js")
	}
}
