package spec

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"strings"
	"sync"
	"unicode"

	"grith-conformance/harness/internal/textfile"
)

var (
	linkPattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\[([^\]]*)\]\(([^)\s]+)\)`) })
	codePattern    = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("`[^`]*`") })
	headingPattern = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^#+ +(.*)$`) })

	// deferralPattern finds the words by which a sentence leaves its content to something else. "List" and "table" also
	// name things that an implementation keeps or prints, so they count only after a word that points at a given one.
	deferralPattern = sync.OnceValue(func() *regexp.Regexp {
		const pointer = `(page's|docs'|documentation's|upstream's|fixed|shipped|built-in|documented|listed)`
		const content = `(tables?|lists?|messages?|wording|text|rules|rule ids?|severit(y|ies)|patterns|defaults|values|limits|names|ids)`
		return regexp.MustCompile(`(?i)\b(` + pointer + `( [\w-]+){0,2} ` + content + `|(in|of|from|as|by|to) the table|the table (above|below)|` +
			`(each|all) of the \d+|the (page|docs) (lists?|gives?|names?))\b`)
	})
)

// CheckReferences reports each requirement that rests on a table, list or message that the spec does not hold: it
// names one without a link, or its link leads to nothing in fsys.
func (s *Spec) CheckReferences(fsys fs.FS) error {
	var problems []error
	for _, r := range s.Requirements {
		links := linkPattern().FindAllStringSubmatch(codePattern().ReplaceAllString(r.Text, "x"), -1)
		if phrase := deferralPattern().FindString(r.Text); phrase != "" && len(links) == 0 {
			problems = append(problems, fmt.Errorf("%s: %s speaks of %q, but links to no table or section that holds it", r.Source, r.ID, phrase))
		}
		for _, link := range links {
			if err := follow(fsys, r.File(), link[2]); err != nil {
				problems = append(problems, fmt.Errorf("%s: %s links to %s, %w", r.Source, r.ID, link[2], err))
			}
		}
	}
	return errors.Join(problems...)
}

func follow(fsys fs.FS, page, link string) error {
	file, anchor, _ := strings.Cut(link, "#")
	target := page
	if file != "" {
		target = path.Join(path.Dir(page), file)
	}
	text, err := textfile.ReadFS(fsys, target)
	if err != nil || !strings.HasPrefix(target, path.Dir(page)+"/") {
		return errors.New("which the spec does not hold")
	}
	if anchor == "" || path.Ext(target) != ".md" {
		return nil
	}
	for _, heading := range headingPattern().FindAllStringSubmatch(text, -1) {
		if anchorOf(heading[1]) == anchor {
			return nil
		}
	}
	return errors.New("but the page has no such heading")
}

// anchorOf names a heading as GitHub does.
func anchorOf(heading string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case r == ' ':
			return '-'
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '_':
			return unicode.ToLower(r)
		}
		return -1
	}, strings.TrimSpace(heading))
}
