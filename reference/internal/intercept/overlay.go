package intercept

import (
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

func decodeFsconfig(c *trapped) Op {
	mount := c.mount("", "", "")
	switch c.int(1) {
	case unix.FSCONFIG_SET_STRING:
		if key := c.name(2); namesLayers(key) {
			mount.Layers = c.layers(key, c.name(3))
		}
	case unix.FSCONFIG_SET_FD:
		if namesLayers(c.name(2)) {
			mount.Layers = []string{c.resolve(c.int(4), "", emptyIsDir).Name}
		}
	}
	return mount
}

func namesLayers(key string) bool {
	return slices.Contains([]string{"lowerdir", "lowerdir+", "datadir+", "upperdir"}, key)
}

// layers resolves the folders that one option of an overlay names.
func (c *trapped) layers(key, value string) (folders []string) {
	if !namesLayers(key) {
		return nil
	}
	names := []string{value}
	if key == "lowerdir" {
		names = splitUnescaped(value, ':')
	}
	for _, name := range names {
		if !strings.HasSuffix(key, "+") {
			name = strings.NewReplacer(`\\`, `\`, `\`, "").Replace(name)
		}
		if name != "" {
			folders = append(folders, c.resolve(unix.AT_FDCWD, name, follow).Name)
		}
	}
	return folders
}

// splitUnescaped cuts at each separator that no backslash escapes, and leaves the backslashes in.
func splitUnescaped(text string, separator byte) (parts []string) {
	start := 0
	for i := 0; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case separator:
			parts, start = append(parts, text[start:i]), i+1
		}
	}
	return append(parts, text[start:])
}
