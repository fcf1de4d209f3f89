package egress

import (
	"path"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter/destination"
)

func (p *Policy) checkCommand(found *findings, ctx *call.Context) {
	line := ctx.Call.FullCommand()
	payload := line
	if ctx.Call.Type == call.ProcessSpawn {
		// A binary's own path, such as one in a content-addressed store, is not something that it sends.
		payload = strings.TrimPrefix(line[len(ctx.Call.Command):], " ")
	}

	var byURL findings
	hasURL, allTrusted := false, true
	for target := range destination.URLs(payload) {
		if !isObjectStore(target.Scheme) {
			hasURL, allTrusted = true, allTrusted && p.trusts(target.Host, ctx.ProfileName)
			byURL.add(p.judge(target, fromCommand, ctx.ProfileName))
		}
	}

	if !isBrowserHelper(&ctx.Call) {
		words := strings.Fields(line)
		if token, ok := firstToken(p.BlockedCommandTokens, words); ok {
			found.add(match("blocked-egress-command-token", p.Mode.blocked, "Blocked outbound command token: "+token))
		}
		token, ok := firstToken(p.ReviewCommandTokens, words)
		if ok && (!hasURL || !allTrusted || p.namesUntrustedHost(words, ctx.ProfileName)) {
			found.add(match("review-egress-command-token", p.Mode.review, "Review outbound command token: "+token))
		}
	}
	found.add(byURL.best)
	if hasURL {
		p.checkShape(found, payload, "command_args", p.SuspiciousArgLength, !allTrusted)
	}
}

// firstToken returns the first token of the list that is the basename of some word.
func firstToken(tokens []word, words []string) (string, bool) {
	first := len(tokens)
	for _, w := range words {
		name := strings.TrimRight(w[strings.LastIndexByte(w, '/')+1:], ";,&|")
		for i, token := range tokens[:first] {
			if name != "" && len(name) == len(token.text) && strings.EqualFold(name, token.text) {
				first = i
				break
			}
		}
	}
	if first == len(tokens) {
		return "", false
	}
	return tokens[first].text, true
}

// namesUntrustedHost finds a destination written without a scheme, as in "curl https://github.com example.com".
func (p *Policy) namesUntrustedHost(words []string, profile string) bool {
	for i := 1; i < len(words); i++ {
		w := words[i]
		if takesValue(words[i-1]) || strings.ContainsAny(w[:1], "-@") || strings.Contains(w, "://") {
			continue
		}
		// A path has no host: it starts with "/", or with "." or "..", which are not names.
		target, _ := destination.ParseURL("bare://" + w)
		host, _, _ := strings.Cut(target.Host, ":")
		if _, isIP := destination.IP(host); (isIP || destination.IsName(host)) && !p.trusts(host, profile) {
			return true
		}
	}
	return false
}

// takesValue lists the options of curl and wget whose value could be mistaken for a host.
func takesValue(option string) bool {
	switch option {
	case "-o", "--output", "-O", "--output-document", "-T", "--upload-file", "-d", "--data", "--data-binary",
		"--data-raw", "--data-urlencode", "-F", "--form", "-H", "--header", "-A", "--user-agent", "-e", "--referer",
		"-b", "--cookie", "-c", "--cookie-jar", "-u", "--user", "-x", "--proxy", "-K", "--config", "--cacert", "--cert",
		"--key", "--capath", "-w", "--write-out", "-U", "--post-file", "--post-data", "-P", "--directory-prefix", "-a",
		"--append-output", "--ciphers", "--connect-timeout", "--retry":
		return true
	}
	return false
}

// isObjectStore lists the schemes whose URLs name a bucket where others have a host.
func isObjectStore(scheme string) bool {
	switch scheme {
	case "s3", "s3a", "s3n", "gs", "gcs", "wasb", "wasbs", "abfs", "abfss", "adl", "adls", "b2", "r2", "oss", "cos",
		"swift", "minio":
		return true
	}
	return false
}

// isBrowserHelper recognises the subprocesses of Chromium, whose long generated arguments can spell a token.
func isBrowserHelper(c *call.Call) bool {
	if c.Type != call.ProcessSpawn {
		return false
	}
	name := path.Base(c.Command)
	switch name {
	case "chrome", "chrome.exe", "google-chrome", "google-chrome-stable", "google-chrome-beta", "google-chrome-unstable",
		"chromium", "chromium-browser", "msedge", "msedge.exe", "microsoft-edge", "microsoft-edge-stable", "brave",
		"brave-browser", "opera", "vivaldi", "vivaldi-stable":
		return slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "--type=") })
	}
	return strings.Contains(name, "crashpad_handler")
}
