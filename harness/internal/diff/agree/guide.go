package agree

import (
	"io/fs"
	"regexp"
	"slices"
	"strings"

	conformance "grith-conformance"
	"grith-conformance/spec/tables"
)

var filterPages = tables.Rows[struct {
	Name string `toml:"name"`
	Page string `toml:"page"`
}]("filters")

// guide names the spec's page for a filter, and the tables that the page shows or links to. It is empty for a name that
// is no filter's.
func guide(filter string) string {
	for _, row := range filterPages() {
		if row.Name != filter {
			continue
		}
		page := "spec/" + row.Page
		text, _ := fs.ReadFile(conformance.Files, page) // a test reads the page of every filter
		var names []string
		for _, link := range regexp.MustCompile(`\(tables/([\w-]+)\.toml\)`).FindAllSubmatch(text, -1) {
			if name := string(link[1]); !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		return page + ", and in spec/tables: " + strings.Join(names, ", ")
	}
	return ""
}
