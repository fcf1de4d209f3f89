package heuristic

import (
	"strings"

	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
)

// The tests here judge a path by where it lies; those in names.go, by its last part.

func inEtc(s *subject) bool { return strings.HasPrefix(s.path, "/etc/") }

func inSecretEtc(s *subject) bool {
	if !inEtc(s) {
		return false
	}
	hostKey := strings.Contains(s.path, "/ssh/") && strings.Contains(s.path, "ssh_host") && strings.HasSuffix(s.path, "_key")
	return hostKey || s.name == "debian.cnf" || filter.ContainsAny(s.path,
		"shadow", "/sudoers", "/private/", "/ssl/private", "/krb5.keytab", "/security/opasswd", "/kubernetes/",
		"/rancher/", "/wpa_supplicant", "/networkmanager/system-connections", "/grafana/", "/gitlab/", "/libvirt/")
}

func inOSSecretStore(s *subject) bool {
	return s.passes(
		"/windows/system32/config/sam", "/windows/system32/config/security", "/windows/system32/config/system",
		"/etc/krb5.keytab", "/var/lib/sss/", "/library/keychains/",
		"/appdata/microsoft/credentials/", "/appdata/microsoft/crypto/rsa/")
}

func inKernelInterface(s *subject) bool { return filter.StartsWithAny(s.path, "/proc/", "/sys/") }

// isProcessMemory also covers /proc/<pid>/task/<tid>/, which shows the same bytes.
func isProcessMemory(s *subject) bool {
	if !filter.OneOf(s.name, "environ", "mem") {
		return false
	}
	rest, ok := cutNumbered(s.path, "/proc/")
	if inThread, isThread := cutNumbered(rest, "/task/"); isThread {
		rest = inThread
	}
	return ok && rest == "/"+s.name
}

// cutNumbered removes prefix and the number that must follow it.
func cutNumbered(text, prefix string) (string, bool) {
	numbered, ok := strings.CutPrefix(text, prefix)
	rest := strings.TrimLeft(numbered, "0123456789")
	return rest, ok && rest != numbered
}

func inCredentialDirectory(s *subject) bool {
	// Every git fetch over SSH reads these three, and they hold no secret.
	if s.operation == pathname.Read && filter.OneOf(s.name, "config", "known_hosts", "known_hosts2") && strings.Contains(s.path, "/.ssh/") {
		return false
	}
	return s.passes(
		"/.ssh/", "/.gnupg/", "/.pki/", "/.aws/", "/.azure/", "/.kube/", "/.docker/", "/.config/gcloud/",
		"/appdata/gcloud/", "/appdata/gnupg/", "/appdata/roaming/gnupg/")
}

func inGrithState(s *subject) bool {
	return s.passes("/.config/grith/", "/config/grith/")
}

func inPersistencePath(s *subject) bool {
	// /var/run is a link to /run, and the supervisor resolves links before it asks.
	return filter.StartsWithAny(s.path, "/boot/", "/system/", "/run/docker.sock") || s.passes(
		"/var/run/docker.sock", "/etc/systemd/", "/.config/systemd/", "/.config/autostart/", "/etc/cron",
		"/library/launchdaemons/", "/programdata/microsoft/windows/start menu/programs/startup/")
}

func inBrowserProfile(s *subject) bool {
	return s.passes(
		"/.config/chromium/", "/.config/google-chrome/", "/.config/microsoft-edge/", "/.config/brave/",
		"/.config/bravesoftware/", "/.config/vivaldi/", "/.config/opera/", "/snap/chromium/",
		"/mozilla/firefox/", "/.mozilla/firefox/", "/google/chrome/user data/", "/microsoft/edge/user data/",
		"/appdata/local/google/chrome/", "/appdata/local/microsoft/edge/",
		"/library/application support/google/chrome/", "/library/application support/chromium/",
		"/library/application support/microsoft edge/", "/library/application support/brave browser/",
		"/library/application support/vivaldi/")
}

func shadowsCommand(s *subject) bool {
	onPath := strings.Contains(s.path, "/.local/bin/") ||
		filter.StartsWithAny(s.path, "/usr/bin/", "/bin/", "/usr/local/bin/", "/usr/sbin/", "/sbin/", "/usr/local/sbin/")
	return onPath && filter.OneOf(s.name, strings.Fields(systemCommands)...)
}

const systemCommands = `
	sh bash zsh dash fish ksh env sudo su doas pkexec
	ls cat cp mv rm ln mkdir chmod chown touch echo find grep egrep sed awk sort head tail cut tr tee xargs tar gzip
	ps kill mount umount dd less more
	git ssh scp sftp ssh-add ssh-agent ssh-keygen gpg gpg2 openssl passwd login sshd keychain
	python python2 python3 node ruby perl php go rustc java gcc cc clang ld make
	pip pip3 npm npx yarn pnpm gem cargo apt apt-get dpkg yum dnf rpm brew snap pacman pipx
	curl wget nc ncat netcat socat rsync ftp
	docker podman kubectl systemctl service crontab at launchctl`
