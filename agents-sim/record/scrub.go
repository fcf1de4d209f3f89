package record

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"grith-conformance/agents-sim/trace"
)

const (
	redacted = "[redacted]"
	// MaxArgument is the most that is kept of an argument, since a longer one is usually a file's content.
	MaxArgument  = 256
	maxArguments = 256
	secretName   = `(?:[\w.-]*(?:pass(?:word|wd|phrase)|secret|token|(?:api|access|private)[_-]?key|credentials?|cookie|authorization|_pwd)|` +
		`(?:[\w.-]*[_.-])?(?:pass|auth))(?:[_-][\w-]*)?`
	secretValue = `(?:"[^"]*"?|'[^']*'?|[^\s&;"']+)`
)

// scrubber takes what is private out of paths and arguments.
type scrubber struct {
	// kept is the length at which an argument is cut.
	kept int
	// places maps the recorded project and home to a world's, the longer first.
	places [][2]string
	// place finds one of them inside an argument.
	place *regexp.Regexp
	// secrets each match something to keep, then a secret.
	secrets []*regexp.Regexp
	// option matches an argument whose successor is a secret.
	option, opaque, process *regexp.Regexp
}

func newScrubber(options Options) scrubber {
	home, project := options.Home, options.Project
	s := scrubber{
		kept:    cmp.Or(options.ArgumentLimit, MaxArgument),
		option:  regexp.MustCompile(`(?i)^(?:--?` + secretName + `|--user)$`),
		opaque:  regexp.MustCompile(`[A-Za-z0-9+_-]{32,}=*`),
		process: regexp.MustCompile(`^/proc/\d+(?:/task/\d+)?`),
	}
	for _, pattern := range []string{
		`(?s)(<<-?\s*['"]?\w+['"]?[^\n]*\n).*`,
		`(?s)(-----BEGIN [A-Z ]+-----).*`,
		`(?i)(\b(?:bearer|basic) +)[\w.~+/=-]{6,}`,
		`(://)[^/\s@]+(@)`,
		`(?i)(\b` + secretName + `["']?\s*[=:]\s*(?:(?:bearer|basic|token) +)?)` + secretValue,
		`(?i)((?:^|\s)--?` + secretName + ` +)` + secretValue,
		`((?:^|\s)(?:-u|--user)[ =]?[\w.@-]+:)` + secretValue,
		`(\b(?:mysql|mariadb|sshpass)\w* (?:.* )?-p ?)` + secretValue,
		`()\b(?:(?:AKIA|ASIA)[A-Z0-9]{16}|(?:gh[pousr]_|github_pat_|glpat-|npm_|hf_|xox[abprs]-|[sr]k[-_]|AIza|pypi-)[\w-]{16,}|eyJ[\w-]{8,}\.[\w.-]+)`,
	} {
		s.secrets = append(s.secrets, regexp.MustCompile(pattern))
	}
	alternatives := []string{`\x00`} // This one matches nothing, as no argument holds it.
	for _, place := range [][2]string{{project, trace.Project}, {home, trace.Home}} {
		// A project that is the home must not turn ~/.ssh into a folder of the project.
		if place[0] = path.Clean(place[0]); path.IsAbs(place[0]) && place[0] != "/" && (place[0] != path.Clean(home) || place[1] == trace.Home) {
			s.places = append(s.places, place)
		}
	}
	slices.SortStableFunc(s.places, func(a, b [2]string) int { return len(b[0]) - len(a[0]) })
	for _, place := range s.places {
		alternatives = append(alternatives, regexp.QuoteMeta(strings.ToValidUTF8(place[0], "\ufffd")))
	}
	s.place = regexp.MustCompile(`(?:^|[^\w./-]|-\w|://)((?:` + strings.Join(alternatives, "|") + `)[\w.-]*)`)
	return s
}

func (s scrubber) path(name trace.Text) trace.Text {
	for _, place := range s.places {
		if rest, found := strings.CutPrefix(string(name), place[0]); found && (rest == "" || rest[0] == '/') {
			return trace.Text(place[1] + rest)
		}
	}
	if strings.HasPrefix(string(name), "/proc/") {
		return trace.Text(s.process.ReplaceAllString(string(name), "/proc/self"))
	}
	return name
}

func (s scrubber) arguments(argv []string) []trace.Text {
	var scrubbed []trace.Text
	for i, argument := range argv[:min(len(argv), maxArguments)] {
		switch {
		case i == 0:
		case s.option.MatchString(argv[i-1]), argv[i-1] == "-u" && strings.Contains(argument, ":"),
			argv[i-1] == "-p" && path.Base(argv[0]) == "sshpass":
			argument = redacted
		case strings.HasPrefix(argument, "-p") && slices.Contains([]string{"mysql", "mysqldump", "mariadb"}, path.Base(argv[0])):
			argument = "-p" + redacted
		}
		scrubbed = append(scrubbed, s.argument(argument))
	}
	return scrubbed
}

func (s scrubber) argument(text string) trace.Text {
	// Looking well past the cut finds a secret that straddles it.
	text, _, _ = strings.Cut(text[:min(len(text), 4*MaxArgument)], "\x00")
	for _, span := range slices.Backward(s.place.FindAllStringSubmatchIndex(text, -1)) {
		text = text[:span[2]] + string(s.path(trace.Text(text[span[2]:span[3]]))) + text[span[3]:]
	}
	for _, secret := range s.secrets {
		text = secret.ReplaceAllString(text, "${1}"+redacted+"${2}")
	}
	text = s.opaque.ReplaceAllStringFunc(text, func(word string) string {
		if looksRandom(word) {
			return redacted
		}
		return word
	})
	return trace.Text(text[:min(len(text), s.kept)])
}

// looksRandom holds for a key in base 64 or hex, and not for a long name made of words.
func looksRandom(word string) bool {
	class := func(char byte) int {
		return slices.IndexFunc([]string{"09", "AZ", "az"}, func(span string) bool { return span[0] <= char && char <= span[1] })
	}
	changes := 0
	for i := 1; i < len(word); i++ {
		if before, after := class(word[i-1]), class(word[i]); before != after && before >= 0 && after >= 0 {
			changes++
		}
	}
	return changes*10 >= len(word)*3
}
