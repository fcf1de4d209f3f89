package config

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"slices"

	"github.com/pelletier/go-toml/v2"

	"grith-conformance/reference/internal/plumbing/textfile"
	"grith-conformance/spec/release"
	"grith-conformance/spec/tables"
)

// EnvRelease chooses the release of grith, over reference.release.
const EnvRelease = "GRITH_REF_RELEASE"

// choosesRelease reports whether a key is the one that UseRelease reads, or its table. It is no part of a Config, since
// a project has no say in it.
func choosesRelease(key string) bool { return key == "reference" || key == "reference.release" }

// UseRelease puts in force the release that the environment, the file given with --config or the user's file names.
// It must come before Load, since the release decides which keys there are.
func UseRelease(explicitFile string) error {
	source, name := EnvRelease, os.Getenv(EnvRelease)
	if name == "" && explicitFile != "" {
		source, name = explicitFile, releaseIn(explicitFile)
	}
	if paths, err := FindPaths(); name == "" && err == nil {
		source, name = paths.UserConfig(), releaseIn(paths.UserConfig())
	}
	if name == "" {
		return nil
	}
	r, err := release.Parse(name)
	if err != nil {
		return fmt.Errorf("configuration error: %s: %w", source, err)
	}
	tables.Use(r)
	return nil
}

// releaseIn leaves a pipe unread, and a file's faults unreported, for Load.
func releaseIn(path string) string {
	var file struct {
		Reference struct {
			Release string `toml:"release"`
		} `toml:"reference"`
	}
	if text, err := readFile(path, textfile.ReadRegular); err == nil && bytes.Contains(text, []byte("release")) {
		_ = toml.Unmarshal(text, &file)
	}
	return file.Reference.Release
}

func inThisRelease(key string) bool {
	return slices.ContainsFunc(settings(), func(s setting) bool { return s.Key == key })
}

// dropLaterKeys unsets the keys that only a later release has, and returns them.
func (c *Config) dropLaterKeys() (keys []string) {
	walk("", reflect.ValueOf(c).Elem(), func(key string, value reflect.Value) {
		if !value.IsZero() && !inThisRelease(key) {
			value.SetZero()
			keys = append(keys, key)
		}
	})
	return keys
}

// whyIgnored words the report of a key that was not read.
func whyIgnored(key string) string {
	removed := []string{"proxy.cold_start_calls", "proxy.cold_start_escalation_low", "proxy.cold_start_escalation_high"}
	if slices.Contains(removed, key) {
		return "`" + key + "` was removed and is being ignored (call-count cold-start widening was removed)"
	}
	return "unrecognised key `" + key + "` - it is being ignored"
}
