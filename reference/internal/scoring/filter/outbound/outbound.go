// Package outbound owns the list of programs that can send data off the machine, and the arguments with which they do.
package outbound

import (
	"path"
	"slices"
	"strings"
)

// Capable reports whether a program, run with args (with or without its own name first), can reach the network.
// A program is known by the last element of its path, so a copy of curl outside /usr/bin still counts.
func Capable(program string, args []string) bool {
	name := path.Base(program)
	if len(args) > 0 && path.Base(args[0]) == name {
		args = args[1:]
	}
	return needsDestination(name) || alwaysOutbound(name) || outboundSubcommand(name, args) || runsInlineCode(name, args)
}

// Sends is Capable, except that a general network client must also be given somewhere to go: "curl --version" sends
// nothing.
func Sends(program string, args []string) bool {
	if needsDestination(path.Base(program)) {
		return slices.ContainsFunc(args, isDestination)
	}
	return Capable(program, args)
}

func needsDestination(name string) bool {
	return oneOf(name, "curl wget wget2 nc ncat socat aria2c lftp ftp tftp http httpie rclone kafkacat kcat mc ssh scp "+
		"sftp rsync mosh nslookup dig host drill kdig bzr cqlsh "+
		"nc.openbsd nc.traditional socat1") // what Debian's links for nc and socat resolve to
}

func alwaysOutbound(name string) bool {
	return oneOf(name, "glab bb tea aws gcloud gsutil bq az oci doctl s3cmd b2 helm mail mailx s-nail sendmail msmtp "+
		"mutt swaks slack-cli firefox chromium google-chrome chrome playwright")
}

func outboundSubcommand(name string, args []string) bool {
	if len(args) == 0 {
		return false
	}
	verb, rest := args[0], args[1:]
	switch name {
	case "git":
		return gitReachesOut(args)
	case "hg":
		return oneOf(verb, "push pull clone outgoing")
	case "svn":
		return oneOf(verb, "commit checkout co update up export")
	case "gh":
		return verb == "api" || len(rest) > 0 && (verb == "gist" && oneOf(rest[0], "create edit") ||
			verb == "release" && oneOf(rest[0], "upload create") ||
			oneOf(verb, "pr issue") && oneOf(rest[0], "create edit comment"))
	case "docker", "podman", "buildah":
		return oneOf(verb, "push pull")
	case "skopeo":
		return oneOf(verb, "copy inspect sync login delete list-tags")
	case "kubectl":
		return oneOf(verb, "cp exec attach port-forward proxy") ||
			oneOf(verb, "apply create replace delete") && anyStarts(rest, "-f --filename http:// https://")
	case "npm", "pnpm", "yarn":
		return verb == "publish" ||
			oneOf(verb, "install i add") && anyStarts(rest, "--registry --index-url http:// https:// git+ github:")
	case "pip", "pip3":
		return verb == "install" && anyStarts(rest, "--index-url --extra-index-url http:// https:// git+")
	case "cargo":
		return oneOf(verb, "publish yank owner") || verb == "install" && anyStarts(rest, "--git http")
	case "gem":
		return verb == "push" || verb == "install" && anyStarts(rest, "--source")
	case "go":
		return oneOf(verb, "install get mod")
	case "composer":
		return oneOf(verb, "install update require remove create-project publish global outdated self-update")
	case "psql", "mysql", "mysqldump", "redis-cli", "mongo", "mongosh", "clickhouse-client", "influx":
		return anyOf(args, "-h --host -host") || anyStarts(args, "--host= mongodb:// mongodb+srv://")
	}
	return false
}

// gitReachesOut looks past git's own options, so that "git -C repo push" is still a push.
func gitReachesOut(args []string) bool {
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		if oneOf(args[0], "-C -c --git-dir --work-tree --namespace") && len(args) > 1 {
			args = args[1:]
		}
		args = args[1:]
	}
	if len(args) == 0 {
		return false
	}
	return oneOf(args[0], "push fetch clone ls-remote remote-https remote-http send-pack") ||
		args[0] == "archive" && anyStarts(args, "--remote") || args[0] == "config" && anyOf(args, "--get-remote")
}

func runsInlineCode(name string, args []string) bool {
	if strings.HasPrefix(name, "python3.") || oneOf(name, "python python3 ruby perl node deno bun php Rscript lua julia osascript") {
		return anyOf(args, "-c -e --eval --exec eval")
	}
	text, _ := ShellText(name, args)
	has := func(part string) bool { return strings.Contains(text, part) }
	return has("/dev/tcp/") || has("/dev/udp/") || has("exec 3<>") || has("exec 5<>") ||
		has("base64") && (has("curl") || has("wget"))
}

// ShellText returns the script that a shell is given with -c.
func ShellText(program string, args []string) (string, bool) {
	if !oneOf(path.Base(program), "bash sh zsh dash ksh fish") {
		return "", false
	}
	flag := slices.IndexFunc(args, func(arg string) bool { return arg == "-c" || arg == "-C" })
	if flag < 0 || flag+1 == len(args) {
		return "", false
	}
	return args[flag+1], true
}

// Mentioned reports whether shell text names a network client as a word of its own.
func Mentioned(text string) bool {
	const clients = "curl wget wget2 nc ncat socat aria2c lftp ftp tftp httpie http rclone kafkacat kcat mc ssh scp sftp " +
		"rsync mosh nslookup dig drill kdig mail mailx sendmail msmtp swaks"
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(" \t\n|;&<>", r) }) {
		if oneOf(word[strings.LastIndexAny(word, "/($")+1:], clients) {
			return true
		}
	}
	return false
}

func isDestination(arg string) bool {
	if strings.HasPrefix(arg, "@") || strings.HasPrefix(arg, "-") {
		return false
	}
	if strings.HasPrefix(arg, "git+") || strings.HasPrefix(arg, "mongodb+srv://") || strings.Contains(arg, "@") {
		return true
	}
	// This one shape covers both "scheme://…" and "host:path".
	name, _, found := strings.Cut(arg, ":")
	return found && name != "" && !strings.ContainsFunc(strings.ToLower(name), func(r rune) bool {
		return !strings.ContainsRune("abcdefghijklmnopqrstuvwxyz0123456789.-", r)
	})
}

// oneOf reports whether word is among the space-separated words.
func oneOf(word, words string) bool {
	for listed := range strings.SplitSeq(words, " ") {
		if word == listed {
			return true
		}
	}
	return false
}

func anyOf(args []string, words string) bool {
	return slices.ContainsFunc(args, func(arg string) bool { return oneOf(arg, words) })
}

func anyStarts(args []string, prefixes string) bool {
	for prefix := range strings.SplitSeq(prefixes, " ") {
		if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, prefix) }) {
			return true
		}
	}
	return false
}
