package pathname

import (
	"os"
	"path/filepath"
	"strings"
)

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
		switch name {
		case "":
			continue
		case "node_modules", ".pnpm", "bower_components", "vendor", ".venv", "venv", "site-packages", "pods", ".gradle",
			".next", ".nuxt", ".svelte-kit", ".astro", ".docusaurus", ".turbo", ".vercel", ".output", ".parcel-cache",
			".angular", "dist", "build", "out":
			return true
		case "registry", "repository":
			if pair := previous + "/" + name; pair == ".cargo/registry" || pair == ".m2/repository" {
				return true
			}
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
