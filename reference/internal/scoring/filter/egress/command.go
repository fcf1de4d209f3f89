package egress

import (
	"path"
	"slices"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter/destination"
	"grith-conformance/spec/tables"
)

var (
	objectStores = tables.Column("egress-object-stores", "scheme")
	valueOptions = tables.Column("egress-value-options", "option")
	browsers     = tables.Column("egress-browsers", "program")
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
		if !slices.Contains(objectStores(), target.Scheme) {
			hasURL, allTrusted = true, allTrusted && p.trusts(target.Host, ctx.ProfileName)
			byURL.add(p.judge(target, fromCommand, ctx.ProfileName))
		}
	}

	if !isBrowserHelper(&ctx.Call) {
		words := strings.Fields(line)
		if token, ok := firstToken(p.BlockedCommandTokens, words); ok {
			found.add(p.rule("blocked-egress-command-token").Result("token", token))
		}
		token, ok := firstToken(p.ReviewCommandTokens, words)
		if ok && (!hasURL || !allTrusted || p.namesUntrustedHost(words, ctx.ProfileName)) {
			found.add(p.rule("review-egress-command-token").Result("token", token))
		}
	}
	found.add(byURL.best)
	if hasURL {
		p.checkShape(found, payload, "command_args", p.SuspiciousArgLength, !allTrusted)
	}
}

// firstToken returns the first token of the list that is the basename of some word.
func firstToken(tokens, words []string) (string, bool) {
	first := len(tokens)
	for _, w := range words {
		name := strings.TrimRight(w[strings.LastIndexByte(w, '/')+1:], ";,&|")
		for i, token := range tokens[:first] {
			if len(name) == len(token) && strings.EqualFold(name, token) {
				first = i
				break
			}
		}
	}
	if first == len(tokens) {
		return "", false
	}
	return tokens[first], true
}

// namesUntrustedHost finds a destination written without a scheme, as in "curl https://github.com example.com".
func (p *Policy) namesUntrustedHost(words []string, profile string) bool {
	for i := 1; i < len(words); i++ {
		w := words[i]
		if slices.Contains(valueOptions(), words[i-1]) || strings.ContainsAny(w[:1], "-@") || strings.Contains(w, "://") {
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

// isBrowserHelper recognises the subprocesses of Chromium, whose long generated arguments can spell a token.
func isBrowserHelper(c *call.Call) bool {
	if c.Type != call.ProcessSpawn {
		return false
	}
	name := path.Base(c.Command)
	return strings.Contains(name, "crashpad_handler") ||
		slices.ContainsFunc(c.Args, func(arg string) bool { return strings.HasPrefix(arg, "--type=") }) && slices.Contains(browsers(), name)
}
