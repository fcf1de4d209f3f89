package pathname

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"grith-conformance/spec/tables"
)

// opaqueTrees maps the last component of each listed directory to the components that may come before it, with ""
// for any.
var opaqueTrees = sync.OnceValue(func() map[string][]string {
	trees := map[string][]string{}
	for _, directory := range tables.Column("opaque-trees", "directory")() {
		before, name := path.Split(directory)
		trees[name] = append(trees[name], strings.TrimSuffix(before, "/"))
	}
	return trees
})

// InOpaqueTree reports whether path lies among dependencies or build output,
// where others chose the names and a suggestive one is no evidence. A path that
// exists must still qualify once its symlinks are resolved, so that a link named
// node_modules hides nothing.
func InOpaqueTree(path string) bool {
	if !namesOpaqueTree(strings.ReplaceAll(path, `\`, "/")) {
		return false
	}
	resolved, err := filepath.EvalSymlinks(path)
	return err != nil || namesOpaqueTree(resolved)
}

func namesOpaqueTree(path string) bool {
	var previous, beforePrevious string
	end, probes := -1, 0
	for component := range strings.SplitSeq(path, "/") {
		end += 1 + len(component)
		name := strings.ToLower(component)
		if name == "" {
			continue
		}
		if before, listed := opaqueTrees()[name]; listed && (slices.Contains(before, "") || slices.Contains(before, previous)) {
			return true
		}
		switch name {
		case "debug", "release":
			if previous == "target" || beforePrevious == "target" {
				return true
			}
		case "target":
			if probes++; probes <= maxCacheProbes && isCacheDirectory(path[:end]) {
				return true
			}
		}
		previous, beforePrevious = name, previous
	}
	return false
}

// maxCacheProbes bounds the disk look-ups that one contrived path can cause.
const maxCacheProbes = 8

func isCacheDirectory(dir string) bool {
	_, err := os.Stat(dir + "/CACHEDIR.TAG")
	return err == nil
}
