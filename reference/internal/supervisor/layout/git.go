package layout

import (
	"bytes"
	"path/filepath"
	"strings"

	"github.com/go-git/gcfg/v2"

	"grith-conformance/reference/internal/paths"
	"grith-conformance/reference/internal/plumbing/textfile"
)

// GitSetting is one line of a git configuration. Key is "section.name" in lower case.
type GitSetting struct{ Key, Subsection, Value string }

// ReadGitConfig returns the settings up to the first fault, if there is one. Running git instead would obey the file.
func ReadGitConfig(path string) (settings []GitSetting, err error) {
	text, err := textfile.ReadRegular(path, 1)
	if err != nil {
		return nil, err
	}
	err = gcfg.ReadWithCallback(bytes.NewReader(text), func(section, subsection, name, value string, _ bool) error {
		if name != "" {
			settings = append(settings, GitSetting{strings.ToLower(section + "." + name), subsection, value})
		}
		return nil
	})
	return settings, err
}

// addGit adds the hooks, templates and further files that git's configuration names, and what the project's hooks link to.
func (s survey) addGit() {
	if template := s.Getenv("GIT_TEMPLATE_DIR"); filepath.IsAbs(template) {
		s.put(paths.Canonical(template), &Place{Pattern: "/", Kind: Settings})
	}
	for _, file := range []string{"~/.gitconfig", "${XDG_CONFIG_HOME:-$HOME/.config}/git/config", "$GIT_CONFIG_GLOBAL"} {
		s.addGitConfig(s.expand(file))
	}
	if s.GitDir != "" {
		s.addGitConfig(s.GitDir + "/config")
		s.inspect(new(node), s.GitDir+"/hooks", s.GitDir+"/hooks", 1)
	}
}

func (s survey) addGitConfig(file string) {
	if file == "" || s.sourced[file] {
		return
	}
	s.sourced[file] = true
	settings, _ := ReadGitConfig(file) // git reports a fault itself
	for _, setting := range settings {
		from := func(base string) string {
			path := s.expand(setting.Value)
			if !filepath.IsAbs(path) {
				path = filepath.Join(base, path)
			}
			return paths.Canonical(path)
		}
		switch setting.Key {
		case "core.hookspath", "init.templatedir":
			if dir := from(filepath.Dir(s.GitDir)); filepath.IsAbs(dir) && !paths.Within(s.Home, dir) && !paths.Plumbing(dir) {
				s.put(dir, &Place{Pattern: "/", Kind: Tracked})
			}
		case "include.path", "includeif.path":
			included := from(filepath.Dir(file))
			s.put(included, &Place{Pattern: included, Kind: Tracked})
			s.addGitConfig(included)
		}
	}
}
