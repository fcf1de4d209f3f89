package agree

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"
)

// guide says where the spec in fsys describes a filter: the page whose title names it, and the tables that the page
// shows or links to. It is empty for a name that no title holds.
func guide(fsys fs.FS, filter string) string {
	pages, _ := fs.Glob(fsys, "spec/*.md") // the pattern is well formed
	for _, page := range pages {
		text, err := fs.ReadFile(fsys, page)
		title, _, _ := strings.Cut(string(text), "\n")
		if err != nil || !strings.HasPrefix(title, "# Filter") || !strings.Contains(title, "`"+filter+"`") {
			continue
		}
		var tables []string
		for _, link := range regexp.MustCompile(`\(tables/([\w-]+)\.toml\)`).FindAllSubmatch(text, -1) {
			if name := string(link[1]); !slices.Contains(tables, name) {
				tables = append(tables, name)
			}
		}
		if len(tables) == 0 {
			return page
		}
		return page + ", and in spec/tables: " + strings.Join(tables, ", ")
	}
	return ""
}
