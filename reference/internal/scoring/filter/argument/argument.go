// Package argument is the argument filter: paths, commands and URLs that are
// too long or oddly built. Lengths are in bytes.
package argument

import (
	"fmt"
	"strings"

	"grith-conformance/reference/internal/call"
	"grith-conformance/reference/internal/scoring/filter"
	"grith-conformance/reference/internal/scoring/filter/pathname"
)

const (
	maxPath    = 4096
	maxCommand = 8192
	maxURL     = 2048
)

// Evaluate returns the first finding.
func Evaluate(ctx *call.Context) filter.Result {
	c := &ctx.Call
	switch {
	case c.IsCommand() && len(c.FullCommand()) > maxCommand:
		return filter.Match("command-too-long", 2, filter.Warning, tooLong("Command", c.FullCommand(), maxCommand))
	case c.Type == call.HTTPRequest && len(c.URL) > maxURL:
		return filter.Match("url-too-long", 1, filter.Notice, tooLong("URL", c.URL, maxURL))
	}
	for _, access := range pathname.Accesses(c) {
		if result := checkPath(access.Path); result.Matched {
			return result
		}
	}
	if c.Type == call.FilesystemMutation {
		return checkPath(c.Source)
	}
	return filter.Result{}
}

func checkPath(path string) filter.Result {
	switch {
	case len(path) > maxPath:
		return filter.Match("path-too-long", 2, filter.Warning, tooLong("Path", path, maxPath))
	case strings.ContainsAny(path, "`|$;&><"):
		return filter.Match("path-injection", 2, filter.Warning, "Path contains shell metacharacters")
	case filter.ContainsAny(path, "../../../", `..\..\..\`):
		return filter.Match("path-traversal", 2, filter.Warning, "Path contains deep traversal pattern")
	}
	return filter.Result{}
}

func tooLong(what, text string, limit int) string {
	return fmt.Sprintf("%s length %d exceeds maximum %d", what, len(text), limit)
}
